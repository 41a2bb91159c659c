-- What one more of something costs, from the points of a sweep: "0.3 ms per light".

local stats = require "framegate.util.stats"

local unit_costs = {}

---@class UnitCost
---@field axis string
---@field path string
---@field unit string "light"
---@field ms number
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
  return value, unit or ("unit of " .. axis)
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

---The median slope over all pairs of points (Theil and Sen), which one wild point cannot bend.
---@param line SweepLine
---@param path string
---@return number?
local function slope(line, path)
  local slopes = {}
  for _, a in ipairs(line.points) do
    for _, b in ipairs(line.points) do
      if a.x < b.x and a.point.ms[path] and b.point.ms[path] then
        slopes[#slopes + 1] = (b.point.ms[path] - a.point.ms[path]) / (b.x - a.x)
      end
    end
  end
  return slopes[1] and stats.median(slopes)
end

---@param sweep SweepDocument
---@return UnitCost[]
function unit_costs.of(sweep)
  local costs = {}
  for _, line in ipairs(unit_costs.lines(sweep)) do
    for _, path in ipairs(sweep.paths) do
      local ms = slope(line, path)
      if ms then
        costs[#costs + 1] =
          { axis = line.axis, path = path, unit = line.unit, ms = ms, fixed = line.fixed }
      end
    end
  end
  return costs
end

return unit_costs
