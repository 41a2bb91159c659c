-- Gives the result of the timer check, which says in which boundary mode the device's timestamps can
-- be trusted. The check itself is runtime/profiler/timer_check.c. This module runs it once for each
-- invocation and API: the supervisor hears the result, and passes it on to later workers.

local context = require "framegate.measure.context"
local device = require "framegate.measure.device"
local native = require "framegate.native"

local timer_check = {}

local MOST_SECONDS = 60

---@param api Api?
---@return TimerCheck
function timer_check.get(api)
  api = api or device.default_api()
  local known = context.settings.timer_checks or {}
  if not known[api] then
    local _ <close> = context.stop_clock(MOST_SECONDS) -- it is no part of the test that needs it first
    device.get(api) -- opens it
    local before = native.breadcrumbs.mark "checking the timer"
    known[api] = native.timer_check.run(api)
    native.breadcrumbs.mark(before)
    context.settings.timer_checks = known
    context.emit("timer_check", { api = api, check = known[api] })
  end
  return known[api]
end

return timer_check
