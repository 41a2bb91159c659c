-- Reads a comparison of two commits: what regressed between the ends of a bisection, and what
-- became of those runs and sections in a later step.

local format = require "framegate.util.format"
local passes = require "framegate.results.passes"
local results = require "framegate.results"
local section_paths = require "framegate.results.section_paths"
local tables = require "framegate.util.tables"
local wording = require "framegate.results.wording"

local regressions = {}

---@class Regression A run that regressed between the ends.
---@field file string relative to the top of the repository
---@field test string
---@field run string its name
---@field title string with its parameters
---@field only table<string, table<string, true>>? the metrics that regressed, by path; nil for all

---@class Reading
---@field status StepStatus
---@field summary string the largest change, or why there is no verdict

---@alias InnerPath fun(test: TestResult): string

---@param test TestResult
---@param comparison ComparisonDocument
---@return Check[]
local function checks_of(test, comparison)
  return tables.filter(test.checks, function(check)
    return test.comparisons[check.comparison] == comparison
  end)
end

---@param test TestResult
---@param comparison ComparisonDocument
---@return Regression? with no file
local function regression_in(test, comparison)
  local only = {}
  for _, check in ipairs(checks_of(test, comparison)) do
    if check.status == "failed" and check.metric then
      only[check.path] = tables.merge(only[check.path] or {}, { [check.metric] = true })
    end
  end
  if not next(only) then
    return nil
  end
  local found = { test = test.name, run = comparison.name, title = comparison.name, only = only }
  for _, run in ipairs(test.runs) do
    if wording.title(run) == comparison.name then
      found.run = run.name
    end
  end
  for _, section in ipairs(comparison.sections) do
    if section.moved_from and only[section.path] then
      found.only = nil -- in the commits between, its path may be another section's
    end
  end
  return found
end

---@param document Results
---@param inner InnerPath
---@return Regression[]
function regressions.find(document, inner)
  return tables.filter_map(results.gate_comparisons(document), function(entry)
    local found = regression_in(entry.test, entry.comparison)
    return found and tables.merge(found, { file = inner(entry.test) })
  end)
end

---The titles that a regression's run has in a test. A commit may have changed its parameters.
---@param regression Regression
---@param test TestResult
---@return string[]
function regressions.titles_in(regression, test)
  local titles = tables.filter_map(test.runs, function(run)
    return run.name == regression.run and wording.title(run) or nil
  end)
  return tables.find(titles, regression.title) and { regression.title } or titles
end

---@param comparison ComparisonDocument
---@return string? reason why its pass says nothing of the two commits
local function why_void(comparison)
  for _, doubt in ipairs(comparison.doubts or {}) do
    if doubt:find "^both sides are the same executable" then
      return doubt
    end
  end
  return results.uncompared(comparison) == "problem" and comparison.not_compared or nil
end

---@class Evidence
---@field checks { check: Check, title: string }[]
---@field gaps string[] why something that should have been judged was not

---@param evidence Evidence
---@param test TestResult
---@param comparison ComparisonDocument
local function add_comparison(evidence, test, comparison)
  table.insert(evidence.gaps, why_void(comparison))
  for _, check in ipairs(checks_of(test, comparison)) do
    if check.metric then
      table.insert(evidence.checks, { check = check, title = comparison.name })
    elseif check.status ~= "passed" then
      table.insert(evidence.gaps, ("%s: %s"):format(check.path or comparison.name, check.reason))
    end
  end
end

---@param evidence Evidence
---@param status Status
---@return Reading? of the check with that status and the largest change
local function largest(evidence, status)
  local best
  for _, entry in ipairs(evidence.checks) do
    local change = entry.check.value or (status == "failed" and math.huge or -math.huge)
    if entry.check.status == status and (not best or change > best.change) then
      best = tables.merge(entry, { change = change })
    end
  end
  if not best then
    return nil
  end
  local check = best.check
  local words = { best.title .. ":", section_paths.short(check.path), check.metric }
  table.insert(words, check.value and format.change(check.value))
  local remark = check.reason or check.note
  table.insert(words, remark and "(" .. remark .. ")")
  return { summary = table.concat(words, " ") }
end

---@param evidence Evidence
---@return Reading
local function weigh(evidence)
  local failed, open = largest(evidence, "failed"), largest(evidence, "unmeasured")
  if failed then
    return tables.merge(failed, { status = "regressed" })
  elseif evidence.gaps[1] then
    return { status = "unusable", summary = evidence.gaps[1] }
  elseif open then
    return tables.merge(open, { status = "inconclusive" })
  end
  local passed = largest(evidence, "passed") or { summary = "nothing is judged" }
  return tables.merge(passed, { status = "within" })
end

---@param document Results of all the selected tests
---@return Reading
function regressions.read_all(document)
  local evidence = { checks = {}, gaps = {} }
  for _, test in ipairs(document.tests) do
    if test.stop and test.stop.status ~= "skipped" then
      table.insert(evidence.gaps, test.name .. ": " .. wording.stop(test.stop))
    end
  end
  for _, entry in ipairs(results.gate_comparisons(document)) do
    add_comparison(evidence, entry.test, entry.comparison)
  end
  tables.append(evidence.gaps, tables.map(results.problems(document), wording.stop))
  return weigh(evidence)
end

---@param evidence Evidence
---@param regression Regression
---@param test TestResult
local function add_run(evidence, regression, test)
  local titles, judged, why_not = regressions.titles_in(regression, test), nil, nil
  for _, comparison in ipairs(test.comparisons or {}) do
    if comparison.gate and tables.find(titles, comparison.name) then
      add_comparison(evidence, test, comparison)
      why_not = why_not or comparison.not_compared
      for _, check in ipairs(checks_of(test, comparison)) do
        judged = tables.merge(judged or {}, { [check.path or ""] = true })
      end
      judged = judged or {}
    end
  end
  if test.stop and (test.stop.status ~= "skipped" or not judged) then
    table.insert(evidence.gaps, test.name .. ": " .. wording.stop(test.stop))
  elseif why_not or not judged then
    table.insert(evidence.gaps, regression.title .. ": " .. (why_not or "there is no such run"))
  end
  for _, path in ipairs(tables.keys(regression.only or {})) do
    if judged and not judged[path] and path ~= passes.ADDED then
      table.insert(evidence.gaps, ("%s was not compared"):format(section_paths.short(path)))
    end
  end
end

---@param document Results
---@param wanted Regression[]
---@param inner InnerPath
---@return Reading
function regressions.read(document, wanted, inner)
  local evidence = { checks = {}, gaps = {} }
  for _, regression in ipairs(wanted) do
    local found, reason = nil, ('there is no test "%s"'):format(regression.test)
    for _, test in ipairs(document.tests) do
      if inner(test) == regression.file and test.name == regression.test then
        found = test
      elseif inner(test) == regression.file and test.stop then
        reason = wording.stop(test.stop) -- the file does not load
      end
    end
    if found then
      add_run(evidence, regression, found)
    else
      table.insert(evidence.gaps, reason)
    end
  end
  return weigh(evidence)
end

return regressions
