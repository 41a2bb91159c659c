-- The part of the page with a test's comparisons, sweeps and fits: their tables, and plots of them.

local analyses = require "framegate.output.report.analyses"
local changes = require "framegate.output.report.changes"
local draw_changes_view = require "framegate.output.report.html.draw_changes"
local explanation_view = require "framegate.output.report.html.explanation"
local markup = require "framegate.output.report.html.markup"
local plot = require "framegate.output.report.html.plot"
local section_paths = require "framegate.results.section_paths"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local unit_costs = require "framegate.analysis.whatif.unit_costs"

local h = markup.element

local analyses_view = {}

local MOST_PLOTS = 12
-- By verdict. "slower" and "faster" judge nothing, and take an ordinary colour.
local COLORS = {
  regressed = "failed",
  within = "passed",
  inconclusive = "unmeasured",
  accepted = "unmeasured",
  hidden = "unmeasured",
  grew = "unmeasured",
  same = "c0",
}

---@param sweep SweepDocument
---@param line SweepLine
---@return Markup?
local function sweep_plot(sweep, line)
  table.sort(line.points, function(a, b)
    return a.x < b.x
  end)
  local series = tables.filter_map(sweep.paths, function(path)
    local one = { name = text.line(section_paths.short(path)), xs = {}, ys = {} }
    for _, entry in ipairs(line.points) do
      local ms = entry.point.ms[path]
      if ms then
        table.insert(one.xs, entry.x)
        table.insert(one.ys, ms)
      end
    end
    return one.ys[1] and one or nil
  end)
  local along = line.unit == "megapixel" and "megapixels" or line.axis
  local title = text.line(line.fixed == "" and along or ("%s, at %s"):format(along, line.fixed))
  return plot.lines {
    label = text.line(sweep.metric) .. " time by " .. title,
    x = { title = title },
    y = { unit = "ms" },
    series = series,
    dots = true,
  }
end

---@param sweep SweepDocument
---@return Markup
local function sweep_plots(sweep)
  local lines = tables.filter(unit_costs.lines(sweep), function(line)
    return #line.points > 1
  end)
  return h(
    "div.pair",
    tables.filter_map(table.move(lines, 1, MOST_PLOTS, 1, {}), function(line)
      return sweep_plot(sweep, line)
    end)
  )
end

---@param row ChangeRow
---@param reach number the change at either end of the scale
---@return Markup
local function interval_bar(row, reach)
  local change = row.change or (row.new > row.base and reach or 0)
  local ends = row.interval or { change, change }
  local low = math.min(math.max(ends[1], -reach), 0.99 * reach)
  local high = math.min(math.max(ends[2], low + reach / 100), reach)
  return plot.strip(2 * reach, {
    { class = "track", from = 0, to = 2 * reach },
    { class = COLORS[row.verdict] or "c1", from = reach + low, to = reach + high },
    { class = "mark", from = reach },
  })
end

---Counts and pass share a cell: side by side, each would get a column too narrow to read.
---@param row ChangeRow
---@return Content
local function details(row)
  local lines = tables.map(changes.counts(row), function(count)
    return h("div.count", count)
  end)
  lines[#lines + 1] = row.pass and h("div.note", text.line(row.pass))
  return lines
end

---Each row's interval as a bar, on one scale with no change in the middle. GPU times set the scale.
---@param analysis Analysis
---@param comparison ComparisonDocument
---@return Markup?
local function changes_table(analysis, comparison)
  local reach = 5
  for _, section in ipairs(comparison.sections) do
    reach = math.max(reach, 1.25 * math.abs(section.change or 0))
  end
  local at = tables.find(analysis.columns, "verdict") --[[@as integer]]
  local rows = tables.map(changes.rows(comparison), function(row, number)
    local cells = table.move(analysis.rows[number], 1, at, 1, {})
    cells[at] = h("b." .. (COLORS[row.verdict] or "c1"), cells[at])
    table.insert(cells, at, interval_bar(row, reach))
    table.insert(cells, details(row))
    return cells
  end)
  local headings = table.move(analysis.columns, 1, at, 1, {})
  table.insert(headings, at, "faster | slower")
  if analysis.columns[at + 1] then
    table.insert(headings, table.concat(analysis.columns, " and ", at + 1))
  end
  local bar = tables.find(analysis.columns, "pass") and "n" or "w"
  return markup.table(headings, "l" .. ("r"):rep(at - 2) .. bar .. "ll", rows)
end

---@param shown ComparedPictures?
---@return Markup?
local function pictures(shown)
  if not shown then
    return nil
  elseif shown.problem then
    return h("p.note", "No pictures: " .. text.line(shown.problem))
  end
  local caption = ("difference, in red: %.0f%% of what is drawn"):format(shown.differing or 0)
  if not shown.repeats then
    caption = caption .. "; a side's own picture varies too"
  end
  return h("div.pictures", {
    markup.picture(shown.base, "base"),
    markup.picture(shown.new, "new"),
    markup.picture(shown.difference, caption),
  })
end

---@param test TestResult
---@return Content
function analyses_view.render(test)
  return tables.map(analyses.of(test), function(analysis)
    if analysis.explanation then
      return explanation_view.render(analysis, test.runs[analysis.explanation.run])
    end
    local figures
    if analysis.comparison then
      figures = changes_table(analysis, analysis.comparison)
    else
      figures = markup.table(analysis.columns, analysis.alignment, analysis.rows)
    end
    return h("section.run", {
      h("h3", analysis.heading),
      analysis.sweep and sweep_plots(analysis.sweep),
      figures,
      tables.map(analysis.remarks, function(remark)
        return h("p", remark)
      end),
      analysis.comparison and draw_changes_view.render(analysis.comparison.draws),
      analysis.comparison and pictures(analysis.comparison.pictures),
    })
  end)
end

return analyses_view
