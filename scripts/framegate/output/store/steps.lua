-- Finds the places where a series moves to a new level and stays there.
--
-- The series is cut into short stretches at its likeliest places. Then the least distinct
-- neighbours are joined, until every border that is left stands clear of the noise.

local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"

local steps = {}

-- A level needs this many points, since fewer may be outliers.
steps.SHORTEST = 3
-- A step must exceed each of these: a share of the level, the noise, and its own standard error.
steps.LEAST_CHANGE = 0.03
local LEAST_DEVIATIONS, LEAST_ERRORS = 3, 5
-- One point proves less than a level does, so it must stand further out.
local JUMP_DEVIATIONS = 5

---@class Step
---@field at integer the first point of the new level
---@field before number
---@field after number

---@param values number[]
---@param first integer
---@param last integer
---@return number
local function level(values, first, last)
  return stats.percentile(stats.sorted(values, first, last), 50)
end

---The standard deviation as neighbours show it, which a few steps and outliers do not inflate.
---@param values number[]
---@return number
local function noise_of(values)
  local gaps = {}
  for at = 2, #values do
    gaps[at - 1] = math.abs(values[at] - values[at - 1])
  end
  -- With normal noise, three quarters of the gaps are under 1.627 deviations.
  return stats.percentile(stats.sorted(gaps), 75) / 1.627
end

---A short series says little about its own noise.
---@param values number[]
---@return number factor
local function caution(values)
  return 1 + (8 / #values) ^ 2
end

---Appends to `starts` the first point of each stretch, splitting by least squares.
---@param values number[]
---@param first integer
---@param last integer
---@param starts integer[]
local function cut(values, first, last, starts)
  local total, left = stats.sum(table.move(values, first, last, 1, {})), 0
  local best, best_gain = nil, 0
  for at = first + 1, last - steps.SHORTEST + 1 do
    left = left + values[at - 1]
    local before, after = at - first, last - at + 1
    local gain = (left / before - (total - left) / after) ^ 2 * before * after
    if before >= steps.SHORTEST and gain > best_gain then
      best, best_gain = at, gain
    end
  end
  if best then
    cut(values, first, best - 1, starts)
    cut(values, best, last, starts)
  else
    starts[#starts + 1] = first
  end
end

---How distinct the stretches on both sides of `at` are. Above 1, they make a step.
---@param values number[]
---@param first integer
---@param at integer
---@param last integer
---@param noise number
---@param least number the smallest change that matters
---@return number
local function distinctness(values, first, at, last, noise, least)
  local before, after, residuals = level(values, first, at - 1), level(values, at, last), {}
  local strays = { 0, 0 } -- on each side, the points that lie nearer to the other side's level
  for point = first, last do
    local side = point < at and 1 or 2
    local own, other = before, after
    if side == 2 then
      own, other = after, before
    end
    residuals[#residuals + 1] = math.abs(values[point] - own)
    if math.abs(values[point] - other) < residuals[#residuals] then
      strays[side] = strays[side] + 1
    end
  end
  -- Drift shows in the residuals, and not between neighbours.
  local deviation = math.max(noise, stats.median(residuals) / 0.6745)
  local standard_error = deviation * math.sqrt(1 / (at - first) + 1 / (last - at + 1))
  local needed =
    math.max(least, LEAST_DEVIATIONS * deviation, LEAST_ERRORS * caution(values) * standard_error)
  local score = before == after and 0 or math.abs(after - before) / needed
  -- A cluster of outliers has points of the other level in between.
  local mixed = strays[1] > (at - first) // 6 or strays[2] > (last - at + 1) // 6
  return mixed and math.min(score, 1) or score
end

---@param values number[]
---@return integer[] starts of the levels, and one past the end
local function noisy_levels(values)
  -- The noise of a time is in proportion to it.
  local sorted = stats.sorted(values)
  local positive = sorted[1] > 0
  local least = steps.LEAST_CHANGE * (positive and 1 or math.max(-sorted[1], sorted[#sorted]))
  local scaled = tables.map(values, function(value)
    return positive and math.log(value) or value
  end)
  local smooth = tables.map(scaled, function(_, at)
    local middle = math.min(math.max(at, 3), #scaled - 2)
    return level(scaled, middle - 2, middle + 2)
  end)
  local starts, noise, scores = {}, noise_of(scaled), {}
  cut(smooth, 1, #values, starts)
  starts[#starts + 1] = #values + 1
  while true do
    local weakest, lowest_score = nil, 1
    for border = 2, #starts - 1 do
      local at = starts[border]
      scores[at] = scores[at]
        or distinctness(scaled, starts[border - 1], at, starts[border + 1] - 1, noise, least)
      if scores[at] <= lowest_score then
        weakest, lowest_score = border, scores[at]
      end
    end
    if not weakest then
      return starts
    end
    table.remove(starts, weakest)
    scores[starts[weakest - 1]], scores[starts[weakest]] = nil, nil
  end
end

---@param points integer
---@param exact boolean?
---@return boolean
function steps.can_find(points, exact)
  return points >= (exact and 2 or 2 * steps.SHORTEST)
end

---@param values number[]
---@param exact boolean? they have no noise, so every change is a step
---@return Step[]
function steps.find(values, exact)
  local found = {}
  if exact then
    for at = 2, #values do
      if values[at] ~= values[at - 1] then
        found[#found + 1] = { at = at, before = values[at - 1], after = values[at] }
      end
    end
  elseif steps.can_find(#values) then
    local starts = noisy_levels(values)
    for border = 2, #starts - 1 do
      local at = starts[border]
      found[#found + 1] = {
        at = at,
        before = level(values, starts[border - 1], at - 1),
        after = level(values, at, starts[border + 1] - 1),
      }
    end
  end
  return found
end

---Latest points that have left their level, and are too few to make a step.
---@param values number[]
---@param found Step[]
---@param exact boolean?
---@return Step? jump its `after` is the latest point
function steps.jump(values, found, exact)
  local first, last = found[1] and found[#found].at or 1, #values - steps.SHORTEST + 1
  if exact or not steps.can_find(#values) then
    return nil
  end
  local before, latest = level(values, first, last), values[#values]
  local residuals = tables.map(table.move(values, first, last, 1, {}), function(value)
    return math.abs(value - before)
  end)
  local noise = noise_of(table.move(values, 1, last, 1, {}))
  local deviation = math.max(noise, stats.median(residuals) / 0.6745)
  local needed =
    math.max(steps.LEAST_CHANGE * math.abs(before), JUMP_DEVIATIONS * caution(values) * deviation)
  if math.abs(latest - before) <= needed then
    return nil
  end
  local at = #values
  while at - 1 > last and math.abs(values[at - 1] - latest) < math.abs(values[at - 1] - before) do
    at = at - 1
  end
  return { at = at, before = before, after = latest }
end

return steps
