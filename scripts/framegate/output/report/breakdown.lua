-- The figures of a run's sections that the console and the page both show.

local format = require "framegate.util.format"
local tables = require "framegate.util.tables"

local breakdown = {}

local SHOWN_ELSEWHERE =
  { "gpu", "gpu_self", "cpu", "script", "frame_time", "wait_queue", "entries" }

---@param run RunDocument
---@return "gpu"|"cpu" metric the one that ranks its sections and frames
function breakdown.timed(run)
  return run.sections[1].metrics.gpu and "gpu" or "cpu"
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
  return part and (whole > 0 and 100 * part / whole or 0)
end

---@param run RunDocument
---@param statistic "median"|"max" the first for driver times, the second for counts
---@return string[] metrics of that kind that are not zero throughout
function breakdown.metrics(run, statistic)
  return tables.map(tables.keys(run.units), function(name)
    local unit, total = run.units[name], run.sections[1].metrics[name]
    local kind = unit == "ms" and "median" or (unit == "count" or name == "upload_bytes") and "max"
    local used = total and total.max > 0 and not tables.find(SHOWN_ELSEWHERE, name)
    return used and kind == statistic and name or nil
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
  return not summary and "?"
    or summary.max > 0 and format.value(summary[statistic], run.units[metric])
    or "-"
end

return breakdown
