-- The right column: parameters, budgets, driver time and memory. Each card is first made as a list of
-- lines, so that its height is known before it is drawn.

local check_wording = require "framegate.results.check_wording"
local filepath = require "framegate.util.filepath"
local format = require "framegate.util.format"
local graph = require "framegate.worker.view.overlay.graph"
local metrics = require "framegate.results.metrics"
local parameters = require "framegate.worker.view.parameters"
local pens = require "framegate.worker.view.overlay.pen"
local results = require "framegate.results"
local tables = require "framegate.util.tables"

local COLORS, ROW, PADDING, MARGIN = pens.COLORS, pens.ROW, pens.PADDING, pens.MARGIN

local cards = {}

local WIDTH, HEADING, GAP, CHANGE_WIDTH = 248, 26, 8, 54
local STATUS_COLORS = { passed = COLORS.good, failed = COLORS.bad }
-- The limit stands at the same place in every meter.
local LIMIT_AT = 0.75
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
    session.selected = number
    session.typing = nil
  end
  local function step(direction)
    choose()
    session:step_parameter(direction)
  end
  local function draw_arrow(direction, x, y)
    local pointed_at = pen:region(x, y, 16, ROW, function()
      step(direction)
    end, step)
    local color = pointed_at and COLORS.text or COLORS.dim
    pen:text(direction > 0 and "▸" or "◂", x + 5, y + 2, { color = color })
  end
  local function draw(x, y)
    local version = session.stage.current
    local pointed_at = pen:region(x - 4, y, WIDTH + 8, ROW, choose, step)
    if selected or pointed_at then
      pen:rect(x - 4, y, WIDTH + 8, ROW - 1, COLORS.wash, 3)
    end
    local name_style = { width = WIDTH / 2, color = selected and COLORS.text or COLORS.dim }
    local style = { align = "right", width = WIDTH - 40 - pen:text(name, x, y + 2, name_style) }
    if selected and session.typing then
      style.color = COLORS.warning
      pen:text(session.typing .. "▏", x + WIDTH - 14, y + 2, style)
      return
    end
    style.color = version.sets[name] and COLORS.accent or COLORS.text
    local taken = pen:text(filepath.name(session:value_of(name)), x + WIDTH - 14, y + 2, style)
    if (selected or pointed_at) and parameters.can_step(version.scene.params[name]) then
      draw_arrow(-1, x + WIDTH - 32 - math.max(taken, 40), y)
      draw_arrow(1, x + WIDTH - 12, y)
    end
  end
  return { draw = draw }
end

---@param pen Pen
---@param session ViewSession
---@return Card
local function parameters_card(pen, session)
  local names = parameters.names(session.stage.current.scene)
  local lines = {}
  local first =
    math.max(1, math.min(session.selected - MOST_PARAMETERS // 2, #names - MOST_PARAMETERS + 1))
  for number = first, math.min(#names, first + MOST_PARAMETERS - 1) do
    lines[#lines + 1] = parameter_line(pen, session, number, names[number])
  end
  local card = { title = "PARAMETERS", lines = lines }
  if #lines < #names then
    card.aside = ("%d to %d of %d"):format(first, first + #lines - 1, #names)
  end
  return card
end

---@param pen Pen
---@param check Check
---@return CardLine
local function check_line(pen, check)
  local color = STATUS_COLORS[check.status] or COLORS.warning
  local function draw(x, y)
    local subject, measure = check_wording.subject(check)
    local value, relation, limit = table.unpack(check_wording.cells(check))
    local verdict = "unavailable"
    if check.value then
      verdict = ("%s %s %s"):format(value:gsub(" ms$", ""), relation:gsub("<=", "≤"), limit)
    end
    local verdict_width = pen:text(verdict, x + WIDTH, y + 1, { color = color, align = "right" })
    pen:text(subject, x, y + 1, { width = WIDTH - 8 - verdict_width })
    local measure_width =
      pen:text(measure, x, y + 16, { size = 10, color = COLORS.dim, width = 120 })
    local left = math.max(x + 6 + measure_width, x + 80)
    local width = x + WIDTH - left
    pen:rect(left, y + 21, width, 4, COLORS.wash, 2)
    if check.value then
      local filled = math.min(1, results.limit_usage(check) * LIMIT_AT)
      pen:rect(left, y + 21, filled * width, 4, color, 2)
    end
    pen:rect(math.floor(left + LIMIT_AT * width), y + 18, 1, 10, COLORS.text)
  end
  return { height = 33, draw = draw }
end

---The few checks that are furthest over their limits, or closest to them, in their own order.
---@param checks Check[]
---@return Check[]
local function worst_checks(checks)
  local worst = {}
  for _, check in ipairs(checks) do
    worst[#worst + 1] = check
    if #worst > MOST_CHECKS then
      local safest = #worst
      for at, other in ipairs(worst) do
        if results.limit_usage(other) < results.limit_usage(worst[safest]) then
          safest = at
        end
      end
      table.remove(worst, safest)
    end
  end
  return worst
end

---@param pen Pen
---@param shown Figures
---@return Card
local function budgets_card(pen, shown)
  local passed = #tables.filter(shown.checks, function(check)
    return check.status == "passed"
  end)
  local lines = tables.map(worst_checks(shown.checks), function(check)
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

-- The metrics that the driver's card shows besides the groups of driver calls.
local DRIVER_CARD_METRICS =
  { "script", "cpu", "draw_calls", "dispatches", "triangles", "upload_bytes" }

---@param pen Pen
---@param session ViewSession
---@param shown Figures
---@return Card
local function driver_card(pen, session, shown)
  local times, counts = {}, {}
  for _, metric in ipairs(metrics.all) do
    if metric.group or tables.find(DRIVER_CARD_METRICS, metric.name) then
      local list = metric.unit == "ms" and times or counts
      local line = metric_line(pen, session, shown, metric)
      if line then
        list[#list + 1] = line
      end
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
  local x = pen.width - MARGIN - PADDING - WIDTH
  local bottom = top + HEADING
  local tops = {}
  for at, line in ipairs(card.lines) do
    if bottom + (line.height or ROW) + 2 * GAP > pen.height then
      break
    end
    tops[at] = bottom
    bottom = bottom + (line.height or ROW)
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
