-- Every sweep as CSV: a row for each point and section, with a column for each axis.

local csv = require "framegate.util.csv"
local tables = require "framegate.util.tables"

local sweeps_csv = {}

local BEFORE_AXES = { "device", "file", "test", "sweep" }
local AFTER_AXES = { "section", "metric", "median_ms", "problem" }

---@param document Results
---@return string[]
local function axes_of(document)
  local seen = {}
  for _, test in ipairs(document.tests) do
    for _, sweep in ipairs(test.sweeps or {}) do
      for _, axis in ipairs(sweep.axes) do
        seen[axis] = true
      end
    end
  end
  return tables.keys(seen)
end

---@param sweep SweepDocument
---@param point SweepPoint
---@param axes string[]
---@return string
local function axis_cells(sweep, point, axes)
  local cells = tables.map(axes, function(axis)
    local value = point.values[tables.find(sweep.axes, axis)]
    return csv.cell(type(value) == "table" and "{...}" or value)
  end)
  return table.concat(cells, ",")
end

---@param axis string
---@return string
local function column_name(axis)
  -- A reader keeps only one of two columns with the same name.
  if tables.find(BEFORE_AXES, axis) or tables.find(AFTER_AXES, axis) then
    return "params." .. axis
  end
  return axis:match "^[%w_]+$" or csv.cell(axis)
end

---@param document Results
---@return string
function sweeps_csv.render(document)
  local axes = axes_of(document)
  local header = tables.merge(BEFORE_AXES)
  tables.append(header, tables.map(axes, column_name))
  tables.append(header, AFTER_AXES)
  local lines = { table.concat(header, ",") }
  for _, test in ipairs(document.tests) do
    local device = document.invocations[test.invocation].device or {}
    for _, sweep in ipairs(test.sweeps or {}) do
      for _, point in ipairs(sweep.points) do
        local start = csv.cells(device.renderer, test.file, test.name, sweep.name)
          .. ","
          .. axis_cells(sweep, point, axes)
        for _, path in ipairs(sweep.paths) do
          lines[#lines + 1] = start
            .. ","
            .. csv.cells(path, sweep.metric, point.ms[path], point.problem)
        end
      end
    end
  end
  return table.concat(lines, "\r\n") .. "\r\n"
end

return sweeps_csv
