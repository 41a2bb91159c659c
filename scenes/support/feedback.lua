-- A float texture that a pass draws in every frame, while it reads what it drew in the last one.

local fg = require "framegate"
local gfx = fg.gfx

local feedback = {}

---@class Feedback
---@field front { texture: fg.Texture, target: fg.Target } the last that was drawn
---@field back { texture: fg.Texture, target: fg.Target }
---@field has_mipmaps boolean
local Feedback = {}
Feedback.__index = Feedback

---The first frame is repeated through the warm-up, and must find zeros each time.
function Feedback:clear()
  gfx.pass { target = self.front.target, clear = { 0, 0, 0, 0 } }
  if self.has_mipmaps then
    self.front.texture:generate_mipmaps()
  end
end

---@param draw fun()
function Feedback:advance(draw)
  gfx.pass({ target = self.back.target }, draw)
  if self.has_mipmaps then
    self.back.texture:generate_mipmaps()
  end
  self.front, self.back = self.back, self.front
end

---@param settings fg.TextureOptions is given its format
---@return Feedback
function feedback.new(settings)
  settings.format = "rgba32f"
  local function side()
    local texture = gfx.texture(settings)
    return { texture = texture, target = gfx.target { color = texture } }
  end
  local self = { front = side(), back = side(), has_mipmaps = settings.mipmaps == true }
  return setmetatable(self, Feedback)
end

return feedback
