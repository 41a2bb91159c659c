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
      local width = widths[at]
      if width > 0 then -- a column with no text at all is left out
        cells[#cells + 1] = text.pad(cell, alignment:sub(at, at) == "r" and -width or width)
      end
    end
    lines[number] = table.concat(cells, "  "):gsub(" +$", "")
  end
  return lines
end

return columns
