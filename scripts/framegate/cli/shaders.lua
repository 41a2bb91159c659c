-- `framegate shaders`: what AMD's compiler makes of each shader of a scene or a program.

local chips = require "framegate.results.chips"
local measure_options = require "framegate.cli.options.measure"
local one_scene = require "framegate.cli.one_scene"
local output_options = require "framegate.cli.options.outputs"
local program_options = require "framegate.cli.options.program"
local respond = require "framegate.cli.respond"
local scene_options = require "framegate.cli.options.scene"
local shader_list = require "framegate.output.report.shader_list"

local command = { summary = "Show each shader's registers, scratch and waves on an AMD chip." }

-- All of a scene's shaders are listed, so its frames only show their state and their sections.
local SCENE_FRAMES = 8

function command.configure(parser)
  scene_options.add_argument(parser)
  program_options.add(parser)
  measure_options.add(parser)
  output_options.add(parser)
end

---@param screen Console
---@param test TestResult
local function show(screen, test)
  local lines = test.runs[1] and shader_list.lines(test.runs[1]) or {}
  if lines[1] then
    screen:line(table.concat(lines, "\n"))
  end
end

---@param run RunDocument
---@return Stop?
local function why_incomplete(run)
  local statistics = run.shader_statistics --[[@as ShaderStatistics]]
  local problem = statistics.problem or table.concat(shader_list.problems(statistics), "\n")
  return problem ~= "" and { status = "unmeasured", message = problem } or nil
end

function command.run(arguments)
  local problem = program_options.read(arguments)
  if not problem and not arguments.compile_for then
    problem = "shaders needs --compile-for, with " .. chips.rule.expects
  end
  if problem then
    return respond.with_error(problem)
  elseif not arguments.program then
    arguments.frames, arguments.warmup = arguments.frames or SCENE_FRAMES, arguments.warmup or 0
  end
  arguments.all_shaders = true
  return one_scene.run(arguments, function(supervisor)
    local stop = one_scene.ask(supervisor, arguments.program or arguments.scene, "profile")
    return stop or why_incomplete(supervisor.current.runs[1])
  end, show)
end

return command
