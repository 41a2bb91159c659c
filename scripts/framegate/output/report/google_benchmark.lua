-- Google Benchmark's JSON. A section's GPU time is its `real_time`.

local benchmarks = require "framegate.output.report.benchmarks"
local native = require "framegate.native"
local tables = require "framegate.util.tables"
local wording = require "framegate.results.wording"

local google_benchmark = {}

local NANOSECONDS_PER_MS = 1e6

---@param name string
---@param fields table
---@return table
local function entry(name, fields)
  local common = { name = name, run_name = name, repetitions = 1, threads = 1, time_unit = "ns" }
  return tables.merge(common, fields)
end

---compare.py demands both times of every entry but an aggregate, and 0 would be a false figure.
---@param name string
---@param kind string
---@param fields table
---@return table
local function untimed_entry(name, kind, fields)
  return entry(name, tables.merge({ run_type = "aggregate", aggregate_name = kind }, fields))
end

---One entry, not one for each frame: frames are not independent repetitions, and compare.py's
---U test would find differences between equal runs.
---@param section SectionBenchmark
---@return table
local function section_entry(section)
  local counters = {}
  for _, figure in ipairs(section.figures) do
    counters[figure.metric] = figure.value * (figure.unit == "ms" and NANOSECONDS_PER_MS or 1)
  end
  if not counters.cpu then
    return untimed_entry(section.name, "median", counters)
  end
  local gpu, cpu = counters.gpu, counters.cpu
  counters.gpu, counters.cpu = nil, nil
  -- Another name, so that CPU time is never compared with an earlier GPU time.
  local measured = entry(gpu and section.name or section.name .. " (cpu only)", {
    run_type = "iteration",
    repetition_index = 0,
    iterations = section.frames,
    real_time = gpu or cpu,
    cpu_time = cpu,
  })
  return tables.merge(counters, measured)
end

---@param test TestBenchmarks
---@return table
local function verdict_entry(test)
  local fields = { label = test.status, notes = test.notes[1] and table.concat(test.notes, "\n") }
  if test.status == "skipped" then
    fields.skipped, fields.skip_message = true, test.message
  elseif test.status ~= "passed" then
    fields.error_occurred, fields.error_message = true, test.message
  end
  return untimed_entry(test.name, "verdict", fields)
end

---@param document Results
---@return table
local function context(document)
  local first = document.invocations[1]
  return {
    date = first.started,
    executable = "framegate",
    framegate_version = first.version,
    devices = table.concat(wording.devices(document), "; "),
  }
end

---@param document Results
---@return string
function google_benchmark.render(document)
  local entries = {}
  for _, test in ipairs(benchmarks.list(document)) do
    tables.append(entries, tables.map(test.sections, section_entry))
    for _, record in ipairs(test.records) do
      local label = record.remark and record.unit .. " " .. record.remark or record.unit
      entries[#entries + 1] =
        untimed_entry(record.name, "record", { value = record.value, label = label })
    end
    entries[#entries + 1] = verdict_entry(test)
  end
  return native.json.encode { context = context(document), benchmarks = entries } .. "\n"
end

return google_benchmark
