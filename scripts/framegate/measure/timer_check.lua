-- Gives the result of the timer check, which says in which boundary mode the device's timestamps can
-- be trusted. The check itself is runtime/profiler/timer_check.c. This module runs it once for each
-- invocation: the supervisor hears the result, and passes it on to later workers.

local context = require "framegate.measure.context"
local device = require "framegate.measure.device"
local native = require "framegate.native"

local timer_check = {}

---@return TimerCheck
local function run()
  device.get() -- opens it
  native.breadcrumbs.mark "checking the timer"
  return native.timer_check.run()
end

---@return TimerCheck
function timer_check.get()
  if not context.settings.timer_check then
    local began = native.system.now()
    context.emit "checking_timer"
    context.settings.timer_check = run()
    -- The check does not count against the time-out of the test that happens to need it first.
    context.deadline = context.deadline + (native.system.now() - began)
    context.emit("timer_check", context.settings.timer_check)
  end
  return context.settings.timer_check
end

return timer_check
