-- framegate fit

local one_scene = require "framegate.cli.one_scene"
local shared = require "framegate.cli.shared"

local command = { summary = "Find the largest value of a parameter that meets a budget." }

function command.configure(parser)
  shared.add_scene(parser)
  parser:argument("range", "Such as lights=1..256."):argname "NAME=MIN..MAX"
  shared.add_budget(parser)
  shared.add_run_options(parser)
  shared.add_outputs(parser)
end

function command.run(arguments)
  local name, min, max = arguments.range:match "^%s*([^=%s]+)%s*=%s*(%d+)%s*%.%.%s*(%d+)%s*$"
  local budget, problem = shared.budget(arguments)
  if not name then
    return shared.refuse(('the range must be like lights=1..256, not "%s"'):format(arguments.range))
  elseif not budget then
    return shared.refuse(problem or "fit needs a budget, such as --budget shadows=4ms")
  end
  return one_scene.what_if(
    arguments,
    { name = name, min = tonumber(min), max = tonumber(max), budget = budget }
  )
end

return command
