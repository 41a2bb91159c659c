-- Stand-ins for what a shader's own engine would give it: values, textures, images and buffers.
-- standalone.lua binds them to the shader's uniforms.

local native = require "framegate.native"
local patterns = require "framegate.scenes.support.patterns"

local gfx = native.gfx

local inputs = {}

local MAX_BUFFER = 128 << 20 -- what every device allows a storage block

---The uniforms that get a value in every frame, by the plain form of their names.
---@type table<string, fun(frame: fg.Frame): number[]>
local AUTOMATIC = {
  time = function(frame)
    return { frame.time }
  end,
  delta = function()
    return { 1 / 60 }
  end,
  frame = function(frame)
    return { frame.index - 1 }
  end,
  resolution = function(frame)
    return { frame.width, frame.height, 1 }
  end,
  aspect = function(frame)
    return { frame.width / frame.height }
  end,
  texelsize = function(frame)
    return { 1 / frame.width, 1 / frame.height, frame.width, frame.height }
  end,
  mouse = function(frame)
    local x, y = frame.params.mouse_x, frame.params.mouse_y
    return { x, y, x, y }
  end,
}
for alias, name in pairs {
  aspectratio = "aspect",
  globaltime = "time",
  deltatime = "delta",
  timedelta = "delta",
  dt = "delta",
  frameindex = "frame",
  screensize = "resolution",
  viewportsize = "resolution",
} do
  AUTOMATIC[alias] = AUTOMATIC[name]
end

---Knows `time` also as u_time, uTime and iTime.
---@param name string
---@return (fun(frame: fg.Frame): number[])? value nil if the uniform is not an automatic one
---@return string plain_name
function inputs.automatic(name)
  local plain = name:gsub("^[ui]_", ""):gsub("^[ui](%u)", "%1"):gsub("_", ""):lower()
  return AUTOMATIC[plain], plain
end

-- GLSL's image formats that gfx.texture spells differently.
local FORMAT_NAMES = { rgb10_a2 = "rgb10a2", r11f_g11f_b10f = "r11g11b10f" }
-- The formats that integer images and samplers get, by the start of their type's name.
local INTEGER_IMAGE_FORMATS = { iimage = "r32i", uimage = "rgba32ui" }
local INTEGER_SAMPLER_FORMATS = { isampler = "r32i", usampler = "r32ui" }

---@param uniform native.Uniform
---@param view { width: integer, height: integer }
---@return fg.TextureOptions
local function shape_of(uniform, view)
  local shape = { size = { view.width, view.height }, label = uniform.name }
  if uniform.type:find "3D" then
    shape.size = { 64, 64, 64 }
  elseif uniform.type:find "Cube" then
    shape.size, shape.cube = { 256, 256 }, true
  elseif uniform.type:find "Array" then
    shape.layers = 4
  end
  return shape
end

---A texture for a sampler: the user's image, or else noise. Depth and integer textures stay empty.
---@param uniform native.Uniform
---@param view { width: integer, height: integer }
---@param image string|fg.File|nil
---@return fg.Texture
function inputs.sampled(uniform, view, image)
  if image then
    return gfx.texture { image = image, mipmaps = true, wrap = "repeat" }
  end
  local settings = shape_of(uniform, view)
  if uniform.type:find "Shadow" then
    settings.format = "depth16"
  else
    settings.format = INTEGER_SAMPLER_FORMATS[uniform.type:match "^%l+"]
  end
  if not settings.format then
    local size = settings.size --[[@as integer[] ]]
    local slices = settings.cube and 6 or (size[3] or settings.layers or 1)
    local bytes = 4 * size[1] * size[2] * slices
    local tile = patterns.noise(4 * 65521) -- a prime, so that rows do not line up
    settings.data = tile:rep(bytes // #tile + 1):sub(1, bytes)
    settings.mipmaps, settings.wrap = true, "repeat"
  end
  return gfx.texture(settings)
end

---A texture for an image uniform: the user's image, or else zeros.
---@param uniform native.Uniform
---@param view { width: integer, height: integer }
---@param format string? in its layout qualifier
---@param image string|fg.File|nil
---@return fg.Texture
function inputs.stored(uniform, view, format, image)
  local settings = image and { image = image } or shape_of(uniform, view)
  format = format or INTEGER_IMAGE_FORMATS[uniform.type:match "^%l+"] or "rgba8"
  settings.format = FORMAT_NAMES[format] or format
  return gfx.texture(settings)
end

---Zeros, with room in a storage block's last array for an element for each invocation.
---@param uniform native.Uniform
---@param block GlslVariable? nil if glslang could not read it
---@param invocations integer
---@return fg.Buffer
function inputs.buffer(uniform, block, invocations)
  local members = block and block.members
  local size = math.max(uniform.block_size, 16)
  if uniform.kind == "storage" and (not members or members[#members].lengths[1] == 0) then
    size = math.max(size, math.min(size * invocations, MAX_BUFFER))
  end
  return gfx.buffer { size = size, label = uniform.name }
end

return inputs
