-- GPU memory and clocks by NVIDIA's management library.

local native = require "framegate.native"

local nvml = {}

---@class GpuClocks
---@field graphics_mhz integer
---@field memory_mhz integer
---@field throttled string[]? the causes; absent if the driver does not say

-- NVML's other bits mean an idle GPU, or clocks that someone chose.
local THROTTLES = {
  { bit = 0x04, cause = "power cap" },
  { bit = 0x08, cause = "hardware slowdown" },
  { bit = 0x20, cause = "software thermal slowdown" },
  { bit = 0x40, cause = "hardware thermal slowdown" },
  { bit = 0x80, cause = "power brake" },
}

---NVML's name for the adapter that OpenGL gives this UUID.
---@param uuid string 16 bytes
---@return string
function nvml.adapter_name(uuid)
  return ("GPU-xxxx-xx-xx-xx-xxxxxx"):gsub("x", "%%02x"):format(uuid:byte(1, 16))
end

---NVML counts only the adapter's own memory.
---@param adapter string
---@param usage integer
---@return MemoryFigure
function nvml.figure(adapter, usage)
  return { adapter = adapter, segment = "local", usage = usage }
end

---Why a process has no figure.
---@param pid integer
---@param listed boolean
---@return string
function nvml.explain(pid, listed)
  if listed then
    local reason = "NVML lists process %d, but has no figure for it"
      .. " (in a container, some drivers need --pid=host)"
    return reason:format(pid)
  end
  return ("NVML has no entry for process %d (in a container, it may know only the host's PIDs)"):format(
    pid
  )
end

---@param adapter string
---@return GpuClocks?
function nvml.clocks(adapter)
  local read = native.nvml.clocks(adapter)
  if not read then
    return nil
  end
  local causes = {}
  for _, throttle in ipairs(THROTTLES) do
    if (read.reasons or 0) & throttle.bit ~= 0 then
      causes[#causes + 1] = throttle.cause
    end
  end
  return {
    graphics_mhz = read.graphics_mhz,
    memory_mhz = read.memory_mhz,
    throttled = read.reasons and causes,
  }
end

return nvml
