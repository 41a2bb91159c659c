-- What a test found, as plain lines, for the reports that give a verdict.

local analyses = require "framegate.output.report.analyses"
local changes = require "framegate.output.report.changes"
local check_wording = require "framegate.results.check_wording"
local draw_changes = require "framegate.output.report.draw_changes"
local results = require "framegate.results"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local timer_notes = require "framegate.results.timer_notes"
local wording = require "framegate.results.wording"

local findings = {}

---@param test TestResult
---@param check Check
---@return string[] lines that go above the checks of its run or its comparison
local function title_lines(test, check)
  local run, comparison = test.runs[check.run], (test.comparisons or {})[check.comparison]
  if run then
    return { wording.run(run) }
  elseif not comparison then
    return {}
  end
  local lines = { changes.heading(comparison) }
  if check.status ~= "passed" then
    local remarks = changes.remarks(comparison)
    tables.append(remarks, draw_changes.lines(comparison))
    for _, remark in ipairs(remarks) do
      table.insert(lines, "  " .. remark)
    end
  end
  return lines
end

---@param test TestResult
---@param wanted fun(check: Check): boolean
---@return string[] lines each run's checks below its title
local function check_lines(test, wanted)
  local lines, titled, uncompared = {}, nil, {}
  local listed = tables.filter(test.checks, function(check)
    if wanted(check) and analyses.repeats_heading(test, check) then
      table.insert(uncompared, test.comparisons[check.comparison])
      return false
    end
    return wanted(check)
  end)
  local checks, reasons = check_wording.share_reasons(listed)
  for _, check in ipairs(checks) do
    local owner = test.runs[check.run] or (test.comparisons or {})[check.comparison]
    if owner ~= titled then
      tables.append(lines, title_lines(test, check))
    end
    titled = owner
    local indent = owner and "  " or ""
    lines[#lines + 1] = indent .. check_wording.line(check)
    local parts = check_wording.parts(check)
    if parts then
      lines[#lines + 1] = indent .. parts
    end
  end
  -- The causes go first, since a report may cut a long list short.
  local causes = {}
  for _, comparison in ipairs(changes.merge_uncompared(uncompared)) do
    table.insert(causes, changes.heading(comparison))
    tables.append(causes, changes.output(comparison))
  end
  tables.append(causes, reasons)
  tables.append(causes, lines)
  tables.append(causes, timer_notes.lines(listed))
  return causes
end

---All the reasons why a test did not pass.
---@param test TestResult
---@param is_shown (fun(test: TestResult, check: Check): boolean)? the report has this check elsewhere
---@return string
function findings.faults(test, is_shown)
  local at_fault = tables.filter(test.checks, function(check)
    return check.status ~= "passed"
  end)
  local lines = check_lines(test, function(check)
    return check.status ~= "passed" and not (is_shown and is_shown(test, check))
  end)
  tables.append(lines, check_wording.limit_warnings(at_fault))
  if test.stop then
    lines[#lines + 1] = wording.stop(test.stop)
  end
  return table.concat(lines, "\n")
end

---The first of the reasons that decided the test's status.
---@param test TestResult
---@return string line
---@return string? place
function findings.cause(test)
  for _, check in ipairs(test.checks) do
    if check.status == test.status and check.status ~= "passed" then
      local lead = check.status == "unmeasured" and "could not measure: " or ""
      return lead .. check_wording.line(check), check.place
    end
  end
  if not test.stop then
    return "", nil
  end
  return wording.stop(test.stop):match "[^\n]*", test.stop.place
end

---@param test TestResult
---@return string[]
function findings.warnings(test)
  local lines = check_wording.limit_warnings(test.checks)
  local function add(warning)
    local line = "warning: " .. text.line(warning)
    if not tables.find(lines, line) then
      table.insert(lines, line)
    end
  end
  for _, warning in ipairs(test.warnings or {}) do
    add(warning)
  end
  for _, run in ipairs(test.runs) do
    for _, warning in ipairs(run.warnings) do
      add(run.name .. ": " .. warning)
    end
  end
  return lines
end

---The checks that passed, the analyses, the figures that the script recorded, and the warnings.
---@param test TestResult
---@return string[]
function findings.remarks(test)
  local lines = check_lines(test, function(check)
    return check.status == "passed" and not analyses.covers(test, check)
  end)
  tables.append(lines, analyses.all_lines(test))
  tables.append(lines, tables.map(test.records, wording.record))
  tables.append(lines, wording.loaded_files(test))
  tables.append(lines, findings.warnings(test))
  return lines
end

---A command such as `profile` or `explain` is recorded as a test, but one that judged nothing has no
---verdict to show.
---@param document Results
---@return string? title such as "explain water.lua"; nil if there is a verdict
function findings.title_without_verdict(document)
  local test = document.tests[1]
  if #document.tests ~= 1 or test.line or test.checks[1] or results.exit_status(document) ~= 0 then
    return nil
  end
  local is_command = test.name == document.invocations[test.invocation].command[2]
  return is_command and text.line(test.name .. " " .. test.file) or nil
end

---The tests that fail the command, with those that only could not be measured last.
---@param document Results
---@return TestResult[]
function findings.faulty_tests(document)
  local faulty = {}
  for _, status in ipairs { "error", "failed", "unmeasured" } do
    for _, test in ipairs(document.tests) do
      if test.status == status then
        faulty[#faulty + 1] = test
      end
    end
  end
  return faulty
end

return findings
