-- A test's comparisons, sweeps, fits and explanations, each as a heading, a table and remarks.

local changes = require "framegate.output.report.changes"
local columns = require "framegate.util.columns"
local draw_changes = require "framegate.output.report.draw_changes"
local explanations = require "framegate.output.report.explanations"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local what_if = require "framegate.output.report.what_if"

local analyses = {}

---@class Analysis All of it is plain text.
---@field heading string
---@field columns string[]
---@field alignment string
---@field rows string[][]
---@field remarks string[]
---@field sweep SweepDocument?
---@field comparison ComparisonDocument?
---@field explanation Explanation?

---@param comparison ComparisonDocument
---@param warned table<string, boolean> the warnings that the test has shown already
---@return Analysis
local function of_comparison(comparison, warned)
  local remarks = changes.remarks(comparison)
  for _, warning in ipairs(comparison.warnings) do
    if not warned[warning] then
      warned[warning] = true
      table.insert(remarks, "warning: " .. text.line(warning))
    end
  end
  local about =
    { heading = changes.heading(comparison), remarks = remarks, comparison = comparison }
  return tables.merge(changes.table(changes.rows(comparison)), about)
end

---@param test TestResult
---@return Analysis[]
function analyses.of(test)
  local warned = {}
  local list = tables.map(changes.merge_uncompared(test.comparisons or {}), function(comparison)
    return of_comparison(comparison, warned)
  end)
  tables.append(list, tables.map(test.sweeps or {}, what_if.sweep))
  tables.append(list, tables.map(test.fits or {}, what_if.fit))
  for _, explanation in ipairs(test.explanations or {}) do
    table.insert(list, explanations.analysis(explanation, test.runs[explanation.run]))
  end
  return list
end

---Whether a check only repeats why its run was not compared.
---@param test TestResult
---@param check Check
---@return boolean
function analyses.repeats_heading(test, check)
  local comparison = (test.comparisons or {})[check.comparison]
  return comparison ~= nil and check.reason ~= nil and check.reason == comparison.not_compared
end

---A comparison's heading and table already show why it was not made, and the changes that passed.
---@param test TestResult
---@param check Check
---@return boolean
function analyses.covers(test, check)
  local comparison = (test.comparisons or {})[check.comparison]
  if not comparison or check.status ~= "passed" then
    return analyses.repeats_heading(test, check)
  end
  for _, other in ipairs(comparison.others or {}) do
    if other.path == check.path and other.metric == check.metric then
      return true
    end
  end
  return check.metric == "gpu"
end

---@param analysis Analysis
---@return string[] lines below its heading
function analyses.lines(analysis)
  local lines = {}
  if analysis.rows[1] then
    local rows = { analysis.columns }
    tables.append(rows, analysis.rows)
    lines = columns.align(rows, analysis.alignment)
  end
  tables.append(lines, analysis.remarks)
  tables.append(lines, analysis.comparison and draw_changes.lines(analysis.comparison) or {})
  return lines
end

---@param test TestResult
---@return string[] lines all of them, each below its heading
function analyses.all_lines(test)
  local lines = {}
  for _, analysis in ipairs(analyses.of(test)) do
    lines[#lines + 1] = analysis.heading
    for _, line in ipairs(analyses.lines(analysis)) do
      lines[#lines + 1] = "  " .. line
    end
  end
  return lines
end

return analyses
