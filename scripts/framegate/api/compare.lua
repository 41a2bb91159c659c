-- fg.compare, and the object that it gives a script.

local apis = require "framegate.results.apis"
local context = require "framegate.measure.context"
local describe = require "framegate.analysis.compare.describe"
local device = require "framegate.measure.device"
local errors = require "framegate.util.errors"
local judge = require "framegate.analysis.compare.judge"
local limits = require "framegate.analysis.compare.limits"
local local_turns = require "framegate.measure.local_turns"
local metrics = require "framegate.results.metrics"
local options = require "framegate.util.options"
local program = require "framegate.measure.program"
local program_faults = require "framegate.results.program_faults"
local quantity = require "framegate.util.quantity"
local run_options = require "framegate.measure.run_options"
local section_paths = require "framegate.results.section_paths"
local tables = require "framegate.util.tables"
local verdict = require "framegate.analysis.compare.verdict"
local wording = require "framegate.results.wording"
local workload = require "framegate.measure.workload"

local compare = {}

local RULES = tables.merge(run_options.rules, { time = quantity.duration_rule })
RULES.pipeline, RULES.draws, RULES.against = nil, nil, nil
local TWO_APIS = options.array("", RULES.api, 2)
RULES.api = {
  expects = '"gl" or "vulkan", or one for each side, as in { "gl", "vulkan" }',
  accepts = function(value)
    return run_options.rules.api.accepts(value) or TWO_APIS.accepts(value)
  end,
}
local BUDGET = { call = "comparison:budget", entry = "budget" }

---@class Comparison: fg.Comparison
local Comparison = {}

---@class ComparisonState
---@field turns LocalTurns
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
  describe.rounds(document, rounds, state.checks)
  describe.pictures(document, rounds, false)
  local base, new = rounds.list[1].base.program, rounds.list[1].new.program
  if base and new and base.executable and base.executable == new.executable then
    if base.invocation == new.invocation and base.cwd == new.cwd then
      local warning = "both sides are the same executable, %s, with the same arguments, env and cwd"
      table.insert(document.warnings, warning:format(new.executable))
    end
  end
  for _, side in ipairs { "base", "new" } do
    local title = side == "base" and state.base or state.name
    for _, warning in ipairs(rounds.list[1][side].warnings or {}) do
      if program_faults.is_fault(warning) then
        describe.doubt(document, title .. ": " .. warning)
      elseif not tables.find(document.warnings, warning) then
        table.insert(document.warnings, warning)
      end
    end
  end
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
  local estimate = rounds:estimate(found[1], metric)
  if not estimate then
    errors.unmeasured(rounds:why_missing(metric))
  end
  ---@cast estimate Estimate
  context.note_figure_read()
  return estimate.ratio,
    estimate.low, --[[@as number]]
    estimate.high --[[@as number]]
end

---@param rounds Rounds
---@param given any
---@return ChangeDemand[]
local function read_demands(rounds, given)
  local demands, chooser = {}, device.chooser(rounds.list[1].new)
  for _, demand in ipairs(limits.read(BUDGET, given, chooser)) do
    for _, path in ipairs(require_matches(rounds, demand.path)) do
      check_metric("comparison:budget", demand.metric, path)
      demands[#demands + 1] = tables.merge(demand, { path = path })
    end
  end
  return demands
end

function Comparison:budget(given)
  local state = state_of(self)
  context.require_test "comparison:budget"
  local rounds = state.turns.rounds
  local demands = read_demands(rounds, given)
  state.turns:measure(demands)
  local checks = judge.checks(rounds, demands).checks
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
  title = params == "" and title or title .. " " .. params
  return work.api and ("%s on %s"):format(title, apis.TITLES[work.api]) or title
end

---Gives each side its own API, which --api then leaves alone.
---@param sides table<string, Workload>
---@param chosen Api[]
local function split_apis(sides, chosen)
  for at, name in ipairs { "base", "new" } do
    if not sides[name].on then
      errors.raise("fg.compare: api is for scenes; %s chooses its own", sides[name].name)
    end
    sides[name] = sides[name]:on(chosen[at])
  end
end

---@param a fg.Scene
---@param b fg.Scene
---@param given fg.CompareOptions?
---@return fg.Comparison
function compare.new(a, b, given)
  local base = workload.of("fg.compare", "the first scene", a)
  local new = workload.of("fg.compare", "the second scene", b)
  program.refuse_own_options("fg.compare", given)
  local own = options.check("fg.compare", given, RULES)
  local seconds = context.settings.compare_seconds or quantity.seconds(own.time)
  local either = { name = new.name, has_end = base.has_end or new.has_end, on = base.on or new.on }
  local two_apis = type(own.api) == "table" and own.api
  if two_apis then
    own = tables.merge(own, { api = two_apis[1] })
  end
  local plan = run_options.make_plan(either, own, context.settings)
  plan.draws = false -- a comparison has nowhere to show them
  -- --set must not erase the very difference that is being measured.
  local sides = {
    base = workload.apply_set(base):with(own_params(base, new)),
    new = workload.apply_set(new):with(own_params(new, base)),
  }
  if two_apis then
    split_apis(sides, two_apis)
  end
  local measured = local_turns.new(sides, plan, seconds or judge.DEFAULT_SECONDS)
  measured:measure {}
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
