-- The right column: parameters, budgets, driver time and memory.

local format = require "framegate.util.format"
local graph = require "framegate.worker.view.overlay.graph"
local metrics = require "framegate.results.metrics"
local parameters = require "framegate.worker.view.parameters"
local pens = require "framegate.worker.view.overlay.pen"
local results = require "framegate.results"
local tables = require "framegate.util.tables"
local wording = require "framegate.results.wording"

local COLORS, ROW, PADDING, MARGIN = pens.COLORS, pens.ROW, pens.PADDING, pens.MARGIN

local cards = {}

local WIDTH, HEADING, GAP, CHANGE_WIDTH = 248, 26, 8, 54
local MOST_PARAMETERS, MOST_CHECKS = 10, 4

cards.ROOM = WIDTH + 2 * (PADDING + MARGIN)

---@class CardLine
---@field height number?
---@field draw fun(x: number, y: number)

---@class Card
---@field title string
---@field aside string?
---@field lines CardLine[]

---@param pen Pen
---@param value string
---@param color number[]
---@return CardLine[]
local function remark(pen, value, color)
  return tables.map(pen:wrap(value, WIDTH, 3), function(line)
    return {
      height = 16,
      draw = function(x, y)
        pen:text(line, x, y, { color = color })
      end,
    }
  end)
end

---@param pen Pen
---@param session ViewSession
---@param number integer
---@param name string
---@return CardLine
local function parameter_line(pen, session, number, name)
  local selected = name == session:selection()
  local function choose()
    session.selected, session.typing = number, nil
  end
  local function step(direction)
    choose()
    session:step_parameter(direction)
  end
  local function draw(x, y)
    local pointed_at = pen:region(x - 4, y, WIDTH + 8, ROW, choose, step)
    if selected or pointed_at then
      pen:rect(x - 4, y, WIDTH + 8, ROW - 1, COLORS.wash, 3)
    end
    local room = WIDTH
      - 40
      - pen:text(name, x, y + 2, { width = WIDTH / 2, color = not selected and COLORS.dim or nil })
    local typing = selected and session.typing
    local value = typing and typing .. "▏" or session:value_of(name)
    local changed = session.stage.current.sets[name] and COLORS.accent
    local style = { align = "right", width = room, color = typing and COLORS.warning or changed }
    local taken = pen:text(typing and value or value:match "[^/]*$", x + WIDTH - 14, y + 2, style)
    local steps = not typing and parameters.can_step(session.stage.current.scene.params[name])
    for direction, left in
      pairs(steps and (selected or pointed_at) and {
        [-1] = x + WIDTH - 32 - math.max(taken, 40),
        [1] = x + WIDTH - 12,
      } or {})
    do
      local over = pen:region(left, y, 16, ROW, function()
        step(direction)
      end, step)
      pen:text(
        direction > 0 and "▸" or "◂",
        left + 5,
        y + 2,
        { color = not over and COLORS.dim or nil }
      )
    end
  end
  return { draw = draw }
end

---@param pen Pen
---@param session ViewSession
---@return Card
local function parameters_card(pen, session)
  local names, lines = parameters.names(session.stage.current.scene), {}
  local first =
    math.max(1, math.min(session.selected - MOST_PARAMETERS // 2, #names - MOST_PARAMETERS + 1))
  for number = first, math.min(#names, first + MOST_PARAMETERS - 1) do
    lines[#lines + 1] = parameter_line(pen, session, number, names[number])
  end
  local aside = #lines < #names and ("%d to %d of %d"):format(first, first + #lines - 1, #names)
  return { title = "PARAMETERS", aside = aside or nil, lines = lines }
end

---@param pen Pen
---@param check Check
---@return CardLine
local function check_line(pen, check)
  local color = ({ passed = COLORS.good, failed = COLORS.bad })[check.status] or COLORS.warning
  local function draw(x, y)
    local subject, measure = wording.subject(check)
    local value, relation, limit = table.unpack(wording.comparison(check))
    local verdict = check.value
      and ("%s %s %s"):format(value:gsub(" ms$", ""), relation:gsub("<=", "≤"), limit)
    local room = WIDTH
      - 8
      - pen:text(verdict or "unavailable", x + WIDTH, y + 1, { color = color, align = "right" })
    pen:text(subject, x, y + 1, { width = room })
    local left = x
      + 6
      + pen:text(measure, x, y + 16, { size = 10, color = COLORS.dim, width = 120 })
    left = math.max(left, x + 80)
    -- The limit stands at the same place in every meter.
    local width = x + WIDTH - left
    pen:rect(left, y + 21, width, 4, COLORS.wash, 2)
    pen:rect(
      left,
      y + 21,
      check.value and math.min(1, results.limit_usage(check) * 0.75) * width or 0,
      4,
      color,
      2
    )
    pen:rect(math.floor(left + 0.75 * width), y + 18, 1, 10, COLORS.text)
  end
  return { height = 33, draw = draw }
end

---The checks that are furthest over their limits, or closest to them.
---@param pen Pen
---@param shown Figures
---@return Card
local function budgets_card(pen, shown)
  local worst, passed = {}, 0
  for _, check in ipairs(shown.checks) do
    passed = passed + (check.status == "passed" and 1 or 0)
    worst[#worst + 1] = check
    local least = #worst
    for at, other in ipairs(worst) do
      least = results.limit_usage(other) < results.limit_usage(worst[least]) and at or least
    end
    if #worst > MOST_CHECKS then
      table.remove(worst, least)
    end
  end
  local lines = tables.map(worst, function(check)
    return check_line(pen, check)
  end)
  for _, mistake in ipairs(shown.mistakes) do
    tables.append(lines, remark(pen, mistake, COLORS.warning))
  end
  return {
    title = "BUDGETS",
    aside = ("%d of %d hold"):format(passed, #shown.checks + #shown.mistakes),
    lines = lines,
  }
end

---@param pen Pen
---@param session ViewSession
---@param label string
---@param value string
---@param decorate fun(x: number, y: number)?
---@return CardLine
local function figure_line(pen, session, label, value, decorate)
  local function draw(x, y)
    local right = x + WIDTH - (session.pinned and CHANGE_WIDTH or 0)
    local room = right - x - 8 - pen:text(value, right, y + 1, { align = "right" })
    pen:text(label, x, y + 1, { color = COLORS.dim, width = room })
    if decorate then
      decorate(x, y)
    end
  end
  return { height = 17, draw = draw }
end

---@param pen Pen
---@param session ViewSession
---@param shown Figures
---@param metric Metric
---@return CardLine? line nil if the figure is zero, and was when pinned
local function metric_line(pen, session, shown, metric)
  local figure = shown:get("frame", metric.name)
  local pinned = session.pinned and session.pinned:get("frame", metric.name)
  if not figure or figure.value + (pinned and pinned.value or 0) == 0 then
    return nil
  end
  return figure_line(
    pen,
    session,
    metric.name,
    format.value(figure.value, metric.unit),
    function(x, y)
      if session.pinned then
        pen:change(figure, pinned, x + WIDTH, y + 1)
      end
    end
  )
end

local BESIDE_GROUPS = { "script", "cpu", "draw_calls", "dispatches", "triangles", "upload_bytes" }

---@param pen Pen
---@param session ViewSession
---@param shown Figures
---@return Card
local function driver_card(pen, session, shown)
  local times, counts = {}, {}
  for _, metric in ipairs(metrics.all) do
    if metric.group or tables.find(BESIDE_GROUPS, metric.name) then
      local list = metric.unit == "ms" and times or counts
      list[#list + 1] = metric_line(pen, session, shown, metric)
    end
  end
  tables.append(times, counts)
  return { title = "CPU AND DRIVER", aside = "per frame", lines = times }
end

---@param pen Pen
---@param session ViewSession
---@param shown Figures
---@return Card
local function memory_card(pen, session, shown)
  local memory = session.memory --[[@as MemoryDocument]]
  local usage = session.driver_memory.usage
  local lines = {
    metric_line(pen, session, shown, metrics.find "memory" --[[@as Metric]]),
  }
  local largest = table.move(memory.labels, 1, 3, 1, {})
  local function draw_bar(x, y)
    pen:rect(x, y + 2, WIDTH, 6, COLORS.faint, 1)
    for number, account in ipairs(largest) do
      local width = WIDTH * account.bytes / memory.bytes
      pen:rect(x, y + 2, width, 6, graph.color(number), 1)
      x = x + width
    end
  end
  lines[#lines + 1] = { height = 12, draw = draw_bar }
  for number, account in ipairs(largest) do
    local label = account.label == "unlabelled" and "unlabelled " .. account.kind or account.label
    lines[#lines + 1] = figure_line(
      pen,
      session,
      "   " .. label,
      format.value(account.bytes, "bytes"),
      function(x, y)
        pen:rect(x, y + 5, 6, 6, graph.color(number), 3)
      end
    )
  end
  lines[#lines + 1] = figure_line(
    pen,
    session,
    "memory_driver",
    usage and format.value(usage, "bytes") or "unavailable"
  )
  return { title = "MEMORY", lines = lines }
end

---Leaves out the lines that the window has no room for.
---@param pen Pen
---@param card Card
---@param top number
---@return number next_top
local function draw_card(pen, card, top)
  local x, bottom, tops = pen.width - MARGIN - PADDING - WIDTH, top + HEADING, {}
  for at, line in ipairs(card.lines) do
    if bottom + (line.height or ROW) + 2 * GAP > pen.height then
      break
    end
    tops[at], bottom = bottom, bottom + (line.height or ROW)
  end
  if not tops[1] then
    return top
  end
  pen:panel(x - PADDING, top, WIDTH + 2 * PADDING, bottom + GAP - top)
  pen:text(card.title, x, top + 9, { size = 10, bold = true, color = COLORS.dim })
  pen:text(card.aside or "", x + WIDTH, top + 9, { size = 10, color = COLORS.dim, align = "right" })
  for at, y in ipairs(tops) do
    card.lines[at].draw(x, y)
  end
  return bottom + 2 * GAP
end

---@param pen Pen
---@param session ViewSession
---@param shown Figures?
function cards.draw(pen, session, shown)
  local top = draw_card(pen, parameters_card(pen, session), MARGIN)
  if shown then
    top = draw_card(pen, budgets_card(pen, session.figures --[[@as Figures]]), top)
    top = draw_card(pen, driver_card(pen, session, shown), top)
    draw_card(pen, memory_card(pen, session, shown), top)
  end
end

return cards
