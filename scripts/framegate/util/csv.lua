-- Values as cells of CSV (RFC 4180).

local text = require "framegate.util.text"

local csv = {}

---Text that a spreadsheet would take for a formula gets an apostrophe. So does text that starts
---with one, so that a program can undo it.
---@param value any
---@return string
function csv.cell(value)
  if type(value) == "number" then
    return (math.type(value) == "integer" and "%d" or "%.15g"):format(value)
  elseif type(value) == "string" then
    local guard = (value:match "^%s*[=+@-]" or value:match "^['\t]") and "'" or ""
    return '"' .. guard .. text.lines(value):gsub('"', '""') .. '"'
  end
  return value == nil and "" or value and "1" or "0"
end

---@param ... any nil is an empty cell
---@return string
function csv.cells(...)
  local cells = table.pack(...)
  for at = 1, cells.n do
    cells[at] = csv.cell(cells[at])
  end
  return table.concat(cells, ",")
end

return csv
