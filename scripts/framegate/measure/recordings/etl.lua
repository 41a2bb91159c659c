-- Reads a Windows event trace (.etl): the kernel's figures for one process's GPU memory. A trace has
-- no frames, so each change is one sample.

local columns = require "framegate.util.columns"
local context = require "framegate.measure.context"
local errors = require "framegate.util.errors"
local etl_file = require "framegate.measure.recordings.etl_file"
local etl_processes = require "framegate.measure.recordings.etl_processes"
local format = require "framegate.util.format"
local measurement = require "framegate.measure.measurement"
local metrics = require "framegate.results.metrics"
local native = require "framegate.native"
local run_data = require "framegate.results.run_data"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local etl = {
  name = "an event trace",
  extension = "etl",
  options = { process = true },
  recognizes = etl_file.is_trace,
}

local MOST_LISTED = 20
local RENDERER = "the GPU of a Windows trace"

---@param path string
---@return TracedProcess[] processes at least one
---@return string[] warnings about the whole trace
local function read(path)
  local processes, summary = etl_processes.read(path)
  if not processes then
    errors.raise("cannot read %s", summary)
  end
  ---@cast processes TracedProcess[]
  ---@cast summary EtlSummary
  if not processes[1] then
    local problem = "%s has no events of GPU memory usage among its %s in %s; "
      .. "record Microsoft-Windows-DxgKrnl with the keyword 0x4"
    local records = text.count(summary.records, "record")
    problem = problem:format(path, records, text.count(summary.buffers, "buffer"))
    errors.unmeasured(table.concat({ problem, table.unpack(summary.warnings) }, "; "))
  end
  return processes, summary.warnings
end

---@param processes TracedProcess[]
---@return string
local function list(processes)
  local labels = tables.map(table.move(processes, 1, MOST_LISTED, 1, {}), function(process)
    return process.name and ("%d (%s)"):format(process.pid, process.name) or tostring(process.pid)
  end)
  labels[#labels + 1] = #processes > MOST_LISTED and "and more" or nil
  return table.concat(labels, ", ")
end

---@param path string
---@param processes TracedProcess[]
---@param wanted (string|integer)? a name or an id
---@return TracedProcess[] matches at least one
local function matches_of(path, processes, wanted)
  local key = wanted and tostring(wanted):lower()
  local matches = tables.filter(processes, function(process)
    return not key or key == tostring(process.pid) or key == (process.name or ""):lower()
  end)
  if not matches[1] then
    local problem = "%s has no GPU memory usage of the process %s, only of %s"
    errors.unmeasured(problem:format(path, text.line(tostring(wanted)), list(processes)))
  end
  return matches
end

---A program that got its own id again counts as one process, since nothing could choose between them.
---@param path string
---@param matches TracedProcess[]
---@return TracedProcess
local function only_one(path, matches)
  local first = matches[1]
  local one = { pid = first.pid, name = first.name, events = {}, warnings = {} }
  for _, process in ipairs(matches) do
    if process.pid ~= first.pid or process.name ~= first.name then
      local problem =
        "fg.load: %s has several processes; choose by id or by name with `process`: %s"
      errors.raise(problem, path, list(matches))
    end
    tables.append(one.events, process.events)
    tables.append(one.warnings, process.warnings)
  end
  return one
end

---The process's totals after each event. A budget counts from the start, so that the order in which
---the segments first get theirs does not read as a low one.
---@param events MemoryEvent[]
---@return integer[] usages
---@return integer[]? budgets
local function totals(events)
  local usage, budget, usages, budgets = {}, {}, {}, {}
  for _, event in ipairs(events) do
    local key = event.adapter .. " " .. event.segment
    budget[key] = budget[key] or event.budget
  end
  local function sum(by_segment)
    local total = 0
    for _, bytes in pairs(by_segment) do
      total = total + bytes
    end
    return total
  end
  for at, event in ipairs(events) do
    local key = event.adapter .. " " .. event.segment
    usage[key], budget[key] = event.usage, event.budget or budget[key]
    usages[at], budgets[at] = sum(usage), sum(budget)
  end
  return usages, next(budget) and budgets or nil
end

---@param usages integer[]
---@return boolean
local function starts_again(usages)
  local has_held = false
  for at, usage in ipairs(usages) do
    if usage > 0 and has_held and usages[at - 1] == 0 then
      return true
    end
    has_held = has_held or usage > 0
  end
  return false
end

---@param events MemoryEvent[]
---@param usages integer[]
---@param budgets integer[]?
---@return RunData
local function data_of(events, usages, budgets)
  local samples = native.samples.new()
  for at, event in ipairs(events) do
    samples:add(at - 1, event.ms)
  end
  local data = run_data.new(samples, { { name = "frame" } })
  data.readings.memory_driver = usages
  for _, metric in ipairs(metrics.all) do
    data.unavailable[metric.name] = "only GPU memory is read from an event trace"
  end
  data.unavailable.memory_driver = nil
  if budgets then
    data.readings.memory_budget, data.unavailable.memory_budget = budgets, nil
  else
    data.unavailable.memory_budget = "the trace has no event of it"
  end
  return data
end

---@param path string
---@param choice RecordingChoice
---@param plan RunPlan
---@return Measurement
function etl.measure(path, choice, plan)
  -- The command line's are meant for the other runs.
  local has_frames = not plan.to_exit and not context.settings.frames
  if has_frames or (plan.warmup > 0 and not context.settings.warmup) then
    errors.raise("fg.load: %s has no frames, so it takes neither `frames` nor `warmup`", path)
  end
  if context.settings.require_gpu then
    errors.unmeasured(("--require-gpu: %s does not say whether its adapters are GPUs"):format(path))
  end
  local processes, warnings = read(path)
  local process = only_one(path, matches_of(path, processes, choice.process))
  local usages, budgets = totals(process.events)
  tables.append(warnings, process.warnings)
  if starts_again(usages) then
    local warning = "the usage of process %d returns to 0 and rises again: it made a new device, or "
      .. "Windows gave its id to another process; the figures cover both"
    warnings[#warnings + 1] = warning:format(process.pid)
  end
  local measured = measurement.new {
    name = plan.name,
    scene = plan.name,
    params = {},
    size = { 0, 0 },
    warmup = 0,
    timer = "none",
    data = data_of(process.events, usages, budgets),
    call_totals = {},
    warnings = warnings,
    renderer = RENDERER,
    origin = { api = "etl", renderer = RENDERER, timer_checked = false, executable = process.name },
  }
  measured.driver_memory = { source = "etl", events = process.events }
  return measured
end

---@param process TracedProcess
---@return string[][] rows one for each segment
local function rows_of(process)
  local peaks, latest = {}, {}
  for _, event in ipairs(process.events) do
    local key = event.adapter .. " " .. event.segment
    peaks[key], latest[key] = math.max(peaks[key] or 0, event.usage), event
  end
  return tables.map(tables.keys(latest), function(key)
    local last = latest[key]
    return {
      tostring(process.pid),
      process.name or "?",
      last.adapter,
      last.segment,
      format.value(peaks[key], "bytes"),
      format.value(last.usage, "bytes"),
      last.budget and format.value(last.budget, "bytes") or "unavailable",
    }
  end)
end

---@param path string
---@return string[]
function etl.processes(path)
  local processes, warnings = read(path)
  local rows = { { "pid", "name", "adapter", "segment", "peak", "last", "budget" } }
  for _, process in ipairs(processes) do
    tables.append(rows, rows_of(process))
  end
  local lines = columns.align(rows, "rlllrrr")
  for _, warning in ipairs(warnings) do
    lines[#lines + 1] = "warning: " .. warning
  end
  return lines
end

---@param path string
---@param pid integer
---@return TracedProcess[] processes that had the id, in turn
---@return string[] warnings about the whole trace
function etl.with_id(path, pid)
  local processes, warnings = read(path)
  return matches_of(path, processes, pid), warnings
end

return etl
