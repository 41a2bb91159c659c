-- One scene on its way to a measurement: set up, with its boundary mode chosen. How its frames are
-- then run, alone or in turns with others, is up to the caller.

local context = require "framegate.measure.context"
local costs = require "framegate.results.costs"
local counter_groups = require "framegate.measure.counter_groups"
local device = require "framegate.measure.device"
local errors = require "framegate.util.errors"
local instance = require "framegate.measure.scene.instance"
local metrics = require "framegate.results.metrics"
local program = require "framegate.measure.program"
local run_data = require "framegate.results.run_data"
local run_warnings = require "framegate.results.run_warnings"
local sampling = require "framegate.measure.scene.sampling"
local scenes = require "framegate.scene"
local tables = require "framegate.util.tables"
local timer_check = require "framegate.measure.timer_check"
local timer_verdict = require "framegate.results.timer_verdict"

local scene_run = {}

---@class Measurement
---@field name string
---@field scene string
---@field params table<string, any>
---@field size integer[]
---@field warmup integer
---@field timer string
---@field data RunData
---@field dropped { index: integer, reason: string }[]
---@field warnings string[]
---@field picture Picture? a scene's alone, as are the set-up and the memory
---@field setup Setup?
---@field first_frame_ms number?
---@field calls CallCost[]
---@field memory MemoryDocument?
---@field origin Origin?
---@field driver_memory DriverMemory?
---@field probe boolean? of fg.fit, and so never paired by --against

---@class Trial
---@field plan RunPlan
---@field running Instance
---@field setup Setup
---@field mode string
---@field forced boolean whether the mode was the user's choice
---@field warmup integer
---@field first_frame_ms number?
local Trial = {}
Trial.__index = Trial

function Trial:close()
  self.running.source:close()
end
Trial.__close = Trial.close

---The scene with the command line's parameters.
---@param scene fg.Scene
---@return fg.Scene
function scene_run.apply_set(scene)
  local changes = {}
  for name, typed in pairs(context.settings.set) do
    if scene.params[name] ~= nil then
      context.emit("set_used", name)
      changes[name] = scenes.parse_param(name, typed, scene.params[name])
    end
  end
  return scene(changes)
end

---Opens the device and checks its timer, if that is still to do.
function scene_run.prepare()
  device.get()
  timer_check.get()
  counter_groups.install()
end

---@param scene fg.Scene
---@param plan RunPlan
---@return Trial
function scene_run.open(scene, plan)
  scene_run.prepare()
  local self =
    setmetatable({ plan = plan, running = instance.open(scene, plan.size), warmup = 0 }, Trial)
  local _ <close> = errors.close_on_error(self)
  self.setup = costs.of_setup(self.running)
  local check = timer_check.get()
  self.forced = plan.timer ~= "auto" and #check.loads > 0
  local checked = self.running.source:compute_use() and check.compute or check.draw or "none"
  self.mode = plan.mode or self.forced and plan.timer or checked
  return self
end

---One boundary mode that suits all the scenes.
---@param all fg.Scene[]
---@param plan RunPlan
---@return string?
function scene_run.common_mode(all, plan)
  local programs = tables.map(all, program.of)
  if #programs == #all and not device.find() then
    return nil
  end
  scene_run.prepare()
  local check = timer_check.get()
  if check.compute == nil or check.compute == check.draw then
    return nil -- each will choose the same
  elseif programs[1] then
    return plan.timer == "auto" and check.compute or nil -- it may dispatch at any time
  end
  local mode
  for _, scene in ipairs(all) do
    local opened <close> = scene_run.open(scene, plan)
    mode = mode == check.compute and mode or opened.mode
  end
  return mode
end

function Trial:warm_up()
  self.warmup, self.first_frame_ms = sampling.warm_up(self.running, self.mode, self.plan)
end

---@return string?
function Trial:objection()
  return timer_verdict.why_untrusted(
    timer_check.get(),
    self.mode,
    self.running.source:compute_use() == "frames"
  )
end

---@param samples native.Samples
---@param in_turns boolean
---@return RunData
function Trial:data(samples, in_turns)
  local data = run_data.new(samples, self.running.source:paths())
  -- GPU time that the timer check does not vouch for is refused, unless the user chose the mode.
  local refusal = not self.forced and self:objection() or nil
  data.unavailable.gpu, data.unavailable.gpu_self = refusal, refusal
  for _, metric in ipairs(metrics.all) do
    if metric.pipeline then
      data.unavailable[metric.name] = in_turns and "shader runs are not counted in turns"
        or "the run needs pipeline = true"
    end
  end
  if in_turns then
    data:mark_measured_in_turns()
  end
  return data
end

---@param data RunData
function Trial:count_shader_runs(data)
  local reason
  if not device.get().pipeline_statistics then
    reason = "this device has no pipeline statistics"
  elseif not data:adopt_pipeline(sampling.count_shader_runs(self.running, data.samples)) then
    reason =
      "the scene drew other things when its frames ran again; make them depend on frame.index"
  end
  for _, metric in ipairs(metrics.all) do
    if metric.pipeline then
      data.unavailable[metric.name] = reason
    end
  end
end

---Gathers what was measured, and lets the scene finish.
---@param data RunData
---@return Measurement
function Trial:conclude(data)
  local plan, scene, source = self.plan, self.running.scene, self.running.source
  local dropped, objection = data.samples:dropped(), self.forced and self:objection()
  ---@type Measurement
  local measurement = {
    name = plan.name,
    scene = scene.name,
    params = scene.params,
    size = plan.size,
    warmup = self.warmup,
    timer = self.mode,
    data = data,
    dropped = dropped,
    warnings = { objection and ("timer %s was forced, but %s"):format(self.mode, objection) or nil },
    picture = { rgb = source:picture(), width = plan.size[1], height = plan.size[2] },
    setup = self.setup,
    first_frame_ms = self.first_frame_ms,
    calls = costs.of_calls(source:call_totals(), data.frames + #dropped),
    memory = costs.of_memory(source, data.samples),
  }
  tables.append(measurement.warnings, self.running.warnings)
  tables.append(measurement.warnings, run_warnings.warnings(measurement, device.get().software))
  if plan.pipeline then
    self:count_shader_runs(data)
  end
  self.running:finish()
  return measurement
end

return scene_run
