-- Compares two stored results. Their frames were not taken in turns, so this is a hint, not a gate.

local apis = require "framegate.results.apis"
local describe = require "framegate.analysis.compare.describe"
local acceptance = require "framegate.analysis.compare.acceptance"
local filepath = require "framegate.util.filepath"
local interval = require "framegate.analysis.compare.interval"
local overlapping = require "framegate.analysis.compare.overlapping"
local pass_pairing = require "framegate.analysis.compare.pass_pairing"
local passes = require "framegate.results.passes"
local results = require "framegate.results"
local rounds = require "framegate.analysis.compare.rounds"
local run_document = require "framegate.results.run_document"
local shader_statistics = require "framegate.results.shader_statistics"
local tables = require "framegate.util.tables"
local timer_error = require "framegate.results.timer_error"
local verdict = require "framegate.analysis.compare.verdict"
local wording = require "framegate.results.wording"

local stored = {}

local WARNING =
  "these were not measured in turns: drift and noise between the two runs are not in the interval"
local VERDICTS_IF_ACCEPTED = { passed = "accepted", unmeasured = "inconclusive" }

---@param run RunDocument
---@param section SectionDocument
---@param tested integer
---@return number? low nil if it has too few frames
---@return number? high
local function ends(run, section, tested)
  local gpu = section.metrics.gpu
  if gpu.samples then
    local _, low, high = interval.of_median(gpu.samples, tested)
    return low, high
  end
  local frames = section.frames and #section.frames or run.frames
  local same = interval.rank(frames, interval.RISK / tested) > 0 and gpu.min or nil
  return same, same
end

---@param over number?
---@param under number?
---@return number?
local function ratio(over, under)
  return over and under and (over + rounds.TINY_MS) / (under + rounds.TINY_MS)
end

---Takes back the checks that did not pass, as far as the test is accepted.
---@param document ComparisonDocument
---@param checks Check[]
---@param accepted Acceptance
---@param judge fun(percent: number): Check[] the same checks, at another limit
---@return Check[]
local function accept_changes(document, checks, accepted, judge)
  local wider, sections = accepted.percent and judge(accepted.percent), {}
  for _, section in ipairs(document.sections) do
    sections[section.path] = section
  end
  local left = tables.filter_map(checks, function(check, number)
    if check.status == "passed" or (wider and wider[number].high <= check.high) then
      return check
    end
    local replacement, section = wider and wider[number], sections[check.path] or {}
    local status = replacement and replacement.status or "passed"
    if status ~= check.status then
      document.accepted = document.accepted or accepted
      section.verdict = VERDICTS_IF_ACCEPTED[status]
    end
    section.limit, section.floor =
      replacement and replacement.high, replacement and replacement.floor
    return replacement
  end)
  for _, check in ipairs(left) do
    if check.status == "failed" then
      document.accepted = tables.merge(accepted, { exceeded = true })
    end
  end
  return left
end

---@param run RunDocument
---@param section SectionDocument
---@return number ms for a frame, on average
local function mean_cost(run, section)
  local share = section.frames and #section.frames / run.frames or 1
  return section.metrics.gpu and section.metrics.gpu.mean * share or 0
end

---@param pairing PassPairing
---@param side "base"|"new"
---@param run RunDocument
---@return RunDocument run under the paths that both sides' passes share
local function with_common_paths(pairing, side, run)
  local paths, described = {}, {}
  for at, section in ipairs(run.sections) do
    paths[at], described[section.path] = section.path, section.passes
  end
  local common = pairing:paths(side, paths, described)
  local sections = tables.map(run.sections, function(section)
    return tables.merge(section, { path = common[section.path] })
  end)
  return tables.merge(run, { sections = sections })
end

---@param gpu Summary
---@param ms number
---@return SectionDocument frame with that much more in each frame
local function lengthened(gpu, ms)
  local function add(value)
    return math.max(0, value + ms)
  end
  local samples = gpu.samples and tables.map(gpu.samples, add)
  local summary = { min = add(gpu.min), median = add(gpu.median), samples = samples }
  return { path = passes.ADDED, name = "", depth = 1, metrics = { gpu = summary } }
end

---A section's median GPU time and the ends of its interval. Time that earlier work hides is added,
---and is taken to vary as the frame's does.
---@param run RunDocument
---@param section SectionDocument
---@param count integer of the sections that are compared
---@return number median
---@return number? low nil if it has too few frames
---@return number? high
local function time_alone(run, section, count)
  local median, alone = section.metrics.gpu.median, (section.timer_doubt or {}).alone_ms
  local low, high = ends(run, section, count)
  local frame = run.sections[1]
  if not alone or frame.metrics.gpu.median == 0 then
    return median, low, high
  end
  local frame_low, frame_high = ends(run, frame, count)
  if not (low and frame_low) then
    return alone
  end
  local share = (alone - median) / frame.metrics.gpu.median
  return alone, low + share * frame_low, high + share * frame_high
end

---@param base RunDocument
---@param new RunDocument
---@param document ComparisonDocument
---@param gate Gate
---@param accepted Acceptance?
---@return Check[]
local function compare_runs(base, new, document, gate, accepted)
  local pairing = pass_pairing.new()
  new = with_common_paths(pairing, "new", new)
  base = with_common_paths(pairing, "base", base)
  local before, after, common = {}, {}, {}
  for _, section in ipairs(base.sections) do
    before[section.path] = section
  end
  for _, section in ipairs(new.sections) do
    after[section.path] = section
    table.insert(before[section.path] and common or document.added, section.path)
  end
  document.removed = tables.filter_map(base.sections, function(section)
    if not after[section.path] then
      return section.path
    end
  end)
  local added_passes, frame = pairing:outermost("new", document.added), before.frame.metrics.gpu
  if added_passes[1] and frame then
    local ms = 0
    for _, path in ipairs(added_passes) do
      ms = ms + mean_cost(new, after[path])
    end
    for _, path in ipairs(pairing:outermost("base", document.removed)) do
      ms = ms - mean_cost(base, before[path])
    end
    for _, path in ipairs(pairing:perhaps_split(added_passes, common)) do
      ms = ms + math.min(0, mean_cost(new, after[path]) - mean_cost(base, before[path]))
    end
    before[passes.ADDED], after[passes.ADDED] = lengthened(frame, 0), lengthened(frame, ms)
    table.insert(common, passes.ADDED)
  end
  local function estimate(path, metric)
    local old, now = before[path].metrics[metric], after[path].metrics[metric]
    if not (old and now) then
      return nil
    elseif metric ~= "gpu" then
      return { base = old.mean, new = now.mean, ratio = now.mean / old.mean }
    end
    local base_ms, base_low, base_high = time_alone(base, before[path], #common)
    local new_ms, new_low, new_high = time_alone(new, after[path], #common)
    return {
      base = base_ms,
      new = new_ms,
      ratio = ratio(new_ms, base_ms),
      low = ratio(new_low, base_high),
      high = ratio(new_high, base_low),
    }
  end
  local timer_floor = math.max(
    timer_error.floor(base.timer_error_ms, base.timer),
    timer_error.floor(new.timer_error_ms, new.timer)
  )
  local function overlap_of(path)
    return overlapping.of(before[path].timer_doubt, after[path].timer_doubt)
  end
  local judged = tables.filter(common, function(path)
    return overlap_of(path) ~= "hidden"
  end)
  local function judge(percent)
    local why_no_time = new.unavailable.gpu or base.unavailable.gpu
    local limits = { percent = percent, min_delta = gate.min_delta or timer_floor }
    return verdict.gate(judged, estimate, tables.merge(gate, limits), why_no_time)
  end
  local checks = judge(gate.percent)
  document.warnings[1] = WARNING
  document.shaders, document.warnings[2] =
    shader_statistics.changes(base.shader_statistics, new.shader_statistics)
  if base.file and new.file and base.file.modified == new.file.modified then
    local warning = "both sides loaded a file that was written at %s; is it the same recording?"
    table.insert(document.warnings, warning:format(new.file.modified))
  end
  verdict.describe(document, common, estimate, checks)
  pairing:describe(document, function(path)
    return mean_cost(new, after[path])
  end)
  verdict.warn_of_speedups(document)
  for _, section in ipairs(document.sections) do
    section.limit = (checks[tables.find(judged, section.path)] or {}).high
    section.timer_doubt = verdict.doubt_beyond_floor(after[section.path].timer_doubt, timer_floor)
    overlapping.mark(section, overlap_of(section.path))
  end
  local hidden = overlapping.doubt(document.sections)
  if hidden then
    describe.doubt(document, hidden)
  end
  local removals = verdict.removals(document, gate)
  if not accepted then
    tables.append(checks, removals)
    return checks
  elseif removals[1] then
    document.accepted = accepted
  end
  return accept_changes(document, checks, accepted, judge)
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
---@return string? refusal
local function compare_with_twin(entry, twins, label, gate)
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
    local reason = "removed, with " .. (gate.strict and "--strict" or "--fail-on-removed")
    checks[1] = { name = document.name, status = "failed", reason = reason }
  end
  results.add_comparison(test, document, checks)
end

---@param new Results
---@param base Results
---@return TestTitle[] each once, though it may have run on several devices
local function removed_tests(new, base)
  local listed = {}
  for _, test in ipairs(new.tests) do
    listed[title_of(test)] = true
  end
  return tables.filter_map(base.tests, function(test)
    if not listed[title_of(test)] then
      listed[title_of(test)] = true
      return { file = test.file, name = test.name }
    end
  end)
end

---Adds comparisons and their checks to `new`.
---@param new Results
---@param base Results
---@param label string
---@param gate Gate
---@return string? refusal
function stored.compare(new, base, label, gate)
  local base_runs, twins = list_runs(base), {}
  for _, entry in ipairs(base_runs) do
    twins[entry.key] = tables.merge(twins[entry.key] or {}, { [entry.renderer] = entry.run })
  end
  local new_runs, new_tests = list_runs(new)
  local handled = {}
  for _, entry in ipairs(new_runs) do
    handled[entry.key] = true
    local refusal = compare_with_twin(entry, twins[entry.key], label, gate)
    if refusal then
      return refusal
    end
  end
  for _, entry in ipairs(base_runs) do
    for _, test in ipairs(new_tests[entry.test_key] or {}) do
      -- A test that stopped early may only not have reached the run.
      if not handled[entry.key] and not test.stop then
        add_removed_run(test, entry.run, label, gate)
      end
    end
    handled[entry.key] = true
  end

  results.conclude_against(new, label, removed_tests(new, base), gate)
  local known = tables.merge(new.tests)
  tables.append(known, base.tests)
  results.add_warnings(new.invocations[1], acceptance.check_names(gate, known))
end

return stored
