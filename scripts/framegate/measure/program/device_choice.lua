-- Applies --device to a program: steers it to the runner's device, and checks where it ran.
-- Steering is a request that a driver or the program may ignore, so only the check counts.

local context = require "framegate.measure.context"
local device = require "framegate.measure.device"
local errors = require "framegate.util.errors"
local filepath = require "framegate.util.filepath"
local native = require "framegate.native"
local run_doubts = require "framegate.results.run_doubts"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local device_choice = {}

-- Each of these can decide a program's device.
local STEERING = {
  "DRI_PRIME",
  "GALLIUM_DRIVER",
  "LIBGL_ALWAYS_SOFTWARE",
  "MESA_VK_DEVICE_SELECT",
  "VK_DRIVER_FILES",
  "VK_ICD_FILENAMES",
  "__EGL_VENDOR_LIBRARY_DIRS",
  "__EGL_VENDOR_LIBRARY_FILENAMES",
  "__GLX_VENDOR_LIBRARY_NAME",
  "__NV_PRIME_RENDER_OFFLOAD",
  "__NV_PRIME_RENDER_OFFLOAD_PROVIDER",
  "__VK_LAYER_NV_optimus",
}
local LAVAPIPE = "10005:0" -- its vendor and device ids

---@param description Program
---@return string? name of a variable in its `env` by which it chooses a device itself
local function own_steering(description)
  return tables.first(STEERING, function(name)
    return description.env[name] ~= nil
  end)
end

---@param listing native.DeviceListing
---@return string? tag Mesa's name for the device's PCI address, as "pci-0000_03_00_0"
local function pci_tag(listing)
  if not listing.drm_file then
    return nil
  end
  local sys = os.getenv "FRAMEGATE_SYS" or "/sys"
  local link = ("%s/class/drm/%s/device"):format(sys, filepath.name(listing.drm_file))
  local address = (native.system.real_path(link) or ""):match "/(%x+:%x%x:%x%x%.%d)$"
  return address and "pci-" .. address:gsub("[:.]", "_")
end

---@param own Device
---@param listing native.DeviceListing
---@return table<string, string>
local function driver_variables(own, listing)
  local variables = {}
  if own.software then
    variables.LIBGL_ALWAYS_SOFTWARE = "1"
    variables.MESA_VK_DEVICE_SELECT = LAVAPIPE
  else
    -- For Mesa's OpenGL, and for its Vulkan layer, which sorts the devices of every vendor.
    variables.DRI_PRIME = pci_tag(listing)
  end
  if next(variables) then
    -- Or an engine would still pick the device that it likes best.
    variables.MESA_VK_DEVICE_SELECT_FORCE_DEFAULT_DEVICE = "1"
  end
  if own.version:find "Mesa" then
    variables.__GLX_VENDOR_LIBRARY_NAME = "mesa"
  elseif own.version:find "NVIDIA" then
    -- These choose the vendor. Which of its cards draws a window is up to the X server.
    variables.__GLX_VENDOR_LIBRARY_NAME = "nvidia"
    variables.__NV_PRIME_RENDER_OFFLOAD = "1"
    variables.__VK_LAYER_NV_optimus = "NVIDIA_only"
  end
  return variables
end

---What steers a program to the device of --device. A variable that the user has set is left alone.
---@param description Program
---@return table<string, string>
function device_choice.variables(description)
  if not context.settings.device or own_steering(description) then
    return {}
  end
  local own = device.get "gl"
  local listed = native.device.list(own.platform) or {}
  if #listed < 2 then
    return {}
  end
  local variables = driver_variables(own, listed[own.index + 1])
  for name in pairs(variables) do
    if os.getenv(name) then
      variables[name] = nil
    end
  end
  variables.FRAMEGATE_EGL_DEVICE = tostring(own.index)
  return variables
end

---@param own Device
---@return boolean
local function is_only_gpu(own)
  -- Two drivers may list one card, as Mesa lists NVIDIA's. Only EGL lists every card.
  local cards = {}
  for index, listing in ipairs(native.device.list "egl" or {}) do
    if not listing.software then
      cards[listing.drm_file or index] = true
    end
  end
  return not own.software and #tables.keys(cards) == 1
end

---@param own Device
---@param source StreamSource
---@return "same"|"other"|"unknown"
local function compare_devices(own, source)
  local in_software = device.is_software(source.renderer)
  if own.software or in_software then
    return own.software == in_software and "same" or "other"
  end
  local uuid, is_opengl = native.adapter.uuid "gl", source.api:find "^gl"
  if uuid and uuid == source.uuid then
    return "same"
  elseif uuid and source.uuid then
    -- A Vulkan driver from another maker may have a UUID of its own for the same card.
    return not is_opengl and is_only_gpu(own) and "unknown" or "other"
  elseif is_only_gpu(own) then
    return "same"
  end
  return is_opengl and source.renderer ~= own.renderer and "other" or "unknown"
end

---@param own Device
---@param source StreamSource
---@return string
local function ran_elsewhere(own, source)
  local where = source.renderer == own.renderer and "another " .. source.renderer or source.renderer
  return text.line(("ran on %s, not on device %d, %s"):format(where, own.index, own.renderer))
end

---@param source StreamSource
---@return string
local function advice(source)
  local inherited = tables.filter(STEERING, os.getenv)
  if inherited[1] then
    return ("the environment has %s, which framegate leaves alone"):format(
      table.concat(inherited, ", ")
    )
  elseif device.is_software(source.renderer) then
    return "its display may have no GPU, as Xvfb has none"
  end
  return "framegate cannot steer it there; choose its device in the program's `env`"
end

---Ends the test if the frames are not from the device of --device, and warns if that is not known.
---@param description Program
---@param sources StreamSource[]
---@param measured Measurement
function device_choice.verify(description, sources, measured)
  if not context.settings.device then
    return
  end
  local own, warning = device.get "gl", nil
  for _, source in ipairs(sources) do
    local verdict, variable = compare_devices(own, source), own_steering(description)
    if verdict == "other" and variable then
      warning = ("the program's `env` has %s, and it %s"):format(
        variable,
        ran_elsewhere(own, source)
      )
    elseif verdict == "other" then
      local problem = "--device: %s %s: %s"
      errors.unmeasured(
        problem:format(description.name, ran_elsewhere(own, source), advice(source))
      )
    elseif verdict == "unknown" then
      local unknown = run_doubts.OPENING.unchecked_device
        .. "the program ran on %s, and no UUID shows that to be device %d"
      warning = warning or text.line(unknown:format(source.renderer, own.index))
    end
  end
  measured.warnings[#measured.warnings + 1] = warning
end

return device_choice
