-- A texture and a buffer that are replaced in every frame and then drawn: the cost of streaming.

local check = require "framegate.scenes.support.check"
local fg = require "framegate"
local gfx = fg.gfx

local TILE = 128 -- the data repeats after this many texels or samples, so it is quick to make
local FRAMES_PER_VERSION = 30

local PICTURE = [[
  #version 330
  uniform sampler2D picture;
  uniform vec2 span;
  in vec2 uv;
  out vec4 color;

  void main() { color = texture(picture, uv * span); }
]]

local BAR_VERTEX = [[
  #version 330
  uniform float bars;
  in vec2 corner;
  in float level;
  out float height;

  void main() {
    height = corner.y * level;
    float x = (float(gl_InstanceID) + 0.15 + 0.7 * corner.x) / bars;
    gl_Position = vec4(2.0 * vec2(x, height) - 1.0, 0.0, 1.0);
  }
]]

local BAR_FRAGMENT = [[
  #version 330
  in float height;
  out vec4 color;

  void main() { color = vec4(mix(vec3(0.15, 0.3, 0.8), vec3(0.4, 1.0, 0.85), height), 1.0); }
]]

---@param pattern string
---@param size integer
---@return string
local function repeat_to(pattern, size)
  return pattern:rep(size // #pattern) .. pattern:sub(1, size % #pattern)
end

---The RGBA texels of a square texture.
---@param side integer
---@param phase number
---@return string
local function plasma(side, phase)
  local rows = {}
  for y = 1, TILE do
    local texels = {}
    for x = 1, TILE do
      local u, v = 2 * math.pi * x / TILE, 2 * math.pi * y / TILE
      local wave = math.sin(u + phase) + math.sin(v + math.sin(u)) + math.sin(u - v + phase)
      local heat = 0.5 + wave / 6
      local red, green, blue = 20 + 235 * heat, 20 + 200 * heat ^ 3, 170 - 90 * heat
      texels[x] = string.char(math.floor(red), math.floor(green), math.floor(blue), 255)
    end
    rows[y] = repeat_to(table.concat(texels), side * 4)
  end
  return repeat_to(table.concat(rows), side * side * 4)
end

---The heights of the bars, as `size` bytes of floats.
---@param size integer
---@param phase number
---@return string
local function spectrum(size, phase)
  local levels = {}
  for index = 1, TILE do
    local angle = 2 * math.pi * index / TILE
    levels[index] = 0.5 + 0.28 * math.sin(2 * angle + phase) + 0.14 * math.sin(11 * angle - phase)
  end
  return repeat_to(gfx.pack("f32", levels), size)
end

---@param name string
---@param stream { resource: fg.Buffer|fg.Texture, versions: string[] }
---@param version integer
---@param updates integer
local function upload(name, stream, version, updates)
  local _ <close> = fg.section(name)
  for _ = 1, updates do
    stream.resource:update(stream.versions[version])
  end
end

return fg.scene {
  name = "uploads",
  description = "a buffer and a texture that are uploaded and drawn in every frame",
  params = { buffer_size = 1048576, texture_size = 512, updates = 1 },
  setup = function(params, view)
    local size = check.integer(params, "buffer_size", 4, 1 << 29)
    local side = check.integer(params, "texture_size", 1, 8192)
    local updates = check.integer(params, "updates", 1, 100000)
    local buffer = gfx.buffer { size = size, label = "streamed buffer" }
    local texture = gfx.texture { size = { side, side }, label = "streamed texture" }
    local bars = math.min(size // 4, TILE)
    local split = view.height // 3 -- the bars are below this, and the picture above
    local picture_height = view.height - split
    local longer = math.max(view.width, picture_height)
    return {
      updates = updates,
      -- Made here, so that a frame spends its time on uploads alone.
      buffer = { resource = buffer, versions = { spectrum(size, 0), spectrum(size, 2) } },
      texture = { resource = texture, versions = { plasma(side, 0), plasma(side, 2) } },
      picture_pass = { viewport = { 0, split, view.width, picture_height } },
      picture = {
        shader = gfx.shader { fragment = PICTURE },
        uniforms = { picture = texture, span = { view.width / longer, picture_height / longer } },
      },
      bars_pass = { viewport = { 0, 0, view.width, math.max(split, 1) } },
      bars = {
        shader = gfx.shader { vertex = BAR_VERTEX, fragment = BAR_FRAGMENT },
        mesh = gfx.mesh {
          attributes = {
            corner = { data = { 0, 0, 1, 0, 0, 1, 1, 1 }, components = 2 },
            level = { buffer = buffer, components = 1, per_instance = true },
          },
          primitive = "triangle_strip",
        },
        instances = bars,
        uniforms = { bars = bars },
      },
    }
  end,
  frame = function(state, frame)
    local version = (frame.index - 1) // FRAMES_PER_VERSION % 2 + 1
    upload("buffer", state.buffer, version, state.updates)
    upload("texture", state.texture, version, state.updates)
    -- A driver may put a transfer off until something reads the data.
    local _ <close> = fg.section "draw"
    gfx.pass(state.picture_pass, function()
      gfx.draw(state.picture)
    end)
    gfx.pass(state.bars_pass, function()
      gfx.draw(state.bars)
    end)
  end,
}
