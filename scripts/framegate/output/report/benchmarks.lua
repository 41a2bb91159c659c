-- The result document as a flat list of named figures, for the tools that track benchmarks.
-- bencher.lua, google_benchmark.lua and action_benchmark.lua each write this list in their format.

local changes = require "framegate.output.report.changes"
local check_wording = require "framegate.results.check_wording"
local findings = require "framegate.output.report.findings"
local metrics = require "framegate.results.metrics"
local names = require "framegate.output.report.names"
local results = require "framegate.results"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local wording = require "framegate.results.wording"

local benchmarks = {}

local SEPARATOR = " / "
-- Bencher refuses a name of over 1,024 bytes, and " #2" may be added.
local NAME_BYTES = 1000

-- Every figure is a chart to store, so an inner section has only these and those with a budget.
local OF_EVERY_SECTION = { gpu = true, cpu = true, draw_calls = true }

---@class Figure
---@field metric string
---@field unit Unit
---@field statistic "median"|"max"
---@field value number
---@field summary Summary

---@class SectionBenchmark
---@field name string
---@field frames integer in which it ran
---@field figures Figure[]

---@class RecordBenchmark: Record
---@field smaller_is_better boolean whether its limit says so
---@field interval number[]? of a change
---@field remark string? of a change: its interval and its verdict

---@class TestBenchmarks
---@field name string
---@field status Status
---@field exit_status integer? that it alone would give; a skipped test has none
---@field message string why it did not pass
---@field notes string[] its loaded files, and on its comparisons: what was not compared, accepted or changed
---@field sections SectionBenchmark[]
---@field records RecordBenchmark[]

---@alias Namer fun(...: string): string

---@param section SectionDocument
---@param metric string
---@param budgeted table<string, boolean>
---@return boolean
local function is_tracked(section, metric, budgeted)
  local known = metrics.find(metric)
  if known and known.not_a_cost then
    return false
  elseif known and known.compiled then
    return false -- a tracker would join the figures of different chips and compilers
  elseif OF_EVERY_SECTION[metric] or budgeted[metric] then
    return true
  end
  return section.depth == 0 and metric ~= "entries"
end

---@param run RunDocument
---@param section SectionDocument
---@param budgeted table<string, boolean>
---@return Figure[]
local function figures_of(run, section, budgeted)
  local figures = {}
  for _, metric in ipairs(tables.keys(section.metrics)) do
    if is_tracked(section, metric, budgeted) then
      local unit, summary = run.units[metric], section.metrics[metric]
      local statistic = metrics.default_statistic { name = metric, unit = unit }
      figures[#figures + 1] = {
        metric = text.line(metric),
        unit = unit,
        statistic = statistic,
        value = summary[statistic],
        summary = summary,
      }
    end
  end
  return figures
end

---@param test TestResult
---@param test_name string
---@param name_of Namer
---@return SectionBenchmark[]
local function sections_of(test, test_name, name_of)
  local budgeted = {}
  for _, check in ipairs(test.checks) do
    if check.run and check.path and check.metric then
      local key = check.run .. check.path
      budgeted[key] = budgeted[key] or {}
      budgeted[key][check.metric] = true
    end
  end
  local sections, distinct = {}, names.distinct()
  for number, run in ipairs(test.runs) do
    local run_name = distinct(names.run(run))
    for _, section in ipairs(run.sections) do
      sections[#sections + 1] = {
        name = name_of(test_name, run_name, text.line(section.path)),
        frames = section.frames and #section.frames or run.frames,
        figures = figures_of(run, section, budgeted[number .. section.path] or {}),
      }
    end
  end
  return sections
end

---@param test TestResult
---@param test_name string
---@param name_of Namer
---@return RecordBenchmark[]
local function records_of(test, test_name, name_of)
  local only_upper_limit = {}
  for _, check in ipairs(test.checks) do
    if check.name then
      only_upper_limit[check.name] = check.high and not check.low
    end
  end
  return tables.map(test.records, function(record)
    return {
      name = name_of(test_name, text.line(record.name)),
      value = record.value,
      unit = record.unit and text.line(record.unit),
      smaller_is_better = only_upper_limit[record.name] or false,
    }
  end)
end

---The base's name is left out, since it changes from commit to commit.
---@param test TestResult
---@param test_name string
---@param name_of Namer
---@return RecordBenchmark[]
local function changes_of(test, test_name, name_of)
  local list = {}
  for _, comparison in ipairs(test.comparisons or {}) do
    for _, row in ipairs(changes.all_rows(comparison)) do
      local measure = row.metric and text.line(row.metric) .. " change" or "change"
      local remark = { check_wording.interval(row.interval), row.verdict, row.added_in }
      if row.change then
        list[#list + 1] = {
          name = name_of(test_name, text.line(comparison.name), text.line(row.path), measure),
          value = row.change,
          unit = "%",
          smaller_is_better = false,
          interval = row.interval,
          remark = text.line(table.concat(remark, " ")):match "%S.*",
        }
      end
    end
  end
  return list
end

---@param test TestResult
---@return string[]
local function notes_of(test)
  local notes = wording.loaded_files(test)
  for _, comparison in ipairs(changes.merge_uncompared(test.comparisons or {})) do
    local remarks = changes.remarks(comparison)
    if comparison.not_compared then
      table.insert(remarks, 1, changes.method(comparison))
    end
    for _, remark in ipairs(remarks) do
      table.insert(notes, text.line(comparison.name) .. ": " .. remark)
    end
  end
  return notes
end

---Equal names are numbered, and the order in which files were merged must not decide how.
---@param document Results
---@return TestResult[]
local function tests_by_device(document)
  local keys, tests = {}, {}
  for number, test in ipairs(document.tests) do
    local device = document.invocations[test.invocation].device
    keys[test] = ("%s\n%09d"):format(device and wording.device(device) or "", number)
    tests[number] = test
  end
  table.sort(tests, function(a, b)
    return keys[a] < keys[b]
  end)
  return tests
end

---A name always holds its device, so that it is the same in a shard's report and in a merged one.
---@param document Results
---@return TestBenchmarks[]
function benchmarks.list(document)
  local distinct = names.distinct()

  ---@type Namer
  local function name_of(...)
    return distinct(names.shorten(table.concat({ ... }, SEPARATOR), NAME_BYTES))
  end
  local list = tables.map(tests_by_device(document), function(test)
    local device = names.device(document.invocations[test.invocation], test)
    local name = name_of(device, names.file(test.file), text.line(test.name))
    local records = records_of(test, name, name_of)
    tables.append(records, changes_of(test, name, name_of))
    return {
      name = name,
      status = test.status,
      exit_status = test.status ~= "skipped" and results.EXIT_STATUS[test.status] or nil,
      message = (findings.cause(test)),
      notes = notes_of(test),
      sections = sections_of(test, name, name_of),
      records = records,
    }
  end)
  for _, problem in ipairs(results.problems(document)) do
    list[#list + 1] = {
      name = name_of "(problem outside the tests)",
      status = problem.status,
      exit_status = results.EXIT_STATUS[problem.status],
      message = wording.stop(problem),
      notes = {},
      sections = {},
      records = {},
    }
  end
  return list
end

return benchmarks
