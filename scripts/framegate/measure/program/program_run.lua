-- Measures one program on its own.

local context = require "framegate.measure.context"
local failure_report = require "framegate.measure.program.failure_report"
local memory = require "framegate.measure.program.memory"
local native = require "framegate.native"
local program = require "framegate.measure.program"
local program_process = require "framegate.measure.program.process"
local readings = require "framegate.measure.readings"
local run_options = require "framegate.measure.run_options"
local run_warnings = require "framegate.results.run_warnings"
local stream_collector = require "framegate.measure.stream_collector"
local tables = require "framegate.util.tables"
local timing = require "framegate.measure.program.timing"
local warnings = require "framegate.measure.program.warnings"

local program_run = {}

---@param running Session
---@param frames integer
local function check_drops(running, frames)
  local record = running.recording
  if run_warnings.too_many_drops(record.stored - record.samples:count(), frames) then
    running:fail(
      "had too many frames voided: " .. run_warnings.count_drops(record.samples:dropped())
    )
  end
end

---@param running Session
---@param plan RunPlan
---@param between fun() called after each batch of frames
local function gather(running, plan, between)
  local record = running.recording
  local full = running:await(function()
    between()
    context.progress(
      plan.name,
      record.samples:count(),
      math.max(plan.frames, record.samples:count())
    )
    if not plan.to_exit then
      check_drops(running, plan.frames)
    end
    return record:is_full()
  end, false)
  if full then
    return
  elseif not plan.to_exit or running.ending ~= "exit 0" or record.stored == 0 then
    running:fail(failure_report.ending(running.ending))
  elseif record.samples:count() == 0 then
    running:fail("had every frame voided: " .. run_warnings.count_drops(record.samples:dropped()))
  end
  check_drops(running, record.samples:count())
  if running.cut then
    record:warn "a process ended abruptly, so its last frames may be missing; did a wrapper script hide a crash?"
  end
end

---@param subject fg.Scene a program
---@param plan RunPlan
---@return Measurement
function program_run.measure(subject, plan)
  local vouching, wishes = timing.choose(plan)
  local record = stream_collector.new {
    frames = plan.to_exit and math.huge or plan.frames,
    warmup = plan.warmup or run_options.WARMUP,
    warmup_seconds = not (plan.warmup or plan.to_exit) and run_options.WARMUP_SECONDS or nil,
    start = program.of(subject).start,
  }
  native.breadcrumbs.mark("running " .. plan.name)
  local running <close> = program_process.new(subject, record)
  local follower, frequency = memory.follow(running), readings.frequency()
  running:start(wishes)
  gather(running, plan, function()
    follower:read()
    if record.stored > 0 and not frequency.noted[1] then
      frequency:note()
    end
  end)
  frequency:note()
  follower:finish()
  running:close()
  native.breadcrumbs.mark()

  local better = not plan.mode and timing.better_mode(record, vouching)
  if better then
    return program_run.measure(subject, tables.merge(plan, { mode = better }))
  end
  local measurement = record:measurement(plan.name, vouching)
  local data, said = measurement.data, measurement.warnings
  measurement.scene, measurement.params = subject.name, subject.params
  measurement.origin.command = running.command
  measurement.origin.executable = running.of_source[record.sources[1]].executable
  follower:add_to(measurement)
  frequency:add_to(data)
  said[#said + 1] = warnings.other_size(plan.sized and plan.size or nil, measurement.size)
  said[#said + 1] = warnings.paced(data)
  said[#said + 1] = measurement.timer == "serial" and warnings.cpu_in_gpu_time(data) or nil
  return measurement
end

return program_run
