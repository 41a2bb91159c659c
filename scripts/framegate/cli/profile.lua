-- framegate profile

local details = require "framegate.report.details"
local margins = require "framegate.whatif.margins"
local one_scene = require "framegate.cli.one_scene"
local picture = require "framegate.picture"
local shared = require "framegate.cli.shared"
local tree = require "framegate.report.tree"
local typed_program = require "framegate.cli.typed_program"
local words = require "framegate.words"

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
    screen:line(words.run(run) .. "\n")
    screen:line(table.concat(tree.render(run), "\n"))
    screen:line("\n" .. table.concat(details.render(run), "\n\n"))
    screen:warnings(run, "")
  end
  screen:checks(test.checks)
  for _, record in ipairs(test.records) do
    screen:line(words.record(record))
  end
  if in_rounds and not test.stop then
    screen:line("\n" .. margins.render(test.runs))
  end
end

---Each round has a fresh process, since a process keeps a bias for its life.
---@param boss Supervisor
---@param arguments table
---@return Stop?
local function profile(boss, arguments)
  for _ = 1, arguments.suggest and margins.ROUNDS or 1 do
    local stop =
      one_scene.ask(boss, arguments.program or arguments.scene, "profile", arguments.image)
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
  return one_scene.run(arguments, function(boss)
    return profile(boss, arguments)
  end, function(screen, test)
    show(screen, test, arguments.suggest)
  end)
end

return command
