-- A run's figures from frame to frame, and their distributions.

local breakdown = require "framegate.output.report.breakdown"
local check_wording = require "framegate.results.check_wording"
local checks = require "framegate.output.report.html.checks"
local format = require "framegate.util.format"
local markup = require "framegate.output.report.html.markup"
local plot = require "framegate.output.report.html.plot"
local tables = require "framegate.util.tables"

local frames = {}

local FAILURES_PLOTTED = 2
-- A limit on these is not a level that any one frame could be held against.
local ACROSS_FRAMES = { sum = true, stddev = true, growth = true }

---@param run RunDocument
---@param section SectionDocument
---@param metric string
---@return PlotSeries?
local function series_of(run, section, metric)
  local summary, ran = section.metrics[metric], section.frames
  if not summary then
    return nil
  elseif summary.samples then
    local series = { name = metric, ys = summary.samples }
    if ran and #ran == #summary.samples then
      series.xs = ran
    end
    return series
  end
  -- It was the same in every frame, so two points draw it.
  local ends = { ran and ran[1] or 1, ran and ran[#ran] or run.frames }
  return { name = metric, xs = ends, ys = { summary.min, summary.min } }
end

---@param check Check
---@return boolean
local function is_level(check)
  return check.path ~= nil and not check.share and not ACROSS_FRAMES[check.statistic]
end

---@param run RunDocument
---@param section SectionDocument
---@param metrics string[] of one unit
---@param run_checks Check[]
---@return Markup?
function frames.plot(run, section, metrics, run_checks)
  local limits = {}
  for _, check in ipairs(run_checks) do
    if is_level(check) and check.path == section.path and tables.find(metrics, check.metric) then
      local _, measure = check_wording.subject(check)
      for _, bound in ipairs { "high", "low" } do
        local value = check[bound]
        if value then
          local name = measure .. " limit " .. format.value(value, check.unit)
          limits[#limits + 1] = { name = name, value = value }
        end
      end
    end
  end
  local sample = run.origin and run.origin.api == "etl" and "change" or "frame"
  return plot.lines {
    label = table.concat(metrics, ", ") .. " in each " .. sample,
    x = { title = sample, whole = true, tight = true },
    y = { unit = run.units[metrics[1]] },
    series = tables.filter_map(metrics, function(metric)
      return series_of(run, section, metric)
    end),
    dots = section.frames ~= nil,
    limits = limits,
  }
end

---@param run RunDocument
---@param section SectionDocument
---@param metric string
---@return Content
local function distribution(run, section, metric)
  local summary, unit = section.metrics[metric], run.units[metric]
  if not summary then
    return nil
  elseif not summary.samples then
    return markup.element("p.note", format.value(summary.min, unit) .. " in every frame.")
  end
  local figures = tables.map({ "min", "median", "p95", "max" }, function(statistic)
    return statistic .. " " .. format.value(summary[statistic], unit)
  end)
  return plot.histogram {
    label = "Distribution of " .. metric,
    values = summary.samples,
    x = { unit = unit, title = metric },
    caption = table.concat(figures, " · "),
  }
end

---The whole frame, then the figures that failed worst.
---@param run RunDocument
---@param run_checks Check[]
---@return Content panels
function frames.render(run, run_checks)
  local root, timed = run.sections[1], breakdown.timed(run)
  local panels = {
    markup.panel(
      "Time per frame",
      frames.plot(run, root, { "gpu", "cpu", "script", "frame_time" }, run_checks)
    ),
    markup.panel("Distribution of frames", distribution(run, root, timed)),
  }
  local seen = { [root.path .. " " .. timed] = true }
  local room = FAILURES_PLOTTED
  local by_path = {}
  for _, section in ipairs(run.sections) do
    by_path[section.path] = section
  end
  for _, check in ipairs(checks.ranked(run_checks)) do
    local section, metric = by_path[check.path], check.metric
    local failed = check.status == "failed" and section and metric
    if failed and room > 0 and not seen[check.path .. " " .. metric] then
      ---@cast metric string
      seen[check.path .. " " .. metric] = true
      room = room - 1
      local name = check_wording.subject(check) .. ": "
      panels = {
        panels,
        markup.panel(
          name .. metric .. " per frame",
          frames.plot(run, section, { metric }, run_checks)
        ),
        markup.panel(name .. "distribution", distribution(run, section, metric)),
      }
    end
  end
  return panels
end

return frames
