-- Applies the timer check to a run: which boundary mode it gets, and whether its GPU times count.

local counter_groups = require "framegate.measure.counter_groups"
local device = require "framegate.measure.device"
local run_doubts = require "framegate.results.run_doubts"
local tables = require "framegate.util.tables"
local timer_check = require "framegate.measure.timer_check"
local timer_verdict = require "framegate.results.timer_verdict"
local vulkan_check = require "framegate.measure.vulkan_check"

local timing = {}

---@class SourceDevice What a profiler in another process says of its device.
---@field api string
---@field renderer string
---@field version string
---@field variables table<string, string>? the environment of its process, for Vulkan

---@class Timing
---@field check TimerCheck? nil if this process has no device
---@field renderer string? that the check ran on
---@field forced boolean whether the user chose the mode
---@field of_capture boolean?
---@field vulkan table<string, TimerCheck|false> by renderer and version
---@field mode string? if it is already decided
local Timing = {}
Timing.__index = Timing

---For frames that were measured earlier, and perhaps elsewhere.
---@return Timing
function timing.of_capture()
  return setmetatable({ forced = false, of_capture = true, vulkan = {} }, Timing)
end

---Checks the timer of this process's device, if it has one and that is still to do.
---@param plan RunPlan
---@param api Api? of a scene. A program gets the check of OpenGL, and asks for that of Vulkan
---@return Timing
function timing.new(plan, api)
  local self = setmetatable({ vulkan = {} }, Timing)
  local own = device.find(api or "gl")
  if own then
    self.check, self.renderer = timer_check.get(own.api), own.renderer
    counter_groups.install(own.api)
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
  local variables = { FRAMEGATE_TIMER = self:choose(false), FRAMEGATE_ANSWERS = "1" }
  if not self.forced then
    variables.FRAMEGATE_RENDERER = self.renderer
  end
  return variables
end

---The runner's check of the timer that another process uses, if it can make one.
---@param source SourceDevice
---@return TimerCheck?
function Timing:check_of(source)
  if source.api == "vulkan" then
    local key = source.renderer .. "\n" .. source.version
    if self.vulkan[key] == nil then
      self.vulkan[key] = vulkan_check.of(source) or false
    end
    return self.vulkan[key] or nil
  elseif source.api:find "^gl" and source.renderer == self.renderer then
    return self.check
  end
end

---The mode for a Vulkan engine that has asked, and waits.
---@param source SourceDevice
---@return string? mode nil if the runner cannot tell
function Timing:answer(source)
  local check = self:check_of(source)
  if self.forced then
    return self.mode
  end
  return check and (timer_verdict.mode_for_any_work(check) or "none")
end

---@class TimerFindings What the timer check says of one run's GPU times.
---@field mode string
---@field untrusted string? why it does not back them
---@field error_ms number?

---@param check TimerCheck
---@param mode string
---@param dispatches boolean
---@return TimerFindings
function timing.findings(check, mode, dispatches)
  local result = check.modes and check.modes[mode]
  return {
    mode = mode,
    untrusted = timer_verdict.why_untrusted(check, mode, dispatches),
    error_ms = result and result.error_ms,
  }
end

---An engine may not have heard, as one that was linked with an earlier release has not.
---@param mode string
---@return boolean
function Timing:was_forced(mode)
  return self.forced and mode == self.mode
end

---GPU time that the check does not back is refused, unless the user chose the mode.
---@param data RunData
---@param findings TimerFindings
function Timing:apply(data, findings)
  if findings.untrusted and not self:was_forced(findings.mode) then
    data.unavailable.gpu = findings.untrusted
  end
  data.unavailable.gpu_self = data.unavailable.gpu
  data.mode, data.timer_error_ms = findings.mode, findings.error_ms
end

---@param findings TimerFindings
---@return string?
function Timing:warn_of_forced_mode(findings)
  if findings.untrusted and self:was_forced(findings.mode) then
    return run_doubts.OPENING.forced_timer:format(findings.mode) .. findings.untrusted
  end
end

---One boundary mode for workloads that are to be compared.
---@param workloads Workload[]
---@param plan RunPlan
---@return string? mode nil if each will choose the same by itself
function timing.common_mode(workloads, plan)
  local timers, modes = {}, {}
  for index, work in ipairs(workloads) do
    timers[index] = timing.new(plan, work.on and (work.api or plan.api))
    modes[timers[index]:choose(false)], modes[timers[index]:choose(true)] = true, true
  end
  if #tables.keys(modes) == 1 then
    return nil
  end
  local dispatches = false
  for _, work in ipairs(workloads) do
    dispatches = dispatches or work:may_dispatch(plan)
  end
  local mode = timers[1]:choose(dispatches)
  for _, timer in ipairs(timers) do
    if timer:choose(dispatches) ~= mode then
      return "serial" -- two APIs' timers differ, and this mode asks less of one
    end
  end
  return dispatches and mode or nil
end

return timing
