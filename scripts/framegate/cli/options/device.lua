-- The options that choose a device: --api, --platform, --device and --require-gpu.

local apis = require "framegate.results.apis"
local option_types = require "framegate.cli.options.types"

local device_options = {}

---@param parser any
function device_options.add_require_gpu(parser)
  parser:flag("--require-gpu", "Exit 3 if the device is a software renderer.")
end

---@param parser any
function device_options.add_api(parser)
  option_types.add_choice(parser, "--api", "The API that scenes run on (default: gl).", apis.ALL)
end

---@param parser any
function device_options.add_platform(parser)
  option_types.add_choice(
    parser,
    "--platform",
    "Where OpenGL's context comes from (default: egl, which needs no display).",
    { "egl", "glfw", "sdl" }
  )
end

---@param parser any
function device_options.add_all(parser)
  device_options.add_api(parser)
  device_options.add_platform(parser)
  parser
    :option("--device", "A device's number, or part of its name (default: the first GPU).")
    :argname "DEVICE"
  device_options.add_require_gpu(parser)
end

return device_options
