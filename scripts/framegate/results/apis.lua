-- The graphics APIs that scenes run on, and which of them a run or a device in the results has.

local apis = {}

---@alias Api "gl"|"vulkan"

---@type Api[]
apis.ALL = { "gl", "vulkan" }
apis.DEFAULT = "gl"
apis.TITLES = { gl = "OpenGL", vulkan = "Vulkan" }

---@param api Api
---@return Api
function apis.other(api)
  return api == "gl" and "vulkan" or "gl"
end

---A result from before scenes ran on Vulkan names none.
---@param holder { api: Api? } a device, or the run of a scene
---@return Api
function apis.of(holder)
  return holder.api or apis.DEFAULT
end

---A name for what may be on either API. OpenGL's is the plain one, as it was before there was a choice.
---@param name string
---@param holder { api: Api? }
---@return string
function apis.qualify(name, holder)
  return holder.api == "vulkan" and name .. " on Vulkan" or name
end

---One card has the same name on both APIs, and other figures.
---@param device Device?
---@return string?
function apis.device_name(device)
  return device and apis.qualify(device.renderer, device)
end

---@param invocation Invocation
---@return { device: Device, timer_check: TimerCheck? }[] opened at most one for each API
function apis.devices(invocation)
  local first = invocation.device
    and { device = invocation.device, timer_check = invocation.timer_check }
  return { first, invocation.other_api }
end

---The device that a run's figures belong to. For a program that is the runner's OpenGL device.
---@param invocation Invocation
---@param run { api: Api? }
---@return Device?
function apis.device_of(invocation, run)
  local other = invocation.other_api
  return other and other.device.api == apis.of(run) and other.device or invocation.device
end

return apis
