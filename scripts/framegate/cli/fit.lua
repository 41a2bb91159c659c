-- `framegate fit`: the command line's form of `fg.fit`.

local budget_option = require "framegate.cli.options.budget"
local measure_options = require "framegate.cli.options.measure"
local one_scene = require "framegate.cli.one_scene"
local output_options = require "framegate.cli.options.outputs"
local respond = require "framegate.cli.respond"
local scene_options = require "framegate.cli.options.scene"

local command = { summary = "Find the largest value of a parameter that meets a budget." }

function command.configure(parser)
  scene_options.add_argument(parser)
  parser:argument("range", "Such as lights=1..256."):argname "NAME=MIN..MAX"
  budget_option.add(parser)
  measure_options.add(parser)
  output_options.add(parser)
end

function command.run(arguments)
  local name, min, max = arguments.range:match "^%s*([^=%s]+)%s*=%s*(%d+)%s*%.%.%s*(%d+)%s*$"
  local budget, problem = budget_option.read(arguments)
  if not name then
    return respond.with_error(
      ('the range must be like lights=1..256, not "%s"'):format(arguments.range)
    )
  elseif not budget then
    return respond.with_error(problem or "fit needs a budget, such as --budget shadows=4ms")
  end
  return one_scene.what_if(
    arguments,
    { name = name, min = tonumber(min), max = tonumber(max), budget = budget }
  )
end

return command
