-- Chooses a program's boundary mode, from the timer check on a context of the worker's own.

local counter_groups = require "framegate.measure.counter_groups"
local device = require "framegate.measure.device"
local timer_check = require "framegate.measure.timer_check"

local timing = {}

---A program may well have a device where the worker has none, and then its timer is unchecked.
---@param plan RunPlan
---@return Vouching
---@return table<string, string> wishes for the program's environment
function timing.choose(plan)
  local own = device.find()
  local check = own and timer_check.get()
  if own then
    counter_groups.install()
  end
  local forced = plan.timer ~= "auto"
  local mode = plan.mode or forced and plan.timer or check and (check.draw or "none") or "async"
  local renderer = own and own.renderer
  return { check = check, renderer = renderer, forced = forced }, {
    FRAMEGATE_TIMER = mode,
    FRAMEGATE_RENDERER = not forced and renderer or nil,
  }
end

---The mode to start again in, if the program turned out to dispatch, and that needs another.
---@param recording Recording
---@param vouching Vouching
---@return string?
function timing.better_mode(recording, vouching)
  local better = not vouching.forced and recording:objection(vouching) and vouching.check.compute
  return better ~= recording.sources[1].mode and better or nil
end

return timing
