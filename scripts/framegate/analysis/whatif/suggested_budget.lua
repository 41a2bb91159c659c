-- A budget table to paste, from several rounds of one scene: `framegate profile --suggest`.

local format = require "framegate.util.format"
local metrics = require "framegate.results.metrics"
local section_paths = require "framegate.results.section_paths"
local shader_statistics = require "framegate.results.shader_statistics"
local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local timer_error = require "framegate.results.timer_error"

local suggested_budget = {}

suggested_budget.ROUNDS = 7
-- A few rounds in one minute show only a part of a runner's noise. So the margin over the slowest
-- round is the largest of: this many times their range, this share of it, and what the timer needs.
local SPREADS, LEAST_SHARE = 2, 0.1
suggested_budget.COUNTS = { "draw_calls", "dispatches" }

---@param values number[] one for each round
---@param least_margin number
---@return number ms rounded up to two digits
function suggested_budget.limit(values, least_margin)
  local low, high = math.min(table.unpack(values)), math.max(table.unpack(values))
  local limit = high + math.max(SPREADS * (high - low), LEAST_SHARE * high, least_margin)
  local step = 10 ^ (math.floor(math.log(limit, 10)) - 1)
  return math.ceil(limit / step) * step
end

---Nearly any edit moves a shader's instructions, so those get room. The rest change in steps.
---@param metric Metric a compiled one
---@param values number[] at least one
---@return integer worst
---@return integer limit
function suggested_budget.shader_limit(metric, values)
  local worst = (metrics.fewer_is_worse(metric) and math.min or math.max)(table.unpack(values))
  local room = metric.name == "shader_instructions" and LEAST_SHARE * worst or 0
  return math.ceil(worst), math.ceil(worst + room)
end

---How much longer a section may take than it reads. A limit needs that room to get a verdict.
---@param mode string?
---@param doubt TimerDoubt?
---@param median number? of its GPU time
---@return number ms
function suggested_budget.unseen(mode, doubt, median)
  doubt = doubt or {}
  local unseen = mode ~= "serial" and doubt.error_ms or 0
  if doubt.alone_ms and median then
    unseen = math.max(unseen, (1 + LEAST_SHARE) * doubt.alone_ms - median)
  end
  return unseen
end

---@param run RunDocument
---@param section SectionDocument
---@return number ms
local function timer_margin(run, section)
  local gpu = section.metrics.gpu
  local unseen = suggested_budget.unseen(run.timer, section.timer_doubt, gpu and gpu.median)
  return timer_error.floor(run.timer_error_ms, run.timer) + unseen
end

---Numbered siblings, such as lights, share a line, which the costliest of them decides.
---@param runs RunDocument[]
---@return string[] patterns in tree order
---@return table<string, table<string, Summary>[][]> members by pattern and round
---@return table<string, number> margins the least that the timer needs, by pattern
local function group(runs)
  local order, members, margins = {}, {}, {}
  for round, run in ipairs(runs) do
    for _, section in ipairs(run.sections) do
      local pattern = (section.path .. "/"):gsub(" %d+/", " */"):sub(1, -2)
      if not members[pattern] then
        members[pattern] = {}
        order[#order + 1] = pattern
      end
      members[pattern][round] = members[pattern][round] or {}
      table.insert(members[pattern][round], section.metrics)
      margins[pattern] = math.max(margins[pattern] or 0, timer_margin(run, section))
    end
  end
  return order, members, margins
end

---@param rounds table<integer, table<string, Summary>[]>
---@param metric string
---@param statistic string
---@return number[] highest of each round
local function figures(rounds, metric, statistic)
  local values = {}
  for _, sections in pairs(rounds) do
    local highest
    for _, summaries in ipairs(sections) do
      local value = summaries[metric] and summaries[metric][statistic]
      if value then
        highest = math.max(highest or value, value)
      end
    end
    values[#values + 1] = highest
  end
  return values
end

---@param rounds table<integer, table<string, Summary>[]>
---@return string[] limits none for sections that use no shader
local function shader_limits(rounds)
  local shaded = {}
  for _, sections in pairs(rounds) do
    tables.append(
      shaded,
      tables.filter(sections, function(summaries)
        return summaries.shader_waves
      end)
    )
  end
  return tables.map(shaded[1] and shader_statistics.METRICS or {}, function(metric)
    local values = tables.map(shaded, function(summaries)
      return summaries[metric.name].max
    end)
    return ("%s = %d"):format(metric.name, select(2, suggested_budget.shader_limit(metric, values)))
  end)
end

---@param pattern string
---@param rounds table<integer, table<string, Summary>[]>
---@param least_margin number
---@return string?
local function line(pattern, rounds, least_margin)
  local medians = stats.sorted(figures(rounds, "gpu", "median"))
  local limits, comment = {}, ""
  if medians[1] then
    local statistics = pattern == "frame" and { "median", "p95" } or { "median" }
    for _, statistic in ipairs(statistics) do
      local ms = suggested_budget.limit(figures(rounds, "gpu", statistic), least_margin)
      limits[#limits + 1] = ('%s = "%gms"'):format(statistic, ms)
    end
    comment = (" -- medians of %s to %s"):format(
      format.value(medians[1], "ms"),
      format.value(medians[#medians], "ms")
    )
  end
  for _, metric in ipairs(suggested_budget.COUNTS) do
    local most = math.max(0, table.unpack(figures(rounds, metric, "max")))
    if most > 0 then
      limits[#limits + 1] = ("%s = %d"):format(metric, most)
    end
  end
  tables.append(limits, shader_limits(rounds))
  if #limits == 0 then
    return nil
  end
  local key = text.lua_string(section_paths.short(pattern))
  return ("  [%s] = { %s },%s"):format(key, table.concat(limits, ", "), comment)
end

---@param runs RunDocument[]
---@return string
function suggested_budget.render(runs)
  local order, members, margins = group(runs)
  local heading = "-- From %s of %s at %dx%d, on this device."
  local lines = {
    heading:format(
      text.count(#runs, "round"),
      text.count(runs[1].frames, "frame"),
      table.unpack(runs[1].size)
    ),
  }
  local compiled = runs[1].shader_statistics
  if compiled and compiled.compiler then
    local note = "-- The run needs compile_for = %s. The shaders' figures are those of %s."
    table.insert(lines, note:format(text.lua_string(compiled.chip), text.line(compiled.compiler)))
  end
  table.insert(lines, "run:budget {")
  tables.append(
    lines,
    tables.filter_map(order, function(pattern)
      return line(pattern, members[pattern], margins[pattern])
    end)
  )
  return table.concat(lines, "\n") .. "\n}"
end

return suggested_budget
