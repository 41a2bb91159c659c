-- Decides from the timer check's rounds which boundary mode can be trusted for what.

local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"

local timer_verdict = {}

local TOLERANCE = 1.5
local FEWEST_ATTEMPTS, MOST_ATTEMPTS, LONG_WORK_MS = 3, 5, 6

---@class ModeResult
---@field ms number[] each load's median
---@field ratios number[] each load's median ratio to the reference; empty if most frames were dropped
---@field draw boolean whether it agrees on draws
---@field compute boolean whether it agrees on compute as well
---@field boundary_ms number?

---@class TimerCheck
---@field loads { name: string, reference_ms: number }[] empty if the device has no timestamps
---@field modes table<string, ModeResult>?
---@field draw string? the mode for runs that only draw; nil if none agrees
---@field compute string? the mode for runs that dispatch

---@alias Round table<string, number[]> each load's time, for "reference" and each mode

---@param rounds Round[]
---@param figure fun(round: Round): number?
---@return number?
local function median_over(rounds, figure)
  local values = tables.map(rounds, figure)
  return #values > #rounds // 3 and stats.median(values) or nil
end

---@param loads Load[]
---@param rounds Round[]
---@param mode string
---@return ModeResult
local function judge_mode(loads, rounds, mode)
  local result = { ms = {}, ratios = {}, draw = true, compute = loads[#loads].compute or false }
  for index, load in ipairs(loads) do
    result.ms[index] = median_over(rounds, function(round)
      return round[mode][index]
    end)
    local ratio = median_over(rounds, function(round)
      return round[mode][index] and round[mode][index] / round.reference[index]
    end)
    result.ratios[index] = ratio
    if not ratio or ratio > TOLERANCE or ratio < 1 / TOLERANCE then
      result.compute, result.draw = false, result.draw and load.compute or false
    end
  end
  return result
end

---@param loads Load[]
---@param rounds Round[]
---@return TimerCheck
function timer_verdict.judge(loads, rounds)
  local async, serial = judge_mode(loads, rounds, "async"), judge_mode(loads, rounds, "serial")
  return {
    loads = tables.map(loads, function(load, index)
      local reference = median_over(rounds, function(round)
        return round.reference[index]
      end)
      return { name = load.name, reference_ms = reference }
    end),
    modes = { async = async, serial = serial },
    draw = async.draw and "async" or serial.draw and "serial" or nil,
    compute = async.compute and "async" or serial.compute and "serial" or nil,
  }
end

---On a busy machine, waits for a core can drown short work, and can make short work look long while
---it is sized. A wrong timer spoils long work too, so only long work is grounds for a refusal.
---@param check TimerCheck
---@param loads Load[]
---@param attempts integer made so far, each with longer work
---@return boolean
function timer_verdict.is_final(check, loads, attempts)
  if check.draw and (check.compute or not loads[#loads].compute) then
    return true
  end
  -- The first load is the shortest draw, and the last is the dispatch.
  local in_doubt = check.loads[check.draw and #loads or 1]
  return attempts >= (in_doubt.reference_ms < LONG_WORK_MS and MOST_ATTEMPTS or FEWEST_ATTEMPTS)
end

---Why GPU time cannot be trusted for such a run; nil if it can.
---@param check TimerCheck
---@param mode string
---@param dispatches boolean
---@return string?
function timer_verdict.why_untrusted(check, mode, dispatches)
  local result, work = check.modes and check.modes[mode], dispatches and "compute" or "draw"
  if #check.loads == 0 then
    return "this device has no timestamps"
  elseif not check[work] then
    return ("in neither boundary mode do this device's timestamps agree with known %s work"):format(
      work
    )
  elseif not (result and result[work]) then
    return ("%s timestamps disagree with known %s work on this device"):format(mode, work)
  end
end

return timer_verdict
