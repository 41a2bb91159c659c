-- The graph of recent frames: a column for each, stacked from one section's children.

local format = require "framegate.util.format"
local history = require "framegate.worker.view.history"
local pens = require "framegate.worker.view.overlay.pen"
local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"

local COLORS = pens.COLORS

local graph = {}

local COLUMN, HEADROOM, MOST_SERIES = 2, 14, 32
graph.WIDTH, graph.HEIGHT = history.KEPT * COLUMN, 104

---The sections that the graph stacks, and so the tree's colours: the focus's children. It looks past
---an only child that has children of its own.
---@param focus Section
---@return Section[]
function graph.series(focus)
  local parent = focus
  while #parent.children == 1 and parent.children[1].children[1] do
    parent = parent.children[1]
  end
  return table.move(parent.children, 1, MOST_SERIES, 1, {})
end

---@param number integer
---@return number[]
function graph.color(number)
  return pens.SERIES[(number - 1) % #pens.SERIES + 1]
end

---@param frame PastFrame
---@param path string
---@param metric Metric
---@return number?
function graph.value(frame, path, metric)
  local id = frame.epoch.ids[path]
  if not id or frame.epoch.unavailable[metric.name] then
    return nil
  end
  local divisor = metric.unit == "ms" and 1e6 or nil -- times are kept in nanoseconds
  return history.value(frame, id, metric.name, divisor) or nil
end

---@param frames PastFrame[]
---@param x number from the graph's top left
---@param y number
---@return PastFrame?
function graph.frame_at(frames, x, y)
  if x < 0 or x >= graph.WIDTH or y < 0 or y >= graph.HEIGHT then
    return nil
  end
  return frames[#frames - history.KEPT + x // COLUMN + 1] -- the latest is at the right edge
end

---A round figure above nearly all the frames, so that one spike does not flatten the rest.
---@param totals number[]
---@param marks number[] lines to keep in sight, unless they are far above
---@param unit Unit
---@return number
local function ceiling_for(totals, marks, unit)
  local most = totals[1] and stats.percentile(stats.sorted(totals), 97) or 0
  local needed = most
  for _, mark in ipairs(marks) do
    if mark <= 4 * most then
      needed = math.max(needed, mark)
    end
  end
  needed = math.max(needed * 1.08, unit == "ms" and 0.001 or 2)
  local base = unit == "bytes" and 2 or 10
  local power = base ^ math.floor(math.log(needed, base))
  for _, factor in ipairs { 1.2, 1.6, 2, 2.4, 3, 4, 5, 6, 8 } do
    if factor * power >= needed then
      return factor * power
    end
  end
  return 10 * power
end

---A line where each epoch began, and its label if there is room.
---@param pen Pen
---@param frames PastFrame[]
---@param x number
---@param y number
local function mark_changes(pen, frames, x, y)
  local free_from = x + graph.WIDTH
  for at = #frames, 2, -1 do
    local label = frames[at].epoch ~= frames[at - 1].epoch and frames[at].epoch.label
    if label then
      local left = x + graph.WIDTH - (#frames - at + 1) * COLUMN
      local style = { size = 10, color = COLORS.text, align = "right", width = 120 }
      pen:rect(left, y, 1, graph.HEIGHT, COLORS.dim)
      if left <= free_from and left - x > 60 + math.min(120, pen:measure(label, style)) then
        free_from = left - 8 - pen:text(label, left - 3, y + 1, style)
      end
    end
  end
end

---@class GraphSubject
---@field frames PastFrame[]
---@field focus Section
---@field metric Metric
---@field limit number?
---@field failed boolean?
---@field pinned number?
---@field pointed_at PastFrame?

---@param pen Pen
---@param subject GraphSubject
---@param x number
---@param y number
function graph.draw(pen, subject, x, y)
  local frames, metric = subject.frames, subject.metric
  local series = graph.series(subject.focus)
  local totals = tables.filter_map(frames, function(frame)
    return graph.value(frame, subject.focus.path, metric)
  end)
  local ceiling = ceiling_for(totals, { subject.limit or 0, subject.pinned or 0 }, metric.unit)
  local bottom = y + graph.HEIGHT

  ---@param value number
  ---@return number y
  local function level(value)
    return bottom - math.min(1, value / ceiling) * (graph.HEIGHT - HEADROOM)
  end

  pen:rect(x, y, graph.WIDTH, graph.HEIGHT, COLORS.well, 3)
  pen:rect(x, level(ceiling), graph.WIDTH, 1, COLORS.wash)
  pen:rect(x, level(ceiling / 2), graph.WIDTH, 1, COLORS.wash)
  for at, frame in ipairs(frames) do
    local left = x + graph.WIDTH - (#frames - at + 1) * COLUMN
    local sum = 0
    local total = graph.value(frame, subject.focus.path, metric) or 0
    pen:rect(
      left,
      level(total),
      COLUMN,
      bottom - level(total),
      series[1] and COLORS.faint or COLORS.accent
    )
    for number, section in ipairs(series) do
      local below = level(sum)
      sum = sum + (graph.value(frame, section.path, metric) or 0)
      pen:rect(left, level(sum), COLUMN, below - level(sum), graph.color(number))
    end
    if subject.limit and total > subject.limit then
      pen:rect(left, level(total) - 2, COLUMN, level(subject.limit) - level(total) + 2, COLORS.over)
    end
    if total > ceiling then
      pen:rect(left, level(total) - 3, COLUMN, 2, COLORS.text)
    end
    if frame == subject.pointed_at then
      pen:rect(left, y, COLUMN, graph.HEIGHT, COLORS.text)
    end
  end
  mark_changes(pen, frames, x, y)
  pen:text(
    totals[1] and format.value(ceiling, metric.unit) or "",
    x + 4,
    y + 1,
    { size = 10, color = COLORS.dim }
  )

  ---@param value number
  ---@param label string
  ---@param color number[]
  ---@param left number
  local function rule(value, label, color, left)
    if value <= ceiling then
      local top = math.floor(level(value))
      local style = { size = 10, color = color }
      pen:rect(x, top - 1, graph.WIDTH, 3, COLORS.well)
      pen:dashes(x, top, graph.WIDTH, color)
      pen:rect(
        left,
        math.min(top - 6, bottom - 13),
        pen:measure(label, style) + 8,
        13,
        COLORS.solid,
        3
      )
      pen:text(label, left + 4, math.min(top - 6, bottom - 13), style)
    end
  end
  if subject.pinned then
    rule(subject.pinned, "pinned", COLORS.text, x + 110)
  end
  if subject.limit then
    local label = "budget " .. format.value(subject.limit, metric.unit)
    rule(subject.limit, label, subject.failed and COLORS.bad or COLORS.good, x + 4)
  end
end

return graph
