-- Gives the result of the timer check, which says in which boundary mode the device's timestamps can
-- be trusted. The check itself is runtime/profiler/timer_check.c. This module runs it once for each
-- invocation: the supervisor hears the result, and passes it on to later workers.

local context = require "framegate.measure.context"
local device = require "framegate.measure.device"
local native = require "framegate.native"

local timer_check = {}

local MOST_SECONDS = 60

---@return TimerCheck
local function run()
  device.get() -- opens it
  native.breadcrumbs.mark "checking the timer"
  return native.timer_check.run()
end

---@return TimerCheck
function timer_check.get()
  if not context.settings.timer_check then
    local _ <close> = context.stop_clock(MOST_SECONDS) -- it is no part of the test that needs it first
    context.settings.timer_check = run()
    -- The check does not count against the time-out of the test that happens to need it first.
    context.emit("timer_check", context.settings.timer_check)
  end
  return context.settings.timer_check
end

return timer_check
