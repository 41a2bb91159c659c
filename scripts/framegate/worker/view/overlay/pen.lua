-- The overlay's look, and drawing in its units: pixels, on a window of ordinary density.

local figures = require "framegate.worker.view.figures"
local format = require "framegate.util.format"
local text = require "framegate.util.text"

local pen = {}

---@param hex integer
---@param alpha number?
---@return number[]
local function rgb(hex, alpha)
  return { (hex >> 16) / 255, (hex >> 8 & 255) / 255, (hex & 255) / 255, alpha or 1 }
end

pen.COLORS = {
  panel = rgb(0x141820, 0.92),
  solid = rgb(0x10131A, 0.97),
  well = rgb(0x000000, 0.35),
  wash = rgb(0xFFFFFF, 0.08),
  text = rgb(0xE8ECF2),
  dim = rgb(0x97A1B2),
  faint = rgb(0x5E6878),
  accent = rgb(0x6CB6FF),
  good = rgb(0x5FD38D),
  bad = rgb(0xFF5D5D),
  bad_wash = rgb(0xFF5D5D, 0.18),
  over = rgb(0xFF4545, 0.8),
  warning = rgb(0xF2C14E),
}

---Red and green are kept for verdicts.
pen.SERIES = {
  rgb(0x5AA2F0),
  rgb(0xF0B454),
  rgb(0xB48CF2),
  rgb(0x4CCBD0),
  rgb(0xEC8FC4),
  rgb(0xC9D16A),
  rgb(0x7F8CF5),
  rgb(0xC99A76),
}

pen.ROW, pen.PADDING, pen.MARGIN = 19, 12, 12
local TEXT_SIZE, LONGEST_TEXT = 12, 400

---A part of the overlay that takes the mouse.
---@class Region
---@field x number
---@field y number
---@field width number
---@field height number
---@field click fun(x: number, y: number)?
---@field wheel fun(direction: 1|-1)?

---@class PenStyle
---@field color number[]?
---@field size number?
---@field bold boolean?
---@field align "left"|"center"|"right"|nil
---@field width number? beyond which the text is cut short

---@class Pen
---@field canvas fg.Canvas
---@field scale number
---@field width number
---@field height number
---@field pointer { x: number, y: number }
---@field regions Region[] the topmost last
local Pen = {}
Pen.__index = Pen

---Pixels to a unit: more in a dense window, and fewer in one that the panels would not fit.
---@param width integer
---@param height integer
---@return number
function pen.scale(width, height)
  local large = math.floor(4 * math.min(width / 1600, height / 800)) / 4
  return math.max(0.5, math.min(math.max(1, large), width / 800, height / 450))
end

---@param canvas fg.Canvas
---@param width integer
---@param height integer
---@param pointer Pointer
---@return Pen
function pen.new(canvas, width, height, pointer)
  local scale = pen.scale(width, height)
  local position = { x = pointer.x / scale, y = pointer.y / scale }
  if pointer.drag then
    position = { x = -1, y = -1 } -- nothing lights up under a drag of the camera
  end
  return setmetatable({
    canvas = canvas,
    scale = scale,
    width = width / scale,
    height = height / scale,
    pointer = position,
    regions = {},
  }, Pen)
end

---@param x number
---@param y number
---@param width number
---@param height number
---@param color number[]
---@param radius number?
function Pen:rect(x, y, width, height, color, radius)
  local scale = self.scale
  if width > 0 and height > 0 then
    local style = { color = color, radius = (radius or 0) * scale }
    self.canvas:rect(x * scale, y * scale, width * scale, height * scale, style)
  end
end

---@param x number
---@param y number
---@param width number
---@param color number[]
function Pen:dashes(x, y, width, color)
  for from = 0, width - 1, 7 do
    self:rect(x + from, y, math.min(4, width - from), 1, color)
  end
end

---@param value string
---@param style PenStyle?
---@return number
function Pen:measure(value, style)
  local size = (style and style.size or TEXT_SIZE) * self.scale
  return self.canvas:measure(value, { size = size, bold = style and style.bold }) / self.scale
end

---@param value string valid UTF-8
---@param width number
---@param style PenStyle?
---@return string start the longest that fits, and at least one character
function Pen:fitting(value, width, style)
  local low, high = 1, math.min(LONGEST_TEXT, text.width(value))
  while low < high do
    local middle = (low + high + 1) // 2
    if self:measure(value:sub(1, utf8.offset(value, middle + 1) - 1), style) <= width then
      low = middle
    else
      high = middle - 1
    end
  end
  return value:sub(1, (utf8.offset(value, low + 1) or 1) - 1)
end

---Breaks text into at most `most` lines. If it needs more, the last one is an ellipsis.
---@param value string
---@param width number
---@param most integer
---@return string[] lines
function Pen:wrap(value, width, most)
  local lines = {}
  for line in text.lines(value):gsub("\t", "    "):gmatch "[^\n]+" do
    local rest = line
    while rest ~= "" and #lines <= most do
      local part = self:fitting(rest, width)
      if #part < #rest then
        part = part:match "^(.*%S +)." or part -- between words, if there are several
      end
      lines[#lines + 1] = part
      rest = rest:sub(#part + 1)
    end
  end
  if #lines > most then
    lines[most + 1] = nil
    lines[most] = "…"
  end
  return lines
end

---One line, with its top at `y`.
---@param value string
---@param x number
---@param y number
---@param style PenStyle?
---@return number width
function Pen:text(value, x, y, style)
  style = style or {}
  if value:find "[^ -~]" then
    value = text.line(value)
  end
  local width = self:measure(value, style)
  if style.width and width > style.width then
    value = self:fitting(value, style.width - 12, style) .. "…"
    width = style.width
  end
  self.canvas:text(value, x * self.scale, y * self.scale, {
    color = style.color or pen.COLORS.text,
    size = (style.size or TEXT_SIZE) * self.scale,
    bold = style.bold,
    align = style.align,
  })
  return width --[[@as number]]
end

---@param region Region
---@param x number
---@param y number
---@return boolean
function pen.contains(region, x, y)
  return x >= region.x
    and y >= region.y
    and x < region.x + region.width
    and y < region.y + region.height
end

---Makes a rectangle take the mouse until the next drawing.
---@param x number
---@param y number
---@param width number
---@param height number
---@param click fun(x: number, y: number)?
---@param wheel fun(direction: 1|-1)?
---@return boolean pointed_at
function Pen:region(x, y, width, height, click, wheel)
  local region = { x = x, y = y, width = width, height = height, click = click, wheel = wheel }
  self.regions[#self.regions + 1] = region
  return pen.contains(region, self.pointer.x, self.pointer.y)
end

---@param x number
---@param y number
---@param width number
---@param height number
---@param color number[]?
function Pen:panel(x, y, width, height, color)
  self:rect(x, y, width, height, color or pen.COLORS.panel, 8)
  -- An edge, for scenes as dark as the panel.
  self:rect(x + 6, y, width - 12, 1, pen.COLORS.wash)
  self:rect(x + 6, y + height - 1, width - 12, 1, pen.COLORS.wash)
  self:rect(x, y + 6, 1, height - 12, pen.COLORS.wash)
  self:rect(x + width - 1, y + 6, 1, height - 12, pen.COLORS.wash)
  self:region(x, y, width, height)
end

---@param percent number
---@return string
local function describe_change(percent)
  if percent == 0 then
    return "="
  elseif percent == math.huge then
    return "from 0"
  elseif percent >= 900 then
    return ("×%.0f"):format(1 + percent / 100)
  end
  return format.change(percent)
end

---The change against a pinned figure, ending at `x`. It has a colour only if it is clear of the noise.
---@param now LiveFigure?
---@param pinned LiveFigure?
---@param x number
---@param y number
function Pen:change(now, pinned, x, y)
  local shown = now and "new" or ""
  local color = pen.COLORS.dim
  if now and pinned then
    local percent, clear = figures.change(now, pinned)
    shown = describe_change(percent)
    if clear and percent ~= 0 then
      color = percent > 0 and pen.COLORS.bad or pen.COLORS.good
    end
  end
  self:text(shown, x, y, { color = color, align = "right" })
end

---A figure short enough for a column; a time goes without its unit.
---@param value number?
---@param unit Unit
---@return string
function pen.brief(value, unit)
  if not value then
    return "?"
  elseif unit == "ms" then
    if value >= 100 then
      return ("%.0f"):format(value)
    end
    return (value >= 0.1 and "%.2f" or "%.3f"):format(value)
  elseif unit == "count" and value < 10000 then
    return ("%.0f"):format(value)
  end
  local base, marks = 1000, { "", "k", "M", "G" }
  if unit == "bytes" then
    base, marks = 1024, { " B", " KiB", " MiB", " GiB" }
  end
  local power = 1
  while value >= 999.5 and marks[power + 1] do
    value, power = value / base, power + 1
  end
  return (power == 1 and "%.0f" or "%.3g"):format(value) .. marks[power]
end

return pen
