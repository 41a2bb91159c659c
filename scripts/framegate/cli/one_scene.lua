-- The steps that `profile`, `explain`, `shaders`, `sweep` and `fit` share: each asks a worker one thing
-- about one scene, and records the answer as a test, so that every report works for it.

local report = require "framegate.output.report"
local respond = require "framegate.cli.respond"
local scene_options = require "framegate.cli.options.scene"
local suggest = require "framegate.util.suggest"
local supervisor_setup = require "framegate.cli.supervisor_setup"
local tables = require "framegate.util.tables"

local one_scene = {}

---Loads the scene in a fresh worker, and makes the request.
---@param supervisor Supervisor
---@param scene string|TypedProgram
---@param request string
---@param argument any
---@return Stop?
function one_scene.ask(supervisor, scene, request, argument)
  local worker <close> = supervisor:start_worker()
  local stop, loaded = supervisor:ask(worker, "load_scene", scene)
  if stop then
    return stop
  end
  for _, name in ipairs(tables.keys(supervisor.settings.set)) do
    if not tables.find(loaded.params, name) then
      local message = "--set: " .. suggest.unknown("parameter", name, loaded.params)
      return { status = "error", message = message }
    end
  end
  return supervisor:ask(worker, request, argument)
end

---@param arguments table
---@param work fun(supervisor: Supervisor): Stop?
---@param show fun(screen: Console, test: TestResult)
---@return integer status
function one_scene.run(arguments, work, show)
  local problem
  if not arguments.program then
    problem = scene_options.check_name(arguments.scene)
  end
  problem = problem or report.check(arguments)
  if problem then
    return respond.with_error(problem)
  end
  local supervisor = supervisor_setup.new(arguments, arguments.scene)
  supervisor_setup.start_outputs(supervisor, arguments)
  if supervisor:check_device() then
    local test = supervisor:record_test(
      { file = arguments.scene, name = arguments.command },
      function()
        return work(supervisor)
      end
    )
    show(supervisor.console, test)
    if test.stop then
      supervisor.console:problem(test.stop)
    end
  end
  local document = supervisor:finish()
  for _, stop in ipairs(supervisor.invocation.problems) do
    supervisor.console:problem(stop)
  end
  return respond.with_results(document, arguments)
end

---Runs a sweep or a fit, as the command's name says.
---@param arguments table
---@param question table
---@return integer status
function one_scene.what_if(arguments, question)
  local axes = question.axes or { [question.name] = true }
  for _, set in ipairs(arguments.set or {}) do
    if axes[set.name] then
      return respond.with_error(
        ("--set: %s is what the %s varies"):format(set.name, arguments.command)
      )
    end
  end
  return one_scene.run(arguments, function(supervisor)
    return one_scene.ask(supervisor, arguments.scene, "what_if", { arguments.command, question })
  end, function(screen, test)
    screen:analyses(test, "")
    local last_run = test.runs[#test.runs]
    if last_run then
      screen:warnings(last_run, "")
    end
  end)
end

return one_scene
