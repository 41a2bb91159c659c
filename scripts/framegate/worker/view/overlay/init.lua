-- The window's picture: the scene's, with panels over it. It is a source of its own, so neither
-- its time nor its memory counts as the scene's.
--
-- timing.lua draws the left panel, with graph.lua and tree.lua; cards.lua the right column; and
-- messages.lua what lies over both. All of them draw with pen.lua, anew in every frame.

local cards = require "framegate.worker.view.overlay.cards"
local device = require "framegate.measure.device"
local messages = require "framegate.worker.view.overlay.messages"
local native = require "framegate.native"
local pens = require "framegate.worker.view.overlay.pen"
local timing = require "framegate.worker.view.overlay.timing"

local overlay = {}

local WIDEST, LEAST_HEIGHT = 1800, 600

---@class Pointer In pixels.
---@field x number
---@field y number
---@field drag Drag?

---@class Overlay
---@field source native.Source
---@field canvas fg.Canvas
---@field width integer
---@field height integer
---@field pointer Pointer
---@field pen Pen? of the last drawing
local Overlay = {}
Overlay.__index = Overlay

---@return Overlay
function overlay.new()
  local self = setmetatable({ pointer = { x = -1, y = -1 } }, Overlay)
  self:fit_window()
  return self
end

function Overlay:__close()
  self.source:close()
end

function Overlay:fit_window()
  local width, height = native.window.size()
  width, height = math.max(1, width), math.max(1, height) -- a minimised window may have no size
  if width ~= self.width or height ~= self.height then
    if self.source then
      self.source:close()
    end
    self.source = native.source.open(width, height, device.default_api())
    self.width, self.height = width, height
    self.canvas = self.source:call(native.canvas.new)
  end
end

---A window in which the panels cover little or none of the scene.
---@param size integer[] the scene's
---@return integer width
---@return integer height
function overlay.window_size(size)
  local width = math.min(WIDEST, size[1] + timing.ROOM + cards.ROOM)
  return math.max(width, size[1]), math.max(LEAST_HEIGHT, size[2])
end

---Where the scene's picture goes: between the panels, but under them rather than shrunk.
---@param session ViewSession
---@return { x: integer, y: integer, width: integer, height: integer }
function Overlay:scene_area(session)
  local size = session.stage.current.plan.size
  local unit = session.hidden and 0 or pens.scale(self.width, self.height)
  local left, right = timing.ROOM * unit, self.width - cards.ROOM * unit
  local scale =
    math.min(self.width / size[1], self.height / size[2], math.max(1, (right - left) / size[1]))
  local width = math.max(1, math.floor(size[1] * scale + 0.5))
  local height = math.max(1, math.floor(size[2] * scale + 0.5))
  local x = math.max(0, math.min(self.width - width, math.floor((left + right - width) / 2)))
  return { x = x, y = (self.height - height) // 2, width = width, height = height }
end

---The topmost one. There is none during a drag of the camera, even over a panel.
---@return Region?
function Overlay:region_at_pointer()
  local pen = self.pen
  if not pen or self.pointer.drag then
    return nil
  end
  for at = #pen.regions, 1, -1 do
    if pens.contains(pen.regions[at], self.pointer.x / pen.scale, self.pointer.y / pen.scale) then
      return pen.regions[at]
    end
  end
end

---@param self Overlay
---@param session ViewSession
local function record(self, session)
  local version = session.stage.current
  if version.run then
    local area = self:scene_area(session)
    local from_bottom = self.height - area.y - area.height
    native.window.paste(version.run.running.source, area.x, from_bottom, area.width, area.height)
  end
  local pen = pens.new(self.canvas, self.width, self.height, self.pointer)
  self.pen = pen
  if not session.hidden then
    local shown, pointed_at = timing.choose(pen, session)
    if shown then
      timing.draw(pen, session, shown, pointed_at)
    end
    cards.draw(pen, session, shown)
  end
  if session.problem then
    messages.problem(pen, session, session.problem)
  end
  messages.status(pen, session)
  if session.help then
    messages.help(pen)
  end
end

---@param session ViewSession
function Overlay:draw(session)
  self:fit_window()
  self.source:step("none", 1, nil, record, self, session)
  self.source:drain()
end

return overlay
