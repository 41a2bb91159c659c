-- What the terminal and the page both say of a series, its points and its steps.

local format = require "framegate.util.format"
local native = require "framegate.native"
local section_paths = require "framegate.results.section_paths"
local steps = require "framegate.output.store.steps"
local text = require "framegate.util.text"
local wording = require "framegate.results.wording"

local series_wording = {}

---@param one StoredSeries
---@return string
function series_wording.run(one)
  local row = one.row
  local run = (text.line(row.run) .. " " .. wording.params(native.json.decode(row.params)))
  return ("%s%s%s, timer %s, on %s%s"):format(
    run:gsub(" $", ""),
    one.repetition > 1 and (" (repeat %d)"):format(one.repetition) or "",
    row.width > 0 and (" at %dx%d"):format(row.width, row.height) or "",
    text.line(row.timer),
    text.line(row.device or "an unknown device"),
    row.compiled_for and ", compiled for " .. text.line(row.compiled_for) or ""
  )
end

---@param one StoredSeries
---@param statistic string
---@return string[] lines
function series_wording.heading(one, statistic)
  local row = one.row
  return {
    text.line(("%s  %s %s"):format(section_paths.short(row.section), row.metric, statistic)),
    text.line(("%s  %s"):format(row.file, row.test)),
    series_wording.run(one),
  }
end

---@param point Point
---@return string
function series_wording.origin(point)
  local row = point.rows[1]
  local commit = row.commit_id and wording.stored_commit(row) .. "  " or ""
  return ("%s%s (invocation %d)"):format(
    commit,
    text.line(row.subject or row.started),
    row.invocation
  )
end

---@param point Point
---@return string its commit, or else its invocation
function series_wording.name(point)
  local row = point.rows[1]
  return row.commit_id and wording.stored_commit(row) or "invocation " .. row.invocation
end

---@param one StoredSeries
---@param step Step
---@param noun string? if it is not a step
---@return string
function series_wording.levels(one, step, noun)
  local before, after = format.apart(step.before, step.after, one.row.unit)
  local change = step.before > 0 and format.change(100 * (step.after / step.before - 1))
  return text.line(
    ("%s %s  %s -> %s%s"):format(
      step.after > step.before and "▲" or "▼",
      noun or "step",
      before,
      after,
      change and " (" .. change .. ")" or ""
    )
  )
end

---@param one StoredSeries
---@param step Step
---@return string? nil if the driver is the same on both sides
function series_wording.driver_change(one, step)
  local earlier, later = one.points[step.at - 1].rows[1], one.points[step.at].rows[1]
  local changed = earlier.driver ~= later.driver and "driver" or "device"
  local old, new = earlier[changed], later[changed]
  return old ~= new and text.line(("the driver changed from %s to %s"):format(old, new)) or nil
end

---@param one StoredSeries
---@param step Step
---@param noun string?
---@return string
function series_wording.step(one, step, noun)
  local driver = series_wording.driver_change(one, step)
  return ("%s  at %s%s"):format(
    series_wording.levels(one, step, noun),
    series_wording.origin(one.points[step.at]),
    driver and "; " .. driver or ""
  )
end

---@param one StoredSeries
---@param jump Step
---@return string
function series_wording.unconfirmed(one, jump)
  local lacking = steps.SHORTEST - (#one.points - jump.at + 1)
  return ("an outlier or the start of a step; %s will tell"):format(
    text.count(lacking, "more point")
  )
end

---@param points integer
---@param exact boolean
---@return string
function series_wording.no_step(points, exact)
  local verdict = steps.can_find(points, exact) and "no step in %s"
    or "%s: too few to look for steps"
  return verdict:format(text.count(points, "point"))
end

return series_wording
