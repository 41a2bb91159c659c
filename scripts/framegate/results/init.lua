-- The result document, and the verdicts that follow from it.

local native = require "framegate.native"
local tables = require "framegate.util.tables"

local results = {}

results.FORMAT, results.FORMAT_VERSION = "framegate-results", 1
results.NEW_TEST = "the test is new"

---@class TestResult
---@field invocation integer
---@field position integer? among all the selected tests, whichever shard has them
---@field file string
---@field line integer?
---@field name string
---@field tags string[]
---@field status Status
---@field stop Stop? what ended it early
---@field seconds number
---@field runs RunDocument[]
---@field checks Check[]
---@field records Record[]
---@field comparisons ComparisonDocument[]?
---@field sweeps SweepDocument[]?
---@field fits FitDocument[]?
---@field output string? the end of what it printed

---@class Invocation One command's part of a document.
---@field id string
---@field commit Commit?
---@field against { base: string, removed_tests: { file: string, name: string }[] }?
---@field shard Shard?
---@field version string
---@field command string[]
---@field started string
---@field seconds number
---@field device Device?
---@field timer_check TimerCheck?
---@field problems Stop[] that belong to no test

---@class Results
---@field format string
---@field format_version integer
---@field invocations Invocation[]
---@field tests TestResult[]
---@field problems Stop[]? that merging found

---@param command string[]
---@return Results
function results.new(command)
  local invocation = {
    id = ("%016x%08x"):format(math.random(0), native.process.pid()),
    version = native.version,
    command = command,
    started = os.date "!%Y-%m-%dT%H:%M:%SZ",
    seconds = 0,
    problems = {},
  }
  return {
    format = results.FORMAT,
    format_version = results.FORMAT_VERSION,
    invocations = { invocation },
    tests = {},
  }
end

-- Where several apply, the later one wins.
local SEVERITY = { passed = 1, skipped = 2, unmeasured = 3, failed = 4, error = 5 }
results.EXIT_STATUS = { passed = 0, skipped = 0, unmeasured = 3, failed = 1, error = 2 }

---@param status Status
---@param lists { status: Status }[][]
---@return Status
local function worst(status, lists)
  for _, list in ipairs(lists) do
    for _, item in ipairs(list) do
      status = SEVERITY[item.status] > SEVERITY[status] and item.status or status
    end
  end
  return status
end

---@param test TestResult
---@return Status
function results.status_of(test)
  return worst("passed", { test.checks, { test.stop } })
end

---How much of its room a check has used; over 1 if it failed. An exact limit has none to use.
---@param check Check
---@return number
function results.limit_usage(check)
  local value, passed = check.value, check.status == "passed"
  if not value or check.low == check.high then
    return passed and 0 or math.huge
  end
  return math.max(
    check.high and value > 0 and value / math.max(check.high, 0) or 0,
    check.low and check.low > 0 and check.low / value or 0
  )
end

---@param test TestResult
---@param comparison ComparisonDocument
---@param checks Check[]
function results.add_comparison(test, comparison, checks)
  test.comparisons = test.comparisons or {}
  table.insert(test.comparisons, tables.merge(comparison, { gate = true }))
  for _, check in ipairs(checks) do
    table.insert(test.checks, tables.merge(check, { comparison = #test.comparisons }))
  end
  test.status = results.status_of(test)
end

---Notes what a comparison with a base found beyond single tests.
---@param document Results
---@param base string
---@param removed { file: string, name: string }[]
---@param gate Gate
function results.conclude_against(document, base, removed, gate)
  local invocation = document.invocations[1]
  invocation.against = { base = base, removed_tests = removed }
  for _, test in ipairs(gate.fail_on_removed and removed or {}) do
    local message = ('test "%s" of %s was removed, with --fail-on-removed'):format(
      test.name,
      test.file
    )
    table.insert(invocation.problems, { status = "failed", message = message })
  end
  -- A shard may hold nothing but new tests, and then the merge decides.
  local split = invocation.shard and invocation.shard.count > 1
  tables.append(invocation.problems, { results.nothing_compared(document, base, split) })
end

---@param document Results
---@param base string
---@param excuse_new boolean? tests that the base lacks
---@return Stop?
function results.nothing_compared(document, base, excuse_new)
  local wanted = not excuse_new and document.tests[1] ~= nil
  for _, test in ipairs(document.tests) do
    for _, comparison in ipairs(test.comparisons or {}) do
      if comparison.gate and not comparison.not_compared then
        return nil
      end
      wanted = wanted or (comparison.gate == true and comparison.not_compared ~= results.NEW_TEST)
    end
  end
  return wanted and { status = "unmeasured", message = "nothing could be compared with " .. base }
    or nil
end

---@param document Results
---@return table<Status, integer>
function results.tally(document)
  local counts = { passed = 0, failed = 0, error = 0, unmeasured = 0, skipped = 0 }
  for _, test in ipairs(document.tests) do
    counts[test.status] = counts[test.status] + 1
  end
  return counts
end

---@param document Results
---@return Stop[]
function results.problems(document)
  local problems = tables.merge(document.problems or {})
  for _, invocation in ipairs(document.invocations) do
    tables.append(problems, invocation.problems)
  end
  if #problems == 0 and results.tally(document).skipped == #document.tests then
    local cause = #document.tests > 0 and "every test was skipped" or "none was found or selected"
    problems[1] = { status = "error", message = "no test ran: " .. cause }
  end
  return problems
end

---@param document Results
---@return integer
function results.exit_status(document)
  return results.EXIT_STATUS[worst("passed", { document.tests, results.problems(document) })]
end

return results
