-- `framegate profile`: measures one scene or program with no test file, and prints its sections.

local details = require "framegate.output.report.details"
local measure_options = require "framegate.cli.options.measure"
local one_scene = require "framegate.cli.one_scene"
local output_options = require "framegate.cli.options.outputs"
local picture = require "framegate.results.picture"
local program_options = require "framegate.cli.options.program"
local respond = require "framegate.cli.respond"
local scene_options = require "framegate.cli.options.scene"
local suggested_budget = require "framegate.analysis.whatif.suggested_budget"
local tree = require "framegate.output.report.tree"
local wording = require "framegate.results.wording"

local command = { summary = "Run one scene or program, and show where its frame's time goes." }

function command.configure(parser)
  scene_options.add_argument(parser)
  program_options.add(parser)
  parser:option("--image", "Save the last frame as a PNG."):argname "FILE"
  parser:flag("--suggest", "Measure several rounds, and print a budget table to paste.")
  measure_options.add(parser)
  output_options.add(parser)
end

---@param screen Console
---@param test TestResult
---@param in_rounds boolean?
local function show(screen, test, in_rounds)
  for _, run in ipairs(in_rounds and { test.runs[1] } or test.runs) do
    screen:line(wording.run(run) .. "\n")
    screen:line(table.concat(tree.render(run), "\n"))
    screen:line("\n" .. table.concat(details.render(run), "\n\n"))
    screen:warnings(run, "")
  end
  screen:checks(test.checks)
  for _, record in ipairs(test.records) do
    screen:line(wording.record(record))
  end
  if in_rounds and not test.stop then
    screen:line("\n" .. suggested_budget.render(test.runs))
  end
end

---Each round has a fresh process, since a process keeps a bias for its life.
---@param supervisor Supervisor
---@param arguments table
---@return Stop?
local function profile(supervisor, arguments)
  local rounds = arguments.suggest and suggested_budget.ROUNDS or 1
  for _ = 1, rounds do
    local stop =
      one_scene.ask(supervisor, arguments.program or arguments.scene, "profile", arguments.image)
    if stop then
      return stop
    end
  end
end

function command.run(arguments)
  local problem = program_options.read(arguments)
  if not problem and arguments.image then
    problem = picture.check_destination(arguments.image)
  end
  if problem then
    return respond.with_error(problem)
  end
  return one_scene.run(arguments, function(supervisor)
    return profile(supervisor, arguments)
  end, function(screen, test)
    show(screen, test, arguments.suggest)
  end)
end

return command
