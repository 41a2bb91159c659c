-- Doubts about a test that did not fail, which --strict turns into failures. The suite has each test
-- reviewed as it ends, so the verdict is in the results, and survives a merge of shards.

local accepts = require "framegate.results.accepts"
local program_faults = require "framegate.results.program_faults"
local results = require "framegate.results"
local run_doubts = require "framegate.results.run_doubts"
local tables = require "framegate.util.tables"
local wording = require "framegate.results.wording"

local strict = {}

local NOTHING_CHECKED =
  "the test checked nothing: no budget or limit was judged, and it read no figure"

---A script that reads a figure or a fit's answer is taken to assert on it.
---@param test TestResult
---@param gate Gate?
---@return boolean
local function checked_something(test, gate)
  if test.checks[1] or test.read_figures or (test.fits or {})[1] then
    return true
  end
  -- An accepted test may go uncompared, and a new run has nothing to be compared with yet.
  local is_accepted = gate and accepts.widest(gate.accepts, test)
  for _, comparison in ipairs(test.comparisons or {}) do
    if
      comparison.accepted
      or comparison.uncompared == "new"
      or (comparison.gate and is_accepted)
    then
      return true
    end
  end
  return false
end

---@param warning string of a run
---@return boolean
local function is_doubt(warning)
  return run_doubts.is_doubt(warning) or program_faults.is_fault(warning)
end

---@param run RunDocument
---@return string[]
local function doubts_of_run(run)
  local doubts = tables.filter(run.warnings, is_doubt)
  local origin = run.origin
  if origin and not origin.timer_checked and run.timer ~= "none" and not run.unavailable.gpu then
    table.insert(doubts, ("its timer is unchecked (%s on %s)"):format(origin.api, origin.renderer))
  end
  return doubts
end

---@param test TestResult
---@return string[] lines each doubt once, after the first run that has it
local function doubts_of_figures(test)
  local lines, seen = {}, {}
  local function add(subject, doubts)
    for _, doubt in ipairs(doubts) do
      if not seen[doubt] then
        seen[doubt] = true
        table.insert(lines, subject .. ": " .. doubt)
      end
    end
  end
  for _, run in ipairs(test.runs) do
    add(wording.title(run), doubts_of_run(run))
  end
  for _, comparison in ipairs(test.comparisons or {}) do
    add(comparison.name, comparison.doubts or {})
  end
  return lines
end

---@param test TestResult
---@param message string
local function fail(test, message)
  test.stop = { status = "failed", message = message }
  test.status = results.status_of(test)
end

---With --strict, any doubt fails the test. Without, one that checked nothing gets a warning.
---@param test TestResult that has ended, with its comparisons
---@param is_strict boolean?
---@param gate Gate?
function strict.review(test, is_strict, gate)
  -- A doubt outranks an inconclusive check, since no retry would lift it. What stopped a test, such
  -- as a lost device, may be the cause of its doubts.
  if test.stop or (test.status ~= "passed" and test.status ~= "unmeasured") then
    return
  end
  local doubts = checked_something(test, gate) and {} or { NOTHING_CHECKED }
  if not is_strict then
    results.add_warnings(test, doubts)
    return
  end
  tables.append(doubts, doubts_of_figures(test))
  if doubts[1] then
    fail(test, "with --strict: " .. table.concat(doubts, "\nwith --strict: "))
  end
end

return strict
