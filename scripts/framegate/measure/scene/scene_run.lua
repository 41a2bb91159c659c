-- One scene on its way to a measurement: set up, with its boundary mode chosen. How its frames are
-- then run (alone, in turns with others, or in the viewer) is up to the caller.

local costs = require "framegate.results.costs"
local counter_groups = require "framegate.measure.counter_groups"
local device = require "framegate.measure.device"
local each_draw = require "framegate.measure.scene.each_draw"
local errors = require "framegate.util.errors"
local experiments = require "framegate.results.experiments"
local instance = require "framegate.measure.scene.instance"
local measurement = require "framegate.measure.measurement"
local metrics = require "framegate.results.metrics"
local native = require "framegate.native"
local overlap = require "framegate.measure.scene.overlap"
local pipelines = require "framegate.measure.scene.pipelines"
local run_data = require "framegate.results.run_data"
local sampling = require "framegate.measure.scene.sampling"
local shared_cores = require "framegate.measure.scene.shared_cores"
local tables = require "framegate.util.tables"
local timer_check = require "framegate.measure.timer_check"
local timing = require "framegate.measure.timing"

local scene_run = {}

local GPU_DECIDES_TRIANGLES = "the GPU decides how many an indirect draw, or a geometry or "
  .. "tessellation shader, has; pipeline = true counts vertices and fragments"

---@class SceneRun
---@field plan RunPlan
---@field running Instance
---@field setup Setup
---@field timing Timing
---@field mode string
---@field warmup integer
---@field first_frame_ms number?
local SceneRun = {}
SceneRun.__index = SceneRun

function SceneRun:close()
  self.running.source:close()
end
SceneRun.__close = SceneRun.close

---Opens the device and checks its timer, if that is still to do.
---@param api Api?
function scene_run.prepare(api)
  device.get(api)
  timer_check.get(api)
end

---@param running Instance
---@return Setup
local function set_up(running)
  local began, before = native.system.now(), native.counters.totals(running.api)
  running:set_up()
  local after = native.counters.totals(running.api)
  running.source:call(native.gfx.wait)
  return {
    ms = (native.system.now() - began) * 1000,
    shader_api = (after.shader_api - before.shader_api) / 1e6,
    upload_api = (after.upload_api - before.upload_api) / 1e6,
    upload_bytes = after.upload_bytes - before.upload_bytes,
  }
end

---@param scene fg.Scene
---@param plan RunPlan
---@param altered Experiments?
---@return SceneRun
function scene_run.open(scene, plan, altered)
  scene_run.prepare(plan.api)
  if #timer_check.get(plan.api).loads == 0 then
    plan = tables.merge(plan, { timer = "auto" }) -- with no timestamps, no mode can be forced
  end
  local self = setmetatable({ plan = plan, warmup = 0 }, SceneRun)
  self.timing = timing.new(plan, plan.api)
  self.running = instance.open(scene, plan)
  local _ <close> = errors.close_on_error(self)
  self.setup = set_up(self.running)
  if altered then
    self.running:alter(experiments.entries(altered))
  end
  self.mode = self.timing:choose(self:may_dispatch())
  return self
end

---Whether it has compiled a compute shader.
---@return boolean
function SceneRun:may_dispatch()
  return self.running.source:compute_use() ~= nil
end

---The mode for the frames so far. A scene that dispatches only in its setup needs no mode for compute.
---@return string
function SceneRun:mode_for_its_frames()
  return self.timing:choose(self.running.source:compute_use() == "frames")
end

function SceneRun:warm_up()
  self.warmup, self.first_frame_ms = sampling.warm_up(self.running, self.mode, self.plan)
end

---@return TimerFindings
function SceneRun:timer_findings()
  local dispatches = self.running.source:compute_use() == "frames"
  return timing.findings(timer_check.get(self.plan.api), self.mode, dispatches)
end

---@param data RunData
---@param reason string? nil makes them available
local function refuse_shader_runs(data, reason)
  for _, metric in ipairs(metrics.all) do
    if metric.pipeline then
      data.unavailable[metric.name] = reason
    end
  end
end

---@param samples native.Samples
---@param in_turns boolean
---@return RunData
function SceneRun:data(samples, in_turns)
  local data = run_data.new(samples, self.running.source:paths())
  self.timing:apply(data, self:timer_findings())
  if not samples:column(data.sections[1].id, "triangles") then
    data.gaps.triangles = GPU_DECIDES_TRIANGLES
  end
  counter_groups.refuse_foreign(data, self.plan.api)
  if in_turns then
    data:mark_measured_in_turns()
  else
    refuse_shader_runs(data, "the run needs pipeline = true")
  end
  return data
end

---@param data RunData
function SceneRun:count_shader_runs(data)
  local reason
  if not device.get(self.plan.api).pipeline_statistics then
    reason = "this device has no pipeline statistics"
  elseif not data:adopt_pipeline(sampling.count_shader_runs(self.running, data.samples)) then
    reason =
      "the scene drew other things when its frames ran again; make them depend on frame.index"
  end
  refuse_shader_runs(data, reason)
end

---@return Instance that can draw more frames
function SceneRun:for_extra_frames()
  if self.running.is_finished then
    self:close()
    self.running = instance.open(self.running.scene, self.plan)
    self.running:set_up()
  end
  return self.running
end

---Comes late, since it draws more frames, which neither the picture nor `finish` may see.
---@param data RunData
function SceneRun:time_sections_alone(data)
  local check = timer_check.get(self.plan.api)
  if self.mode ~= "async" or data.unavailable.gpu or not overlap.is_possible(data) then
    return
  elseif not check.drain_ms then
    data.may_overlap = check.overlaps
    return
  end
  data.alone = overlap.measure(self:for_extra_frames(), data, check)
end

---@param measured Measurement
function SceneRun:report_experiments(measured)
  measured.experiments = self.running.alteration:outcomes()
  for _, outcome in ipairs(measured.experiments) do
    measured.data:require_matches(outcome.path)
  end
  tables.append(measured.warnings, experiments.warnings(measured.experiments))
end

---Gathers what was measured, and lets the scene finish.
---@param data RunData
---@return Measurement
function SceneRun:conclude(data)
  local plan, scene, source = self.plan, self.running.scene, self.running.source
  local warnings = { self.timing:warn_of_forced_mode(self:timer_findings()) }
  tables.append(warnings, self.running.warnings)
  local renderer = device.get(plan.api).renderer
  warnings[#warnings + 1] = shared_cores.warning_for(data, renderer)
  local measured = measurement.new {
    name = plan.name,
    scene = scene.name,
    params = scene.params,
    size = plan.size,
    warmup = self.warmup,
    timer = self.mode,
    data = data,
    call_totals = source:call_totals(),
    warnings = warnings,
    renderer = renderer,
    api = plan.api,
  }
  measured.picture = { rgb = source:picture(), width = plan.size[1], height = plan.size[2] }
  measured.setup, measured.first_frame_ms = self.setup, self.first_frame_ms
  measured.memory = costs.of_memory(source:accounts(), data.samples)
  if plan.compile_for then
    pipelines.compile(self.running, measured, plan)
  end
  if plan.pipeline then
    self:count_shader_runs(data)
  end
  if self.running.alteration then
    self:report_experiments(measured)
  end
  local dispatches = source:compute_use() == "frames"
  self.running:finish()
  self:time_sections_alone(data)
  if plan.draws then
    local running, only_last = self:for_extra_frames(), plan.draws_at ~= nil
    measured.draws =
      each_draw.measure(running, data, timer_check.get(self.plan.api), dispatches, only_last)
  end
  return measured
end

return scene_run
