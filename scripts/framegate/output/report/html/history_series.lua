-- One series on the history page: a card with a full plot, or a table's row with a small one.

local format = require "framegate.util.format"
local markup = require "framegate.output.report.html.markup"
local plot = require "framegate.output.report.html.plot"
local ranking = require "framegate.output.store.ranking"
local section_paths = require "framegate.results.section_paths"
local series_wording = require "framegate.output.store.series_wording"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local text_plot = require "framegate.output.store.plot"

local h = markup.element

local series_view = {}

---@type table<Trend, { label: string, inverted: string?, class: string }>
series_view.TRENDS = {
  worse = { label = "higher", inverted = "lower", class = "failed" },
  jumped = { label = "jump", class = "unmeasured" },
  recovered = { label = "recovered", class = "unmeasured" },
  better = { label = "lower", inverted = "higher", class = "passed" },
  steady = { label = "no step", class = "skipped" },
  short = { label = "too few", class = "skipped" },
}

local STEPS_SHOWN, MOST_DOTS = 8, 120
local SPARK_WIDTH, SPARK_HEIGHT = 120, 28

---@param share number
---@return string
function series_view.change(share)
  return math.abs(share) == math.huge and "from 0" or format.change(100 * share)
end

---@param trend Trend
---@param sign integer
---@return string
function series_view.label(trend, sign)
  local named = series_view.TRENDS[trend]
  return sign < 0 and named.inverted or named.label
end

---@param entry RankedSeries
---@param step Step
---@return string class
function series_view.direction(entry, step)
  return ranking.loss(entry, step) > 0 and "failed" or "passed"
end

---@param entry RankedSeries
---@return Markup
function series_view.badge(entry)
  local trend = series_view.TRENDS[entry.trend]
  local has_figure = tables.find({ "worse", "jumped", "better" }, entry.trend)
  local figure = has_figure and " " .. series_view.change(entry.change)
  return h(
    "span.badge." .. trend.class,
    { series_view.label(entry.trend, entry.sign):upper(), figure }
  )
end

---@param entry RankedSeries
---@return Content
function series_view.name(entry)
  local row = entry.series.row
  local section = section_paths.short(row.section)
  return { h("bdi", text.line(row.test)), ": ", h("bdi", text.line(section)) }
end

---@param entry RankedSeries
---@return string
local function setting(entry)
  return text.line(entry.series.row.file) .. " · " .. series_wording.run(entry.series)
end

---@param entry RankedSeries
---@param at integer
---@return string
local function describe_point(entry, at)
  local value = text.line(format.value(entry.values[at], entry.series.row.unit))
  return value .. " at " .. series_wording.origin(entry.series.points[at])
end

---A count may step at every commit, so only the largest steps are marked and start unfolded.
---@param entry RankedSeries
---@return table<Step, boolean>
local function smaller_steps(entry)
  local by_size = tables.largest_first(entry.steps, function(step)
    return math.abs(ranking.change(step.before, step.after))
  end)
  local is_small = {}
  for place, step in ipairs(by_size) do
    is_small[step] = place > STEPS_SHOWN
  end
  return is_small
end

---@param entry RankedSeries
---@param exact boolean
---@return Content
local function step_list(entry, exact)
  if #entry.steps == 0 and not entry.jump then
    return h("p.note", series_wording.no_step(#entry.values, exact))
  end
  local one, is_small, shown, folded = entry.series, smaller_steps(entry), {}, {}
  local function item(step, noun, note)
    local direction, driver =
      series_view.direction(entry, step), series_wording.driver_change(one, step)
    return h("li." .. direction, {
      h("b." .. direction, series_wording.levels(one, step, noun)),
      h("div", series_wording.origin(one.points[step.at])),
      driver and h("div.note", driver),
      note and h("div.note", note),
    })
  end
  for _, step in ipairs(entry.steps) do
    table.insert(is_small[step] and folded or shown, item(step))
  end
  if entry.jump then
    table.insert(shown, item(entry.jump, "jump", series_wording.unconfirmed(one, entry.jump)))
  end
  return {
    h("ul.steps", shown),
    folded[1] and markup.fold(text.count(#folded, "smaller step"), h("ul.steps", folded)),
  }
end

---@param entry RankedSeries
---@return Markup
local function point_list(entry)
  local items = tables.map(entry.values, function(_, at)
    return h("li", describe_point(entry, at))
  end)
  return markup.fold("Every point", h("ol", items))
end

---The levels, a rule before each step, and a column for each point that names it when pointed at.
---@param entry RankedSeries
---@param x Axis
---@param y Axis
---@return Content
local function overlay(entry, x, y)
  local top, bottom = y.at(y.ticks[#y.ticks].value), y.at(y.ticks[1].value)
  local marks, levels, is_small = {}, {}, smaller_steps(entry)
  for number, step in ipairs(entry.steps) do
    local at = x.at(step.at - 0.5)
    local rule = { x1 = at, x2 = at, y1 = top, y2 = bottom }
    marks[number] = not is_small[step]
      and h("line.step." .. series_view.direction(entry, step), rule)
    levels[number] = ("H%.1fM%.1f,%.1f"):format(at, at, y.at(step.after))
  end
  if entry.steps[1] then
    local start = ("M%.1f,%.1f"):format(x.at(1), y.at(entry.steps[1].before))
    local finish = ("H%.1f"):format(x.at(#entry.values))
    marks[#marks + 1] = h("path.level", { d = start .. table.concat(levels) .. finish })
  end
  local width = math.min(20, x.at(2) - x.at(1))
  for at = 1, #entry.values do
    marks[#marks + 1] = h("rect.point", {
      x = x.at(at) - width / 2,
      y = top,
      width = width,
      height = bottom - top,
      h("title", describe_point(entry, at)),
    })
  end
  return marks
end

---@param entry RankedSeries
---@param figure string what is plotted
---@return Markup?
local function full_plot(entry, figure)
  local names = tables.map(entry.series.points, series_wording.name)
  local low, high = text_plot.range(entry.values)
  return plot.lines {
    label = figure .. " at each commit",
    x = { whole = true, tight = true, names = names },
    y = { unit = entry.series.row.unit },
    include = { math.max(low, math.min(0, table.unpack(entry.values))), high },
    series = { { name = figure, ys = entry.values } },
    dots = #entry.values <= MOST_DOTS,
    overlay = function(x, y)
      return overlay(entry, x, y)
    end,
  }
end

---@param values number[]
---@return Markup
local function small_plot(values)
  local low, high = text_plot.range(values)
  local points = {}
  for at, value in ipairs(values) do
    local share = high > low and (value - low) / (high - low) or 0
    local x = SPARK_WIDTH * (at - 1) // math.max(1, #values - 1)
    points[at] = ("%d,%.0f"):format(x, SPARK_HEIGHT * (1 - share))
  end
  local line = #points == 1 and h("path.dots.c1", { d = "M" .. points[1] .. "h0" })
    or h("polyline.c1", { points = table.concat(points, " ") })
  return h("svg.spark", { ["aria-hidden"] = "true", line })
end

---@param entry RankedSeries
---@param id string
---@param figure string what is plotted
---@param options HistoryOptions
---@return Markup
function series_view.card(entry, id, figure, options)
  local count = #entry.values
  local ends = markup.facts {
    { "first", count > 1 and describe_point(entry, 1) },
    { "latest", describe_point(entry, count) },
  }
  local about = { step_list(entry, options.exact), ends, options.listed and point_list(entry) }
  return h("article." .. series_view.TRENDS[entry.trend].class, {
    id = id,
    h("h2", { series_view.badge(entry), " ", series_view.name(entry) }),
    h("p.note", setting(entry)),
    h("div.pair.series", { count > 1 and full_plot(entry, figure), h("div", about) }),
  })
end

---@param entry RankedSeries
---@param id string
---@param options HistoryOptions
---@return Content[] cells
function series_view.row(entry, id, options)
  local count = #entry.values
  return {
    series_view.badge(entry),
    h("div", { id = id, h("b", series_view.name(entry)), h("div.note", setting(entry)) }),
    small_plot(entry.values),
    {
      text.line(format.value(entry.values[count], entry.series.row.unit)),
      h("div.note", series_wording.name(entry.series.points[count])),
    },
    { step_list(entry, options.exact), options.listed and point_list(entry) },
  }
end

return series_view
