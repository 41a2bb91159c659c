-- Compares two stored results. Their frames were not taken in turns, so this is a hint, not a gate.

local acceptance = require "framegate.analysis.compare.acceptance"
local apis = require "framegate.results.apis"
local describe = require "framegate.analysis.compare.describe"
local filepath = require "framegate.util.filepath"
local gate_demands = require "framegate.analysis.compare.gate_demands"
local judge = require "framegate.analysis.compare.judge"
local results = require "framegate.results"
local run_document = require "framegate.results.run_document"
local stored_pair = require "framegate.analysis.compare.stored_pair"
local tables = require "framegate.util.tables"
local unfinished_base = require "framegate.analysis.compare.unfinished_base"
local verdict = require "framegate.analysis.compare.verdict"
local wording = require "framegate.results.wording"

local stored = {}

local WARNING =
  "these were not measured in turns: drift and noise between the two runs are not in the interval"

---@param base RunDocument
---@param new RunDocument
---@param document ComparisonDocument
---@param gate Gate
---@param accepted Acceptance?
---@return Check[]
local function compare_runs(base, new, document, gate, accepted)
  local pair = stored_pair.new(base, new)
  local function check_all(demands)
    return tables.map(demands, function(demand)
      return (judge.check(pair, demand, pair:estimate(demand.path, demand.metric)))
    end)
  end
  document.warnings, document.shaders = { WARNING, pair.shader_problem }, pair.shader_changes
  if base.file and new.file and base.file.modified == new.file.modified then
    local warning = "both sides loaded a file that was written at %s; is it the same recording?"
    table.insert(document.warnings, warning:format(new.file.modified))
  end
  local own = tables.map(new.limits or {}, function(limit)
    return tables.merge({ percent = false }, limit)
  end)
  local demands = gate_demands.of_run(pair, gate, own)
  local checks = check_all(demands)
  describe.sections(document, pair, checks)
  pair.pairing:describe(document, function(path)
    return pair:mean("new", path, "gpu") or 0
  end)
  verdict.warn_of_speedups(document)
  if accepted then
    checks = check_all(acceptance.relax(demands, accepted))
    acceptance.mark(document, checks, accepted)
  end
  tables.append(checks, acceptance.check_removals(document, gate, accepted))
  return checks
end

---Without the folder, which differs from one checkout to the next.
---@param test TestResult
---@return string
local function title_of(test)
  return filepath.name(test.file) .. "\0" .. test.name
end

---@class StoredRun A run that can be paired.
---@field key string the same for the same run in any results
---@field test_key string the same for the same test
---@field run RunDocument
---@field test TestResult
---@field renderer string

---@param document Results
---@return StoredRun[]
---@return table<string, TestResult[]> tests by their keys; one for each device
local function list_runs(document)
  local runs, tests = {}, {}
  local namesakes = {} -- files of one name in several folders pair in their order
  for _, test in ipairs(document.tests) do
    local title, invocation, seen = title_of(test), document.invocations[test.invocation], {}
    local files = namesakes[title] or {}
    local number = tables.find(files, test.file) or #files + 1
    namesakes[title], files[number] = files, test.file
    local test_key = title .. "\0" .. number
    tests[test_key] = tests[test_key] or {}
    table.insert(tests[test_key], test)
    for _, run in ipairs(test.runs) do
      if not run.probe then
        local key = test_key .. "\0" .. run_document.key(run.name, run.params, run.size)
        seen[key] = (seen[key] or 0) + 1
        table.insert(runs, {
          key = key .. seen[key],
          test_key = test_key,
          run = run,
          test = test,
          renderer = run.origin and run.origin.renderer or apis.device_name(
            apis.device_of(invocation, run)
          ) or "no device",
        })
      end
    end
  end
  return runs, tests
end

---@param entry StoredRun
---@param twins table<string, RunDocument>? the base's, by renderer
---@param label string
---@param gate Gate
---@param gap string? why the base may lack the run, though it is not new
---@return string? refusal
local function compare_with_twin(entry, twins, label, gate, gap)
  local run, twin = entry.run, twins and twins[entry.renderer]
  local document, checks = verdict.document(wording.title(run), label, false), {}
  if twins and not twin then
    local refusal = "figures from different devices cannot be compared: %s and %s"
    return refusal:format(next(twins), entry.renderer)
  elseif twin and twin.timer ~= run.timer then
    local refusal = "figures from different boundary modes cannot be compared: %s and %s"
    return refusal:format(twin.timer, run.timer)
  elseif twin then
    checks = compare_runs(twin, run, document, gate, acceptance.find(gate, entry.test))
  elseif gap then
    document.uncompared, document.not_compared = "problem", gap
    document.accepted = acceptance.find(gate, entry.test)
    if not document.accepted then
      checks[1] = { name = "change", status = "unmeasured", reason = gap }
    end
  else
    document.uncompared = "new"
    document.not_compared = "the base has no run with this test, name, parameters and size"
  end
  results.add_comparison(entry.test, document, checks)
end

---@param test TestResult
---@param run RunDocument the base's, which the test no longer makes
---@param label string
---@param gate Gate
local function add_removed_run(test, run, label, gate)
  local document, checks = verdict.document(wording.title(run), label, false), {}
  document.uncompared = "removed"
  document.not_compared = "the test no longer makes this run"
  document.accepted = acceptance.find(gate, test)
  if gate.fail_on_removed and not document.accepted then
    checks[1] =
      { name = document.name, status = "failed", reason = verdict.why_removal_fails(gate) }
  end
  results.add_comparison(test, document, checks)
end

---@param base Results
---@param base_tests table<string, TestResult[]>
---@param new_tests table<string, TestResult[]>
---@return TestTitle[] each once, though it may have run on several devices
local function removed_tests(base, base_tests, new_tests)
  local is_removed = {}
  for key, tests in pairs(base_tests) do
    is_removed[tests[1]] = not new_tests[key]
  end
  return tables.filter_map(base.tests, function(test)
    return is_removed[test] and { file = test.file, name = test.name } or nil
  end)
end

---Adds comparisons and their checks to `new`.
---@param new Results
---@param base Results
---@param label string
---@param gate Gate
---@return string? refusal
function stored.compare(new, base, label, gate)
  local base_runs, base_tests = list_runs(base)
  local twins = {}
  for _, entry in ipairs(base_runs) do
    twins[entry.key] = tables.merge(twins[entry.key] or {}, { [entry.renderer] = entry.run })
  end
  local new_runs, new_tests = list_runs(new)
  local handled = {}
  for _, entry in ipairs(new_runs) do
    handled[entry.key] = true
    local gap = not twins[entry.key]
      and unfinished_base.explain(base, entry.test, base_tests[entry.test_key])
    local refusal = compare_with_twin(entry, twins[entry.key], label, gate, gap or nil)
    if refusal then
      return refusal
    end
  end
  for _, entry in ipairs(base_runs) do
    for _, test in ipairs(new_tests[entry.test_key] or {}) do
      -- A test that broke off may only not have reached the run.
      if not handled[entry.key] and (not test.stop or test.stop.status == "skipped") then
        add_removed_run(test, entry.run, label, gate)
      end
    end
    handled[entry.key] = true
  end

  results.conclude_against(new, label, removed_tests(base, base_tests, new_tests), gate)
  local known = tables.merge(new.tests)
  tables.append(known, base.tests)
  results.add_warnings(new.invocations[1], acceptance.check_names(gate, known))
end

return stored
