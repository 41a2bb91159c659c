-- The figures in PresentMon's cells, as it writes them or as a spreadsheet has saved them.

local rows = require "framegate.measure.recordings.presentmon.rows"

local numbers = {}

local NO_VALUE = { [""] = true, na = true, ["n/a"] = true, ["#n/a"] = true }
local AS_WRITTEN = "; load the file that PresentMon wrote"

---@class NumberReader Reads the times of one file, which must all have the same decimal mark.
---@field file PresentMonFile
---@field mark string?
---@field mark_is_sure boolean?
---@field doubtful { line: integer, title: string, cell: string }? the first that may be in thousands
local Reader = {}
Reader.__index = Reader

---@param file PresentMonFile
---@return NumberReader
function numbers.reader(file)
  return setmetatable({ file = file }, Reader)
end

---A spreadsheet that expects decimal commas takes 1.5667 for 15667, and saves that or "15.667". It
---leaves 0.5275 alone, so only a figure such as 16.3995 shows that the point is still a decimal one.
---@param whole string
---@param mark string
---@param fraction string
---@return boolean is_doubtful
function Reader:note_mark(whole, mark, fraction)
  if mark == "" then
    return #whole >= 5
  end
  local is_below_one = not whole:find "[1-9]"
  local may_be_grouped = #fraction == 3 and #whole <= 3 and not is_below_one
  local is_usual = (mark == ".") == (self.file.delimiter == ",")
  if may_be_grouped then
    return not is_usual
  end
  self.mark_is_sure = self.mark_is_sure or mark == "," or not is_below_one
  return false
end

---@param cell string
---@param title string of its column
---@param line integer
---@return number? value nil if the cell says that there is none
---@return number? step the value of its last digit
function Reader:read(cell, title, line)
  local whole, mark, fraction, exponent = cell:match "^[+-]?(%d*)([.,]?)(%d*)(.*)"
  local power = exponent == "" and 0 or tonumber(exponent:match "^[eE]([+-]?%d%d?%d?)$" or "")
  local value = power and tonumber(mark == "," and cell:gsub(",", ".") or cell)
  if not value then
    if not NO_VALUE[cell:lower()] then
      rows.refuse(self.file, line, '%s is "%s", which is not a number%s', title, cell, AS_WRITTEN)
    end
    return nil
  end
  if mark ~= "" and mark ~= (self.mark or mark) then
    local problem = '%s is "%s", but other figures have "%s" as their decimal mark%s'
    rows.refuse(self.file, line, problem, title, cell, self.mark, AS_WRITTEN)
  elseif mark ~= "" then
    self.mark = mark
  end
  if not self.mark_is_sure and self:note_mark(whole, mark, fraction) then
    self.doubtful = self.doubtful or { line = line, title = title, cell = cell }
  end
  return value + 0.0, 10.0 ^ (power - #fraction)
end

---Call it after the last figure.
function Reader:check_mark()
  local found = self.doubtful
  if found and not self.mark_is_sure then
    local problem = '%s is "%s", and a spreadsheet may have taken its decimal point for a '
      .. "thousands separator%s"
    rows.refuse(self.file, found.line, problem, found.title, found.cell, AS_WRITTEN)
  end
end

---A time stamp in any of PresentMon's units, or a date, as a number that is good only for sorting.
---@param cell string
---@return number?
function numbers.sort_key(cell)
  cell = cell:gsub(",", ".")
  local date = { cell:match "^(%d%d%d%d)%-(%d%d?)%-(%d%d?) (%d%d?):(%d%d):(%d%d%.?%d*)$" }
  if not date[1] then
    return tonumber(cell)
  end
  local days = ((date[1] - 2000) * 12 + date[2]) * 31 + date[3]
  return ((days * 24 + date[4]) * 60 + date[5]) * 60 + date[6]
end

return numbers
