-- Statistics of a run's samples, by the names that budgets and reports use: median, p99 and so on.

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
  if low == high or rank == below then
    return low
  end
  return low + (high - low) * (rank - below)
end

---@param values number[]
---@return number
function stats.median(values)
  return stats.percentile(stats.sorted(values), 50)
end

---Another process can only add to a time, so this is steadier than the median.
---@param values number[]
---@return number? nil if there are none
function stats.lower_quartile(values)
  return values[1] and stats.percentile(stats.sorted(values), 25)
end

---The value with half of the weight on each side. With equal weights it is the median.
---@param values number[]
---@param weights number[] all above 0
---@return number
function stats.weighted_median(values, weights)
  local weight_of = {}
  for at, value in ipairs(values) do
    weight_of[value] = (weight_of[value] or 0) + weights[at]
  end
  local distinct = {}
  for value in pairs(weight_of) do
    distinct[#distinct + 1] = value
  end
  table.sort(distinct)
  local half, so_far = stats.sum(weights) / 2, 0
  for at, value in ipairs(distinct) do
    so_far = so_far + weight_of[value]
    if so_far > half then
      return value
    elseif so_far == half then
      return (value + distinct[at + 1]) / 2
    end
  end
  return distinct[#distinct]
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

---The statistics that are not percentiles. A spread or a trend is nil for a single value, which has neither.
---@type table<string, fun(values: number[]): number?>
local non_percentiles = { sum = stats.sum }

function non_percentiles.mean(values)
  return stats.sum(values) / #values
end

function non_percentiles.stddev(values)
  local mean, squares = non_percentiles.mean(values), 0.0
  for _, value in ipairs(values) do
    squares = squares + (value - mean) ^ 2
  end
  return #values > 1 and math.sqrt(squares / (#values - 1)) or nil
end

---The median of the last tenth of the values, less that of the first tenth.
function non_percentiles.growth(values)
  local tenth = math.max(1, #values // 10)
  local first = stats.percentile(stats.sorted(values, 1, tenth), 50)
  local last = stats.percentile(stats.sorted(values, #values - tenth + 1), 50)
  return #values > 1 and last - first or nil
end

local NAMED_PERCENTILES = { min = 0, median = 50, max = 100 }

---@param name any such as "p99.9" or "median"
---@return number? percent nil if it names no percentile
local function percent_of(name)
  if type(name) ~= "string" then
    return nil
  end
  local digits = name:match "^p(%d+)$" or name:match "^p(%d+%.%d+)$"
  if not digits then
    return NAMED_PERCENTILES[name]
  end
  local percent = tonumber(digits)
  return percent <= 100 and percent or nil
end

---@param name any
---@return boolean
function stats.exists(name)
  return non_percentiles[name] ~= nil or percent_of(name) ~= nil
end

---@param name string
---@param values number[] at least one
---@return number? value nil if there are too few values
function stats.compute(name, values)
  local percent = percent_of(name)
  if percent then
    return stats.percentile(stats.sorted(values), percent)
  end
  return non_percentiles[name](values)
end

return stats
