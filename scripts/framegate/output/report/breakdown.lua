-- The figures of a run's sections that the console and the page both show.

local format = require "framegate.util.format"
local metrics = require "framegate.results.metrics"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local breakdown = {}

-- These have columns of their own in the tree of sections.
local SHOWN_ELSEWHERE = { "gpu", "gpu_self", "cpu", "script", "entries" }

---@param run RunDocument
---@return "gpu"|"cpu"|"frame_time" metric the one that ranks its sections and frames
function breakdown.timed(run)
  local frame = run.sections[1].metrics
  if frame.gpu then
    return "gpu"
  end
  return not frame.cpu and frame.frame_time and "frame_time" or "cpu"
end

---@param run RunDocument
---@param section SectionDocument
---@param metric string
---@return number? sum over all frames; nil if it was not measured
function breakdown.total(run, section, metric)
  local summary = section.metrics[metric]
  return summary and summary.mean * (section.frames and #section.frames or run.frames)
end

---Of the total, so that shares add up, and a section that seldom runs has a small one.
---@param run RunDocument
---@param section SectionDocument
---@param metric string
---@return number? percent of the frame's time
function breakdown.share(run, section, metric)
  local part = breakdown.total(run, section, metric)
  local whole = breakdown.total(run, run.sections[1], breakdown.timed(run))
  if not part then
    return nil
  end
  return whole > 0 and 100 * part / whole or 0
end

---@param run RunDocument
---@param statistic "median"|"max" the first for driver times, the second for counts
---@return string[]
local function metrics_of_kind(run, statistic)
  return tables.filter(tables.keys(run.units), function(name)
    local known, unit = metrics.find(name), run.units[name]
    if tables.find(SHOWN_ELSEWHERE, name) or (known and known.frame_only) or unit == "%" then
      return false
    elseif known and known.compiled then
      return false -- they have a table of their own
    end
    return metrics.default_statistic { name = name, unit = unit } == statistic
  end)
end

---@param run RunDocument
---@param statistic "median"|"max"
---@return string[] metrics of that kind that are not zero throughout
function breakdown.metrics(run, statistic)
  return tables.filter(metrics_of_kind(run, statistic), function(name)
    for _, section in ipairs(run.sections) do
      if section.metrics[name] and section.metrics[name].max > 0 then
        return true
      end
    end
    return false
  end)
end

---Why columns of that kind are left out, or have gaps. Shader runs that nobody asked for need no word.
---@param run RunDocument
---@param statistic "median"|"max"
---@return string[] lines one for each reason
function breakdown.left_out(run, statistic)
  local reasons, names = {}, {}
  for _, name in ipairs(metrics_of_kind(run, statistic)) do
    local reason = run.unavailable[name]
    if reason and not reason:find "needs pipeline = true" then
      if not names[reason] then
        names[reason] = {}
        table.insert(reasons, reason)
      end
      table.insert(names[reason], name)
    end
  end
  return tables.map(reasons, function(reason)
    return text.line(("%s: unavailable: %s"):format(table.concat(names[reason], ", "), reason))
  end)
end

---"?" if it was not measured, and "-" if it is zero throughout.
---@param run RunDocument
---@param section SectionDocument
---@param metric string
---@param statistic string
---@return string
function breakdown.cell(run, section, metric, statistic)
  local summary = section.metrics[metric]
  if not summary then
    return "?"
  elseif summary.max > 0 then
    return format.value(summary[statistic], run.units[metric])
  end
  return "-"
end

return breakdown
