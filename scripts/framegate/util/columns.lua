-- Rows of text in aligned columns.

local text = require "framegate.util.text"

local columns = {}

---@param rows string[][]
---@param alignment string a letter for each column, "l" or "r"
---@return string[] lines
function columns.align(rows, alignment)
  local widths = {}
  for _, row in ipairs(rows) do
    for at, cell in ipairs(row) do
      widths[at] = math.max(widths[at] or 0, text.width(cell))
    end
  end
  local lines = {}
  for number, row in ipairs(rows) do
    local cells = {}
    for at, cell in ipairs(row) do
      local width = alignment:sub(at, at) == "r" and -widths[at] or widths[at]
      cells[#cells + 1] = width ~= 0 and text.pad(cell, width) or nil
    end
    lines[number] = table.concat(cells, "  "):gsub(" +$", "")
  end
  return lines
end

return columns
