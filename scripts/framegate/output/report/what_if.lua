-- Sweeps and fits as a heading, a table and remarks: the `Analysis` of analyses.lua.

local format = require "framegate.util.format"
local section_paths = require "framegate.results.section_paths"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local wording = require "framegate.results.wording"

local what_if = {}

---The frame's cost, followed by its children's along the same line.
---@param costs UnitCost[]
---@return string[]
local function cost_lines(costs)
  local lines = {}
  for _, cost in ipairs(costs) do
    local ms = format.value(cost.ms, "ms")
    if cost.path == "frame" or not lines[1] then
      local at = cost.fixed ~= "" and " at " .. cost.fixed or ""
      lines[#lines + 1] = ("%s per %s%s"):format(ms, cost.unit, at)
    else
      lines[#lines] = ("%s; %s %s"):format(lines[#lines], section_paths.short(cost.path), ms)
    end
  end
  return tables.map(lines, text.line)
end

---@param sweep SweepDocument
---@return Analysis
function what_if.sweep(sweep)
  local headings, remarks = tables.map(sweep.axes, text.line), cost_lines(sweep.costs)
  tables.append(headings, tables.map(tables.map(sweep.paths, section_paths.short), text.line))
  local rows = tables.map(sweep.points, function(point)
    local row = tables.map(point.values, wording.param)
    if point.problem then
      remarks[#remarks + 1] =
        text.line(("not measured at %s: %s"):format(table.concat(row, ", "), point.problem))
    end
    for _, path in ipairs(sweep.paths) do
      row[#row + 1] = point.ms[path] and format.value(point.ms[path], "ms") or "-"
    end
    return row
  end)
  local how = "in turns"
  if sweep.batches > 1 and sweep.batches == #sweep.points then
    how = "one after the other"
  elseif sweep.batches > 1 then
    how = ("in turns, in %d batches for want of memory"):format(sweep.batches)
  end
  local heading = ("sweep of %s: %s median, %s"):format(
    text.line(sweep.name),
    text.line(sweep.metric),
    how
  )
  return {
    heading = heading,
    columns = headings,
    alignment = ("r"):rep(#headings),
    rows = rows,
    remarks = remarks,
    sweep = sweep,
  }
end

---@param fit FitDocument
---@return Analysis
function what_if.fit(fit)
  local rows = tables.map(fit.probes, function(probe)
    return {
      tostring(probe.value),
      probe.fits and "fits" or "does not fit",
      probe.check and wording.check(probe.check) or text.line(probe.problem or ""),
    }
  end)
  local answer = "no value fits"
  if fit.value then
    local remark = fit.capped and ", and is the most that was tried" or ""
    answer = ("%s = %d fits%s"):format(fit.parameter, fit.value, remark)
  end
  local remarks = wording.limit_warnings(tables.filter_map(fit.probes, function(probe)
    return probe.check
  end))
  table.insert(remarks, 1, text.line(answer))
  return {
    heading = "fit of " .. text.line(fit.name),
    columns = { text.line(fit.parameter), "", "closest check" },
    alignment = "rll",
    rows = rows,
    remarks = remarks,
  }
end

return what_if
