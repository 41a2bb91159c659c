-- Checks a comparison's rounds against its limits, and decides whether another round is due.

local metrics = require "framegate.results.metrics"
local overlapping = require "framegate.analysis.compare.overlapping"
local run_warnings = require "framegate.results.run_warnings"
local series = require "framegate.analysis.compare.series"
local shader_pairs = require "framegate.analysis.compare.shader_pairs"
local verdict = require "framegate.analysis.compare.verdict"

local judge = {}

-- The fewest that give an interval.
judge.LEAST_ROUNDS = 9
judge.DEFAULT_SECONDS = 60
local MOST_ROUNDS = 500
-- One failure settles the outcome. More rounds then only complete the report.
local SECONDS_DESPITE_FAILURE = 12
-- A comparison that will take longer than this says so.
local LONG_SECONDS = 20

---The frame's GPU time keeps half of the risk, so that many sections cannot keep a plain regression
---from its verdict.
---@param demand ChangeDemand
---@param count integer of all the demands
---@return number
local function risk_share(demand, count)
  if demand.path == "frame" and demand.metric == "gpu" then
    return 0.5
  end
  return 0.5 / math.max(1, count - 1)
end

---@param all Compared
---@param demand ChangeDemand
---@param estimate Estimate?
---@return Check
---@return CheckState
function judge.check(all, demand, estimate)
  if overlapping.is_hidden(all, demand.path, demand.metric) then
    return verdict.check(demand, nil, overlapping.HIDDEN)
  end
  local check, state = verdict.check(demand, estimate, all:why_missing(demand.metric))
  local metric = metrics.find(demand.metric)
  if check.status == "failed" and metric and metric.compiled then
    check.shader = shader_pairs.of_section(all, demand.path, metric).shader
  end
  return check, state
end

---@class Judgement
---@field checks Check[] one for each demand
---@field open boolean more rounds could change the outcome
---@field rounds_needed integer however long they take

---@param all Rounds
---@param demands ChangeDemand[]
---@return Judgement
function judge.checks(all, demands)
  local checks, states, needed = {}, {}, judge.LEAST_ROUNDS
  local left_out = all:left_out()
  for at, demand in ipairs(demands) do
    local share = risk_share(demand, #demands)
    local check, state = judge.check(all, demand, all:estimate(demand.path, demand.metric, share))
    if left_out and check.status == "passed" then
      check.status, check.reason = "unmeasured", run_warnings.left_out(left_out)
    end
    checks[at], states[state] = check, true
    if state == "failing" then
      needed = math.max(needed, series.rounds_to_fail(share))
    end
  end
  local is_worth_waiting = not states.failed or all.seconds < SECONDS_DESPITE_FAILURE
  local open = states.failing or (states.open and is_worth_waiting)
  return { checks = checks, open = open or false, rounds_needed = needed }
end

---@param all Rounds
---@param demands ChangeDemand[]
---@param most_seconds number for rounds while a verdict is open
---@return boolean
function judge.wants_round(all, demands, most_seconds)
  if all.count < judge.LEAST_ROUNDS then
    return true
  end
  local judgement = judge.checks(all, demands)
  if all.count < judgement.rounds_needed then
    return true
  end
  return judgement.open and all.seconds < most_seconds and all.count < MOST_ROUNDS
end

---@param name string
---@param round_seconds number that the first round took
---@return string? notice if it will take long
function judge.forecast(name, round_seconds)
  local seconds = round_seconds * (judge.LEAST_ROUNDS - 1)
  if seconds < LONG_SECONDS then
    return nil
  end
  local time = seconds < 120 and ("%.0f s"):format(seconds) or ("%.0f min"):format(seconds / 60)
  return ("comparing %s: about %s more for the %d rounds that a verdict needs at least"):format(
    name,
    time,
    judge.LEAST_ROUNDS
  )
end

return judge
