-- What a reviewer must know of --against besides the failures, gathered over all the tests: what
-- grew unjudged, and what was accepted, left out, added, changed or removed.

local changes = require "framegate.output.report.changes"
local names = require "framegate.output.report.names"
local results = require "framegate.results"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local wording = require "framegate.results.wording"

local overview = {}

---@class OverviewGroup
---@field title string
---@field lines string[]

local ACCEPTED, GREW, LEFT_OUT = "Accepted", "Grew, but was not judged", "Left out"
local REMOVED, NEW, CHANGED, WARNINGS = "Removed", "New", "Changed", "Warnings of comparisons"
local EXCEEDED, UNDER_FLOOR = "Over its allowance", "Over its limit, but too small to count"
local ORDER = { EXCEEDED, ACCEPTED, UNDER_FLOOR, GREW, LEFT_OUT, REMOVED, NEW, CHANGED, WARNINGS }
local UNCOMPARED_GROUPS = { left_out = LEFT_OUT, removed = REMOVED, new = NEW }

local OUTCOMES = { "regressed", "inconclusive", "accepted", "within the limits" }
local UNCOMPARED = { "problem", "left_out", "new", "removed" }
local UNCOMPARED_WORDS =
  { problem = "could not be compared", left_out = "left out", new = "new", removed = "removed" }

---@param comparison ComparisonDocument
---@param verdict string
---@return ChangeRow[]
local function rows_with(comparison, verdict)
  return tables.filter(changes.all_rows(comparison), function(row)
    return row.verdict == verdict
  end)
end

---A figure that one side lacks has a check, but no row.
---@param test TestResult
---@param comparison ComparisonDocument
---@return boolean
local function has_unmeasured_check(test, comparison)
  for _, check in ipairs(test.checks) do
    if check.status == "unmeasured" and test.comparisons[check.comparison] == comparison then
      return true
    end
  end
  return false
end

---@param test TestResult
---@param comparison ComparisonDocument
---@return string one of OUTCOMES or UNCOMPARED
local function outcome_of(test, comparison)
  for _, verdict in ipairs { "regressed", "inconclusive" } do
    if rows_with(comparison, verdict)[1] then
      return verdict
    end
  end
  local uncompared = results.uncompared(comparison)
  -- A run of an accepted test may well have stayed within the usual limits.
  local has_change = rows_with(comparison, "accepted")[1] or comparison.removed[1]
  if comparison.accepted and (has_change or uncompared == "problem") then
    return "accepted"
  end
  if not uncompared and has_unmeasured_check(test, comparison) then
    return "problem"
  end
  return uncompared or "within the limits"
end

---Such as "5 runs against main: 1 regressed, 3 within the limits, 1 new".
---@param document Results
---@param quote Quote?
---@return string? nil if no run has a comparison with a base
function overview.tally(document, quote)
  local entries, counts = results.gate_comparisons(document), {}
  if not entries[1] then
    return nil
  end
  for _, entry in ipairs(entries) do
    local outcome = outcome_of(entry.test, entry.comparison)
    counts[outcome] = (counts[outcome] or 0) + 1
  end
  local parts = {}
  for _, outcomes in ipairs { OUTCOMES, UNCOMPARED } do
    for _, outcome in ipairs(outcomes) do
      if counts[outcome] then
        table.insert(parts, counts[outcome] .. " " .. (UNCOMPARED_WORDS[outcome] or outcome))
      end
    end
  end
  local base = (quote or text.line)(entries[1].comparison.base)
  return ("%s against %s: %s"):format(text.count(#entries, "run"), base, table.concat(parts, ", "))
end

---@param comparison ComparisonDocument that has `accepted`
---@return boolean?
local function is_exceeded(comparison)
  local accepted = comparison.accepted --[[@as Acceptance]]
  return accepted.exceeded
end

---@param rows ChangeRow[]
---@param quote Quote
---@return string
local function phrases(rows, quote)
  return wording.list(tables.map(rows, function(row)
    return changes.phrase(row, quote)
  end))
end

---@param comparison ComparisonDocument
---@param quote Quote
---@return string
local function what_was_accepted(comparison, quote)
  local verdict = is_exceeded(comparison) and "regressed" or "accepted"
  local parts, rows = {}, rows_with(comparison, verdict)
  if comparison.not_compared then
    parts[1] = "not compared: " .. quote(comparison.not_compared)
  elseif rows[1] then
    parts[1] = phrases(rows, quote)
  end
  table.insert(parts, wording.accepted(comparison, quote))
  return table.concat(parts, "; ")
end

---@param lines table<string, string[]> by title
---@param title string of the test and its run
---@param comparison ComparisonDocument
---@param quote Quote
local function add_comparison(lines, title, comparison, quote)
  local function add(group, detail)
    table.insert(lines[group], title .. ": " .. detail)
  end
  local group = UNCOMPARED_GROUPS[results.uncompared(comparison)]
  if comparison.accepted then
    add(is_exceeded(comparison) and EXCEEDED or ACCEPTED, what_was_accepted(comparison, quote))
  elseif group then
    table.insert(lines[group], title)
  end
  -- Where only the end of an interval is over the limit, the comparison's own remark is enough.
  local over_limit = tables.filter(changes.rows(comparison), function(row)
    return row.floor and (row.change or math.huge) > row.floor.percent
  end)
  for _, line in ipairs(changes.floors(over_limit, quote)) do
    add(UNDER_FLOOR, line)
  end
  -- "slower" is the verdict of a section that was given no limit.
  local grown = rows_with(comparison, "grew")
  tables.append(grown, rows_with(comparison, "slower"))
  if grown[1] then
    add(GREW, phrases(grown, quote))
  end
  for _, difference in ipairs(changes.differences(comparison, quote)) do
    add(CHANGED, difference)
  end
end

---@param document Results
---@param quote Quote
---@return string[] lines each warning once, with the tests that have it
local function warnings_of(document, quote)
  local warnings, tests = {}, {}
  for _, entry in ipairs(results.gate_comparisons(document)) do
    local name = quote(names.test(document, entry.test))
    for _, warning in ipairs(entry.comparison.warnings) do
      if not tests[warning] then
        table.insert(warnings, warning)
        tests[warning] = {}
      end
      if not tables.find(tests[warning], name) then
        table.insert(tests[warning], name)
      end
    end
  end
  return tables.map(warnings, function(warning)
    return wording.list(tests[warning]) .. ": " .. quote(warning)
  end)
end

---@param document Results
---@param quote Quote?
---@return OverviewGroup[] those that have lines
function overview.groups(document, quote)
  quote = quote or text.line
  local lines = {}
  for _, title in ipairs(ORDER) do
    lines[title] = {}
  end
  lines[REMOVED] = tables.map(wording.removed_tests(document), quote)
  lines[WARNINGS] = warnings_of(document, quote)
  for _, test in ipairs(document.tests) do
    for _, comparison in ipairs(changes.merge_uncompared(test.comparisons or {})) do
      if comparison.gate then
        local title = ("%s, run %s"):format(
          quote(names.test(document, test)),
          quote(comparison.name)
        )
        add_comparison(lines, title, comparison, quote)
      end
    end
  end
  return tables.filter_map(ORDER, function(title)
    return lines[title][1] and { title = title, lines = lines[title] }
  end)
end

return overview
