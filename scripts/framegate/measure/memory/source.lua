-- Chooses where a process's figures for the adapter in use come from: Vulkan's heaps for a scene that
-- runs there, DRM fdinfo where the kernel driver has it, and otherwise NVML on NVIDIA.

local fdinfo = require "framegate.measure.memory.fdinfo"
local native = require "framegate.native"
local nvml = require "framegate.measure.memory.nvml"
local proc = require "framegate.util.proc"
local tables = require "framegate.util.tables"

local source = {}

---@class Renderer A process, and what it renders with.
---@field renderer string
---@field vendor string
---@field software boolean
---@field pid integer? nil for this one
---@field uuid string? of its device, if it has said
---@field elsewhere boolean? it is not this process's device

---@class MemorySource
---@field name "fdinfo"|"nvml"|"vulkan"
---@field adapter string
---@field read fun(): MemoryFigure[]?, string?

-- By a word in the device's name or vendor, and by kernel driver.
local MAKERS = {
  amd = "amd",
  amdgpu = "amd",
  radeon = "amd",
  intel = "intel",
  i915 = "intel",
  xe = "intel",
  nvidia = "nvidia",
  nouveau = "nvidia",
}

---@param name string
---@return string? maker nil for all the others
local function maker_of(name)
  for word in name:lower():gmatch "%w+" do
    if MAKERS[word] then
      return MAKERS[word]
    end
  end
end

---A process may have adapters open that it does not render with, as on a laptop with two.
---@param adapters DrmAdapter[]
---@param device Renderer|Device
---@param uuid string?
---@return DrmAdapter? adapter
---@return string? problem
local function adapter_in_use(adapters, device, uuid)
  local maker = maker_of(device.renderer .. " " .. device.vendor)
  -- Mesa's AMD drivers make their UUID of the PCI address.
  local address = uuid and ("%04x:%02x:%02x.%x"):format(string.unpack("I4I4I4I4", uuid))
  local fitting = {}
  for _, adapter in ipairs(adapters) do
    if adapter.name == address then
      return adapter
    end
    if maker_of(adapter.driver) == maker then
      fitting[#fitting + 1] = adapter
    end
  end
  if #fitting == 1 then
    return fitting[1]
  elseif #adapters == 0 then
    return nil, fdinfo.explain(adapters)
  end
  local names = tables.map(adapters, function(adapter)
    return ("%s (%s)"):format(adapter.name, adapter.driver)
  end)
  return nil,
    ("%s could be %s of the adapters in DRM fdinfo: %s"):format(
      device.renderer,
      #fitting == 0 and "none" or "more than one",
      table.concat(names, ", ")
    )
end

---@param name string
---@param pid Pid
---@return MemoryFigure[]? figures
---@return string? problem
local function read_fdinfo(name, pid)
  local adapters, problem = fdinfo.adapters(pid)
  for _, adapter in ipairs(adapters or {}) do
    if adapter.name == name then
      if not next(adapter.regions) then
        return nil, fdinfo.explain { adapter }
      end
      return fdinfo.figures { adapter }
    end
  end
  return nil, problem or ("the adapter %s is gone from DRM fdinfo"):format(name)
end

---@param device Renderer|Device
---@param uuid string?
---@return MemorySource? source
---@return string? problem
local function from_fdinfo(device, uuid)
  local pid = not device.pid and "self" or proc.outer_pid(device.pid)
  if not pid then
    return nil, ("process %d was not found in %s"):format(device.pid, proc.host.root)
  end
  local adapters, problem = fdinfo.adapters(pid)
  if not adapters then
    return nil, problem
  end
  local adapter, cause = adapter_in_use(adapters, device, uuid)
  if not adapter or not next(adapter.regions) then
    return nil, cause or fdinfo.explain { adapter }
  end
  return {
    name = "fdinfo",
    adapter = adapter.name,
    read = function()
      return read_fdinfo(adapter.name, pid)
    end,
  }
end

---@param uuid string?
---@param other integer? a process
---@return MemorySource? source
---@return string? problem
local function from_nvml(uuid, other)
  if not uuid then
    return nil, "the driver gives no UUID by which NVML could find the adapter"
  end
  local adapter = nvml.adapter_name(uuid)
  -- In a container, some drivers list the host's PIDs, and others the container's.
  local inner_pid = other or native.process.pid()
  local outer_pid = proc.outer_pid(inner_pid) or inner_pid
  return {
    name = "nvml",
    adapter = adapter,
    read = function()
      local usages, problem = native.nvml.processes(adapter)
      local pid = usages and usages[outer_pid] ~= nil and outer_pid or inner_pid
      local usage = usages and usages[pid]
      if not usage then
        return nil, problem or nvml.explain(pid, usage == false)
      end
      return { nvml.figure(adapter, usage) }
    end,
  }
end

---The figures that a program's stream has, under the same names.
---@param adapter string
---@return MemoryFigure[]? figures
---@return string? problem
local function read_heaps(adapter)
  local heaps = native.adapter.heaps "vulkan"
  if not heaps then
    return nil, "Vulkan gave no figures for its heaps"
  end
  return tables.map(heaps, function(heap, number)
    local segment = ("heap %d, %s"):format(number - 1, heap.is_local and "local" or "non-local")
    return { adapter = adapter, segment = segment, usage = heap.usage, budget = heap.budget }
  end)
end

---@param device Renderer|Device
---@return MemorySource? source
---@return string? problem
function source.find(device)
  if device.software then
    return nil, "a software renderer has no GPU memory"
  elseif device.api == "vulkan" and native.adapter.heaps "vulkan" then
    local function read()
      return read_heaps(device.renderer)
    end
    return { name = "vulkan", adapter = device.renderer, read = read }
  end
  local uuid = device.uuid
  if not uuid and not device.elsewhere then
    uuid = native.adapter.uuid(device.api or "gl")
  end
  local found, problem = from_fdinfo(device, uuid)
  -- Starting NVML would wake a sleeping NVIDIA adapter beside the one in use.
  if found or maker_of(device.renderer .. " " .. device.vendor) ~= "nvidia" then
    return found, problem
  end
  return from_nvml(uuid, device.pid)
end

---NVML's name for the adapter, where it can give the clocks.
---@param found MemorySource
---@param device Renderer|Device
---@return string?
function source.nvml_adapter(found, device)
  if found.name == "vulkan" and maker_of(device.renderer .. " " .. device.vendor) == "nvidia" then
    local uuid = native.adapter.uuid "vulkan"
    return uuid and nvml.adapter_name(uuid)
  end
  return found.name == "nvml" and found.adapter or nil
end

return source
