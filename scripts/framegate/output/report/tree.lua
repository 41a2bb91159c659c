-- A run's sections as an aligned tree, for `framegate profile` and `framegate summary`.

local breakdown = require "framegate.output.report.breakdown"
local columns = require "framegate.util.columns"
local format = require "framegate.util.format"
local text = require "framegate.util.text"
local timer_notes = require "framegate.results.timer_notes"

local tree = {}

local BAR_WIDTH = 20
local EIGHTHS = { [0] = "", "▏", "▎", "▍", "▌", "▋", "▊", "▉" }

---@param share number in percent
---@return string
local function bar(share)
  local eighths = math.floor(math.min(share / 100, 1) * BAR_WIDTH * 8 + 0.5)
  return ("█"):rep(eighths // 8) .. EIGHTHS[eighths % 8]
end

---@param run RunDocument
---@return string[] lines
function tree.render(run)
  local timed = breakdown.timed(run)
  local root = run.sections[1]
  if not root.metrics.entries then
    return {} -- an event trace has no sections
  end
  local last = "" -- the last column's heading; a program has no script
  if root.metrics.script then
    last = "script"
  elseif root.metrics.draw_calls then
    last = "most draws"
  end
  local rows = { { "section", timed .. " median", "p95", "share", "", "cpu", last } }

  ---@param label string
  ---@param section SectionDocument
  ---@param metric string
  ---@return string[]
  local function add_row(label, section, metric)
    local time, share = section.metrics[metric], breakdown.share(run, section, metric)
    local row = { label, "?", "?", "?", "" }
    if share then
      row = {
        label,
        format.value(time.median, "ms"),
        format.value(time.p95, "ms"),
        format.value(share, "%"),
        bar(share),
      }
    end
    rows[#rows + 1] = row
    return row
  end

  for _, section in ipairs(run.sections) do
    local label = ("  "):rep(section.depth) .. text.line(section.name)
    local entries = section.metrics.entries.max
    if entries > 1 then
      label = label .. " x" .. entries
    end
    if section.frames then
      label = label .. (" (%d of %d frames)"):format(#section.frames, run.frames)
    end
    local row = add_row(label, section, timed)
    local script, draws = section.metrics.script, section.metrics.draw_calls
    row[6] = breakdown.cell(run, section, "cpu", "median")
    if script then
      row[7] = format.value(script.median, "ms")
    elseif draws then
      row[7] = format.value(draws.max)
    end
    if section.timer_doubt then
      row[7], row[8] = row[7] or "", timer_notes.MARK
    end
  end
  if root.metrics.gpu_self then
    add_row("  (in no section)", root, "gpu_self")
  end

  local lines = columns.align(rows, "lrrrlrrl")
  for _, note in ipairs(timer_notes.lines(run.sections)) do
    table.insert(lines, timer_notes.MARK .. " " .. note)
  end
  return lines
end

return tree
