-- Statistics of a run's samples.

local stats = {}

stats.NAMES = { "min", "median", "mean", "max", "sum", "stddev", "growth", "p95", "p99" }

---@param values number[]
---@param first integer?
---@param last integer?
---@return number[]
function stats.sorted(values, first, last)
  local copy = table.move(values, first or 1, last or #values, 1, {})
  table.sort(copy)
  return copy
end

---Interpolates linearly between the two nearest ranks.
---@param sorted number[]
---@param percent number
---@return number
function stats.percentile(sorted, percent)
  local rank = 1 + (#sorted - 1) * percent / 100
  local below = math.floor(rank)
  local low, high = sorted[below], sorted[math.min(below + 1, #sorted)]
  return (low == high or rank == below) and low or low + (high - low) * (rank - below)
end

---@param values number[]
---@return number
function stats.median(values)
  return stats.percentile(stats.sorted(values), 50)
end

---@param values number[]
---@return number
function stats.sum(values)
  local sum = 0
  for _, value in ipairs(values) do
    sum = sum + value
  end
  return sum
end

---Those that describe a spread or a trend give nil for a single value, which has neither.
---@type table<string, fun(values: number[]): number?>
local others = { sum = stats.sum }

function others.mean(values)
  return stats.sum(values) / #values
end

function others.stddev(values)
  local mean, squares = others.mean(values), 0.0
  for _, value in ipairs(values) do
    squares = squares + (value - mean) ^ 2
  end
  return #values > 1 and math.sqrt(squares / (#values - 1)) or nil
end

function others.growth(values)
  local tenth = math.max(1, #values // 10)
  local first = stats.percentile(stats.sorted(values, 1, tenth), 50)
  local last = stats.percentile(stats.sorted(values, #values - tenth + 1), 50)
  return #values > 1 and last - first or nil
end

---@param name any
---@return number?
local function percent_of(name)
  local digits = type(name) == "string" and (name:match "^p(%d+)$" or name:match "^p(%d+%.%d+)$")
  local percent = digits and tonumber(digits) or ({ min = 0, median = 50, max = 100 })[name]
  return percent and percent <= 100 and percent or nil
end

---@param name any
---@return boolean
function stats.exists(name)
  return others[name] ~= nil or percent_of(name) ~= nil
end

---@param name string
---@param values number[] at least one
---@return number? value nil if there are too few values
function stats.compute(name, values)
  local percent = percent_of(name)
  if percent then
    return stats.percentile(stats.sorted(values), percent)
  end
  return others[name](values)
end

return stats
