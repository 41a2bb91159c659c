-- Measures one program on its own.

local commands = require "framegate.measure.program.commands"
local context = require "framegate.measure.context"
local device_choice = require "framegate.measure.program.device_choice"
local experiments = require "framegate.measure.program.experiments"
local failure_report = require "framegate.measure.program.failure_report"
local last_picture = require "framegate.measure.program.last_picture"
local launch = require "framegate.measure.program.launch"
local memory = require "framegate.measure.program.memory"
local native = require "framegate.native"
local pipelines = require "framegate.measure.program.pipelines"
local program_draws = require "framegate.measure.program.draws"
local program_faults = require "framegate.results.program_faults"
local readings = require "framegate.measure.readings"
local run_doubts = require "framegate.results.run_doubts"
local run_options = require "framegate.measure.run_options"
local run_warnings = require "framegate.results.run_warnings"
local shader_runs = require "framegate.measure.program.shader_runs"
local stream_collector = require "framegate.measure.stream_collector"
local stream_measurement = require "framegate.measure.stream_measurement"
local tables = require "framegate.util.tables"
local timing = require "framegate.measure.timing"
local warnings = require "framegate.measure.program.warnings"

local program_run = {}

-- Some passes run in every other frame.
local THUMBNAIL_FRAMES = 2
-- A program may have nothing more to draw, which must not cost it its run.
local THUMBNAIL_SECONDS = 5
local ENDED_ABRUPTLY = run_doubts.OPENING.ended_abruptly
  .. "so its last frames may be missing; did a wrapper script hide a crash?"

---@param running ProgramProcess
---@param frames integer
local function check_drops(running, frames)
  local collector = running.collector
  if run_warnings.too_many_drops(collector.stored - collector.samples:count(), frames) then
    running:fail(
      "had too many frames voided: " .. run_warnings.count_drops(collector.samples:dropped())
    )
  end
end

---@param running ProgramProcess
---@param plan RunPlan
---@param between fun() called after each batch of frames
local function gather(running, plan, between)
  local collector = running.collector
  local full = running:await(function()
    between()
    context.progress(
      plan.name,
      collector.samples:count(),
      math.max(plan.frames, collector.samples:count())
    )
    if not plan.to_exit then
      check_drops(running, plan.frames)
    end
    return collector:is_full()
  end, false)
  if full then
    return
  elseif not plan.to_exit or running.ending ~= "exit 0" or collector.stored == 0 then
    running:fail(failure_report.ending(running.ending))
  elseif collector.samples:count() == 0 then
    running:fail(
      "had every frame voided: " .. run_warnings.count_drops(collector.samples:dropped())
    )
  end
  check_drops(running, collector.samples:count())
  if running.cut then
    table.insert(collector.warnings, ENDED_ABRUPTLY)
  end
end

---The mode to start again in, if the program turned out to dispatch, and that needs another.
---@param collector StreamCollector
---@param timer Timing
---@return string?
local function mode_for_compute(collector, timer)
  local first = collector.sources[1]
  if timer.mode or first.api == "vulkan" then
    return nil
  end
  local mode = timer:choose(true)
  local is_untrusted = stream_measurement.timer_findings(collector, timer).untrusted
  return is_untrusted and mode ~= first.mode and mode or nil
end

---@param measured Measurement
---@param plan RunPlan
local function add_warnings(measured, plan)
  local said = measured.warnings
  if plan.sized then
    said[#said + 1] = warnings.other_size(plan.size, measured.size)
  end
  said[#said + 1] = warnings.paced(measured.data) or warnings.unexplained(measured.data)
  if measured.timer == "serial" and measured.origin.api ~= "vulkan" then
    said[#said + 1] = warnings.cpu_in_gpu_time(measured.data)
  end
end

---@param description Program
---@param plan RunPlan
---@return Measurement
function program_run.measure(description, plan)
  local timer = timing.new(plan)
  local window = {
    frames = plan.to_exit and math.huge or plan.frames,
    warmup = plan.warmup or run_options.WARMUP,
    start = description.start,
    picture_at = not plan.to_exit and plan.frames or nil,
    passes = description.passes,
    keeps_details = plan.draws or description.alteration ~= nil,
  }
  if not (plan.warmup or plan.to_exit or description.clock) then
    window.warmup_seconds = run_options.WARMUP_SECONDS
  end
  local follower, frequency = memory.new_follower(), readings.frequency()
  local collector ---@type StreamCollector
  collector = stream_collector.new(window, function(source, pid)
    follower:note_source(collector, source, pid)
  end)
  function window.before_picture()
    if collector.stored > 0 then
      follower:stop_reading() -- the driver may keep the memory that reading pixels takes
    end
  end
  native.breadcrumbs.mark("running " .. plan.name)
  local wanted = pipelines.variables(plan)
  if plan.draws then
    wanted.FRAMEGATE_DRAWS = "1"
  end
  local running <close> = launch.start(description, collector, timer, wanted)
  gather(running, plan, function()
    follower:read(collector)
    if collector.stored > 0 and not frequency.noted[1] then
      frequency:note()
    end
  end)
  frequency:note()
  follower:finish(collector)
  if context.settings.thumbnails and not plan.to_exit and collector.naming:has_passes() then
    commands.draw_extra_frames(
      running,
      commands.EXTRA_WORK.thumbnails,
      THUMBNAIL_FRAMES,
      math.min(THUMBNAIL_SECONDS, description.seconds / 4)
    )
  end
  local draws, draws_problem
  if plan.draws then
    draws, draws_problem = program_draws.measure(running, plan.draws_at)
  end
  running:close()
  native.breadcrumbs.mark()

  local better_mode = mode_for_compute(collector, timer)
  if better_mode then
    return program_run.measure(description, tables.merge(plan, { mode = better_mode }))
  end
  local measured = stream_measurement.new(collector, timer, plan.name)
  measured.scene, measured.params = description.name, description.params
  measured.draws, measured.draws_problem = draws, draws_problem
  experiments.add_outcomes(description, collector, measured)
  measured.origin.command = running.command
  measured.origin.executable = running.of_source[collector.sources[1]].executable
  device_choice.verify(description, collector.sources, measured)
  measured.follows_wall_clock = not description.clock
  local function fetch_picture()
    return last_picture.by_another_start(description, timer, collector)
  end
  if not plan.to_exit then
    measured.picture, measured.picture_problem = last_picture.of(collector)
  elseif context.settings.needs_pictures then
    measured.picture, measured.picture_problem = fetch_picture()
  else
    measured.fetch_picture = fetch_picture
  end
  collector.naming:add_pictures(
    measured.data,
    collector.named_pictures,
    collector.last.descriptions
  )
  follower:add_to(measured)
  frequency:add_to(measured.data)
  add_warnings(measured, plan)
  if description.delimiter == "swap" and not (description.blank or description.alteration) then
    measured.warnings[#measured.warnings + 1] = program_faults.of_window(measured)
  end
  pipelines.compile(collector, measured, plan)
  if plan.pipeline and measured.origin.api ~= "vulkan" then
    shader_runs.add(running, measured)
  end
  return measured
end

return program_run
