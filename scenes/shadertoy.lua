-- A shader with Shadertoy's `mainImage`, its inputs, its four channels and its buffer passes.

local fg = require "framegate"
local check = require "framegate.scenes.support.check"
local patterns = require "framegate.scenes.support.patterns"
local shader_uniforms = require "framegate.scene.shader.uniforms"
local gfx = fg.gfx

local BUFFERS = { "buffer_a", "buffer_b", "buffer_c", "buffer_d" }
local NOISE_SIDE, CUBE_SIDE = 256, 64

local INPUTS = {
  "vec3 iResolution",
  "float iTime",
  "float iGlobalTime",
  "float iTimeDelta",
  "float iFrameRate",
  "int iFrame",
  "vec4 iMouse",
  "vec4 iDate",
  "float iSampleRate",
  "float iChannelTime[4]",
  "vec3 iChannelResolution[4]",
}

local PRECISION = "precision highp float;\nprecision highp int;"

local MAIN = [[
out vec4 fg_color;
void main() {
  vec4 fg_value = vec4(0.0, 0.0, 0.0, 1.0);
  mainImage(fg_value, gl_FragCoord.xy);
  fg_color = FG_OPAQUE == 1 ? vec4(fg_value.rgb, 1.0) : fg_value;
}
]]

---@class Channel
---@field texture fg.Texture? a buffer's changes with every frame
---@field buffer string?
---@field sampler string

---A channel's parameter is "noise", "cube", the name of a buffer, or an image file.
---@param params table<string, any>
---@param name string
---@return Channel
local function make_channel(params, name)
  local given = params[name]
  local settings = { mipmaps = true, wrap = "repeat" }
  if type(given) == "string" and given:find "^buffer_[a-d]$" then
    check.file(params, given)
    return { buffer = given, sampler = "sampler2D" }
  elseif given == "noise" or given == "cube" then
    local side = given == "cube" and CUBE_SIDE or NOISE_SIDE
    settings.size = { side, side }
    settings.cube = given == "cube"
    settings.label = given
    settings.data = patterns.noise(side * side * 4 * (settings.cube and 6 or 1))
  else
    settings.image = given
  end
  return {
    texture = gfx.texture(settings),
    sampler = settings.cube and "samplerCube" or "sampler2D",
  }
end

---Declares the inputs that the shader does not declare itself.
---@param declared table<string, string>
---@param channels Channel[]
---@return string
local function header(declared, channels)
  local lines = { PRECISION }
  local inputs = table.move(INPUTS, 1, #INPUTS, 1, {})
  for number, channel in ipairs(channels) do
    inputs[#inputs + 1] = ("%s iChannel%d"):format(channel.sampler, number - 1)
  end
  for _, input in ipairs(inputs) do
    local name = input:match " (%w+)"
    if not declared[name] then
      lines[#lines + 1] = "uniform " .. input .. ";"
    end
  end
  return table.concat(lines, "\n")
end

---Desktop GLSL forgives more, but reserves names that Shadertoy's GLSL ES leaves free.
---@param settings table with parts for `fragment`, the first of them a string
---@return fg.Shader
local function compile(settings)
  local parts = settings.fragment
  local compiled, desktop = pcall(gfx.shader, settings)
  if compiled then
    return desktop
  end
  local desktop_header = parts[1]
  parts[1] = "#version 300 es\n" .. desktop_header
  local compiled_as_es, es = pcall(gfx.shader, settings)
  if compiled_as_es then
    return es
  end
  -- Raises again, in the dialect whose errors were shorter.
  if #tostring(desktop) <= #tostring(es) then
    parts[1] = desktop_header
  end
  return gfx.shader(settings)
end

---@class ToyPass
---@field shader fg.Shader
---@field declared table<string, string>

---@param params table<string, any>
---@param name string the parameter with the pass's file
---@param channels Channel[]
---@return ToyPass
local function make_pass(params, name, channels)
  local sources = { check.file(params, name) }
  if params.common ~= "" then
    table.insert(sources, 1, check.file(params, "common"))
  end
  local defines = check.defines(params, "defines")
  defines.HW_PERFORMANCE = defines.HW_PERFORMANCE or 1
  defines.FG_OPAQUE = name == "file" and 1 or 0 -- only buffers keep their alpha
  local parts = { PRECISION, table.unpack(sources) }
  local settings = { fragment = parts, defines = defines, include_dirs = {} }
  if params.include_dir ~= "" then
    settings.include_dirs[1] = params.include_dir
  end
  -- A file that was written for another tool may declare some inputs itself.
  local declared = shader_uniforms.declared_types(settings)
  parts[1] = header(declared, channels)
  parts[#parts + 1] = MAIN
  return { shader = compile(settings), declared = declared }
end

---Each buffer has two of these, so that it can read its last frame while it draws the next.
---@param name string
---@param view { width: integer, height: integer }
---@return { texture: fg.Texture, target: fg.Target }
local function make_surface(name, view)
  local texture =
    gfx.texture { size = { view.width, view.height }, format = "rgba32f", label = name }
  return { texture = texture, target = gfx.target { color = texture } }
end

---@param state table
---@param pass ToyPass
---@param frame fg.Frame
local function draw(state, pass, frame)
  local time = frame.time
  local x, y = frame.params.mouse_x, frame.params.mouse_y
  local uniforms = {
    iResolution = { frame.width, frame.height, 1 },
    iTime = time,
    iGlobalTime = time,
    iTimeDelta = 1 / 60,
    iFrameRate = 60,
    iFrame = frame.index - 1,
    iMouse = { x, y, x, y },
    iDate = { 2000, 0, 1, time },
    iSampleRate = 44100,
    iChannelTime = { time, time, time, time },
    iChannelResolution = {},
  }
  for number, channel in ipairs(state.channels) do
    local texture = channel.texture or state.buffers[channel.buffer].front.texture
    local width, height = texture:size()
    uniforms["iChannel" .. number - 1] = texture
    uniforms.iChannelResolution[number] = { width, height, 1 }
  end
  -- Other tools declare these two as vec2.
  for _, name in ipairs { "iResolution", "iMouse" } do
    if (pass.declared[name] or ""):find "vec2$" then
      uniforms[name] = { uniforms[name][1], uniforms[name][2] }
    end
  end
  gfx.draw { shader = pass.shader, uniforms = uniforms }
end

return fg.scene {
  name = "shadertoy",
  description = "A shader file with Shadertoy's mainImage",
  params = {
    file = "",
    common = "",
    include_dir = "",
    defines = "",
    channel0 = "noise",
    channel1 = "noise",
    channel2 = "noise",
    channel3 = "noise",
    buffer_a = "",
    buffer_b = "",
    buffer_c = "",
    buffer_d = "",
    mouse_x = 0,
    mouse_y = 0,
  },

  setup = function(params, view)
    local state = { channels = {}, buffers = {} }
    local shared = {} -- channels with the same value share a texture
    for number = 1, 4 do
      local name = "channel" .. number - 1
      shared[params[name]] = shared[params[name]] or make_channel(params, name)
      state.channels[number] = shared[params[name]]
    end
    state.image = make_pass(params, "file", state.channels)
    for _, name in ipairs(BUFFERS) do
      if params[name] ~= "" then
        local pass = make_pass(params, name, state.channels)
        state.buffers[name] =
          { pass = pass, front = make_surface(name, view), back = make_surface(name, view) }
      end
    end
    return state
  end,

  frame = function(state, frame)
    -- The first frame is repeated through the warm-up, and must find empty buffers each time.
    if frame.index == 1 then
      for _, buffer in pairs(state.buffers) do
        gfx.pass { target = buffer.front.target, clear = { 0, 0, 0, 0 } }
      end
    end
    for _, name in ipairs(BUFFERS) do
      local buffer = state.buffers[name]
      if buffer then
        local _ <close> = fg.section(name)
        gfx.pass({ target = buffer.back.target }, function()
          draw(state, buffer.pass, frame)
        end)
        buffer.front, buffer.back = buffer.back, buffer.front
      end
    end
    local _ <close> = fg.section "image"
    draw(state, state.image, frame)
  end,
}
