-- Plots in inline SVG. They know nothing of runs or tests.

local format = require "framegate.util.format"
local markup = require "framegate.output.report.html.markup"
local tables = require "framegate.util.tables"

local h = markup.element

local plot = {}

plot.COLORS = 8

local WIDTH, HEIGHT = 520, 200
local LEFT, RIGHT, TOP, BOTTOM = 62, 22, 10, 36
local BINS = 40

---@class AxisOptions
---@field title string?
---@field unit string?
---@field whole boolean? ticks only at whole numbers
---@field tight boolean? ends at the data, not at the next ticks
---@field names string[]? the labels of 1, 2, 3...

---@class Axis
---@field ticks { value: number, label: string }[]
---@field at fun(value: number): number the position of a value

---@class PlotSeries
---@field name string
---@field ys number[]
---@field xs number[]? ascending; 1, 2, 3... if left out
---@field color integer? from 1 to `plot.COLORS`; its place in the list if left out

---@param value number
---@param step number
---@return string
local function tick_label(value, step)
  local decimals = math.min(12, math.ceil(-math.log(step, 10) - 1e-9))
  if decimals > 0 and value ~= 0 then
    return ("%." .. decimals .. "f"):format(value)
  end
  return format.value(value)
end

---@param rough number
---@return number step the next one up of 1, 2 or 5 times a power of ten
local function round_step(rough)
  local decade = 10 ^ math.floor(math.log(rough, 10))
  for _, factor in ipairs { 1, 2, 5 } do
    if rough <= factor * decade then
      return factor * decade
    end
  end
  return 10 * decade
end

local SUFFIXES = { ms = " ms", bytes = " B", ["%"] = "%" }

---@param unit string?
---@param high number the largest value
---@return number scale what a tick's label counts in
---@return string suffix
local function label_unit(unit, high)
  local scale, suffix = 1, SUFFIXES[unit] or ""
  if unit == "bytes" then
    for power, name in ipairs { " KiB", " MiB", " GiB" } do
      if high >= 1024 ^ power then
        scale, suffix = 1024 ^ power, name
      end
    end
  end
  return scale, suffix
end

---Maps the values from `low` to `high` on to the positions from `from` to `to`, with round ticks.
---@param low number
---@param high number
---@param from number
---@param to number
---@param options AxisOptions
---@return Axis
function plot.axis(low, high, from, to, options)
  if high <= low then
    high = low + math.max(1, math.abs(low))
  end
  local scale, suffix = label_unit(options.unit, high)
  local most_steps = math.max(5, math.abs(to - from) // 90)
  local step = round_step((high - low) / scale / most_steps)
  if options.whole or options.unit == "count" then
    step = math.max(1, step)
  end
  local stride = step * scale
  if not options.tight then
    low, high = low // stride * stride, -(-high // stride) * stride
  end
  local ticks, first = {}, math.ceil(low / stride - 1e-9)
  for count = 0, 20 do
    local value = (first + count) * step
    if value * scale <= high + stride * 1e-9 then
      local label = tick_label(value, step) .. suffix
      if options.names then
        label = options.names[value] or ""
      end
      ticks[#ticks + 1] = { value = value * scale, label = label }
    end
  end
  return {
    ticks = ticks,
    at = function(value)
      return from + (value - low) / (high - low) * (to - from)
    end,
  }
end

---@param label string for screen readers
---@param width number
---@param height number
---@param content Content
---@return Markup
function plot.svg(label, width, height, content)
  local box = ("0 0 %g %g"):format(width, height)
  return h("svg", { viewBox = box, role = "img", ["aria-label"] = label, content })
end

---@param label string
---@param x Axis
---@param y Axis
---@param title string?
---@param content Content
---@return Markup
local function framed(label, x, y, title, content)
  local floor, grid = HEIGHT - BOTTOM, {}
  for _, tick in ipairs(y.ticks) do
    local at = y.at(tick.value)
    grid[#grid + 1] = {
      h("line.grid", { x1 = LEFT, x2 = WIDTH - RIGHT, y1 = at, y2 = at }),
      h("text.end", { x = LEFT - 6, y = at + 4, tick.label }),
    }
  end
  for _, tick in ipairs(x.ticks) do
    local at = x.at(tick.value)
    grid[#grid + 1] = {
      h("line.grid", { x1 = at, x2 = at, y1 = floor, y2 = floor + 4 }),
      h("text.middle", { x = at, y = floor + 16, tick.label }),
    }
  end
  local caption = title
    and h("text.middle", { x = (LEFT + WIDTH - RIGHT) / 2, y = HEIGHT - 4, title })
  return plot.svg(label, WIDTH, HEIGHT, { grid, caption, content })
end

---Keeps the lowest and the highest point of each pixel's column, so that no spike is lost.
---@param series PlotSeries
---@param x Axis
---@param y Axis
---@return string[]
local function thinned(series, x, y)
  local points, xs, ys = {}, series.xs or {}, series.ys
  local first = 1
  while ys[first] do
    local column = x.at(xs[first] or first) // 1
    local lowest, highest = first, first
    local after = first + 1
    while ys[after] and x.at(xs[after] or after) // 1 == column do
      if ys[after] < ys[lowest] then
        lowest = after
      end
      if ys[after] > ys[highest] then
        highest = after
      end
      after = after + 1
    end
    local kept = { math.min(lowest, highest) }
    if lowest ~= highest then
      kept[2] = math.max(lowest, highest)
    end
    for _, at in ipairs(kept) do
      points[#points + 1] = ("%.1f,%.1f"):format(x.at(xs[at] or at), y.at(ys[at]))
    end
    first = after
  end
  return points
end

---@param values number[]
---@param low number
---@param high number
---@return number low
---@return number high
local function widen(values, low, high)
  for _, value in ipairs(values) do
    low, high = math.min(low, value), math.max(high, value)
  end
  return low, high
end

---@class LinePlot
---@field label string for screen readers
---@field x AxisOptions
---@field y AxisOptions
---@field include number[]? what the y axis spans besides the data; zero if left out
---@field overlay (fun(x: Axis, y: Axis): Content)? drawn last
---@field series PlotSeries[] the first is drawn on top
---@field dots boolean? marks each point
---@field limits { name: string, value: number }[]? left out where they would flatten the data

---@param options LinePlot
---@return Markup? nil without a point
function plot.lines(options)
  local left, right = math.huge, -math.huge
  local low, high = widen(options.include or { 0.0 }, math.huge, -math.huge)
  for _, series in ipairs(options.series) do
    if series.xs then
      left, right = widen(series.xs, left, right)
    elseif series.ys[1] then
      left, right = widen({ 1, #series.ys }, left, right)
    end
    low, high = widen(series.ys, low, high)
  end
  if left > right then
    return nil
  end
  local reach = 2 * high
  local limits = tables.filter(options.limits or {}, function(limit)
    return limit.value <= reach
  end)
  for _, limit in ipairs(limits) do
    high = math.max(high, limit.value)
  end
  local x = plot.axis(left, right, LEFT, WIDTH - RIGHT, options.x)
  local y = plot.axis(low, high, HEIGHT - BOTTOM, TOP, options.y)
  local marks, legend = {}, {}
  for number, series in ipairs(options.series) do
    local color = "c" .. (series.color or (number - 1) % plot.COLORS + 1)
    local points = thinned(series, x, y)
    local dots = (options.dots or #points == 1)
      and h("path.dots." .. color, { d = "M" .. table.concat(points, "h0M") .. "h0" })
    local line = h("polyline." .. color, { points = table.concat(points, " ") })
    table.insert(marks, 1, { line, dots })
    legend[number] = h("span.key." .. color, series.name)
  end
  for _, limit in ipairs(limits) do
    local at = y.at(limit.value)
    marks[#marks + 1] = h("line.limit", { x1 = LEFT, x2 = WIDTH - RIGHT, y1 = at, y2 = at })
    legend[#legend + 1] = h("span.key.dashed", limit.name)
  end
  marks[#marks + 1] = options.overlay and options.overlay(x, y)
  return h(
    "figure",
    { framed(options.label, x, y, options.x.title, marks), h("figcaption", legend) }
  )
end

---@param options { label: string, values: number[], x: AxisOptions, caption: Content }
---@return Markup? nil without a value
function plot.histogram(options)
  if not options.values[1] then
    return nil
  end
  local low, high = widen(options.values, math.huge, -math.huge)
  local range_width = high - low
  if range_width <= 0 then
    range_width = math.max(math.abs(low), 1) / 10
  end
  local width = range_width / BINS
  local counts, most = {}, 0
  for _, value in ipairs(options.values) do
    local bin = math.min((value - low) // width, BINS - 1)
    counts[bin] = (counts[bin] or 0) + 1
    most = math.max(most, counts[bin])
  end
  local x = plot.axis(low, low + BINS * width, LEFT, WIDTH - RIGHT, options.x)
  local y = plot.axis(0, most, HEIGHT - BOTTOM, TOP, { whole = true })
  local bars = {}
  for bin = 0, BINS - 1 do
    if counts[bin] then
      local from, to = low + bin * width, low + (bin + 1) * width
      -- One frame in 100,000 must still show.
      local height = math.max(2, y.at(0) - y.at(counts[bin]))
      local range = format.value(from, options.x.unit) .. " to " .. format.value(to, options.x.unit)
      bars[#bars + 1] = h("rect.c1", {
        x = x.at(from),
        y = y.at(0) - height,
        width = math.max(1, x.at(to) - x.at(from) - 1),
        height = height,
        h("title", range .. ": " .. format.value(counts[bin])),
      })
    end
  end
  local drawn = framed(options.label, x, y, options.x.title, bars)
  return h("figure", { drawn, h("figcaption", { options.caption }) })
end

---@class Stretch
---@field class string
---@field from number
---@field to number? without it, a mark across the strip

---A bar for a table's cell, on a scale from 0 to `full`.
---@param full number
---@param stretches Stretch[]
---@return Markup
function plot.strip(full, stretches)
  ---@param value number
  ---@return string
  local function percent(value)
    return ("%.1f%%"):format(full > 0 and 100 * math.max(0, math.min(1, value / full)) or 0)
  end
  local shapes = tables.map(stretches, function(stretch)
    local from = percent(stretch.from)
    if not stretch.to then
      return h("line." .. stretch.class, { x1 = from, x2 = from, y2 = 16 })
    end
    local width = percent(stretch.to - stretch.from)
    return h("rect." .. stretch.class, { x = from, width = width, y = 3, height = 10 })
  end)
  return h("svg.strip", { ["aria-hidden"] = "true", shapes })
end

return plot
