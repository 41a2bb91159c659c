-- Says what became of each series, and orders the series and their commits worst first.

local stats = require "framegate.util.stats"
local steps = require "framegate.output.store.steps"
local tables = require "framegate.util.tables"

local ranking = {}

---@alias Trend "worse"|"jumped"|"recovered"|"better"|"steady"|"short"

---@type Trend[]
ranking.TRENDS = { "worse", "jumped", "recovered", "better", "steady", "short" }

---@class RankedSeries
---@field series StoredSeries
---@field values number[]
---@field steps Step[]
---@field jump Step? of the latest points
---@field sign integer 1 if a rise is worse, and -1 if a fall is
---@field trend Trend
---@field change number a share of the level, which orders the series of one trend

---@class SteppedCommit
---@field point Point
---@field up integer series that stepped up there
---@field down integer
---@field worst Step
---@field loss number of that step
---@field rank integer of the series that has that step

---@param before number
---@param after number
---@return number share infinite for a change from zero
function ranking.change(before, after)
  return before == after and 0 or (after - before) / math.abs(before)
end

---@param entry RankedSeries
---@param step Step
---@return number share by which it got worse; negative if it got better
function ranking.loss(entry, step)
  return entry.sign * ranking.change(step.before, step.after)
end

---@param entry RankedSeries
---@param exact boolean
---@return Trend
---@return number change
local function trend_by_steps(entry, exact)
  local values, found, sign = entry.values, entry.steps, entry.sign
  if #found == 0 then
    local trend = steps.can_find(#values, exact) and "steady" or "short"
    return trend, ranking.change(stats.median(values), values[#values])
  end
  local latest, best, largest = found[#found].after, found[1].before, -math.huge
  for _, step in ipairs(found) do
    if sign * step.before < sign * best then
      best = step.before
    end
    largest = math.max(largest, ranking.loss(entry, step))
  end
  local change = ranking.change(best, latest)
  if sign * change > (exact and 0 or steps.LEAST_CHANGE) then
    return "worse", change
  elseif largest > 0 then
    return "recovered", sign * largest
  end
  return "better", ranking.change(found[1].before, latest)
end

---@param list StoredSeries[]
---@param exact boolean
---@param more_is_better boolean?
---@return RankedSeries[]
function ranking.worst_first(list, exact, more_is_better)
  local all = tables.map(list, function(one)
    local values = tables.map(one.points, function(point)
      return point.value
    end)
    local found = steps.find(values, exact)
    local jump, sign = steps.jump(values, found, exact), more_is_better and -1 or 1
    local entry = { series = one, values = values, steps = found, jump = jump, sign = sign }
    entry.trend, entry.change = trend_by_steps(entry, exact)
    if jump and entry.trend ~= "worse" and ranking.loss(entry, jump) > 0 then
      entry.trend, entry.change = "jumped", ranking.change(jump.before, jump.after)
    end
    return entry
  end)
  all = tables.largest_first(all, function(entry)
    return entry.sign * entry.change
  end)
  return tables.largest_first(all, function(entry)
    return -tables.find(ranking.TRENDS, entry.trend)
  end)
end

---The commits at which a series stepped, by their worst step.
---@param ranked RankedSeries[]
---@return SteppedCommit[]
function ranking.commits(ranked)
  local list, by_code = {}, {}
  for rank, entry in ipairs(ranked) do
    for _, step in ipairs(entry.steps) do
      local point = entry.series.points[step.at]
      local code = point.rows[1].code
      local commit = by_code[code]
      if not commit then
        commit = { up = 0, down = 0 }
        by_code[code], list[#list + 1] = commit, commit
      end
      if not commit.worst or ranking.loss(entry, step) > commit.loss then
        commit.loss = ranking.loss(entry, step)
        commit.point, commit.worst, commit.rank = point, step, rank
      end
      local direction = step.after > step.before and "up" or "down"
      commit[direction] = commit[direction] + 1
    end
  end
  return tables.largest_first(list, function(commit)
    return commit.loss
  end)
end

return ranking
