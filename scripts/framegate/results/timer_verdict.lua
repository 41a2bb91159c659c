-- The timer check's result as result files store it, and what it means for a run, in words.
-- runtime/profiler/timer_check.c makes the result.

local timer_verdict = {}

---@class ModeResult
---@field ms number[] each load's median; empty if most frames were dropped
---@field ratios number[] each load's median ratio to the reference; empty likewise
---@field draw boolean whether it agrees on draws
---@field compute boolean whether it agrees on compute as well
---@field boundary_ms number?

---@class TimerCheck
---@field loads { name: string, reference_ms: number }[] empty if the device has no timestamps
---@field modes table<string, ModeResult>?
---@field draw string? the mode for runs that only draw; nil if none agrees
---@field compute string? the mode for runs that dispatch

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
