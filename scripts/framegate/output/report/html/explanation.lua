-- The part of the page for one explained section: its bound, the experiments, its draws and its overdraw.

local explanations = require "framegate.output.report.explanations"
local markup = require "framegate.output.report.html.markup"
local plot = require "framegate.output.report.html.plot"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local h = markup.element

local explanation_view = {}

---@param share { percent: number, interval: number[] }
---@param class string
---@return Markup
local function share_bar(share, class)
  return plot.strip(100, {
    { class = "track", from = 0, to = 100 },
    { class = class .. ".faint", from = 0, to = share.interval[2] },
    { class = class, from = 0, to = share.interval[1] },
    { class = "mark", from = share.percent },
  })
end

---@param analysis Analysis
---@return Markup?
local function experiments_table(analysis)
  local rows = tables.map(analysis.explanation.experiments, function(experiment, number)
    local cells = tables.merge(analysis.rows[number])
    table.insert(cells, 5, experiment.saves and share_bar(experiment.saves, "c1") or "")
    return cells
  end)
  local headings = tables.merge(analysis.columns)
  table.insert(headings, 5, "")
  return markup.table(headings, "lrrrwrrr", rows)
end

---@param explanation Explanation
---@return Markup?
local function parts_table(explanation)
  local rows = tables.map(explanation.parts, function(part)
    return {
      text.line(part.name),
      ("%.0f%%"):format(part.percent),
      explanations.interval(part.interval),
      share_bar(part, "c2"),
    }
  end)
  return markup.table({ "part", "share", "interval", "" }, "lrrw", rows)
end

---@param band OverdrawBand
---@return Markup
local function legend_key(band)
  local counts = tostring(band.from)
  if band.to ~= band.from then
    counts = band.to and ("%d–%d"):format(band.from, band.to) or counts .. "+"
  end
  local color = band.color:match "^#%x+$" or "none"
  local swatch =
    h("svg.swatch", h("rect", { width = "100%", height = 12, style = "fill:" .. color }))
  return h("div", { swatch, h("b", counts), h("div.note", ("%.0f%%"):format(band.percent)) })
end

---@param explanation Explanation
---@return Content
local function overdraw_figure(explanation)
  local found, caption = explanation.overdraw, explanations.overdraw(explanation)
  if not found then
    return caption and h("p.note", caption)
  end
  return h("div.overdraw", {
    markup.picture(found.picture, caption --[[@as string]]) or h("p", caption),
    h("div.legend", tables.map(found.bands, legend_key)),
    h("p.note", "Fragments shaded at a pixel, and the share of the pixels with that many."),
  })
end

---@param lines string[]
---@return Content
local function paragraphs(lines)
  return tables.map(lines, function(line)
    return h("p", line)
  end)
end

---@param analysis Analysis with an explanation
---@param run RunDocument?
---@return Markup
function explanation_view.render(analysis, run)
  local explanation = analysis.explanation --[[@as Explanation]]
  local verdict, reason = explanations.verdict(explanation)
  local class = explanation.bound and "c1" or "unmeasured"
  local drawn = run and explanations.draws(explanation, run)
  local parts = markup.panel("Parts of its time, without overlap", parts_table(explanation))
  return h("section.run", {
    h("h3", analysis.heading),
    h("p.callout." .. class, { h("b", verdict), ": ", reason }),
    markup.panel("What each experiment saves", experiments_table(analysis)),
    paragraphs(explanations.notes(explanation)),
    h("div.pair", { parts, markup.panel("Overdraw", overdraw_figure(explanation)) }),
    drawn and markup.panel(drawn.heading, markup.table(drawn.columns, drawn.alignment, drawn.rows)),
    drawn and paragraphs(drawn.remarks),
  })
end

return explanation_view
