-- The section tree. A child's bar starts where the one before it ends, so the bars read as a
-- timeline of the section in focus.

local graph = require "framegate.worker.view.overlay.graph"
local pens = require "framegate.worker.view.overlay.pen"
local tables = require "framegate.util.tables"

local COLORS, ROW = pens.COLORS, pens.ROW

local tree = {}

-- From the left edge: the bar, and where each column of figures ends.
local BAR_LEFT, BAR_WIDTH, COLUMNS = 128, 132, { 318, 374, 428 }
local INDENT, DEEPEST_INDENT = 11, 5
-- A longer list starts folded, or it would push its siblings out of sight.
local MOST_CHILDREN = 16
local MOST_ROWS = 100

---@class TreeRow
---@field section Section
---@field start number? the sum of the figures before it in the focus; nil outside that
---@field color number[]
---@field folded boolean

---A row for each section that is not folded away, parents first.
---@param session ViewSession
---@param shown Figures
---@param focus Section
---@return TreeRow[]
function tree.rows(session, shown, focus)
  local rows, colors = {}, {}
  for number, section in ipairs(graph.series(focus)) do
    colors[section] = graph.color(number)
  end
  if not next(colors) then
    colors[focus] = COLORS.accent
  end

  ---@param section Section
  ---@param start number?
  ---@param inherited number[]
  local function add(section, start, inherited)
    if section == focus then
      start = 0
    end
    local color = colors[section] or inherited
    local folded = session.folded[section.path]
    if folded == nil then
      folded = section.depth > 0 and #section.children > MOST_CHILDREN
    end
    rows[#rows + 1] = { section = section, start = start, color = color, folded = folded }
    if folded then
      return
    end
    for _, child in ipairs(section.children) do
      add(child, start, color)
      if #rows >= session.scroll + MOST_ROWS then
        start = nil -- rows below the window need no statistics
      elseif start then
        local figure = shown:get(child.path, session.metric)
        start = start + (figure and figure.value or 0)
      end
    end
  end
  add(shown.data.sections[1], nil, COLORS.dim)
  return rows
end

---@class TreeSubject
---@field session ViewSession
---@field shown Figures
---@field metric Metric
---@field latest PastFrame for the thin bars
---@field focus Section
---@field rows TreeRow[]
---@field visible integer how many of them fit

---A thick bar for the section's figure, a thin one for its latest frame, and a mark at its limit.
---@param pen Pen
---@param subject TreeSubject
---@param row TreeRow
---@param x number
---@param y number
local function draw_bar(pen, subject, row, x, y)
  local shown, path, name = subject.shown, row.section.path, subject.metric.name
  local figure, whole = shown:get(path, name), shown:get(subject.focus.path, name)
  if not (row.start and figure and whole and whole.value > 0) then
    return
  end
  pen:rect(x, y + 4, BAR_WIDTH, 11, COLORS.well, 2)
  local pinned = subject.session.pinned
  local before = pinned and pinned:get(subject.focus.path, name)
  local span = 1.1 * math.max(whole.value, before and before.value or 0)

  ---@param value number
  ---@return number
  local function reach(value)
    return x + math.min(1, (row.start + value) / span) * BAR_WIDTH
  end
  local left = math.min(reach(0), x + BAR_WIDTH - 1)
  local least = figure.value > 0 and 1 or 0
  pen:rect(left, y + 4, math.max(least, reach(figure.value) - left), 8, row.color, 1.5)
  local latest = graph.value(subject.latest, path, subject.metric)
  pen:rect(left, y + 13, reach(latest or 0) - left, 2, tables.merge(row.color, { [4] = 0.6 }))
  local limit, failed = shown:limit(path, name)
  if limit and row.start + limit <= span then
    pen:rect(reach(limit), y + 4, reach(figure.value) - reach(limit), 8, COLORS.over)
    pen:rect(math.floor(reach(limit)) - 1, y + 3, 2, 13, failed and COLORS.bad or COLORS.good)
  end
end

---@param shown Figures
---@param section Section
---@param folded boolean
---@return boolean whether a budget fails on it, or out of sight inside it
local function is_failing(shown, section, folded)
  for _, check in ipairs(shown.checks_of[section.path] or {}) do
    if check.status == "failed" then
      return true
    end
  end
  if not folded then
    return false
  end
  for _, child in ipairs(section.children) do
    if is_failing(shown, child, true) then
      return true
    end
  end
  return false
end

---@param metric Metric
---@return string name of the time in the last column
local function companion(metric)
  return metric.name == "gpu" and "cpu" or "gpu"
end

---@param pen Pen
---@param subject TreeSubject
---@param row TreeRow
---@param x number
---@param y number
---@param scroll fun(direction: 1|-1)
local function draw_row(pen, subject, row, x, y, scroll)
  local session, shown, metric = subject.session, subject.shown, subject.metric
  local section = row.section
  local failing = is_failing(shown, section, row.folded)
  local pointed_at = pen:region(x - 4, y, graph.WIDTH + 8, ROW, function()
    session.focus = session.focus == section.path and "frame" or section.path
  end, scroll)
  if failing then
    pen:rect(x - 4, y, graph.WIDTH + 8, ROW - 1, COLORS.bad_wash, 3)
  end
  if pointed_at or (section == subject.focus and section.parent) then
    pen:rect(x - 4, y, graph.WIDTH + 8, ROW - 1, COLORS.wash, 3)
  end
  local left = x + INDENT * math.min(section.depth, DEEPEST_INDENT)
  if section.children[1] then
    pen:text(row.folded and "▸" or "▾", left, y + 2, { color = COLORS.dim })
    pen:region(left - 4, y, INDENT + 4, ROW, function()
      session.folded[section.path] = not row.folded
    end, scroll)
  end
  local color = failing and COLORS.bad or COLORS.text
  pen:text(
    section.name,
    left + INDENT,
    y + 2,
    { color = color, width = x + BAR_LEFT - left - INDENT - 4 }
  )
  draw_bar(pen, subject, row, x + BAR_LEFT, y)

  local figure = shown:get(section.path, metric.name)
  local aside = { color = COLORS.dim, align = "right" }
  pen:text(
    pens.brief(figure and figure.value, metric.unit),
    x + COLUMNS[1],
    y + 2,
    { color = color, align = "right" }
  )
  if session.pinned then
    pen:change(figure, session.pinned:get(section.path, metric.name), x + COLUMNS[2], y + 2)
  else
    pen:text(pens.brief(figure and figure.p95, metric.unit), x + COLUMNS[2], y + 2, aside)
  end
  local other = shown:get(section.path, companion(metric))
  pen:text(pens.brief(other and other.value, "ms"), x + COLUMNS[3], y + 2, aside)
end

---A heading, and then the rows that fit.
---@param pen Pen
---@param subject TreeSubject
---@param x number
---@param y number
function tree.draw(pen, subject, x, y)
  local session, rows, metric = subject.session, subject.rows, subject.metric
  local heading = { size = 10, color = COLORS.dim, align = "right" }
  pen:text("SECTIONS", x, y + 4, { size = 10, color = COLORS.dim, bold = true })
  pen:text(metric.name .. (metric.unit == "ms" and " ms" or ""), x + COLUMNS[1], y + 4, heading)
  pen:text(session.pinned and "change" or "p95", x + COLUMNS[2], y + 4, heading)
  pen:text(companion(metric) .. " ms", x + COLUMNS[3], y + 4, heading)

  session.scroll = math.max(0, math.min(session.scroll, #rows - subject.visible))
  local function scroll(direction)
    session.scroll = session.scroll - 3 * direction
  end
  for at = 1, subject.visible do
    draw_row(pen, subject, rows[session.scroll + at], x, y + at * ROW, scroll)
  end
  if subject.visible < #rows then
    local each = subject.visible * ROW / #rows
    local length = math.max(4, subject.visible * each)
    pen:rect(x + graph.WIDTH + 6, y + ROW + session.scroll * each, 3, length, COLORS.faint, 1.5)
  end
end

return tree
