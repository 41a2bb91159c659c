-- Applies the timer check to a run: which boundary mode it gets, and whether its GPU times count.

local counter_groups = require "framegate.measure.counter_groups"
local device = require "framegate.measure.device"
local timer_check = require "framegate.measure.timer_check"
local timer_verdict = require "framegate.results.timer_verdict"

local timing = {}

---@class Timing
---@field check TimerCheck? nil if this process has no device
---@field renderer string? that the check ran on
---@field forced boolean whether the user chose the mode
---@field mode string? if it is already decided
local Timing = {}
Timing.__index = Timing

---For frames that no check of this process can speak for, such as a capture's.
---@return Timing
function timing.unchecked()
  return setmetatable({ forced = false }, Timing)
end

---Checks the timer of this process's device, if it has one and that is still to do.
---@param plan RunPlan
---@return Timing
function timing.new(plan)
  local self = timing.unchecked()
  local own = device.find()
  if own then
    self.check, self.renderer = timer_check.get(), own.renderer
    counter_groups.install()
  end
  self.forced = plan.timer ~= "auto"
  self.mode = plan.mode
  if self.forced and not self.mode then
    self.mode = plan.timer
  end
  return self
end

---@param dispatches boolean whether the run may use compute shaders
---@return string mode
function Timing:choose(dispatches)
  if self.mode then
    return self.mode
  elseif not self.check then
    return "async"
  elseif dispatches and self.check.compute then
    return self.check.compute
  end
  return self.check.draw or "none"
end

---What tells a program its mode. One on another renderer ignores a mode that the check chose.
---@return table<string, string>
function Timing:program_variables()
  local variables = { FRAMEGATE_TIMER = self:choose(false) }
  if not self.forced then
    variables.FRAMEGATE_RENDERER = self.renderer
  end
  return variables
end

---Whether the check ran on the timer that some frames were measured with.
---@param api string
---@param renderer string
---@return boolean
function Timing:covers(api, renderer)
  return self.check ~= nil and api:find "^gl" ~= nil and renderer == self.renderer
end

---@param mode string
---@param dispatches boolean
---@return string? reason why the check does not back GPU times that were taken so
function Timing:why_untrusted(mode, dispatches)
  return timer_verdict.why_untrusted(self.check --[[@as TimerCheck]], mode, dispatches)
end

---GPU time that the check does not back is refused, unless the user chose the mode.
---@param data RunData
---@param untrusted string? from `why_untrusted`
function Timing:refuse_gpu_time(data, untrusted)
  if untrusted and not self.forced then
    data.unavailable.gpu = untrusted
  end
  data.unavailable.gpu_self = data.unavailable.gpu
end

---@param mode string
---@param untrusted string? from `why_untrusted`
---@return string?
function Timing:warn_of_forced_mode(mode, untrusted)
  if untrusted and self.forced then
    return ("timer %s was forced, but %s"):format(mode, untrusted)
  end
end

---One boundary mode for workloads that are to be compared.
---@param workloads Workload[]
---@param plan RunPlan
---@return string? mode nil if each will choose the same by itself
function timing.common_mode(workloads, plan)
  local self = timing.new(plan)
  local for_compute = self:choose(true)
  if for_compute == self:choose(false) then
    return nil
  end
  for _, work in ipairs(workloads) do
    if work:may_dispatch(plan) then
      return for_compute
    end
  end
end

return timing
