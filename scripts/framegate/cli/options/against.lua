-- --against, and the options that say what its comparisons must meet. Together they make the Gate.

local acceptance = require "framegate.analysis.compare.acceptance"
local metrics = require "framegate.results.metrics"
local option_types = require "framegate.cli.options.types"
local quantity = require "framegate.util.quantity"
local suggest = require "framegate.util.suggest"
local tables = require "framegate.util.tables"
local verdict = require "framegate.analysis.compare.verdict"

local against_options = {}

local DEFAULT_PERCENT = 3

---@param typed string
---@return number? percent
local function parse_change(typed)
  local percent = verdict.parse_limit(typed)
  -- Only a whole number may go without "%": a bare 0.05 could mean 5%.
  if not percent and not typed:find "[.,]" then
    percent = verdict.parse_limit(typed .. "%")
  end
  return percent or nil
end

---@param metric Metric
---@param in_turns boolean
---@return string? advice nil if --gate can judge it
local function why_not_gated(metric, in_turns)
  if metric.name == "gpu" then
    return "GPU time is always judged, and --max-regression is its limit"
  elseif metric.name == "memory_driver" then
    return nil
  elseif metric.not_a_cost then
    return "it is what the driver allows, not what a run uses; use --gate memory_driver"
  elseif in_turns and metric.pipeline then
    return "it needs extra frames, which a comparison does not run; limit it in run:budget"
  elseif in_turns and metric.not_in_turns then
    return "it means nothing while two sides take turns; use --gate cpu, or limit it in run:budget"
  end
end

---@param typed string METRIC[=CHANGE]
---@param in_turns boolean
---@return { metric: string, percent: number? }?
---@return string? problem
local function parse_gated(typed, in_turns)
  local name, change = typed:match "^(.-)%s*=(.*)$"
  name = name or typed
  local metric = metrics.find(name)
  if not metric then
    local choices = tables.filter(metrics.names(), function(known)
      return not why_not_gated(metrics.find(known) --[[@as Metric]], in_turns)
    end)
    return nil, "--gate: " .. suggest.unknown("metric", name, choices)
  end
  local advice = why_not_gated(metric, in_turns)
  if advice then
    return nil, ("--gate %s: %s"):format(name, advice)
  end
  local percent = change and parse_change(change)
  if change and not percent then
    return nil, ('--gate %s: the change must be like +5%%, not "%s"'):format(name, change)
  end
  return { metric = name, percent = percent }
end

---The options that `test` and `report` share.
---@param parser any
---@param what string
---@param placeholder string
function against_options.add(parser, what, placeholder)
  parser:option("--against", what):argname(placeholder)
  against_options.add_limits(parser)
end

---@param parser any
function against_options.add_limits(parser)
  option_types.add_parsed(
    parser,
    "--max-regression",
    "PERCENT",
    "How much slower a section may be (default: 3%).",
    "like 3%",
    parse_change
  )
  option_types.add_parsed(
    parser,
    "--min-delta",
    "TIME",
    "A growth under this is no regression (default: the timer's error).",
    "a time with its unit, like 20us",
    function(typed)
      local time = quantity.parse(typed)
      if time and not time.rate and (time.unit == "ms" or time.value == 0) then
        return time.value
      end
    end
  )
  parser:flag("--fail-on-removed", "Fail if the base has a test, a run or a section that is gone.")
  option_types
    .add_parsed(
      parser,
      acceptance.OPTION,
      "TEST[=CHANGE]",
      "This test may regress (up to CHANGE), lose runs, or go uncompared.",
      "a test's name, alone or with a change like =+10%",
      function(typed)
        return acceptance.parse(typed, acceptance.OPTION)
      end
    )
    :count "*"
end

---@param parser any
---@param in_turns boolean
function against_options.add_gate(parser, in_turns)
  parser
    :option("--gate", "Also judge this metric of the frame, such as cpu or draw_calls=+0%.")
    :argname("METRIC[=CHANGE]")
    :convert(function(typed)
      return parse_gated(typed, in_turns)
    end)
    :count "*"
end

---The options of comparisons that are measured in turns.
---@param parser any
function against_options.add_for_turns(parser)
  against_options.add_gate(parser, true)
  parser
    :option("--build", "A shell command that builds the base, in the root of its copy.")
    :argname "COMMAND"
  option_types.add_seconds(
    parser,
    "--compare-time",
    "How long a comparison may go on while its verdict is open (default: 60)."
  )
end

---@param arguments table that have no --against
---@return string? problem
local function check_unused(arguments)
  if arguments.max_regression or arguments.min_delta or arguments.fail_on_removed then
    return "--max-regression, --min-delta and --fail-on-removed need --against"
  elseif arguments.build then
    return "--build needs --against"
  elseif arguments.gate[1] then
    return "--gate needs --against"
  elseif arguments.accept[1] then
    return "--accept needs --against"
  end
end

---@param given { metric: string, percent: number? }[]
---@param default number
---@return { metric: string, percent: number }[] each metric once, with the last limit given for it
local function gated_metrics(given, default)
  local list, by_name = {}, {}
  for _, entry in ipairs(given) do
    if not by_name[entry.metric] then
      by_name[entry.metric] = { metric = entry.metric }
      table.insert(list, by_name[entry.metric])
    end
    by_name[entry.metric].percent = entry.percent or default
  end
  return list
end

---@param arguments table
---@return Gate? gate nil without --against
---@return string? problem
function against_options.read_gate(arguments)
  if not arguments.against then
    return nil, check_unused(arguments)
  elseif arguments.build and not arguments.build:find "%S" then
    return nil, "--build needs a command, and this one is empty"
  end
  local percent = arguments.max_regression or DEFAULT_PERCENT
  local fail_on_removed
  if arguments.strict then
    fail_on_removed = "--strict"
  elseif arguments.fail_on_removed then
    fail_on_removed = "--fail-on-removed"
  end
  return {
    percent = percent,
    min_delta = arguments.min_delta,
    fail_on_removed = fail_on_removed,
    strict = arguments.strict,
    seconds = arguments.compare_time,
    metrics = gated_metrics(arguments.gate, percent),
    accepts = tables.merge(arguments.accept),
  }
end

return against_options
