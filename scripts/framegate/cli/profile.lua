-- framegate profile

local details = require "framegate.output.report.details"
local one_scene = require "framegate.cli.one_scene"
local picture = require "framegate.api.picture"
local shared = require "framegate.cli.shared"
local suggested_budget = require "framegate.analysis.whatif.suggested_budget"
local tree = require "framegate.output.report.tree"
local typed_program = require "framegate.cli.typed_program"
local wording = require "framegate.results.wording"

local command = { summary = "Run one scene or program, and show where its frame's time goes." }

function command.configure(parser)
  shared.add_scene(parser)
  typed_program.configure(parser)
  parser:option("--image", "Save the last frame as a PNG."):argname "FILE"
  parser:flag("--suggest", "Measure several rounds, and print a budget table to paste.")
  shared.add_run_options(parser)
  shared.add_outputs(parser)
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
  for _ = 1, arguments.suggest and suggested_budget.ROUNDS or 1 do
    local stop =
      one_scene.ask(supervisor, arguments.program or arguments.scene, "profile", arguments.image)
    if stop then
      return stop
    end
  end
end

function command.run(arguments)
  local problem = typed_program.read(arguments)
    or arguments.image and picture.check_destination(arguments.image)
  if problem then
    return shared.refuse(problem)
  end
  return one_scene.run(arguments, function(supervisor)
    return profile(supervisor, arguments)
  end, function(screen, test)
    show(screen, test, arguments.suggest)
  end)
end

return command
