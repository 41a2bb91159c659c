-- A test's comparisons, sweeps and fits, each as a heading, a table and remarks, for any report to lay out.

local changes = require "framegate.output.report.changes"
local columns = require "framegate.util.columns"
local tables = require "framegate.util.tables"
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

---@param test TestResult
---@return Analysis[]
function analyses.of(test)
  local list = tables.map(test.comparisons or {}, function(comparison)
    return {
      heading = changes.heading(comparison),
      columns = changes.COLUMNS,
      alignment = changes.ALIGNMENT,
      rows = changes.rows(comparison),
      remarks = changes.remarks(comparison),
      comparison = comparison,
    }
  end)
  tables.append(list, tables.map(test.sweeps or {}, what_if.sweep))
  tables.append(list, tables.map(test.fits or {}, what_if.fit))
  return list
end

---A comparison's table already shows the changes that passed.
---@param check Check
---@return boolean
function analyses.covers(check)
  return check.comparison ~= nil and check.metric == "gpu" and check.status == "passed"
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
