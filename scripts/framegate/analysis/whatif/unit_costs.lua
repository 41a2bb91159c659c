-- What one more of something costs, from the points of a sweep: "0.3 ms per light". Each cost has
-- a 95% interval, so that reports can tell it from noise.

local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"

local unit_costs = {}

-- Student's t for a two-sided 95% interval, by degrees of freedom.
local T_95 = { 12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31 }
-- From this many frames on, their ranks give an interval for their median.
local FRAMES_FOR_RANKS = 9
-- Two set-ups of the same scene differ by about this share, however many frames each runs.
local SET_UP_MARGIN = 0.02

---@class UnitCost
---@field axis string
---@field path string
---@field unit string "light"
---@field ms number
---@field low number? with `high`, its interval; results of 0.1.0 have none
---@field high number?
---@field fixed string the other axes' values

---@class SweepLine The points that differ along one axis alone.
---@field axis string
---@field unit string
---@field fixed string
---@field points { x: number, point: SweepPoint }[]

---@param name string
---@return string? nil unless it is a regular plural, as "radius" and "vertices" are not
local function singular(name)
  if name:find "[aisu]s$" or name:find "ices$" or name:find "ies$" then
    return nil
  end
  return name:match "^(.*[cs]h)es$"
    or name:match "^(.*ss)es$"
    or name:match "^(.*x)es$"
    or name:match "^(.+)s$"
end

---@param axis string
---@param value any
---@return number? amount
---@return string unit
local function amount_of(axis, value)
  local width, height = tostring(value):match "^(%d+)x(%d+)$"
  if axis == "size" and width then
    return width * height / 1e6, "megapixel"
  end
  local unit = singular(axis) or ("unit of " .. axis)
  if type(value) ~= "number" then
    return nil, unit
  end
  return value, unit
end

---@param sweep SweepDocument
---@param point SweepPoint
---@param along integer the axis to leave out
---@return string values such as "size=640x360"
local function other_values(sweep, point, along)
  local others = {}
  for at, name in ipairs(sweep.axes) do
    if at ~= along then
      others[#others + 1] = ("%s=%s"):format(name, point.values[at])
    end
  end
  return table.concat(others, " ")
end

---Every line through the sweep that runs along an axis of numbers.
---@param sweep SweepDocument
---@return SweepLine[]
function unit_costs.lines(sweep)
  local all = {}
  for along, axis in ipairs(sweep.axes) do
    local by_fixed = {}
    for _, point in ipairs(sweep.points) do
      local x, unit = amount_of(axis, point.values[along])
      if x then
        local fixed = other_values(sweep, point, along)
        if not by_fixed[fixed] then
          by_fixed[fixed] = { axis = axis, unit = unit, fixed = fixed, points = {} }
          all[#all + 1] = by_fixed[fixed]
        end
        table.insert(by_fixed[fixed].points, { x = x, point = point })
      end
    end
  end
  return all
end

---@param degrees integer of freedom
---@return number
local function student_t(degrees)
  return T_95[degrees] or (1.96 + 2.8 / degrees)
end

---How far a point's median may be from the truth, going by its own frames.
---@param values number[] one for each frame
---@return number margin half of a 95% interval
function unit_costs.margin(values)
  local count, sorted = #values, stats.sorted(values)
  local median = stats.percentile(sorted, 50)
  local of_frames = median -- one frame says nothing of the noise
  if count >= FRAMES_FOR_RANKS then
    local reach = 50 * student_t(count - 1) / math.sqrt(count)
    of_frames = (stats.percentile(sorted, 50 + reach) - stats.percentile(sorted, 50 - reach)) / 2
  elseif count > 1 then
    of_frames = student_t(count - 1) * stats.compute("stddev", values) / math.sqrt(count)
  end
  return math.sqrt(of_frames ^ 2 + (SET_UP_MARGIN * median) ^ 2)
end

---One section's time at one point of a line.
---@class LinePoint
---@field x number
---@field ms number
---@field margin number?

---@param line SweepLine
---@param path string
---@return LinePoint[] points that have the section
local function points_of(line, path)
  return tables.filter_map(line.points, function(entry)
    local ms, margins = entry.point.ms[path], entry.point.margin_ms or {}
    return ms and { x = entry.x, ms = ms, margin = margins[path] }
  end)
end

---The median slope over all pairs of points (Theil and Sen), which one wild point cannot bend.
---@param points LinePoint[]
---@return number?
local function slope_of(points)
  local slopes = {}
  for _, a in ipairs(points) do
    for _, b in ipairs(points) do
      if a.x < b.x then
        slopes[#slopes + 1] = (b.ms - a.ms) / (b.x - a.x)
      end
    end
  end
  return slopes[1] and stats.median(slopes)
end

---@param points LinePoint[]
---@param term fun(point: LinePoint): number
---@return number
local function sum_of_squares(points, term)
  return stats.sum(tables.map(points, function(point)
    return term(point) ^ 2
  end))
end

---Half of the slope's interval, as for a least-squares line. It adds two doubts: each point's own
---margin, and their scatter about the line, which shows what no point's frames can, such as a bend.
---@param points LinePoint[] that all have margins
---@param slope number
---@return number
local function slope_margin(points, slope)
  local mean_x, intercept = 0, 0
  for _, point in ipairs(points) do
    mean_x = mean_x + point.x / #points
    intercept = intercept + (point.ms - slope * point.x) / #points
  end
  local spread = sum_of_squares(points, function(point)
    return point.x - mean_x
  end)
  local of_margins = sum_of_squares(points, function(point)
    return point.margin * (point.x - mean_x) / spread
  end)
  local degrees = #points - 2
  if degrees == 0 then
    return math.sqrt(of_margins)
  end
  local variance = sum_of_squares(points, function(point)
    return point.ms - slope * point.x - intercept
  end) / degrees
  -- Noise may be the same for all points, or grow with their time. The worse of the two counts.
  local mean_square = sum_of_squares(points, function(point)
    return point.ms
  end) / #points
  local weighted_square = sum_of_squares(points, function(point)
    return point.ms * (point.x - mean_x)
  end) / spread
  if weighted_square > mean_square then
    variance = variance * weighted_square / mean_square
  end
  return math.sqrt(of_margins + student_t(degrees) ^ 2 * variance / spread)
end

---@param line SweepLine
---@param path string
---@return UnitCost?
local function cost_of(line, path)
  local points = points_of(line, path)
  local ms = slope_of(points)
  if not ms then
    return nil
  end
  local cost = { axis = line.axis, path = path, unit = line.unit, ms = ms, fixed = line.fixed }
  if points[1].margin then
    local margin = slope_margin(points, ms)
    cost.low, cost.high = ms - margin, ms + margin
  end
  return cost
end

---@param sweep SweepDocument
---@return UnitCost[]
function unit_costs.of(sweep)
  local costs = {}
  for _, line in ipairs(unit_costs.lines(sweep)) do
    for _, path in ipairs(sweep.paths) do
      costs[#costs + 1] = cost_of(line, path)
    end
  end
  return costs
end

---@param cost UnitCost
---@return boolean whether its interval includes no cost at all
function unit_costs.is_noise(cost)
  return cost.low ~= nil and cost.high ~= nil and cost.low <= 0 and cost.high >= 0
end

return unit_costs
