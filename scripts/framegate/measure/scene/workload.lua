-- A scene as a workload. It runs in this process, on the worker's device.

local context = require "framegate.measure.context"
local device = require "framegate.measure.device"
local experiments = require "framegate.results.experiments"
local native = require "framegate.native"
local overdraw = require "framegate.measure.scene.overdraw"
local readings = require "framegate.measure.readings"
local sampling = require "framegate.measure.scene.sampling"
local scene_run = require "framegate.measure.scene.scene_run"
local scene_side = require "framegate.measure.scene.side"
local tables = require "framegate.util.tables"

local scene_workload = {}

---@class SceneWorkload: Workload
---@field scene fg.Scene
---@field experiments Experiments?
local SceneWorkload = { has_end = false, takes_size = true, memory_is_known = true }
SceneWorkload.__index = SceneWorkload

---@param scene fg.Scene
---@param altered Experiments?
---@return Workload
function scene_workload.new(scene, altered)
  local self = { scene = scene, name = scene.name, label = scene.name, params = scene.params }
  self.experiments = altered
  return setmetatable(self, SceneWorkload)
end

---@param work SceneWorkload
---@param changes table
---@return Workload
local function changed(work, changes)
  return setmetatable(tables.merge(work, changes), SceneWorkload)
end

---@param work SceneWorkload
---@param plan RunPlan
---@return RunPlan
local function own_plan(work, plan)
  return work.api and tables.merge(plan, { api = work.api }) or plan
end

function SceneWorkload:with(params)
  local scene = self.scene(params)
  return changed(self, { scene = scene, params = scene.params })
end

function SceneWorkload:on(api)
  return changed(self, { api = api })
end

function SceneWorkload:altered(added)
  return changed(self, { experiments = tables.merge(self.experiments or {}, added) })
end

function SceneWorkload:experiment_kinds()
  return experiments.KINDS
end

function SceneWorkload:overdraw(plan, path)
  return overdraw.measure(self.scene, self.experiments, own_plan(self, plan), path)
end

function SceneWorkload:may_dispatch(plan)
  local opened <close> = scene_run.open(self.scene, own_plan(self, plan))
  return opened:may_dispatch()
end

---@param work SceneWorkload
---@param plan RunPlan
---@param system_readings Readings
---@return Measurement? measured nil if it began to dispatch only in a measured frame
---@return string? mode that it then needs
local function measure_frames(work, plan, system_readings)
  context.progress(plan.name, 0, plan.frames)
  native.breadcrumbs.mark("setting up " .. plan.name)
  local opened <close> = scene_run.open(work.scene, plan, work.experiments)
  local source = opened.running.source

  native.breadcrumbs.mark("running the frames of " .. plan.name)
  opened.mode = opened:mode_for_its_frames()
  opened:warm_up()
  opened.mode = opened:mode_for_its_frames()
  system_readings:read_all(source)
  local samples = sampling.measure(opened.running, opened.mode, plan.frames, function(index)
    system_readings:after_frame(source, index, plan.frames)
    context.progress(plan.name, index, plan.frames)
  end)
  if opened:mode_for_its_frames() ~= opened.mode then
    return nil, opened:mode_for_its_frames()
  end
  local data = opened:data(samples, false)
  system_readings:add_to(data)
  native.breadcrumbs.mark("finishing " .. plan.name)
  return opened:conclude(data)
end

function SceneWorkload:measure(plan)
  plan = own_plan(self, plan)
  scene_run.prepare(plan.api)
  local system_readings = readings.start(device.get(plan.api))
  local measured, mode = measure_frames(self, plan, system_readings)
  native.breadcrumbs.mark()
  -- The scene is closed by now, so the driver's last figure shows what it gave back.
  local driver_memory, warnings = system_readings.monitor:finish()
  if not measured then
    return self:measure(tables.merge(plan, { mode = mode }))
  end
  measured.driver_memory = driver_memory
  tables.append(measured.warnings, warnings)
  return measured
end

function SceneWorkload:open_turns(plan)
  return scene_side.open(self.scene, own_plan(self, plan), self.experiments)
end

return scene_workload
