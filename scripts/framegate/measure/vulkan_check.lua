-- The runner's own timer check of Vulkan devices, for engines that give the library no queue. It runs
-- in a process of its own, which gets the engine's environment, since that chooses the driver.

local context = require "framegate.measure.context"
local native = require "framegate.native"
local proc = require "framegate.util.proc"
local process = require "framegate.util.process"
local tables = require "framegate.util.tables"

local vulkan_check = {}

local MOST_SECONDS = 60
-- These would put the engine's tools, or ours, into the check.
local UNSET = { LD_PRELOAD = false, VK_INSTANCE_LAYERS = false, VK_LOADER_LAYERS_ENABLE = false }

---@class VulkanDevice
---@field renderer string
---@field version string
---@field check TimerCheck?
---@field problem string? why it has no check

---What that process does.
---@param renderer string?
---@return integer status
function vulkan_check.serve(renderer)
  local devices, problem = native.timer_check.vulkan(renderer)
  print("\n" .. native.json.encode { devices = devices, problem = problem })
  return 0
end

---@param renderer string? nil for all
---@param variables table<string, string>?
---@return VulkanDevice[]
---@return string? problem why there are none
local function run(renderer, variables)
  local result = process.run {
    argv = { "/proc/self/exe", "--check-vulkan", renderer },
    env = tables.merge(variables or {}, UNSET),
    timeout = MOST_SECONDS,
  }
  -- A driver may print something too.
  local answer = native.json.decode(result.stdout:match '.*\n({"[^\n]*)' or "")
  if result.status ~= 0 or not answer then
    return {}, "the check of Vulkan ended with " .. result.ending
  elseif answer.devices and not answer.devices[1] then
    return {}, "Vulkan lists no device"
  end
  return answer.devices or {}, answer.problem
end

---@return VulkanDevice[] devices those that are alike only once
---@return string? problem why there are none
function vulkan_check.all()
  return run()
end

---The environment that a process started with, less the runner's own variables.
---@param pid integer
---@return table<string, string>
function vulkan_check.variables_of(pid)
  local variables = proc.own:environment(pid)
  for name in pairs(variables) do
    if name:find "^FRAMEGATE_" then
      variables[name] = nil
    end
  end
  return variables
end

---@param devices VulkanDevice[]
---@param wanted SourceDevice
---@return VulkanDevice?
local function find_in(devices, wanted)
  return tables.first(devices, function(device)
    return device.renderer == wanted.renderer and device.version == wanted.version
  end)
end

---Checks a device once for each invocation: the supervisor passes the result on to later workers.
---@param wanted SourceDevice
---@return TimerCheck? check nil if the runner does not find that device, or cannot check it
function vulkan_check.of(wanted)
  local known = context.settings.vulkan_devices or {}
  local found = find_in(known, wanted)
  if not found then
    local _ <close> = context.stop_clock(2 * MOST_SECONDS) -- it is no part of the test
    found = find_in(run(wanted.renderer, wanted.variables), wanted)
    if found then
      table.insert(known, found)
      context.settings.vulkan_devices = known
      context.emit("vulkan_devices", known)
    end
  end
  return found and found.check
end

return vulkan_check
