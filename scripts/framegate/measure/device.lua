-- Choosing and opening this process's device.

local context = require "framegate.measure.context"
local errors = require "framegate.util.errors"
local native = require "framegate.native"

local device = {}

---@class Device: native.Device
---@field software boolean
---@field platform string
---@field index integer

-- Zink's name holds that of the Vulkan device under it, so it is covered too.
local SOFTWARE =
  { "llvmpipe", "softpipe", "lavapipe", "swrast", "swiftshader", "software", "basic render" }

---@param renderer string
---@return boolean
function device.is_software(renderer)
  for _, mark in ipairs(SOFTWARE) do
    if renderer:lower():find(mark, 1, true) then
      return true
    end
  end
  return false
end

---Closes any other device.
---@param platform string
---@param index integer from 0
---@return Device? device
---@return string? problem
function device.open(platform, index)
  local opened, problem = native.device.open(platform, index)
  if opened then
    ---@cast opened Device
    opened.software, opened.platform, opened.index =
      device.is_software(opened.renderer), platform, index
  end
  return opened, problem
end

---The first GPU whose name fits --device, or else the first software renderer. A name is known only
---once its device is open.
---@param settings Settings
---@param count integer
---@return Device? device
---@return string? problem
local function choose_by_name(settings, count)
  local wanted = settings.device or ""
  local fallback, seen, problem = nil, {}, nil
  for index = 0, count - 1 do
    local opened, cause = device.open(settings.platform, index)
    local fits = opened and opened.renderer:lower():find(wanted:lower(), 1, true)
    local is_only_choice = not fallback and index == count - 1
    if fits and opened and (not opened.software or is_only_choice) then
      return opened
    elseif fits and not fallback then
      fallback = index
    end
    seen[#seen + 1] = ("%d: %s"):format(index, opened and opened.renderer or cause)
    problem = problem or cause
  end
  if fallback then
    return device.open(settings.platform, fallback)
  elseif settings.device then
    return nil, ('--device "%s" matches none of %s'):format(wanted, table.concat(seen, "; "))
  end
  return nil, problem
end

---With a number, no other device is opened: other tests may be measuring there.
---@param settings Settings
---@return Device? device
---@return string? problem
local function choose(settings)
  local listed, problem = native.device.list(settings.platform)
  if not listed then
    return nil, problem
  end
  local number = settings.device_index or tonumber((settings.device or ""):match "^%d%d?$")
  if not number then
    return choose_by_name(settings, #listed)
  elseif number >= #listed then
    return nil, ('--device "%d" matches none of the numbers 0 to %d'):format(number, #listed - 1)
  end
  return device.open(settings.platform, number --[[@as integer]])
end

local current, failure ---@type Device?, string?

---Opens the device on first use, and tells the supervisor which it is.
---@return Device? device
---@return string? problem
function device.find()
  if not current and not failure then
    native.breadcrumbs.mark "opening the device"
    current, failure = choose(context.settings)
    native.breadcrumbs.mark()
    if current then
      context.emit("device", current)
    else
      failure = ("no device: %s; `framegate doctor` has advice"):format(failure)
    end
  end
  return current, failure
end

---The device; without one, the test could not measure.
---@return Device
function device.get()
  local found, problem = device.find()
  return found or errors.unmeasured(problem --[[@as string]]) --[[@as Device]]
end

---@param origin Origin? of a program, whose renderer may not be this process's
---@return Chooser
function device.chooser(origin)
  return {
    key = context.settings.device_key,
    renderer = function()
      return origin and origin.renderer or device.get().renderer
    end,
  }
end

return device
