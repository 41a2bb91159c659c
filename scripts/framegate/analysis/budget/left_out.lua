-- A budget on a run that lacks frames which were dropped for what they held. Those may be its heaviest.

local limit = require "framegate.analysis.budget.limit"
local run_warnings = require "framegate.results.run_warnings"
local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"

local left_out = {}

-- Over any limit, and yet a number that every statistic can work with.
local ANY_AMOUNT = 1e30

---Takes back a pass that those frames could have changed.
---@param check Check
---@param values number[] of the frames that were measured
---@param count integer of those that were not
---@param why string?
function left_out.allow_for(check, values, count, why)
  if check.status ~= "passed" then
    return
  end
  for _, extreme in ipairs { 0, check.share and 100 or ANY_AMOUNT } do
    local all = tables.merge(values)
    for _ = 1, count do
      table.insert(all, extreme)
    end
    local value = stats.compute(check.statistic, all) --[[@as number]]
    if not limit.holds({ low = check.low, high = check.high }, value) then
      check.status, check.reason = "unmeasured", run_warnings.left_out(count, why)
    end
  end
end

return left_out
