-- What a test found, as plain lines, for the reports that give a verdict.

local analyses = require "framegate.output.report.analyses"
local changes = require "framegate.output.report.changes"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local wording = require "framegate.results.wording"

local findings = {}

---@param test TestResult
---@param wanted fun(check: Check): boolean
---@return string[] lines each run's checks below its title
local function check_lines(test, wanted)
  local lines, titled = {}, nil
  for _, check in ipairs(test.checks) do
    if wanted(check) then
      local run, comparison = test.runs[check.run], (test.comparisons or {})[check.comparison]
      local owner = run or comparison
      if owner and owner ~= titled then
        lines[#lines + 1] = run and wording.run(run) or changes.heading(comparison)
        local culprit = comparison and changes.culprit(comparison)
        if culprit and check.status ~= "passed" then
          lines[#lines + 1] = "  " .. culprit
        end
      end
      titled = owner
      local indent = owner and "  " or ""
      lines[#lines + 1] = indent .. wording.check(check)
      local parts = wording.parts(check)
      if parts then
        lines[#lines + 1] = indent .. parts
      end
    end
  end
  return lines
end

---All the reasons why a test did not pass.
---@param test TestResult
---@return string
function findings.faults(test)
  local lines = check_lines(test, function(check)
    return check.status ~= "passed"
  end)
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
      return lead .. wording.check(check), check.place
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
  local lines = {}
  for _, run in ipairs(test.runs) do
    for _, warning in ipairs(run.warnings) do
      lines[#lines + 1] = text.line(("warning: %s: %s"):format(run.name, warning))
    end
  end
  return lines
end

---The checks that passed, the analyses, the figures that the script recorded, and the warnings.
---@param test TestResult
---@return string[]
function findings.remarks(test)
  local lines = check_lines(test, function(check)
    return check.status == "passed" and not analyses.covers(check)
  end)
  tables.append(lines, analyses.all_lines(test))
  tables.append(lines, tables.map(test.records, wording.record))
  tables.append(lines, findings.warnings(test))
  return lines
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
