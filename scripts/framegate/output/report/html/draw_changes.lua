-- The part of the page with the draws and shaders behind a regression.

local draw_changes = require "framegate.output.report.draw_changes"
local markup = require "framegate.output.report.html.markup"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local h = markup.element

local draw_changes_view = {}

local LINE_SELECTORS = { ["+"] = "ins", ["-"] = "del", ["@"] = "span.note" }

---@param shader ShaderChange
---@return Content
local function diff(shader)
  local lines = tables.map(draw_changes.diff_lines(shader), function(line)
    return h(LINE_SELECTORS[line:sub(1, 1)] or "span", line)
  end)
  return {
    h("p", draw_changes.shader_heading(shader, text.line)),
    lines[1] and h("pre.diff", lines),
  }
end

---@param found DrawChanges?
---@return Markup?
function draw_changes_view.render(found)
  if not found then
    return nil
  end
  local laid_out = draw_changes.table(found)
  return markup.panel(draw_changes.heading(found, text.line), {
    markup.table(laid_out.columns, laid_out.alignment, laid_out.rows),
    tables.map(draw_changes.remarks(found, text.line), function(remark)
      return h("p", remark)
    end),
    tables.map(found.shaders, diff),
  })
end

return draw_changes_view
