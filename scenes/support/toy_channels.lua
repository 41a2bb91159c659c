-- The textures that the channels of the scene shadertoy read.

local fg = require "framegate"
local patterns = require "framegate.scenes.support.patterns"

local toy_channels = {}

-- Each is noise, unless it has a `texel`.
local STAND_INS = {
  noise = { size = { 256, 256 } },
  cube = { size = { 64, 64 }, cube = true, sampler = "samplerCube" },
  volume = { size = { 32, 32, 32 }, sampler = "sampler3D" },
  sound = { size = { 512, 2 } },
  keyboard = { size = { 256, 3 }, texel = "\0\0\0\255" },
  none = { size = { 1, 1 }, texel = "\0\0\0\255" },
}

---@param input ToyInput
---@return string
function toy_channels.sampler_type(input)
  return (STAND_INS[input.source] or {}).sampler or "sampler2D"
end

---A texture for an input that is no buffer.
---@param input ToyInput
---@param made table<string, fg.Texture> like inputs share one
---@return fg.Texture
function toy_channels.texture(input, made)
  local key = ("%s %s %s %s"):format(input.source, input.filter, input.wrap, input.is_srgb)
  local settings = {
    mipmaps = (input.filter or "mipmap") == "mipmap",
    filter = input.filter == "nearest" and "nearest" or "linear",
    wrap = input.wrap or "repeat",
    format = input.is_srgb and "srgba8" or nil,
  }
  local stand_in = STAND_INS[input.source]
  if stand_in and not made[key] then
    local size = stand_in.size
    local texels = size[1] * size[2] * (stand_in.cube and 6 or size[3] or 1)
    settings.size, settings.cube, settings.label = size, stand_in.cube, input.source
    settings.data = stand_in.texel and stand_in.texel:rep(texels) or patterns.noise(4 * texels)
  else
    settings.image = input.source
  end
  made[key] = made[key] or fg.gfx.texture(settings)
  return made[key]
end

return toy_channels
