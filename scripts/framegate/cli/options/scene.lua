-- The SCENE argument, and the options that change what a scene draws or how it is timed.

local native = require "framegate.native"
local option_types = require "framegate.cli.options.types"
local run_options = require "framegate.measure.run_options"
local suggest = require "framegate.util.suggest"
local tables = require "framegate.util.tables"

local scene_options = {}

---@param parser any
function scene_options.add_argument(parser)
  parser
    :argument("scene", "A built-in scene's name, or a file: a Lua scene, a shader or a model.")
    :argname "SCENE"
end

---A near miss of a built-in name is more likely a slip than the program of that name.
---@param name string
---@return string? problem
function scene_options.check_name(name)
  local known = require("framegate.scene").built_in_names()
  if not (name:find "[./]" or native.system.kind(name) or tables.find(known, name)) then
    if suggest.closest(name, known) then
      return suggest.unknown("scene", name, known)
    end
  end
end

---@param parser any
function scene_options.add(parser)
  option_types.add_parsed(
    parser,
    "--size",
    "WxH",
    "The size of each run's target.",
    "like 1920x1080",
    run_options.parse_size
  )
  option_types
    .add_parsed(
      parser,
      "--set",
      "NAME=VALUE",
      "Change a parameter of every scene that has it.",
      "like lights=16",
      function(typed)
        local name, value = typed:match "^([^=]+)=(.*)$"
        return name and { name = name, value = value }
      end
    )
    :count "*"
  option_types.add_choice(
    parser,
    "--timer",
    "The boundary mode (default: auto, from the timer check).",
    run_options.rules.timer.choices
  )
end

return scene_options
