-- The timer check's result as result files store it, and what it means for a run, in words.
-- runtime/profiler/timer_check.c makes the result.

local timer_verdict = {}

---@class ModeResult
---@field ms number[] each load's median; empty if most frames were dropped
---@field ratios number[] each load's median ratio to the reference; empty likewise
---@field draw boolean whether it agrees on draws
---@field compute boolean whether it agrees on compute as well
---@field boundary_ms number?
---@field error_ms number? what it adds to one section, or cannot tell of it; only if it agrees

---@class TimerCheck
---@field loads { name: string, reference_ms: number, quickest_ms: number? }[] empty if the device has no timestamps
---@field modes table<string, ModeResult>?
---@field draw string? the mode for runs that only draw; nil if none agrees
---@field compute string? the mode for runs that dispatch
---@field tick_ms number? the clock is no coarser than this
---@field overlaps boolean? in async, small draws of neighbouring sections run side by side
---@field drain_ms number? what a barrier adds to a section; nil if the device has none

---The shortest section that is read to within 5%. Serial's error is mostly the CPU's waking up, which
---can take twice as long after a long wait as after the check's short ones.
---@param error_ms number
---@param mode string?
---@return number ms
function timer_verdict.shortest(error_ms, mode)
  return (mode == "serial" and 40 or 20) * error_ms
end

---The mode for work that may be of any kind that the device has.
---@param check TimerCheck
---@return string? mode nil if none agrees
function timer_verdict.mode_for_any_work(check)
  if timer_verdict.has_compute(check) then
    return check.compute
  end
  return check.draw
end

---@param check TimerCheck
---@return boolean
function timer_verdict.has_compute(check)
  local last = check.loads[#check.loads]
  return last ~= nil and last.name:find "^compute" ~= nil
end

---Why GPU time cannot be trusted for a run in this mode; nil if it can.
---@param check TimerCheck
---@param mode string
---@param dispatches boolean whether the run has compute work
---@return string?
function timer_verdict.why_untrusted(check, mode, dispatches)
  if #check.loads == 0 then
    return "this device has no timestamps"
  end
  local work = dispatches and "compute" or "draw"
  if not check[work] then
    return ("in neither boundary mode do this device's timestamps agree with known %s work"):format(
      work
    )
  end
  local result = check.modes[mode]
  if not result or not result[work] then
    return ("%s timestamps disagree with known %s work on this device"):format(mode, work)
  end
end

return timer_verdict
