-- Compares two stored results. Their frames were not taken in turns, so this is a hint, not a gate.

local filepath = require "framegate.util.filepath"
local interval = require "framegate.analysis.compare.interval"
local results = require "framegate.results"
local rounds = require "framegate.analysis.compare.rounds"
local run_document = require "framegate.results.run_document"
local tables = require "framegate.util.tables"
local verdict = require "framegate.analysis.compare.verdict"
local wording = require "framegate.results.wording"

local stored = {}

local WARNING =
  "these were not measured in turns: drift and noise between the two runs are not in the interval"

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

---@param base RunDocument
---@param new RunDocument
---@param document ComparisonDocument
---@param gate Gate
---@return Check[]
local function compare_runs(base, new, document, gate)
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
  local function estimate(path, metric)
    local old, now = before[path].metrics[metric], after[path].metrics[metric]
    if not (old and now) then
      return nil
    elseif metric ~= "gpu" then
      return { base = old.mean, new = now.mean, ratio = now.mean / old.mean }
    end
    local base_low, base_high = ends(base, before[path], #common)
    local new_low, new_high = ends(new, after[path], #common)
    return {
      base = old.median,
      new = now.median,
      ratio = ratio(now.median, old.median),
      low = ratio(new_low, base_high),
      high = ratio(new_high, base_low),
    }
  end
  local checks = verdict.gate(common, estimate, gate, new.unavailable.gpu or base.unavailable.gpu)
  document.warnings[1] = WARNING
  verdict.describe(document, common, estimate, checks)
  tables.append(checks, verdict.removals(document, gate))
  return checks
end

---Without the folder, which differs from one checkout to the next.
---@param test TestResult
---@return string
local function title_of(test)
  return filepath.name(test.file) .. "\0" .. test.name
end

---Calls `visit` with each run that can be paired, and the key that pairs it.
---@param document Results
---@param visit fun(key: string, run: RunDocument, test: TestResult, renderer: string): string?
---@return string? problem the first that `visit` gave
local function each_run(document, visit)
  local namesakes = {} -- files of one name in several folders pair in their order
  for _, test in ipairs(document.tests) do
    local title, device, seen = title_of(test), document.invocations[test.invocation].device, {}
    local files = namesakes[title] or {}
    local number = tables.find(files, test.file) or #files + 1
    namesakes[title], files[number] = files, test.file
    for _, run in ipairs(test.runs) do
      local key =
        table.concat({ title, number, run_document.key(run.name, run.params, run.size) }, "\0")
      seen[key] = (seen[key] or 0) + (run.probe and 0 or 1)
      local renderer = (run.origin or device or {}).renderer or "no device"
      local problem = not run.probe and visit(key .. seen[key], run, test, renderer)
      if problem then
        return problem
      end
    end
  end
end

---Adds comparisons and their checks to `new`.
---@param new Results
---@param base Results
---@param label string
---@param gate Gate
---@return string? refusal
function stored.compare(new, base, label, gate)
  local by_key = {}
  each_run(base, function(key, run, _, renderer)
    by_key[key] = tables.merge(by_key[key] or {}, { [renderer] = run })
  end)
  local refusal = each_run(new, function(key, run, test, renderer)
    local document, checks = verdict.document(wording.title(run), label, false), {}
    local twin = (by_key[key] or {})[renderer]
    if by_key[key] and not twin then
      return ("figures from different devices cannot be compared: %s and %s"):format(
        next(by_key[key]),
        renderer
      )
    elseif twin and twin.timer ~= run.timer then
      return ("figures from different boundary modes cannot be compared: %s and %s"):format(
        twin.timer,
        run.timer
      )
    elseif twin then
      checks = compare_runs(twin, run, document, gate)
    else
      document.not_compared = "the base has no run with this test, name, parameters and size"
    end
    results.add_comparison(test, document, checks)
  end)

  local present = {}
  for _, test in ipairs(new.tests) do
    present[title_of(test)] = true
  end
  local removed = tables.filter_map(base.tests, function(test)
    if not present[title_of(test)] then
      return { file = test.file, name = test.name }
    end
  end)
  results.conclude_against(new, label, removed, gate)
  return refusal
end

return stored
