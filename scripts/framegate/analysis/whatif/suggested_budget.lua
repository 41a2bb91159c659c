-- A budget table to paste, from several rounds of one scene: `framegate profile --suggest`.

local format = require "framegate.util.format"
local section_paths = require "framegate.results.section_paths"
local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local suggested_budget = {}

suggested_budget.ROUNDS = 7
-- A few rounds in one minute show only a part of a runner's noise. So the margin over the slowest
-- round is the largest of: this many times their range, this share of it, and this many ms.
local SPREADS, LEAST_SHARE, LEAST_MS = 2, 0.1, 0.02
local COUNTS = { "draw_calls", "dispatches" }

---@param values number[] one for each round
---@return number ms rounded up to two digits
function suggested_budget.limit(values)
  local low, high = math.min(table.unpack(values)), math.max(table.unpack(values))
  local limit = high + math.max(SPREADS * (high - low), LEAST_SHARE * high, LEAST_MS)
  local step = 10 ^ (math.floor(math.log(limit, 10)) - 1)
  return math.ceil(limit / step) * step
end

---Numbered siblings, such as lights, share a line, which the costliest of them decides.
---@param runs RunDocument[]
---@return string[] patterns in tree order
---@return table<string, table<string, Summary>[][]> members by pattern and round
local function group(runs)
  local order, members = {}, {}
  for round, run in ipairs(runs) do
    for _, section in ipairs(run.sections) do
      local pattern = (section.path .. "/"):gsub(" %d+/", " */"):sub(1, -2)
      if not members[pattern] then
        members[pattern] = {}
        order[#order + 1] = pattern
      end
      members[pattern][round] = members[pattern][round] or {}
      table.insert(members[pattern][round], section.metrics)
    end
  end
  return order, members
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

---@param pattern string
---@param rounds table<integer, table<string, Summary>[]>
---@return string?
local function line(pattern, rounds)
  local medians = stats.sorted(figures(rounds, "gpu", "median"))
  local limits, comment = {}, ""
  if medians[1] then
    local statistics = pattern == "frame" and { "median", "p95" } or { "median" }
    for _, statistic in ipairs(statistics) do
      local ms = suggested_budget.limit(figures(rounds, "gpu", statistic))
      limits[#limits + 1] = ('%s = "%gms"'):format(statistic, ms)
    end
    comment = (" -- medians of %s to %s"):format(
      format.value(medians[1], "ms"),
      format.value(medians[#medians], "ms")
    )
  end
  for _, metric in ipairs(COUNTS) do
    local most = math.max(0, table.unpack(figures(rounds, metric, "max")))
    if most > 0 then
      limits[#limits + 1] = ("%s = %d"):format(metric, most)
    end
  end
  if #limits == 0 then
    return nil
  end
  -- %q writes a newline as a backslash and a real newline.
  local key = ("%q"):format(section_paths.short(pattern)):gsub("\n", "n")
  return ("  [%s] = { %s },%s"):format(key, table.concat(limits, ", "), comment)
end

---@param runs RunDocument[]
---@return string
function suggested_budget.render(runs)
  local order, members = group(runs)
  local heading = "-- From %s of %s at %dx%d, on this device."
  local lines = {
    heading:format(
      text.count(#runs, "round"),
      text.count(runs[1].frames, "frame"),
      table.unpack(runs[1].size)
    ),
    "run:budget {",
  }
  tables.append(
    lines,
    tables.filter_map(order, function(pattern)
      return line(pattern, members[pattern])
    end)
  )
  return table.concat(lines, "\n") .. "\n}"
end

return suggested_budget
