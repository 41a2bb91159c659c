-- Makes a measurement of the frames that a stream collector kept: which metrics they have, why they
-- lack the others, and whether their timer can be trusted.

local context = require "framegate.measure.context"
local costs = require "framegate.results.costs"
local device = require "framegate.measure.device"
local errors = require "framegate.util.errors"
local measurement = require "framegate.measure.measurement"
local metrics = require "framegate.results.metrics"
local program_faults = require "framegate.results.program_faults"
local run_data = require "framegate.results.run_data"
local run_doubts = require "framegate.results.run_doubts"
local section_paths = require "framegate.results.section_paths"
local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local timer_verdict = require "framegate.results.timer_verdict"
local timing = require "framegate.measure.timing"

local stream_measurement = {}

local ALWAYS_THERE = { gpu = true, gpu_self = true, cpu = true, entries = true }
-- These are true whatever another process draws.
local OF_ONE_PROCESS = { frame_time = true, cpu = true, entries = true }
local GIVE_A_QUEUE =
  "; with this release of the library, give fg_vulkan_desc a queue and leave its timer at auto"

---@class Origin Where a run's frames came from, if not from a scene.
---@field api string
---@field renderer string
---@field timer_checked boolean
---@field command string[]?
---@field executable string?

---@param source StreamSource whose timer is unchecked or untrusted
---@return boolean
local function lacks_queue(source)
  return source.api == "vulkan" and not source.preloaded
end

---@param collector StreamCollector
---@param metric Metric
---@return boolean
local function is_streamed(collector, metric)
  for _, source in ipairs(collector.sources) do
    if not (ALWAYS_THERE[metric.name] or source.columns[metric.column or metric.name]) then
      return false
    end
  end
  return true
end

---Gives the run the metrics that come from outside the frames.
---@param collector StreamCollector
---@param data RunData
local function add_readings(collector, data)
  for name, by_frame in pairs(collector.readings) do
    data.readings[name] = tables.filter_map(collector.samples:indices(), function(index)
      return by_frame[index]
    end)
  end
end

---@param data RunData
---@param metric Metric
---@return boolean
local function has_gap(data, metric)
  for _, section in ipairs(data.sections) do
    if not data:column(section, metric) then
      return true
    end
  end
  return false
end

---@param collector StreamCollector
---@param data RunData
---@param metric Metric
---@return string? reason
---@return boolean? only_in_part sections without the calls that hide a count still have it
local function why_missing(collector, data, metric)
  local name = metric.name
  local is_count = metrics.is_exact(metric) and not metric.frame_only
  if metric.compiled then
    return nil -- measure/program/pipelines.lua decides
  elseif collector.other_process and not OF_ONE_PROCESS[name] then
    local problem = "the process %s draws too, and its work is in no frame; if that is no part of "
      .. "the program, start it with `env -u LD_PRELOAD -u FRAMEGATE_LAYER`"
    return text.line(problem:format(collector.other_process))
  elseif data.readings[name] then
    if #data.readings[name] < data.frames then
      return "the program did not report it"
    end
  elseif name == "cpu_load_scaled" then
    return "the CPU's frequency was not read"
  elseif not is_streamed(collector, metric) then
    if collector.sources[1].preloaded and collector.sources[1].api == "vulkan" then
      return "it is not measured on Vulkan"
    elseif metric.pipeline and collector.sources[1].preloaded then
      return "the run needs pipeline = true"
    elseif metric.group or is_count then
      return "only the preloaded library counts and times driver calls"
    end
    return "it is measured for scenes alone"
  elseif is_count and collector.unavailable[name] and has_gap(data, metric) then
    return collector.unavailable[name], true
  elseif not data:column(data.sections[1], metric) then
    if name:find "^gpu" then
      return "the device has no timestamps"
    else
      return "some frames have no figure"
    end
  end
end

---A program's first label ends its passes for good, so their budgets would see only the frames before it.
---@param data RunData
---@return string?
local function why_passes_end(data)
  local last = 0
  for _, section in ipairs(data.sections) do
    local positions = section.passes and data:positions(section) or {}
    last = math.max(last, positions[#positions] or 0)
  end
  for _, count in ipairs(last > 0 and { "draw_calls", "dispatches" } or {}) do
    local values = data.samples:column(1, count) or {}
    if stats.sum(table.move(values, last + 1, #values, 1, {})) > 0 then
      local reason = "its passes end after frame %d of %d, since the program then began to use labels; "
        .. "give it a `start` or a longer warm-up, and budget those"
      return reason:format(last, data.frames)
    end
  end
end

---The outermost sections without GPU time, in a frame that has it.
---@param data RunData
---@return string[] paths
local function untimed_paths(data)
  local function is_timed(section)
    return data.samples:column(section.id, "gpu") ~= nil
  end
  return tables.filter_map(data.unavailable.gpu and {} or data.sections, function(section)
    if not is_timed(section) and is_timed(section.parent) then
      return section_paths.short(section.path)
    end
  end)
end

---The runner's check of the frames' timer, unless their source made its own.
---@param collector StreamCollector
---@param timer Timing
---@return TimerCheck?
local function runners_check(collector, timer)
  local first = collector.sources[1]
  -- A capture of release 0.1.0 could not use serial on Vulkan, and opens as it always did.
  local is_old_capture = timer.of_capture and not first.timer_error_ms
  if first.timer_checked or is_old_capture then
    return nil
  end
  return timer:check_of(first)
end

---@param collector StreamCollector
---@param timer Timing
---@return Origin
local function origin_of(collector, timer)
  local first = collector.sources[1]
  local checked = first.timer_checked or runners_check(collector, timer) ~= nil
  return { api = first.api, renderer = first.renderer, timer_checked = checked }
end

---@param collector StreamCollector
---@param timer Timing
---@return TimerFindings
function stream_measurement.timer_findings(collector, timer)
  local first, check = collector.sources[1], runners_check(collector, timer)
  if not check or (first.mode == "none" and collector.unavailable.gpu) then
    return {
      mode = first.mode,
      error_ms = first.timer_error_ms ~= 0 and first.timer_error_ms or nil,
    }
  end
  local dispatches = timer_verdict.has_compute(check) -- where they are not counted, there may be some
  if first.columns.dispatches then
    dispatches = stats.sum(collector.samples:column(1, "dispatches") or {}) > 0
  end
  local findings = timing.findings(check, first.mode, dispatches)
  local could_be_right = lacks_queue(first) and timer_verdict.mode_for_any_work(check)
  if findings.untrusted and could_be_right and not timer:was_forced(first.mode) then
    findings.untrusted = findings.untrusted .. GIVE_A_QUEUE
  end
  return findings
end

---@param collector StreamCollector
local function check_sources(collector)
  local sources = collector.sources
  local first = sources[1]
  for _, source in ipairs(sources) do
    if source.renderer ~= first.renderer or source.mode ~= first.mode then
      local problem = "the frames come from two timers: %s on %s, and %s on %s"
      errors.unmeasured(
        text.line(problem:format(first.mode, first.renderer, source.mode, source.renderer))
      )
    end
  end
  if first.preloaded and collector.alternations > #sources then
    errors.unmeasured(
      "the frames of several processes alternate, so none is the program's whole frame; "
        .. "start the others with `env -u LD_PRELOAD -u FRAMEGATE_LAYER`, or outside the test"
    )
  end
  if context.settings.require_gpu and device.is_software(first.renderer) then
    errors.unmeasured(
      "--require-gpu: the frames were rendered in software, by " .. text.line(first.renderer)
    )
  end
end

---@param collector StreamCollector
---@param timer Timing
---@param findings TimerFindings
---@return RunData
local function data_of(collector, timer, findings)
  local data = run_data.new(collector.samples, collector.naming.nodes)
  collector.naming:describe(data)
  add_readings(collector, data)
  for _, metric in ipairs(metrics.all) do
    local reason, only_in_part = why_missing(collector, data, metric)
    if only_in_part then
      data.gaps[metric.name] = reason
    elseif reason then
      -- The program's own reason says more.
      data.unavailable[metric.name] = collector.unavailable[metric.name] or reason
    end
  end
  timer:apply(data, findings)
  data.why_passes_end = why_passes_end(data)
  local first = collector.sources[1]
  data.may_overlap = first.mode == "async" and (runners_check(collector, timer) or first).overlaps
  return data
end

---A program runs on for a moment after its last measured frame.
---@param collector StreamCollector
---@return ApiError[]
local function errors_until_end(collector)
  local last = collector.sources[#collector.sources]
  return tables.filter(collector.api_errors, function(made)
    return made.pid ~= last.pid or made.frame <= last.last_stored
  end)
end

---There must be a measured frame.
---@param collector StreamCollector
---@param timer Timing
---@param name string
---@return Measurement
function stream_measurement.new(collector, timer, name)
  local first = collector.sources[1]
  check_sources(collector)
  local findings = stream_measurement.timer_findings(collector, timer)
  local data = data_of(collector, timer, findings)
  local origin = origin_of(collector, timer)
  local warnings = tables.merge(collector.warnings)
  tables.append(warnings, collector.naming.warnings)
  if not origin.timer_checked and not data.unavailable.gpu then
    local warning = "timer unchecked: %s timestamps on %s were not compared with known work"
    if lacks_queue(first) then
      warning = warning .. GIVE_A_QUEUE
    end
    warnings[#warnings + 1] = text.line(warning:format(first.api, first.renderer))
  else
    warnings[#warnings + 1] = timer:warn_of_forced_mode(findings)
  end
  local only_triangles = first.preloaded
    and first.pid ~= nil
    and not collector.hints["other primitives"]
  tables.append(
    warnings,
    program_faults.warnings(data, errors_until_end(collector), only_triangles)
  )
  warnings[#warnings + 1] = data.why_passes_end
  local untimed = untimed_paths(data)
  if untimed[1] then
    local reason = collector.unavailable.gpu or "its work has no timestamps"
    data.gaps.gpu, data.gaps.gpu_self = reason, reason
    local warning = run_doubts.OPENING.not_timed
      .. ("%s, since %s"):format(table.concat(untimed, ", "), reason)
    warnings[#warnings + 1] = text.line(warning)
  end
  if collector.alternations > #collector.sources then
    local warning = "the frames of %d contexts or queues alternate, and are all in this one run"
    warnings[#warnings + 1] = warning:format(#collector.sources)
  end
  local measured = measurement.new {
    name = name,
    scene = name,
    params = {},
    size = { first.width, first.height },
    warmup = collector.warmup,
    timer = first.mode,
    data = data,
    call_totals = tables.map(tables.keys(collector.calls), function(call)
      return collector.calls[call]
    end),
    warnings = warnings,
    renderer = first.renderer,
    origin = origin,
  }
  if collector.accounts and not data.unavailable.memory then
    measured.memory = costs.of_memory(collector.accounts, data.samples)
  end
  if collector.memory.events[1] then
    measured.driver_memory = { source = first.api, events = collector.memory.events }
  end
  return measured
end

return stream_measurement
