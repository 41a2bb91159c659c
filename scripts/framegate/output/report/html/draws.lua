-- The panel with a run's draws and dispatches.

local draw_list = require "framegate.output.report.draw_list"
local markup = require "framegate.output.report.html.markup"
local plot = require "framegate.output.report.html.plot"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local h = markup.element

local draws_view = {}

local SHOWN, FOLDED = 15, 500
local BAR_COLUMN = 3

---@param all DrawRow[]
---@param first integer
---@param last integer
---@return Markup?
local function rows_table(all, first, last)
  local rows = tables.map(table.move(all, first, math.min(last, #all), 1, {}), function(row)
    local cells = draw_list.cells(row) --[[@as Content[] ]]
    local has_bar = row.gpu and all[1].gpu > 0
    local bar = has_bar and plot.strip(all[1].gpu, { { class = "c1", from = 0, to = row.gpu } })
    table.insert(cells, BAR_COLUMN, bar or "")
    return cells
  end)
  local headings = tables.merge(draw_list.HEADINGS)
  table.insert(headings, BAR_COLUMN, "")
  return markup.table(headings, "llwrrrll", rows)
end

---@param run RunDocument
---@return Content
function draws_view.render(run)
  if not run.draws then
    return run.draws_problem and h("p.note", "unavailable: " .. text.line(run.draws_problem))
  end
  local all = run.draws.rows
  local folded = rows_table(all, SHOWN + 1, SHOWN + FOLDED)
  local more = ("the next %d of %d"):format(math.min(FOLDED, #all - SHOWN), #all)
  return {
    rows_table(all, 1, SHOWN) or "No draws or dispatches.",
    folded and markup.fold(more, folded) or "",
    markup.table(draw_list.SUM_HEADINGS, draw_list.SUM_ALIGNMENT, draw_list.sums(run, 2)) or "",
    tables.map(draw_list.notes(run.draws), function(note)
      return h("p.note", note)
    end),
  }
end

return draws_view
