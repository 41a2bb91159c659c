-- From estimates to checks, and to a comparison as the result document holds it.

local errors = require "framegate.util.errors"
local format = require "framegate.util.format"
local metrics = require "framegate.results.metrics"
local quantity = require "framegate.util.quantity"
local section_paths = require "framegate.results.section_paths"
local suggest = require "framegate.util.suggest"
local tables = require "framegate.util.tables"

local verdict = {}

verdict.COUNTS =
  { "draw_calls", "dispatches", "triangles", "upload_bytes", "api_errors", "shader_compiles" }
-- A section whose whole interval is under this change, in percent, is flagged.
local SUSPICIOUS_CHANGE = -50
-- A child explains its parent's regression if it holds this much of the added time.
local EXPLAINS = 0.5

---@param given any such as "+3%"
---@return number? percent
function verdict.parse_limit(given)
  local typed = type(given) == "string" and given:gsub("\u{2212}", "-") or ""
  local sign, rest = typed:match "^%s*(-?)(.*)$"
  local parsed = quantity.parse(rest)
  local percent = parsed and parsed.unit == "%" and (sign == "-" and -parsed.value or parsed.value)
  return percent and percent > -100 and percent or nil
end

---@param label string
---@param given any
---@return number percent
function verdict.require_limit(label, given)
  local percent = verdict.parse_limit(given)
  if not percent then
    errors.raise(
      '%s: the limit must be a change such as "+3%%" or "-10%%", not %s',
      label,
      suggest.describe(given)
    )
  end
  return percent --[[@as number]]
end

---@param ratio number?
---@return number?
local function percent_of(ratio)
  return ratio and ratio < math.huge and 100 * (ratio - 1) or nil
end

verdict.percent_of = percent_of

---@param estimate Estimate
---@return number[]? percents
local function interval_of(estimate)
  return percent_of(estimate.high) and { percent_of(estimate.low), percent_of(estimate.high) }
end
verdict.interval_of = interval_of

---@class ChangeDemand
---@field path string
---@field metric string
---@field percent number
---@field min_delta number? milliseconds that a time may always grow by, in each frame where it runs
---@field key string?
---@field is_of_base boolean? the base has this limit, and the new side has loosened it

---@param demand ChangeDemand
---@param estimate Estimate
---@return number ratio
local function allowed_ratio(demand, estimate)
  local allowed = 1 + demand.percent / 100
  if demand.min_delta and demand.percent >= 0 then
    local for_a_frame = demand.min_delta * (estimate.active or 1)
    return math.max(allowed, 1 + for_a_frame / math.max(estimate.base, 1e-6))
  end
  return allowed
end

---"failing" is over the limit, but not yet surely enough. "open" may be a pass that is worth a second look.
---@alias CheckState "settled"|"open"|"failing"|"failed"

---Passes if the whole interval is within the limit, and fails if it is all over.
---@param estimate Estimate
---@param allowed number a ratio
---@return "passed"|"failed"|"unmeasured"
---@return CheckState
---@return string? reason
local function weigh(estimate, allowed)
  allowed = allowed * (1 + 1e-12)
  if not estimate.low then
    return "unmeasured", "open", "too few frames for an interval: raise --frames"
  elseif (estimate.failing_low or estimate.low) > allowed then
    return "failed", "failed", not percent_of(estimate.ratio) and "the base has none" or nil
  elseif estimate.high <= allowed and (estimate.pooled_low or 0) > allowed then
    local spikes =
      "inconclusive: most rounds are within the limit, but spikes in some make it %s in all"
    return "unmeasured", "open", spikes:format(format.change(100 * (estimate.pooled - 1)))
  elseif estimate.high <= allowed then
    return "passed", (estimate.suspect or 0) > allowed and "open" or "settled"
  elseif estimate.low > allowed then
    local reason = "inconclusive: it looks slower, but needs more rounds; raise --compare-time"
    return "unmeasured", "failing", reason
  end
  return "unmeasured", "open", "inconclusive: the interval spans the limit"
end

---For a figure with no noise, of which fewer is worse. With either sign, the limit is how far it may fall.
---@param check Check
---@param estimate Estimate
---@return Check
---@return CheckState
local function weigh_fall(check, estimate)
  check.value, check.interval = percent_of(estimate.ratio), interval_of(estimate)
  check.status = check.value >= check.low - 1e-9 and "passed" or "failed"
  return check, check.status == "passed" and "settled" or "failed"
end

---@class Floor What let a change pass that its limit alone would not have.
---@field ms number --min-delta
---@field percent number the limit without it

---@param demand ChangeDemand
---@param estimate Estimate?
---@param reason string? why there is no estimate
---@return Check
---@return CheckState
function verdict.check(demand, estimate, reason)
  ---@type Check
  local check = {
    path = demand.path,
    metric = demand.metric,
    statistic = "change",
    unit = "%",
    key = demand.key,
    high = demand.percent,
    status = "unmeasured",
  }
  if metrics.fewer_is_worse(metrics.find(demand.metric)) then
    check.low, check.high = 0 - math.min(100, math.abs(demand.percent)), nil
  end
  if not estimate then
    check.reason = reason or "one side has no figure for it"
    return check, "settled"
  elseif check.low then
    return weigh_fall(check, estimate)
  end
  local allowed = allowed_ratio(demand, estimate)
  check.high, check.value = percent_of(allowed), percent_of(estimate.ratio)
  check.interval = interval_of(estimate)
  local state
  check.status, state, check.reason = weigh(estimate, allowed)
  if check.status == "passed" and weigh(estimate, 1 + demand.percent / 100) ~= "passed" then
    check.floor = { ms = demand.min_delta, percent = demand.percent }
    check.note = "only within --min-delta " .. format.value(demand.min_delta, "ms")
  end
  return check, state
end

---@class SectionChange
---@field path string
---@field base number GPU milliseconds
---@field new number
---@field change number percent
---@field interval number[]?
---@field verdict string "regressed", "within", "inconclusive", "hidden"; or with no limit "slower", "faster", "same"
---@field counts { metric: string, base: number, new: number }[] those that differ
---@field limit number? percent
---@field floor Floor?
---@field timer_doubt TimerDoubt?
---@field pass string? what it draws to and with which shaders, and what it was in the base
---@field moved_from string? the base's path
---@field added_in string? which frames got the added time

---@class OtherChange Of a metric other than GPU time, that was judged or clearly grew.
---@field path string
---@field metric string
---@field unit Unit
---@field base number
---@field new number
---@field change number? percent
---@field interval number[]?
---@field limit number?
---@field floor Floor?
---@field verdict string as a section's, or "grew"

---@class ComparisonDocument
---@field name string
---@field base string what it was compared with
---@field in_turns boolean
---@field gate boolean? it comes from --against, not from the script
---@field rounds integer?
---@field frames integer? of each round
---@field not_compared string? why not
---@field output string[]? the last lines of a program that failed
---@field uncompared ("new"|"left_out"|"removed"|"problem")? the kind of reason
---@field accepted Acceptance?
---@field changes string[]? how the run differs from the base's
---@field others OtherChange[]?
---@field pictures ComparedPictures?
---@field doubts string[]? those of the warnings that --strict fails on
---@field sections SectionChange[]
---@field added string[]
---@field removed string[]
---@field added_passes { path: string, gpu: number, pass: string }[]? the costliest first
---@field culprit string? the deepest section that explains a regression
---@field shaders ShaderChanges?
---@field draws DrawChanges? of the sections that regressed
---@field warnings string[]

---@param name string
---@param base string
---@param in_turns boolean
---@return ComparisonDocument
function verdict.document(name, base, in_turns)
  return {
    name = name,
    base = base,
    in_turns = in_turns,
    sections = {},
    added = {},
    removed = {},
    warnings = {},
  }
end

local VERDICTS = { passed = "within", failed = "regressed", unmeasured = "inconclusive" }
verdict.OF_STATUS = VERDICTS

---@param sections SectionChange[] in tree order
---@return string?
local function find_culprit(sections)
  local culprit ---@type SectionChange?
  local function added(section)
    return section.new - section.base
  end
  local slower = tables.filter(sections, function(section)
    return section.verdict == "regressed" or (section.interval and section.interval[1] > 0)
  end)
  for _, section in ipairs(slower) do
    if section.verdict == "regressed" and (not culprit or added(section) > added(culprit)) then
      culprit = section
    end
  end
  local whole = culprit and added(culprit)
  for _, section in ipairs(culprit and slower or {}) do
    ---@cast culprit SectionChange
    if
      section_paths.is_within(section.path, culprit.path)
      and added(section) > EXPLAINS * whole
    then
      culprit = section
    end
  end
  return culprit and culprit.path
end

---@param estimate Estimate
---@return string verdict for a section that has no limit
local function direction(estimate)
  if estimate.low and estimate.low > 1 then
    return "slower"
  elseif estimate.high and estimate.high < 1 then
    return "faster"
  end
  return "same"
end

---Fills in the document's sections and its culprit.
---@param document ComparisonDocument
---@param common string[] paths
---@param estimate fun(path: string, metric: string): Estimate?
---@param checks Check[]
function verdict.describe(document, common, estimate, checks)
  local judged, floors = {}, {}
  for _, check in ipairs(checks) do
    local so_far = judged[check.path] or "within"
    if check.metric == "gpu" and (so_far == "within" or check.status == "failed") then
      judged[check.path] = VERDICTS[check.status]
      floors[check.path] = check.floor
    end
  end
  document.sections = tables.filter_map(common, function(path)
    local gpu = estimate(path, "gpu")
    if not gpu then
      return nil
    end
    return {
      path = path,
      base = gpu.base,
      new = gpu.new,
      change = percent_of(gpu.ratio),
      interval = interval_of(gpu),
      verdict = judged[path] or direction(gpu),
      floor = floors[path],
      counts = tables.filter_map(verdict.COUNTS, function(metric)
        local count = estimate(path, metric)
        if count and count.base ~= count.new then
          return { metric = metric, base = count.base, new = count.new }
        end
      end),
    }
  end)
  document.culprit = find_culprit(document.sections)
end

---For a comparison with a base. A script that compares two scenes means them to differ.
---@param document ComparisonDocument
function verdict.warn_of_speedups(document)
  local flagged
  for _, section in ipairs(document.sections) do
    local inside_flagged = flagged and section_paths.is_within(section.path, flagged)
    if section.interval and section.interval[2] < SUSPICIOUS_CHANGE and not inside_flagged then
      local warning = ("%s went from %s to %s; check that it still draws what it did"):format(
        section_paths.short(section.path),
        format.value(section.base, "ms"),
        format.value(section.new, "ms")
      )
      flagged = section.path
      table.insert(document.warnings, warning)
    end
  end
end

---A section's doubt, if --min-delta does not already allow for it. The error of many entries or
---parts is in both sides' times, and makes their change look smaller than it is.
---@param doubt TimerDoubt?
---@param timer_floor number
---@return TimerDoubt?
function verdict.doubt_beyond_floor(doubt, timer_floor)
  if doubt and (doubt.error_ms or 0) > 2 * timer_floor then
    return doubt
  end
  return doubt and doubt.may_overlap and { may_overlap = true } or nil
end

---@class Gate What --against allows.
---@field percent number
---@field min_delta number? from --min-delta; nil leaves it to the timer
---@field fail_on_removed string? the option that asks for it
---@field seconds number?
---@field strict boolean?
---@field metrics { metric: string, percent: number }[] of the frame, from --gate
---@field accepts Accept[]
---@field only table<string, table<string, true>>? by path, the only metrics that are judged

---@param gate Gate
---@return string
function verdict.why_removal_fails(gate)
  return ("removed, with %s; if that is meant, accept the test"):format(gate.fail_on_removed)
end

return verdict
