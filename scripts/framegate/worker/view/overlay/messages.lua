-- What the overlay says in words: its state, notices, errors and the help.

local controls = require "framegate.worker.view.controls"
local pens = require "framegate.worker.view.overlay.pen"
local wording = require "framegate.results.wording"

local COLORS, PADDING, MARGIN = pens.COLORS, pens.PADDING, pens.MARGIN

local messages = {}

local PILL, LINE, MOST_ERROR_LINES = 24, 16, 12

---A row of short labels along the bottom edge.
---@param pen Pen
---@param session ViewSession
function messages.status(pen, session)
  local x, y = MARGIN, pen.height - MARGIN - PILL

  ---@param label string
  ---@param color number[]
  local function pill(label, color)
    local style = { color = color, width = math.max(40, pen.width - x - MARGIN - 20) }
    local width = math.min(style.width, pen:measure(label, style)) + 20
    pen:rect(x, y, width, PILL, COLORS.panel, PILL / 2)
    pen:text(label, x + 10, y + 5, style)
    x = x + width + 6
  end
  if not session.hidden then
    pill("H  help", COLORS.dim)
    if session.paused then
      pill(("paused at frame %d"):format(session.stage.index), COLORS.warning)
    end
    if session.pinned then
      local label = session.pinned_label ~= "" and session.pinned_label or "the defaults"
      pill("pinned at " .. label, COLORS.accent)
    end
  end
  if session.notice then
    pill(session.notice.text:match "[^\n]*", session.notice.bad and COLORS.bad or COLORS.text)
  end
end

---@param pen Pen
---@param session ViewSession
---@param problem Stop
function messages.problem(pen, session, problem)
  local message = wording.stop(problem):gsub("^error: ", "")
  local edges = 2 * PADDING + 4
  local lines = pen:wrap(message, pen.width - 2 * MARGIN - edges, MOST_ERROR_LINES)
  local width = 452 -- enough for the heading
  for _, line in ipairs(lines) do
    width = math.max(width, math.ceil(pen:measure(line)) + edges)
  end
  local height = 42 + #lines * LINE
  local x, y = MARGIN + PADDING + 4, pen.height - MARGIN - PILL - 8 - height
  pen:panel(MARGIN, y, width, height, COLORS.solid)
  pen:rect(MARGIN, y, width, height, COLORS.bad_wash, 8)
  pen:rect(MARGIN + 5, y + 8, 3, height - 16, COLORS.bad, 1.5)
  local taken = pen:text("Error", x, y + 9, { size = 13, bold = true, color = COLORS.bad })
  local state = session.stage.current.run and "the last good version is running"
    or "the scene has stopped"
  pen:text(state .. "; save a file to try again", x + taken + 10, y + 10, { color = COLORS.dim })
  for at, line in ipairs(lines) do
    local quotes_source = line:match "^%s"
    pen:text(line, x, y + 16 + at * LINE, { color = quotes_source and COLORS.warning })
  end
end

---@param pen Pen
function messages.help(pen)
  local width, row = 500, 20
  local height = 52 + #controls.BINDINGS * row
  local x, y = (pen.width - width) // 2, (pen.height - height) // 2
  pen:rect(0, 0, pen.width, pen.height, COLORS.well)
  pen:panel(x, y, width, height, COLORS.solid)
  pen:text("Keys and mouse", x + width / 2, y + 12, { size = 15, bold = true, align = "center" })
  for at, binding in ipairs(controls.BINDINGS) do
    local top = y + 22 + at * row
    local is_key = #binding.keys > 0
    local style = { align = "right", color = is_key and COLORS.accent or COLORS.dim }
    if is_key then
      local taken = pen:measure(binding.label)
      pen:rect(x + 144 - taken, top - 1, taken + 12, row - 3, COLORS.wash, 4)
    end
    pen:text(binding.label, x + 150, top, style)
    pen:text(binding.help, x + 170, top)
  end
end

return messages
