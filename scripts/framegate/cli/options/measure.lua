-- All the options of a command that measures runs, such as `test` or `profile`.

local device_options = require "framegate.cli.options.device"
local option_types = require "framegate.cli.options.types"
local run_options = require "framegate.measure.run_options"
local scene_options = require "framegate.cli.options.scene"
local supervisors = require "framegate.supervisor"

local measure_options = {}

---@param parser any
---@param name string
---@param help string
local function add_count(parser, name, help)
  local rule = run_options.rules[name]
  option_types.add_parsed(parser, "--" .. name, "N", help, rule.expects, function(typed)
    local value = math.tointeger(tonumber(typed)) or typed
    return rule.accepts(value) and value or nil
  end)
end

---@param parser any
function measure_options.add(parser)
  add_count(parser, "frames", 'Frames to measure in each run; "all" runs a program to its exit.')
  add_count(parser, "warmup", "Frames to run before those.")
  scene_options.add(parser)
  parser:flag("--pipeline", "Also count shader runs, in extra frames.")
  parser:flag("--draws", "Also time each draw and dispatch, in extra frames.")
  local chips = run_options.rules.compile_for
  local about = "Also compile the shaders for this AMD chip, such as navi21."
  option_types.add_parsed(parser, "--compile-for", "CHIP", about, chips.expects, function(typed)
    return chips.accepts(typed:lower()) and typed:lower() or nil
  end)
  local help = ("The time that each test may take (default: %d)."):format(
    supervisors.DEFAULT_TIMEOUT
  )
  option_types.add_seconds(parser, "--timeout", help)
  parser:option("--commit", "The commit to name in the results (default: ask git)."):argname "ID"
  device_options.add_all(parser)
end

return measure_options
