-- Turns a budget table and a run into checks, for `run:budget` and --budget. The nested table is
-- first flattened into rules, and each rule then gives a check for every section that it matches.

local errors = require "framegate.util.errors"
local left_out = require "framegate.analysis.budget.left_out"
local limit = require "framegate.analysis.budget.limit"
local metrics = require "framegate.results.metrics"
local options = require "framegate.util.options"
local passes = require "framegate.results.passes"
local resolution = require "framegate.analysis.budget.resolution"
local shader_statistics = require "framegate.results.shader_statistics"
local stats = require "framegate.util.stats"
local suggest = require "framegate.util.suggest"
local tables = require "framegate.util.tables"
local timer_error = require "framegate.results.timer_error"
local timer_notes = require "framegate.results.timer_notes"

local budget = {}

local TOO_FINE = "the timer cannot tell on which side of the limit it is; "
  .. "measure more work, budget its parent, or widen the limit"
local OVERLAPS = "beside earlier work it may read under a limit that it breaks alone; "
  .. 'widen the limit, or measure with timer = "serial"'

---@class BudgetRule One limit of a budget.
---@field pattern string
---@field metric Metric
---@field statistic string?
---@field bounds Bounds

---@class Check
---@field status "passed"|"failed"|"unmeasured"
---@field path string? of the section
---@field name string? of a recorded figure, which has no section
---@field metric string?
---@field statistic string?
---@field unit string?
---@field share boolean?
---@field value number?
---@field low number?
---@field high number?
---@field key string?
---@field pass string? what its section draws to, and with which shaders
---@field shader string? that gives a failed section its figure
---@field by_number boolean? the budget names that pass by its number
---@field reason string? why it has no value, or no verdict
---@field note string? a doubt about its verdict
---@field timer_doubt TimerDoubt? the figures of a note about the timer
---@field floor Floor? of a change that passes only by --min-delta
---@field warning string? about its limit
---@field parts { name: string, value: number, unit: string }[]? a failed section's largest children
---@field images table<string, string>? a failed picture check's files: actual, expected, difference
---@field pictures table<string, Thumbnail>? the same, in small
---@field interval number[]? of a change
---@field comparison integer?
---@field run integer?
---@field place string?

---@param label string
---@param entries table
---@return any[]
local function keys_of(label, entries)
  if not next(entries) then
    errors.raise("%s: the table is empty, so it would check nothing", label)
  end
  return tables.keys(entries)
end

---Adds a rule for each limit in `given`, which may nest by metric, by statistic and by device.
---@param rules BudgetRule[]
---@param within { pattern: string, metric: Metric?, statistic: string?, key: string? } what the enclosing tables chose
---@param given any a limit, or a table of them
---@param chooser Chooser
local function collect(rules, within, given, chooser)
  for _, other in ipairs(limit.alternatives(given)) do
    collect({}, within, other, limit.ANY_DEVICE) -- only for the errors that it raises
  end
  local value, key = limit.for_device(given, chooser, within.key)
  local label = ('budget "%s"'):format(within.pattern)
  if limit.is_table(value) and within.statistic then
    local message =
      "%s: %s takes a limit, not a table; the metric goes first, as in cpu = { %s = ... }"
    errors.raise(message, label, within.statistic, within.statistic)
  elseif not limit.is_table(value) then
    local metric = within.metric or metrics.find "gpu" --[[@as Metric]]
    local subject = {
      label = label,
      name = metric.name,
      unit = metric.unit,
      shares = not (metric.frame_only or metric.compiled),
      fewer_is_worse = metrics.fewer_is_worse(metric),
      statistic = within.statistic,
    }
    local bounds = limit.bounds(value, subject, chooser, key)
    rules[#rules + 1] = tables.merge(within, { metric = metric, bounds = bounds })
    return
  end
  for _, name in ipairs(keys_of(label, value)) do
    local inner = { key = key }
    if not within.metric then
      inner.metric = metrics.find(name)
    end
    if stats.exists(name) then
      inner.statistic = name
    end
    if not inner.metric and not inner.statistic then
      local known = within.metric and {} or metrics.names()
      tables.append(known, stats.NAMES)
      local what = within.metric and "statistic" or "metric or statistic"
      errors.raise("%s: %s", label, suggest.unknown(what, name, known))
    end
    collect(rules, tables.merge(within, inner), value[name], chooser)
  end
end

---@param given any
---@param chooser Chooser
---@return BudgetRule[]
local function read_rules(given, chooser)
  for _, other in ipairs(limit.alternatives(given)) do
    read_rules(other, limit.ANY_DEVICE) -- only for the errors that it raises
  end
  local entries, key = limit.for_device(given, chooser)
  options.check_value("run:budget", "the budget", entries, options.table)
  local rules = {} ---@type BudgetRule[]
  for _, pattern in ipairs(keys_of("run:budget", entries)) do
    options.check_value(
      "run:budget",
      "each key",
      pattern,
      { expects = "a section's path", accepts = options.name.accepts }
    )
    collect(rules, { pattern = pattern, key = key }, entries[pattern], chooser)
  end
  return rules
end

---The section's percentage of the whole, in each frame in which it ran.
---@param data RunData
---@param section Section
---@param metric Metric
---@return number[]?
---@return string? reason
local function shares_of(data, section, metric)
  local parts, reason = data:values(section, metric)
  local wholes, cause = data:values(data.sections[1], metrics.find(metric.whole) or metric)
  if not parts or not wholes then
    return nil, reason or cause
  end
  local positions = #parts < #wholes and data:positions(section)
  return tables.map(parts, function(part, row)
    if part == 0 then
      return 0
    end
    local frame = positions and positions[row] or row
    return 100 * part / wholes[frame]
  end)
end

---@param data RunData
---@param section Section
---@param metric Metric
---@param statistic string
---@return table[]?
local function largest_parts(data, section, metric, statistic)
  if metric.frame_only or metric.excludes_children then
    return nil
  end
  local parts = {}
  for _, child in ipairs(section.children) do
    local values = data:values(child, metric)
    local value = values and stats.compute(statistic, values)
    if value and value > 0 then
      parts[#parts + 1] = { name = child.name, value = value, unit = metric.unit }
    end
  end
  if #parts == 0 then
    return nil
  end
  table.sort(parts, function(a, b)
    return a.value > b.value or (a.value == b.value and a.name < b.name)
  end)
  return table.move(parts, 1, 3, 1, {})
end

---With no statistic named, exact figures are judged by their worst frame on either side.
---@param rule BudgetRule
---@param values number[]?
---@return string
local function statistic_for(rule, values)
  if rule.statistic or not metrics.is_exact(rule.metric) then
    return rule.statistic or "median"
  end
  local low, high = rule.bounds.low, rule.bounds.high
  if not high then
    return "min"
  elseif low and values then
    local least = stats.compute("min", values) --[[@as number]]
    if not limit.holds({ low = low }, least) then
      return "min"
    end
  end
  return "max"
end

---Says that the timer does not resolve the section, and takes back a verdict that hangs on that.
---@param check Check with a value
---@param data RunData
---@param section Section
---@param rule BudgetRule
local function allow_for_timer(check, data, section, rule)
  local doubt = resolution.doubt(data, section, rule)
  if not doubt then
    return
  end
  local note = timer_notes.note(doubt)
  check.timer_doubt, check.note = doubt, check.note and check.note .. "; " .. note or note
  local least = check.value --[[@as number]]
  local most = least
  for _, values in ipairs(resolution.alternatives(data, section, rule, doubt)) do
    local value = stats.compute(check.statistic, values) --[[@as number]]
    least, most = math.min(least, value), math.max(most, value)
  end
  local low, high = { low = check.low }, { high = check.high }
  local may_pass = limit.holds(low, most) and limit.holds(high, least)
  local may_fail = not (limit.holds(low, least) and limit.holds(high, most))
  if may_pass and may_fail then
    check.status, check.reason =
      "unmeasured", (doubt.alone_ms or doubt.hidden) and OVERLAPS or TOO_FINE
  end
end

---@param data RunData
---@param section Section
---@param rule BudgetRule
---@return Check
local function judge(data, section, rule)
  local metric, bounds = rule.metric, rule.bounds
  local values, reason
  if bounds.share then
    values, reason = shares_of(data, section, metric)
  else
    values, reason = data:values(section, metric)
  end
  local statistic = statistic_for(rule, values)
  local value = values and stats.compute(statistic, values)
  ---@type Check
  local check = tables.merge(bounds, {
    path = section.path,
    pass = passes.of_section(section),
    by_number = section.passes and passes.is_numbered(rule.pattern:match "[^/]*$") or nil,
    metric = metric.name,
    statistic = statistic,
    unit = bounds.share and "%" or metric.unit,
    value = value,
  })
  if value then
    check.status = limit.holds(bounds, value) and "passed" or "failed"
  else
    check.status = "unmeasured"
    check.reason = reason or (statistic .. " needs at least two frames")
  end
  if value == 0 and metric.name == "gpu" and timer_error.had_no_work(data, section) then
    check.note = "it gave the GPU no work"
  elseif values and #values < data.frames / 2 then
    check.note = ("it ran in %d of %d frames"):format(#values, data.frames)
  end
  if value then
    allow_for_timer(check, data, section, rule)
  end
  if values and data.left_out then
    left_out.allow_for(check, values, data.left_out, data.why_left_out)
  end
  local rounding = check.status == "passed" and (data.rounding or {})[metric.name]
  if rounding and not bounds.share then
    if
      not (
        limit.holds(bounds, math.max(0, value - rounding)) and limit.holds(bounds, value + rounding)
      )
    then
      check.status, check.reason = "unmeasured", "the file's figures are too rounded to tell"
    end
  end
  if check.status == "passed" and section.passes and data.why_passes_end then
    check.status, check.reason = "unmeasured", data.why_passes_end
  end
  if check.status == "failed" and metric.compiled then
    local worst = data.shaders[section].worst[metric.name]
    check.shader = worst and shader_statistics.title(worst)
  elseif check.status == "failed" and bounds.high and value > bounds.high then
    check.parts = largest_parts(data, section, metric, statistic)
  end
  return check
end

---A pattern passes over sections that have no shader, and so no waves, unless it matches no others.
---@param data RunData
---@param rule BudgetRule
---@return Section[]
local function sections_of(data, rule)
  local sections = data:require_matches(rule.pattern)
  if not rule.metric.compiled then
    return sections
  end
  local with_figure = tables.filter(sections, function(section)
    local _, reason = shader_statistics.figure(data, section, rule.metric)
    return reason ~= shader_statistics.NO_SHADER
  end)
  return with_figure[1] and with_figure or sections
end

---Raises a script error if the table is wrong for any run.
---@param given any
function budget.validate(given)
  read_rules(given, limit.ANY_DEVICE)
end

---Raises a script error if anything in the table is wrong, and then gives no check at all.
---@param data RunData
---@param given any
---@param chooser Chooser
---@return Check[] checks in the order of the section tree
function budget.check(data, given, chooser)
  local by_section = {} ---@type table<Section, Check[]>
  for _, rule in ipairs(read_rules(given, chooser)) do
    for _, section in ipairs(sections_of(data, rule)) do
      local problem = metrics.check_path(rule.metric, section.path)
      if problem then
        errors.raise(problem)
      end
      by_section[section] = by_section[section] or {}
      table.insert(by_section[section], judge(data, section, rule))
    end
  end
  local checks = {}
  for _, section in ipairs(data.sections) do
    tables.append(checks, by_section[section] or {})
  end
  return checks
end

return budget
