-- Says what became of each series, and orders the series and their commits worst first.

local stats = require "framegate.util.stats"
local steps = require "framegate.output.store.steps"
local tables = require "framegate.util.tables"

local ranking = {}

---@alias Trend "higher"|"recovered"|"lower"|"steady"|"short"

---@type Trend[]
ranking.TRENDS = { "higher", "recovered", "lower", "steady", "short" }

---@class RankedSeries
---@field series StoredSeries
---@field values number[]
---@field steps Step[]
---@field trend Trend
---@field change number a share of the level, which orders the series of one trend

---@class SteppedCommit
---@field point Point
---@field up integer series that stepped up there
---@field down integer
---@field worst Step
---@field rank integer of the series that has that step

---@param before number
---@param after number
---@return number share infinite for a change from zero
function ranking.change(before, after)
  return before == after and 0 or (after - before) / math.abs(before)
end

---Equal items keep their order.
---@generic T
---@param list T[]
---@param size fun(item: T): number
---@return T[]
function ranking.largest_first(list, size)
  local sizes = tables.map(list, size)
  local places = tables.map(list, function(_, place)
    return place
  end)
  table.sort(places, function(a, b)
    if sizes[a] ~= sizes[b] then
      return sizes[a] > sizes[b]
    end
    return a < b
  end)
  return tables.map(places, function(place)
    return list[place]
  end)
end

---@param values number[]
---@param found Step[]
---@param exact boolean
---@return Trend
---@return number change
local function trend_of(values, found, exact)
  if #found == 0 then
    -- A step shows only two commits after it came, so a high latest point comes first.
    local trend = steps.can_find(#values, exact) and "steady" or "short"
    return trend, ranking.change(stats.median(values), values[#values])
  end
  local latest, lowest, largest = found[#found].after, math.huge, -math.huge
  for _, step in ipairs(found) do
    lowest = math.min(lowest, step.before)
    largest = math.max(largest, ranking.change(step.before, step.after))
  end
  local rise = ranking.change(lowest, latest)
  if rise > (exact and 0 or steps.LEAST_CHANGE) then
    return "higher", rise
  elseif largest > 0 then
    return "recovered", largest
  end
  return "lower", ranking.change(found[1].before, latest)
end

---@param list StoredSeries[]
---@param exact boolean
---@return RankedSeries[]
function ranking.worst_first(list, exact)
  local all = tables.map(list, function(one)
    local values = tables.map(one.points, function(point)
      return point.value
    end)
    local found = steps.find(values, exact)
    local trend, change = trend_of(values, found, exact)
    return { series = one, values = values, steps = found, trend = trend, change = change }
  end)
  all = ranking.largest_first(all, function(entry)
    return entry.change
  end)
  return ranking.largest_first(all, function(entry)
    return -tables.find(ranking.TRENDS, entry.trend)
  end)
end

---The commits at which a series stepped, by their worst step.
---@param ranked RankedSeries[]
---@return SteppedCommit[]
function ranking.commits(ranked)
  local list, by_code = {}, {}
  ---@param step Step
  ---@return number
  local function size(step)
    return ranking.change(step.before, step.after)
  end
  for rank, entry in ipairs(ranked) do
    for _, step in ipairs(entry.steps) do
      local point = entry.series.points[step.at]
      local code = point.rows[1].code
      local commit = by_code[code]
      if not commit then
        commit = { up = 0, down = 0 }
        by_code[code], list[#list + 1] = commit, commit
      end
      if not commit.worst or size(step) > size(commit.worst) then
        commit.point, commit.worst, commit.rank = point, step, rank
      end
      local direction = step.after > step.before and "up" or "down"
      commit[direction] = commit[direction] + 1
    end
  end
  return ranking.largest_first(list, function(commit)
    return size(commit.worst)
  end)
end

return ranking
