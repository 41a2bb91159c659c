-- The Bencher Metric Format: benchmarks by name, each with its measures.

local benchmarks = require "framegate.output.report.benchmarks"
local names = require "framegate.output.report.names"
local native = require "framegate.native"

local bencher = {}

local MEASURE_BYTES = 64

---@param section SectionBenchmark
---@return table
local function measures_of(section)
  local measures = {}
  for _, figure in ipairs(section.figures) do
    local measure = { value = figure.value }
    if figure.statistic == "median" then
      measure.lower_value, measure.upper_value = figure.summary.min, figure.summary.p95
    end
    measures[names.shorten(figure.metric, MEASURE_BYTES)] = measure
  end
  return measures
end

---@param document Results
---@return string
function bencher.render(document)
  local by_name = native.json.object {}
  for _, test in ipairs(benchmarks.list(document)) do
    if test.exit_status then
      by_name[test.name] = { exit_status = { value = test.exit_status } }
    end
    for _, section in ipairs(test.sections) do
      by_name[section.name] = measures_of(section)
    end
    for _, record in ipairs(test.records) do
      -- In Bencher a unit belongs to the measure.
      local measure = record.unit and ("record (%s)"):format(record.unit) or "record"
      local ends = record.interval or {}
      local figure = { value = record.value, lower_value = ends[1], upper_value = ends[2] }
      by_name[record.name] = { [names.shorten(measure, MEASURE_BYTES)] = figure }
    end
  end
  return native.json.encode(by_name) .. "\n"
end

return bencher
