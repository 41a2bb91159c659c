-- The input of github-action-benchmark's `customSmallerIsBetter` tool.

local benchmarks = require "framegate.output.report.benchmarks"
local format = require "framegate.util.format"
local names = require "framegate.output.report.names"
local native = require "framegate.native"
local tables = require "framegate.util.tables"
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
    -- A change is no figure to track: the ratio of two that are near 0 would raise alerts.
    local changes = tables.map(test.records, function(record)
      local path = record.name:sub(#test.name + 4)
      return record.remark
        and ("\n%s %s %s"):format(path, format.change(record.value), record.remark)
    end)
    if test.exit_status then
      add(
        test.name,
        test.exit_status,
        "exit status",
        (test.message ~= "" and test.message or "passed") .. table.concat(changes)
      )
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
