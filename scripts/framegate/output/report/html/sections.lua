-- A run's sections as tables: their times and spread, their driver time and their counts.

local breakdown = require "framegate.output.report.breakdown"
local format = require "framegate.util.format"
local markup = require "framegate.output.report.html.markup"
local plot = require "framegate.output.report.html.plot"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local timer_notes = require "framegate.results.timer_notes"

local h = markup.element

local sections = {}

local SHOWN = 20

---A section has the colour of its outermost ancestor below the frame, throughout the page.
---@param run RunDocument
---@return table<SectionDocument, string> classes
function sections.colors(run)
  local colors, outermost = {}, 0
  for _, section in ipairs(run.sections) do
    if section.depth == 1 then
      outermost = outermost + 1
    end
    local color = section.depth == 0 and 0 or (outermost - 1) % plot.COLORS + 1
    colors[section] = "c" .. color
  end
  return colors
end

---A parent includes its children, so the costliest sections still form a tree.
---@param run RunDocument
---@param metric string
---@return SectionDocument[] in tree order
local function costliest(run, metric)
  local ranked = tables.largest_first(run.sections, function(section)
    return breakdown.total(run, section, metric) or 0
  end)
  local shown = table.move(ranked, 1, SHOWN, 1, {})
  return tables.filter(run.sections, function(section)
    return tables.find(shown, section)
  end)
end

---A table with a row for each section. Of very many, the costliest show and the rest are folded.
---@param run RunDocument
---@param ranking string a metric
---@param headings string[]
---@param alignment string
---@param cells fun(section: SectionDocument, color: string): Content[]
---@return Content
local function tree(run, ranking, headings, alignment, cells)
  local colors = sections.colors(run)

  ---@param list SectionDocument[]
  ---@return Markup?
  local function table_of(list)
    local rows = tables.map(list, function(section)
      local indent = ("margin-left:%gem"):format(math.min(section.depth, 12))
      local name = h("span.key." .. colors[section], { style = indent, text.line(section.name) })
      local seldom = section.frames
        and h("span.note", { "in ", #section.frames, " of ", run.frames, " frames" })
      return { { name, seldom }, table.unpack(cells(section, colors[section])) }
    end)
    return markup.table({ "section", table.unpack(headings) }, "l" .. alignment, rows)
  end
  if #run.sections <= SHOWN then
    return table_of(run.sections)
  end
  local summary = "The top %d by total %s time are above. Show all %d sections"
  return {
    table_of(costliest(run, ranking)),
    markup.fold(summary:format(SHOWN, ranking, #run.sections), table_of(run.sections)),
  }
end

---@param time Summary
---@param color string
---@param full number the time at the right edge
---@return Markup
local function spread_bar(time, color, full)
  local stretches = {
    { class = color .. ".faint", from = 0, to = time.p95 },
    { class = color, from = 0, to = time.median },
    { class = "whisker", from = time.min },
  }
  if time.max <= full then
    stretches[#stretches + 1] = { class = "whisker", from = time.max }
  end
  return plot.strip(full, stretches)
end

---@param run RunDocument
---@return Content
function sections.times(run)
  local timed = breakdown.timed(run)
  local frame = run.sections[1].metrics[timed]
  -- One spike must not squeeze every bar to nothing.
  local full = math.min(frame.max, 2 * frame.p95)
  local headings = {
    "median, then to p95; marks at min and max",
    timed .. " median",
    "p95",
    "max",
    "share",
    "cpu",
    "script",
    "",
  }
  local figures = tree(run, timed, headings, "wrrrrrrl", function(section, color)
    local time, share = section.metrics[timed], breakdown.share(run, section, timed)
    return {
      time and spread_bar(time, color, full) or "",
      breakdown.cell(run, section, timed, "median"),
      breakdown.cell(run, section, timed, "p95"),
      breakdown.cell(run, section, timed, "max"),
      share and format.value(share, "%") or "?",
      breakdown.cell(run, section, "cpu", "median"),
      breakdown.cell(run, section, "script", "median"),
      section.timer_doubt and timer_notes.MARK or "",
    }
  end)
  local notes = tables.map(timer_notes.lines(run.sections), function(note)
    return h("p.note", timer_notes.MARK .. " " .. note)
  end)
  return { figures, notes }
end

---@param run RunDocument
---@param statistic "median"|"max" the first for driver times, the second for counts
---@return Content
function sections.by_metric(run, statistic)
  local names = breakdown.metrics(run, statistic)
  if #names == 0 then
    return nil
  end
  return tree(run, "cpu", names, ("r"):rep(#names), function(section)
    return tables.map(names, function(name)
      return breakdown.cell(run, section, name, statistic)
    end)
  end)
end

return sections
