-- fg.fit: the largest value of a parameter that meets a budget.

local attempt = require "framegate.api.whatif.attempt"
local budget = require "framegate.analysis.budget"
local context = require "framegate.measure.context"
local device = require "framegate.measure.device"
local errors = require "framegate.util.errors"
local limit = require "framegate.analysis.budget.limit"
local options = require "framegate.util.options"
local results = require "framegate.results"
local run_list = require "framegate.measure.run_list"
local run_options = require "framegate.measure.run_options"
local run_result = require "framegate.api.run_result"
local search = require "framegate.analysis.whatif.search"
local tables = require "framegate.util.tables"
local workload = require "framegate.measure.workload"

local fit = {}

-- A time this close to its limit, as a ratio, could land on either side.
local NEAR_EDGE = 1.15
local BOUND = options.integer(0, 1 << 40)

---@class FitDocument
---@field name string
---@field parameter string
---@field value integer?
---@field capped boolean?
---@field probes { value: integer, fits: boolean, check: Check?, problem: string? }[]

---@param ranges any
---@return string parameter
---@return integer min
---@return integer max
local function read_range(ranges)
  options.check_value("fg.fit", "the range", ranges, options.filled_table)
  local name, range = next(ranges)
  if next(ranges, name) or type(name) ~= "string" then
    errors.raise "fg.fit: give one parameter, as in { lights = { min = 1, max = 256 } }"
  end
  range = options.check("fg.fit: " .. name, range, { min = BOUND, max = BOUND })
  options.check_value("fg.fit", "max", range.max, BOUND)
  if (range.min or 1) > range.max then
    errors.raise "fg.fit: min is above max"
  end
  ---@cast name string
  return name, math.floor(range.min or 1), math.floor(range.max)
end

---@param checks Check[]
---@return Check tightest the one that is furthest over its limit, or nearest to it
---@return number load its value over its limit
local function tightest(checks)
  local worst, most = checks[1], -1
  for _, check in ipairs(checks) do
    if check.status == "unmeasured" and check.value then
      -- A search must come close to its limit, so there the reading decides. The note stays.
      local holds = limit.holds({ low = check.low, high = check.high }, check.value)
      check.status, check.reason = holds and "passed" or "failed", nil
    elseif check.status == "unmeasured" then
      errors.unmeasured(check.reason)
    end
    local load = results.limit_usage(check)
    if check.status == "failed" then
      load = math.max(load, 1 + 1e-9)
    else
      load = math.min(load, 1)
    end
    if load > most then
      worst, most = check, load
    end
  end
  return worst, most
end

---@param scene fg.Scene
---@param ranges table
---@param limits table
---@param given fg.RunOptions?
---@return integer? value
---@return fg.Run? run
---@return boolean? capped
function fit.run(scene, ranges, limits, given)
  local work = workload.of("fg.fit", "the scene", scene)
  local name, min, max = read_range(ranges)
  local own = options.check("fg.fit", given, run_options.rules)
  local plan = run_options.make_plan(work, own, context.settings)
  work = workload.apply_set(work):with { [name] = min }
  local other_params = tables.merge(work.params)
  other_params[name] = nil
  local listed = run_list.add(work, other_params, plan, own.against)
  listed.fitted = { name = name }
  local order = context.server and context.server:fit_order(listed)
  ---Whatever a side of --against found, its script gets the new side's answer, so both make the same runs.
  local function follow_order(measured)
    local answer = order and order.answer
    return answer, run_result.new(measured), answer == max
  end
  if order and order.compare_at then
    return follow_order(run_list.measure(listed, work:with { [name] = order.compare_at }, plan))
  end
  ---@type FitDocument
  local document = { name = plan.name, parameter = name, probes = {} }
  local fitting = {} ---@type table<integer, Measurement>

  local value = search.largest(min, max, function(candidate)
    local probe = work:with { [name] = candidate }
    local stop, measurement = attempt.point(probe.measure, probe, plan)
    if stop and not stop.exhausted then
      errors.rethrow(stop)
    elseif stop then
      table.insert(document.probes, { value = candidate, fits = false, problem = stop.message })
      return false, true
    end
    local chooser = device.chooser(measurement)
    local check, load = tightest(budget.check(measurement.data, limits, chooser))
    local fits, exact = check.status == "passed", check.unit == "count" or check.unit == "bytes"
    table.insert(document.probes, { value = candidate, fits = fits, check = check })
    if fits then
      fitting[candidate] = measurement
    end
    return fits, exact or load > NEAR_EDGE or load < 1 / NEAR_EDGE
  end)

  document.value, document.capped = value, value and value == max
  context.emit("fit", document)
  if not value then
    listed.problem = "no value fits"
    return nil
  end
  listed.fitted.value = value
  run_list.read_limits(own.against, { run_list.note_measured(listed, fitting[value]) })
  if order and order.answer then
    return follow_order(fitting[value])
  end
  fitting[value].probe = true
  return value, run_result.new(fitting[value]), document.capped
end

return fit
