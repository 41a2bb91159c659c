-- This process's devices: one for each graphics API, opened when it is first needed.

local apis = require "framegate.results.apis"
local context = require "framegate.measure.context"
local device_search = require "framegate.measure.device_search"
local errors = require "framegate.util.errors"
local native = require "framegate.native"

local device = { is_software = device_search.is_software }

local opened = {} ---@type table<Api, Device>
local failures = {} ---@type table<Api, string>

---That of the scene whose code is running, or else that of --api.
---@return Api
function device.default_api()
  return native.device.running_api() or apis.of(context.settings)
end

---@param api Api
---@return Device? device
---@return string? problem
local function open(api)
  local settings, other = context.settings, apis.other(api)
  local earlier = settings.devices or {}
  if earlier[api] then
    return device_search.open(api, settings, earlier[api].index)
  end
  return device_search.choose(api, settings, opened[other] or earlier[other])
end

---Opens the device on first use, and tells the supervisor which it is.
---@param api Api?
---@return Device? device
---@return string? problem
function device.find(api)
  local running = native.device.running_api()
  api = api or device.default_api()
  if opened[api] or failures[api] then
    return opened[api], failures[api]
  elseif running then
    errors.raise("a scene cannot open a device for %s while it runs", apis.TITLES[api])
  end
  local before = native.breadcrumbs.mark "opening the device"
  local found, problem = open(api)
  native.breadcrumbs.mark(before)
  if found then
    opened[api] = found
    context.emit("device", found)
  elseif api == "vulkan" then
    failures[api] = ("no Vulkan device: %s"):format(problem)
  else
    failures[api] = ("no device: %s; `framegate doctor` has advice"):format(problem)
  end
  return found, failures[api]
end

---The device; without one, the test could not measure.
---@param api Api?
---@return Device
function device.get(api)
  local found, problem = device.find(api)
  return found or errors.unmeasured(problem --[[@as string]]) --[[@as Device]]
end

---@param measured { origin: Origin?, api: Api? }? a program's renderer may not be this process's
---@return Chooser
function device.chooser(measured)
  measured = measured or {}
  return {
    key = context.settings.device_key,
    renderer = function()
      return (measured.origin or device.get(measured.api)).renderer
    end,
  }
end

return device
