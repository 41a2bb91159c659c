-- `framegate explain`: runs the experiments on a scene's or a program's costly sections, and says
-- what bounds each.

local explanations = require "framegate.output.report.explanations"
local measure_options = require "framegate.cli.options.measure"
local one_scene = require "framegate.cli.one_scene"
local option_types = require "framegate.cli.options.types"
local output_options = require "framegate.cli.options.outputs"
local program_options = require "framegate.cli.options.program"
local respond = require "framegate.cli.respond"
local scene_options = require "framegate.cli.options.scene"
local wording = require "framegate.results.wording"

local command = { summary = "Say what bounds each costly section of a scene or program." }

-- Enough for three or four sections: each round sets both sides up afresh.
local SECONDS = 120

function command.configure(parser)
  scene_options.add_argument(parser)
  program_options.add(parser)
  parser
    :option("--section", "Explain these sections, and not the costly ones. Repeatable.")
    :argname("PATH")
    :count "*"
  local help = "The time for further sections and rounds (default: %d)."
  option_types.add_seconds(parser, "--compare-time", help:format(SECONDS))
  measure_options.add(parser)
  output_options.add(parser)
end

---@param screen Console
---@param test TestResult
local function show(screen, test)
  local run = test.runs[1]
  if not run then
    return
  end
  screen:line(wording.run(run))
  for _, explanation in ipairs(test.explanations or {}) do
    screen:line("\n" .. table.concat(explanations.lines(explanation, run), "\n"))
  end
  screen:warnings(run, "")
end

function command.run(arguments)
  local problem = program_options.read(arguments)
  if not problem and arguments.frames == "all" then
    problem =
      "--frames: explain plays the run about 100 times for each section, so give it a number"
  end
  if problem then
    return respond.with_error(problem)
  end
  local question = { sections = arguments.section, seconds = arguments.compare_time or SECONDS }
  return one_scene.run(arguments, function(supervisor)
    return one_scene.ask(supervisor, arguments.program or arguments.scene, "explain", question)
  end, show)
end

return command
