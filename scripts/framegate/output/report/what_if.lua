-- Sweeps and fits as a heading, a table and remarks: the `Analysis` of analyses.lua.

local check_wording = require "framegate.results.check_wording"
local format = require "framegate.util.format"
local section_paths = require "framegate.results.section_paths"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local timer_notes = require "framegate.results.timer_notes"
local unit_costs = require "framegate.analysis.whatif.unit_costs"
local wording = require "framegate.results.wording"

local what_if = {}

---@param cost UnitCost
---@param is_first boolean the first of a line says what the costs are for
---@return string
local function cost_phrase(cost, is_first)
  local ms, is_noise = format.value(cost.ms, "ms"), unit_costs.is_noise(cost)
  if not is_first then
    return section_paths.short(cost.path) .. " " .. (is_noise and "within the noise" or ms)
  end
  local per = "per " .. cost.unit .. (cost.fixed ~= "" and " at " .. cost.fixed or "")
  if is_noise then
    return ("the cost %s is within the noise"):format(per)
  end
  return ms .. " " .. per
end

---@param cost UnitCost
---@return string?
local function interval_phrase(cost)
  if not (cost.low and cost.high) then
    return nil
  end
  local low, high = format.apart(cost.low, cost.high, "ms")
  return ("%s %s to %s"):format(section_paths.short(cost.path), low:gsub(" ms$", ""), high)
end

---For each line through the sweep: the frame's cost and its children's, and then their intervals.
---@param costs UnitCost[]
---@return string[]
local function cost_lines(costs)
  local groups, lines = {}, {}
  for _, cost in ipairs(costs) do
    if cost.path == "frame" or not groups[1] then
      table.insert(groups, {})
    end
    table.insert(groups[#groups], cost)
  end
  for _, group in ipairs(groups) do
    local phrases = tables.map(group, function(cost, number)
      return cost_phrase(cost, number == 1)
    end)
    table.insert(lines, table.concat(phrases, "; "))
    local intervals = tables.filter_map(group, interval_phrase)
    if intervals[1] then
      table.insert(lines, "  95% intervals: " .. table.concat(intervals, "; "))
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
      remarks[#remarks + 1] = text.line(
        ("not measured at %s: %s"):format(
          table.concat(row, ", "),
          (point.problem:gsub("%s*\n%s*", " "))
        )
      )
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
      probe.check and check_wording.line(probe.check) or text.line(probe.problem or ""),
    }
  end)
  local answer = "no value fits"
  if fit.value then
    local remark = fit.capped and ", and is the most that was tried" or ""
    answer = ("%s = %d fits%s"):format(fit.parameter, fit.value, remark)
  end
  local checks = tables.filter_map(fit.probes, function(probe)
    return probe.check
  end)
  local remarks = check_wording.limit_warnings(checks)
  tables.append(remarks, timer_notes.lines(checks))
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
