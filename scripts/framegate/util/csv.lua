-- Values as cells of CSV (RFC 4180).

local text = require "framegate.util.text"

local csv = {}

---Text that a spreadsheet would take for a formula gets an apostrophe. So does text that starts
---with one, so that a program can undo it.
---@param value any
---@return string
function csv.cell(value)
  if value == nil then
    return ""
  elseif math.type(value) == "integer" then
    return ("%d"):format(value)
  elseif type(value) == "number" then
    return ("%.15g"):format(value)
  elseif type(value) == "string" then
    local needs_guard = value:match "^%s*[=+@-]" or value:match "^['\t]"
    return '"' .. (needs_guard and "'" or "") .. text.lines(value):gsub('"', '""') .. '"'
  end
  return value and "1" or "0"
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
