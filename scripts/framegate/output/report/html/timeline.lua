-- The median and the worst frame on one time axis, with a lane for each depth of section.

local breakdown = require "framegate.output.report.breakdown"
local format = require "framegate.util.format"
local markup = require "framegate.output.report.html.markup"
local plot = require "framegate.output.report.html.plot"
local section_paths = require "framegate.results.section_paths"
local sections = require "framegate.output.report.html.sections"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local h = markup.element

local timeline = {}

-- In pixels: the drawing's width, its margins, a lane's height, and a character's width.
local WIDTH, LEFT, RIGHT, LANE, GLYPH = 1060, 36, 24, 19, 6.6
-- Neighbours narrower than this are drawn as one block, which bounds the size of the page.
local NARROWEST = 3

---@class Block
---@field section SectionDocument
---@field from number
---@field to number
---@field count integer

---@param run RunDocument
---@param frame Timeline
---@param clock "gpu"|"cpu"
---@param x Axis
---@return Block[]
local function blocks_of(run, frame, clock, x)
  local blocks, growing = {}, {}
  for _, span in ipairs(frame.spans) do
    local section = run.sections[span.section]
    local from, to = span[clock .. "_start"], span[clock .. "_end"]
    if section and from and to then
      local last = growing[section.depth]
      local narrow = x.at(to) - x.at(from) < NARROWEST
      if narrow and last and x.at(to) - x.at(last.from) < 2 * NARROWEST then
        last.to, last.count = to, last.count + 1
      else
        blocks[#blocks + 1] = { section = section, from = from, to = to, count = 1 }
        growing[section.depth] = narrow and blocks[#blocks] or nil
      end
    end
  end
  return blocks
end

---As much of a block's name and time as fits in it.
---@param name string
---@param time string
---@param room number in characters
---@return string?
local function label_for(name, time, room)
  if text.width(name .. time) + 1 <= room then
    return name .. " " .. time
  elseif text.width(name) <= room then
    return name
  elseif room >= 8 then
    return name:sub(1, utf8.offset(name, math.floor(room)) - 1) .. "…"
  end
end

---@param block Block
---@param color string
---@param x Axis
---@param y number
---@return Content
local function draw_block(block, color, x, y)
  local left, width = x.at(block.from), x.at(block.to) - x.at(block.from)
  local name, time = text.line(block.section.name), format.value(block.to - block.from, "ms")
  local label = label_for(name, time, (width - 6) / GLYPH)
  local others = block.count > 1 and (" and %d more"):format(block.count - 1) or ""
  return {
    h("rect.span." .. color, {
      x = left,
      y = y,
      width = math.max(0.5, width - 0.7),
      height = LANE - 1,
      h("title", { text.line(section_paths.short(block.section.path)), others, ": ", time }),
    }),
    label and h("text.label", { x = left + 4, y = y + 13, label }),
  }
end

---@param run RunDocument
---@param frame Timeline
---@return table<SectionDocument, number> times of each section, without its children
local function own_times(run, frame)
  local clock, times, open = breakdown.timed(run), {}, {}
  for _, span in ipairs(frame.spans) do
    local section = run.sections[span.section]
    if section then
      local time = (span[clock .. "_end"] or 0) - (span[clock .. "_start"] or 0)
      local parent = open[section.depth - 1]
      open[section.depth] = section
      times[section] = (times[section] or 0) + time
      if parent then
        times[parent] = times[parent] - time
      end
    end
  end
  return times
end

---@param run RunDocument
---@param median Timeline
---@param worst Timeline
---@return Markup?
local function what_grew(run, median, worst)
  local usual, grown = own_times(run, median), own_times(run, worst)
  local changes = tables.filter_map(run.sections, function(section)
    local by = (grown[section] or 0) - (usual[section] or 0)
    local name = section.depth == 0 and "(in no section)"
      or text.line(section_paths.short(section.path))
    return by > 0 and { name = name, by = by } or nil
  end)
  table.sort(changes, function(a, b)
    return a.by > b.by
  end)
  local largest = tables.map(table.move(changes, 1, 3, 1, {}), function(change)
    return change.name .. " +" .. format.value(change.by, "ms")
  end)
  return largest[1]
    and h("figcaption", "Grew most in the worst frame: " .. table.concat(largest, ", "))
end

---@param run RunDocument
---@return Markup?
function timeline.render(run)
  local kept, longest = {}, 0.0
  for _, frame in ipairs(run.timelines) do
    if frame.frame == run.median_frame or frame.frame == run.worst_frame then
      kept[frame.frame] = frame
      for _, span in ipairs(frame.spans) do
        longest = math.max(longest, span.gpu_end or 0, span.cpu_end)
      end
    end
  end
  local median, worst = kept[run.median_frame], kept[run.worst_frame]
  if not (median and worst) then
    return nil
  end
  local x = plot.axis(0, longest, LEFT, WIDTH - RIGHT, { unit = "ms", tight = true })
  -- At serial boundaries the CPU waits for the GPU, and its spans would show those waits as work.
  local clocks = run.timer == "serial" and { run.unavailable.gpu and "cpu" or "gpu" }
    or { "gpu", "cpu" }
  local colors, shapes, y = sections.colors(run), {}, 0
  for number, frame in ipairs { median, worst } do
    local title = { number == 1 and "Median" or "Worst", " frame (", frame.frame, ")" }
    shapes[#shapes + 1] = h("text.title", { x = 0, y = y + 14, title })
    y = y + 21
    for _, clock in ipairs(clocks) do
      local lanes = 0
      for _, block in ipairs(blocks_of(run, frame, clock, x)) do
        lanes = math.max(lanes, block.section.depth + 1)
        shapes[#shapes + 1] =
          draw_block(block, colors[block.section], x, y + block.section.depth * LANE)
      end
      if lanes > 0 then
        shapes[#shapes + 1] = h("text", { x = 0, y = y + 13, clock:upper() })
        y = y + lanes * LANE + 6
      end
    end
  end
  local grid = tables.map(x.ticks, function(tick)
    local at = x.at(tick.value)
    return {
      h("line.grid", { x1 = at, x2 = at, y1 = 21, y2 = y }),
      h("text.middle", { x = at, y = y + 12, tick.label }),
    }
  end)
  local drawn = plot.svg("The median and the worst frame", WIDTH, y + 18, { grid, shapes })
  return h("figure.timeline", { h("div.scroll", drawn), what_grew(run, median, worst) })
end

return timeline
