-- fg.run: measures one scene on its own.

local context = require "framegate.measure.context"
local device = require "framegate.measure.device"
local native = require "framegate.native"
local options = require "framegate.util.options"
local program = require "framegate.measure.program"
local program_run = require "framegate.measure.program.program_run"
local readings = require "framegate.measure.readings"
local run_options = require "framegate.measure.run_options"
local run_result = require "framegate.api.run_result"
local sampling = require "framegate.measure.scene.sampling"
local scene_run = require "framegate.measure.scene.scene_run"
local scenes = require "framegate.scene"
local serving = require "framegate.measure.serving"
local tables = require "framegate.util.tables"

local measure = {}

---@param scene fg.Scene
---@param plan RunPlan
---@param outside Readings
---@return Measurement
local function measure_frames(scene, plan, outside)
  context.progress(plan.name, 0, plan.frames)
  native.breadcrumbs.mark("setting up " .. plan.name)
  local opened <close> = scene_run.open(scene, plan)
  local source = opened.running.source

  native.breadcrumbs.mark("running the frames of " .. plan.name)
  opened:warm_up()
  outside:at_edge(source)
  local samples = sampling.measure(opened.running, opened.mode, plan.frames, function(index)
    outside:after_frame(source, index, plan.frames)
    context.progress(plan.name, index, plan.frames)
  end)
  local data = opened:data(samples, false)
  outside:add_to(data)
  native.breadcrumbs.mark("finishing " .. plan.name)
  return opened:conclude(data)
end

---@param scene fg.Scene
---@param plan RunPlan
---@return Measurement
function measure.alone(scene, plan)
  if program.of(scene) then
    return program_run.measure(scene, plan)
  end
  scene_run.prepare()
  local outside = readings.start(device.get())
  local measurement = measure_frames(scene, plan, outside)
  native.breadcrumbs.mark()
  local driver_memory, warnings = outside.watch:finish()
  measurement.driver_memory = driver_memory
  tables.append(measurement.warnings, warnings)
  return measurement
end

---@param scene fg.Scene
---@param given fg.RunOptions?
---@return fg.Run
function measure.run(scene, given)
  options.check_value("fg.run", "the scene", scene, scenes.rule)
  local own = options.check("fg.run", given, run_options.rules)
  local plan = run_options.settle(scene, own, context.settings)
  scene = scene_run.apply_set(scene)
  serving.offer(scene, plan)
  return run_result.new(measure.alone(scene, serving.shorten(plan)))
end

return measure
