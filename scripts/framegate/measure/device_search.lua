-- Finds the device that the command line means, on either API. One worker's two devices are the
-- same GPU, and so is a number on both APIs: it is EGL's wherever EGL has a GPU.

local apis = require "framegate.results.apis"
local native = require "framegate.native"
local tables = require "framegate.util.tables"

local device_search = {}

---@class Device: native.Device
---@field api Api
---@field software boolean
---@field platform string
---@field index integer in the API's own list
---@field adapter string? its UUID, in hexadecimal

---@alias Adapter { renderer: string, software: boolean, adapter: string? }

-- Zink's name holds that of the Vulkan device under it, so it is covered too.
local SOFTWARE =
  { "llvmpipe", "softpipe", "lavapipe", "swrast", "swiftshader", "software", "basic render" }

---@param renderer string
---@return boolean
function device_search.is_software(renderer)
  for _, mark in ipairs(SOFTWARE) do
    if renderer:lower():find(mark, 1, true) then
      return true
    end
  end
  return false
end

---@param bytes string?
---@return string?
local function hexadecimal(bytes)
  return bytes and ("%02x"):rep(#bytes):format(bytes:byte(1, -1))
end

---Closes any other device of that API.
---@param api Api
---@param settings Settings
---@param index integer from 0
---@return Device? device
---@return string? problem
function device_search.open(api, settings, index)
  local platform = settings.platform ---@type string?
  if api == "vulkan" and not settings.window then
    platform = nil
  end
  local opened, problem = native.device.open(api, platform, index)
  if opened then
    ---@cast opened Device
    opened.api, opened.platform, opened.index = api, platform or "none", index
    opened.software = device_search.is_software(opened.renderer)
    opened.adapter = hexadecimal(native.adapter.uuid(api))
  end
  return opened, problem
end

---@param settings Settings
---@return integer?
local function wanted_number(settings)
  return math.tointeger(tonumber((settings.device or ""):match "^%d%d?$"))
end

---@param adapter Adapter
---@param settings Settings
---@return boolean
local function fits_name(adapter, settings)
  return adapter.renderer:lower():find((settings.device or ""):lower(), 1, true) ~= nil
end

---Software renderers have no card in common, and any of them stands for another.
---@param one Adapter
---@param other Adapter
---@return boolean
local function is_same_adapter(one, other)
  if one.software or other.software then
    return one.software == other.software
  end
  return one.adapter ~= nil and one.adapter == other.adapter
end

---@param api Api
---@param twin Adapter
---@param seen string[]
---@return string
local function lacks_twin(api, twin, seen)
  return ("%s has no device that is %s, which %s uses; it has %s"):format(
    apis.TITLES[api],
    twin.renderer,
    apis.TITLES[apis.other(api)],
    table.concat(seen, "; ")
  )
end

---@param number integer
---@param count integer
---@return string
local function lacks_number(number, count)
  return ('--device "%d" matches none of the numbers 0 to %d'):format(number, count - 1)
end

---@param settings Settings
---@param seen string[]
---@return string
local function lacks_name(settings, seen)
  return ('--device "%s" matches none of %s'):format(settings.device, table.concat(seen, "; "))
end

---The first GPU that fits, or else the first software renderer. OpenGL names a device only once it
---is open.
---@param settings Settings
---@param count integer
---@param twin Adapter? that it must be, whatever its name
---@return Device? device
---@return string? problem
local function search_opengl(settings, count, twin)
  local fallback, seen, problem = nil, {}, nil
  for index = 0, count - 1 do
    local opened, cause = device_search.open("gl", settings, index)
    local fits = opened and fits_name(opened, settings)
    if twin then
      fits = opened and is_same_adapter(opened, twin)
    end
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
    return device_search.open("gl", settings, fallback)
  end
  native.device.close "gl"
  if twin then
    return nil, lacks_twin("gl", twin, seen)
  end
  return nil, settings.device and lacks_name(settings, seen) or problem
end

---@param listed { software: boolean }[]?
---@return table[]
local function gpus_of(listed)
  return tables.filter(listed or {}, function(listing)
    return not listing.software
  end)
end

---With a number, no other device is opened: other tests may be measuring there.
---@param settings Settings
---@param twin Adapter?
---@return Device? device
---@return string? problem
local function choose_opengl(settings, twin)
  local listed, problem = native.device.list(settings.platform)
  if not listed then
    return nil, problem
  end
  local number = wanted_number(settings)
  if not number or (twin and not gpus_of(listed)[1]) then
    return search_opengl(settings, #listed, twin)
  elseif number >= #listed then
    return nil, lacks_number(number, #listed)
  end
  local opened, cause = device_search.open("gl", settings, number)
  if opened and twin and not is_same_adapter(opened, twin) then
    native.device.close "gl"
    return nil, lacks_twin("gl", twin, { ("%d: %s"):format(number, opened.renderer) })
  end
  return opened, cause
end

---@return Adapter[]? listed at least one
---@return string? problem
local function list_vulkan()
  local listed, problem = native.device.list_vulkan()
  if not listed or not listed[1] then
    local install = "%s; on Debian and Ubuntu, install libvulkan1 and the GPU's driver, such as "
      .. "mesa-vulkan-drivers"
    return nil, install:format(problem or "Vulkan lists no device")
  end
  return tables.map(listed, function(listing)
    return {
      renderer = listing.renderer,
      software = listing.software or device_search.is_software(listing.renderer),
      adapter = hexadecimal(listing.uuid),
    }
  end)
end

---@return boolean
local function egl_has_gpu()
  return gpus_of((native.device.list "egl"))[1] ~= nil
end

---The device that OpenGL would take, which is closed again.
---@param settings Settings
---@return Device? device
---@return string? problem
local function probe_opengl(settings)
  local found, problem = choose_opengl(tables.merge(settings, { platform = "egl" }))
  native.device.close "gl"
  return found, problem
end

---@param settings Settings
---@param listed Adapter[]
---@param twin Adapter?
---@return Adapter? chosen
---@return string? problem
local function pick_vulkan(settings, listed, twin)
  local number, problem = wanted_number(settings), nil
  if number and egl_has_gpu() then
    if not twin then
      twin, problem = probe_opengl(settings)
    end
  elseif number then
    problem = number >= #listed and lacks_number(number, #listed) or nil
    listed = { listed[number + 1] }
  elseif not twin and not settings.device and #gpus_of(listed) ~= 1 and egl_has_gpu() then
    twin = probe_opengl(settings)
    twin = twin and not twin.software and twin or nil
  end
  if problem then
    return nil, problem
  end

  local fitting = tables.filter(listed, function(listing)
    return not twin or is_same_adapter(listing, twin)
  end)
  local named = tables.filter(fitting, function(listing)
    return number or fits_name(listing, settings)
  end)
  -- A card's name may differ between the APIs, so the twin need not fit --device.
  local chosen = gpus_of(named)[1] or named[1] or (twin and fitting[1])
  if chosen then
    return chosen
  end
  local seen = tables.map(listed, function(listing)
    return listing.renderer
  end)
  return nil, twin and lacks_twin("vulkan", twin, seen) or lacks_name(settings, seen)
end

---@param settings Settings
---@param twin Adapter?
---@return Device? device
---@return string? problem
local function choose_vulkan(settings, twin)
  local listed, problem = list_vulkan()
  if not listed then
    return nil, problem
  end
  local chosen, cause = pick_vulkan(settings, listed, twin)
  if not chosen then
    return nil, cause
  end
  return device_search.open("vulkan", settings, tables.find(listed, chosen) - 1)
end

---Opens it.
---@param api Api
---@param settings Settings
---@param twin Adapter? the other API's device, if that has been chosen
---@return Device? device
---@return string? problem
function device_search.choose(api, settings, twin)
  return (api == "vulkan" and choose_vulkan or choose_opengl)(settings, twin)
end

---How many numbers --device takes.
---@param api Api
---@param platform string
---@return integer? count
---@return string? problem
function device_search.count(api, platform)
  if api == "vulkan" then
    local listed, problem = list_vulkan()
    if not listed or not egl_has_gpu() then
      return listed and #listed, problem
    end
    platform = "egl"
  end
  local listed, problem = native.device.list(platform)
  return listed and #listed, problem
end

return device_search
