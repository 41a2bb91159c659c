-- The result document, and the verdicts that follow from it. The supervisor fills one in as tests
-- end, and every report is made from it alone. schema/results.schema.json describes its JSON.

local accepts = require "framegate.results.accepts"
local native = require "framegate.native"
local tables = require "framegate.util.tables"

local results = {}

results.FORMAT = "framegate-results"
results.FORMAT_VERSION = 1
-- A comparison's `not_compared`, when the base has no such test.
results.NEW_TEST = "the test is new"
-- The name of the entry for a file that did not load.
results.LOADING = "(loading the file)"

---@class TestResult: TestTitle
---@field invocation integer
---@field position integer? among all the selected tests, whichever shard has them
---@field line integer?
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
---@field explanations Explanation[]? from `framegate explain`
---@field read_figures boolean? its script read a figure, as with run:stat, and so may assert on it
---@field warnings string[]? about the test itself; runs and comparisons have their own
---@field output string? the end of what it printed

---@class RemovedTest: TestTitle
---@field accepted Acceptance?
---@field deselected boolean? it is still there, but has lost the tag that selects it

---@class Invocation One command's part of a document.
---@field id string
---@field commit Commit?
---@field against { base: string, removed_tests: RemovedTest[] }?
---@field shard Shard?
---@field version string
---@field command string[]
---@field out string? the folder of --out, which holds its pictures
---@field started string
---@field seconds number
---@field device Device?
---@field timer_check TimerCheck?
---@field other_api { device: Device, timer_check: TimerCheck? }? if both APIs were used
---@field vulkan_devices VulkanDevice[]? that the runner checked for engines
---@field problems Stop[] that belong to no test
---@field warnings string[]? that belong to no test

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

---@param lists { status: Status }[][]
---@return Status status "passed" if the lists are empty
local function worst(lists)
  local status = "passed"
  for _, list in ipairs(lists) do
    for _, item in ipairs(list) do
      if SEVERITY[item.status] > SEVERITY[status] then
        status = item.status
      end
    end
  end
  return status
end

---@param test { checks: Check[], stop: Stop? }
---@return Status
function results.status_of(test)
  return worst { test.checks, { test.stop } }
end

---How close a check is to its limit: 1 at the limit, and over 1 beyond it. Reports rank checks by
---this. A check with an exact limit or with no value gives 0 if it passed, and infinity if not.
---@param check Check
---@return number
function results.limit_usage(check)
  local value, passed = check.value, check.status == "passed"
  if not value or check.low == check.high then
    return passed and 0 or math.huge
  end
  local of_high, of_low = 0, 0
  if check.high and value > 0 then
    of_high = value / math.max(check.high, 0)
  end
  if check.low and check.low > 0 then
    of_low = check.low / value
  end
  return math.max(of_high, of_low)
end

---Adds a comparison with a base, and lets its checks decide the test's status too.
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

---@param owner TestResult|Invocation
---@param warnings string[] those that it has already are left out
function results.add_warnings(owner, warnings)
  for _, warning in ipairs(warnings) do
    owner.warnings = owner.warnings or {}
    if not tables.find(owner.warnings, warning) then
      table.insert(owner.warnings, warning)
    end
  end
end

---@param comparison ComparisonDocument
---@return string? kind "new", "left_out", "removed" or "problem"; nil if it was compared
function results.uncompared(comparison)
  if not comparison.not_compared then
    return nil
  elseif comparison.uncompared then
    return comparison.uncompared
  end
  -- Results of 0.1.0 have only the reason.
  return comparison.not_compared == results.NEW_TEST and "new" or "problem"
end

---@param document Results
---@return { test: TestResult, comparison: ComparisonDocument }[] those that --against made
function results.gate_comparisons(document)
  local list = {}
  for _, test in ipairs(document.tests) do
    for _, comparison in ipairs(test.comparisons or {}) do
      if comparison.gate then
        table.insert(list, { test = test, comparison = comparison })
      end
    end
  end
  return list
end

---Notes what a comparison with a base found beyond single tests.
---@param document Results
---@param base string
---@param removed RemovedTest[]
---@param gate Gate
function results.conclude_against(document, base, removed, gate)
  local invocation = document.invocations[1]
  invocation.against = { base = base, removed_tests = {} }
  for _, test in ipairs(removed) do
    local accepted = accepts.widest(gate.accepts, test)
    table.insert(invocation.against.removed_tests, tables.merge(test, { accepted = accepted }))
    if gate.fail_on_removed and not accepted then
      local option = gate.fail_on_removed
      local fate = test.deselected and "is no longer selected by --tag" or "was removed"
      local message = ('test "%s" of %s %s, with %s'):format(test.name, test.file, fate, option)
        .. ('; if that is meant, add the trailer "Framegate-Accept: %s" to a commit, or use --accept'):format(
          test.name
        )
      table.insert(invocation.problems, { status = "failed", message = message })
    end
  end
  -- The merge of shards has no gate, and must still know which runs may go uncompared.
  for _, entry in ipairs(results.gate_comparisons(document)) do
    local kind = results.uncompared(entry.comparison)
    if kind == "new" or kind == "removed" then
      entry.comparison.accepted = accepts.widest(gate.accepts, entry.test)
    end
  end
  local is_one_shard = invocation.shard
    and invocation.shard.count > 1
    and not document.invocations[2]
  local problem = results.nothing_compared(document, base, is_one_shard)
  if problem then
    table.insert(invocation.problems, problem)
  end
end

---@param document Results
---@return RemovedTest[]
local function removed_tests(document)
  local removed = {}
  for _, invocation in ipairs(document.invocations) do
    tables.append(removed, invocation.against and invocation.against.removed_tests or {})
  end
  return removed
end

---A comparison with a base must not pass when it compared no run at all, unless each was accepted
---or left out on purpose. A renamed test is new, and is accepted under its old name.
---@param document Results
---@param base string
---@param is_shard boolean? it may have only new and removed runs, and then the merge decides
---@return Stop?
function results.nothing_compared(document, base, is_shard)
  local entries = results.gate_comparisons(document)
  local expected_one = #entries == 0 and #document.tests > 0 and not is_shard
  local removed, advice = removed_tests(document), ""
  local may_be_renamed = tables.first(removed, function(test)
    return test.accepted ~= nil
  end)
  for _, entry in ipairs(entries) do
    local kind = results.uncompared(entry.comparison)
    if not kind then
      return nil
    end
    local on_purpose = kind == "left_out"
      or entry.comparison.accepted
      or (kind == "new" and may_be_renamed)
    if kind == "new" and not on_purpose and not removed[1] then
      advice = ('; to add the first tests, accept each, as in "Framegate-Accept: %s"'):format(
        entry.test.name
      )
    end
    if not on_purpose and (kind == "problem" or not is_shard) then
      expected_one = true
    end
  end
  if expected_one then
    return { status = "unmeasured", message = "nothing could be compared with " .. base .. advice }
  end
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

---All that went wrong outside the tests. That no test ran is one such problem.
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
  return results.EXIT_STATUS[worst { document.tests, results.problems(document) }]
end

return results
