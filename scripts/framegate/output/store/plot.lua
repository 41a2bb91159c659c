-- A series as lines of text: a dot for each point, and a rule where a step begins.
-- It is the plot of `framegate history`.

local format = require "framegate.util.format"
local stats = require "framegate.util.stats"
local text = require "framegate.util.text"

local plot = {}

local HEIGHT, WIDEST_CELL = 9, 3
-- The axis spans at least this share of the values, so that slight noise looks slight.
local LEAST_SPAN = 0.2

---@param values number[]
---@return number low
---@return number high
function plot.range(values)
  local sorted = stats.sorted(values)
  local low, high = sorted[1], sorted[#sorted]
  local margin = math.max(0, LEAST_SPAN * math.max(high, -low) - (high - low)) / 2
  return low - margin, high + margin
end

---A series that is wider than `width` goes on below, at the same scale.
---@param values number[]
---@param found Step[]
---@param unit string?
---@param width integer
---@return string[] lines
function plot.render(values, found, unit, width)
  local low, high = plot.range(values)
  local height = high > low and HEIGHT or 1
  local top, bottom = format.apart(high, low, unit)
  local labels = { [1] = text.line(bottom), [height] = text.line(top) }
  local margin = math.max(text.width(labels[1]), text.width(labels[height]))
  local room = math.max(10, width - margin - 3)
  local cell = math.max(1, math.min(WIDEST_CELL, room // #values))
  local begins, lines = {}, {}
  for _, step in ipairs(found) do
    begins[step.at] = step.after > step.before and "▲" or "▼"
  end
  for first = 1, #values, room do
    local last, axis = math.min(#values, first + room - 1), {}
    for row = height, 1, -1 do
      local cells = {}
      for at = first, last do
        local share = high > low and (values[at] - low) / (high - low) or 0
        local here = math.floor(share * (height - 1) + 1.5) == row
        local mark = " "
        if here then
          mark = "●"
        elseif begins[at] then
          mark = "┊"
        end
        cells[#cells + 1] = (" "):rep(cell - 1) .. mark
        axis[#cells] = ("─"):rep(cell - 1) .. (begins[at] or "─")
      end
      local label = text.pad(labels[row] or "", -margin) .. (labels[row] and " ┤" or " │")
      lines[#lines + 1] = (label .. table.concat(cells)):gsub(" +$", "")
    end
    lines[#lines + 1] = (" "):rep(margin) .. " └" .. table.concat(axis)
  end
  return lines
end

return plot
