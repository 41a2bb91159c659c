-- fg.compare, and the object that it gives a script.

local context = require "framegate.measure.context"
local device = require "framegate.measure.device"
local errors = require "framegate.util.errors"
local limit = require "framegate.analysis.budget.limit"
local metrics = require "framegate.results.metrics"
local native = require "framegate.native"
local options = require "framegate.util.options"
local quantity = require "framegate.util.quantity"
local run_options = require "framegate.measure.run_options"
local section_paths = require "framegate.results.section_paths"
local tables = require "framegate.util.tables"
local timing = require "framegate.measure.timing"
local turns = require "framegate.analysis.compare.turns"
local verdict = require "framegate.analysis.compare.verdict"
local wording = require "framegate.results.wording"
local workload = require "framegate.measure.workload"

local compare = {}

local RULES = tables.merge(run_options.rules, { time = quantity.duration_rule })
RULES.pipeline = nil

---@class Comparison: fg.Comparison
local Comparison = {}

---@class ComparisonState
---@field turns Turns
---@field name string
---@field base string
---@field checks Check[]

---@type table<Comparison, ComparisonState>
local states = setmetatable({}, { __mode = "k" })

---@param self any
---@return ComparisonState
local function state_of(self)
  if not states[self] then
    errors.raise "a comparison's methods are called with a colon, as in comparison:budget"
  end
  return states[self]
end

---Sends the comparison as it now stands; a later one replaces an earlier.
---@param state ComparisonState
local function publish(state)
  if not context.test then
    return
  end
  local rounds, document = state.turns.rounds, verdict.document(state.name, state.base, true)
  local common, added, removed = rounds:partition()
  document.rounds, document.added, document.removed = rounds.count, added, removed
  verdict.describe(document, common, function(path, metric)
    return rounds:estimate(path, metric, 1)
  end, state.checks)
  tables.append(document.warnings, rounds:remarks())
  local numbers = context.test.comparisons
  if not tables.find(numbers, state) then
    table.insert(numbers, state)
  end
  context.emit("comparison", { number = tables.find(numbers, state), document = document })
end

---@param rounds Rounds
---@param pattern string
---@return string[] paths at least one
local function require_matches(rounds, pattern)
  local common, matches = rounds:partition(), section_paths.matcher(pattern)
  local function matching(list)
    return tables.filter(list, matches)
  end
  local found = matching(common)
  if not found[1] and matching(rounds.paths)[1] then
    errors.raise('"%s" is on one side only; compare its parent', pattern)
  elseif not found[1] then
    errors.raise(section_paths.explain_no_match(pattern, common))
  end
  return found
end

---@param call string
---@param name any
---@param path string
local function check_metric(call, name, path)
  local misfit = metrics.check_path(metrics.require(call, name), path)
  if misfit then
    errors.raise("%s: %s", call, misfit)
  end
end

---@param rounds Rounds
---@param metric string
---@return string?
local function why_missing(rounds, metric)
  return rounds.unavailable[metric]
    and ("%s is unavailable: %s"):format(metric, rounds.unavailable[metric])
end

function Comparison:ratio(path, metric)
  local rounds = state_of(self).turns.rounds
  options.check_value("comparison:ratio", "the path", path, options.name)
  local found = require_matches(rounds, path)
  if metric == nil then
    metric = "gpu"
  end
  check_metric("comparison:ratio", metric, found[1])
  if found[2] then
    errors.raise('comparison:ratio: "%s" matches %d sections, and one is needed', path, #found)
  end
  local estimate = rounds:estimate(found[1], metric, 1)
  if not (estimate and estimate.low) then
    errors.unmeasured(
      why_missing(rounds, metric) or "the two sides ran it in too few of the same frames"
    )
  end
  ---@cast estimate Estimate
  context.note_figure_read()
  return estimate.ratio,
    estimate.low, --[[@as number]]
    estimate.high --[[@as number]]
end

---@param demands ChangeDemand[] each with a pattern for its path
---@param within { path: string?, metric: string?, key: string? }
---@param given any the budget, a path's entry or a limit
---@param chooser Chooser
local function collect(demands, within, given, chooser)
  for _, other in ipairs(limit.alternatives(given)) do
    collect({}, within, other, limit.ANY_DEVICE)
  end
  local value, key = limit.for_device(given, chooser, within.key)
  local label = within.path and ('budget "%s"'):format(within.path) or "comparison:budget"
  if within.metric or (within.path and not limit.is_table(value)) then
    local metric, percent =
      metrics.require(label, within.metric), verdict.require_limit(label, value)
    demands[#demands + 1] =
      { path = within.path, metric = metric.name, percent = percent, key = key }
    return
  end
  options.check_value(
    label,
    within.path and "the entry" or "the budget",
    value,
    options.filled_table
  )
  for _, name in ipairs(tables.keys(value)) do
    options.check_value(label, "each key", name, options.name)
    local inner = { path = within.path or name, metric = within.path and name, key = key }
    collect(demands, inner, value[name], chooser)
  end
end

---@param rounds Rounds
---@param given any
---@return ChangeDemand[]
local function read_demands(rounds, given)
  local patterns, demands = {}, {}
  collect(patterns, {}, given, device.chooser(rounds.origins.new))
  for _, demand in ipairs(patterns) do
    for _, path in ipairs(require_matches(rounds, demand.path)) do
      check_metric("comparison:budget", demand.metric, path)
      demands[#demands + 1] = tables.merge(demand, { path = path })
    end
  end
  return demands
end

function Comparison:budget(limits)
  local state = state_of(self)
  context.require_test "comparison:budget"
  local rounds = state.turns.rounds
  local demands = read_demands(rounds, limits)
  local function judge()
    return tables.map(demands, function(demand)
      return verdict.check(
        demand,
        rounds:estimate(demand.path, demand.metric, #demands),
        why_missing(rounds, demand.metric)
      )
    end)
  end
  native.breadcrumbs.mark("comparing " .. state.name)
  state.turns:measure(function()
    return not context.server() and verdict.is_open(judge())
  end)
  native.breadcrumbs.mark()
  local checks = judge()
  tables.append(state.checks, checks)
  publish(state)
  local added =
    { comparison = tables.find(context.test.comparisons, state), place = errors.place() }
  for _, check in ipairs(checks) do
    context.emit("check", tables.merge(check, added))
  end
end

---@param work Workload
---@param other Workload
---@return table<string, any> params those that the other has too, with another value
local function own_params(work, other)
  local differing = {}
  for name, value in pairs(work.params) do
    if other.params[name] ~= nil and value ~= other.params[name] then
      differing[name] = value
    end
  end
  return differing
end

---@param work Workload
---@param other Workload
---@return string title that tells it from the other
local function title_of(work, other)
  local title = work.name
  if work.name == other.name and work.label ~= other.label then
    title = work.label
  end
  local params = wording.params(own_params(work, other))
  return params == "" and title or title .. " " .. params
end

---@param a fg.Scene
---@param b fg.Scene
---@param given fg.CompareOptions?
---@return fg.Comparison
function compare.new(a, b, given)
  local base = workload.of("fg.compare", "the first scene", a)
  local new = workload.of("fg.compare", "the second scene", b)
  local own = options.check("fg.compare", given, RULES)
  local seconds = context.settings.compare_seconds or quantity.seconds(own.time)
  local plan = run_options.settle(new, own, context.settings)
  -- --set must not erase the very difference that is being measured.
  local sides = {
    base = workload.apply_set(base):with(own_params(base, new)),
    new = workload.apply_set(new):with(own_params(new, base)),
  }
  native.breadcrumbs.mark("comparing " .. plan.name)
  plan.mode = timing.common_mode({ sides.base, sides.new }, plan)

  local measured = turns.new(function(name)
    return sides[name]:open_turns(plan)
  end, { frames = plan.frames, warmup = plan.warmup, seconds = seconds }, function(done, total)
    context.progress(plan.name, done, total)
  end)
  measured:measure(function()
    return false
  end)
  native.breadcrumbs.mark()
  local self = setmetatable({}, options.strict("comparison", Comparison))
  states[self] = {
    turns = measured,
    name = own.name or title_of(sides.new, sides.base),
    base = title_of(sides.base, sides.new),
    checks = {},
  }
  publish(states[self])
  return self
end

return compare
