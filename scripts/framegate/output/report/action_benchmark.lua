-- The input of github-action-benchmark's `customSmallerIsBetter` tool.

local benchmarks = require "framegate.output.report.benchmarks"
local format = require "framegate.util.format"
local names = require "framegate.output.report.names"
local native = require "framegate.native"
local text = require "framegate.util.text"

local action_benchmark = {}

---@param section SectionBenchmark
---@param figure Figure
---@return string
local function spread(section, figure)
  return ("%s of %s; min %s, p95 %s"):format(
    figure.statistic,
    text.count(section.frames, "frame"),
    format.value(figure.summary.min, figure.unit),
    format.value(figure.summary.p95, figure.unit)
  )
end

---A change is no figure to track: the ratio of two that are near 0 would raise alerts. So it is
---only shown, in the text beside the test's exit status.
---@param test TestBenchmarks
---@return string
local function verdict_text(test)
  local lines = { test.message ~= "" and test.message or "passed", table.unpack(test.notes) }
  for _, record in ipairs(test.records) do
    if record.remark then
      local name = record.name:sub(#test.name + #" / " + 1)
      lines[#lines + 1] = ("%s %s %s"):format(name, format.change(record.value), record.remark)
    end
  end
  return table.concat(lines, "\n")
end

---@param document Results
---@return string
function action_benchmark.render(document)
  local entries, distinct = {}, names.distinct()

  ---@param name string
  ---@param value number
  ---@param unit string
  ---@param extra string?
  local function add(name, value, unit, extra)
    entries[#entries + 1] = { name = distinct(name), value = value, unit = unit, extra = extra }
  end
  for _, test in ipairs(benchmarks.list(document)) do
    if test.exit_status then
      add(test.name, test.exit_status, "exit status", verdict_text(test))
    end
    for _, section in ipairs(test.sections) do
      for _, figure in ipairs(section.figures) do
        local name = section.name .. " / " .. figure.metric
        add(name, figure.value, figure.unit, spread(section, figure))
      end
    end
    for _, record in ipairs(test.records) do
      -- A rate that rose would raise an alert.
      if record.smaller_is_better then
        add(record.name, record.value, record.unit or "count")
      end
    end
  end
  return native.json.encode(entries) .. "\n"
end

return action_benchmark
