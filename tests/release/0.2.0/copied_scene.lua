-- A shader with Shadertoy's `mainImage`, its inputs, its four channels and its buffer passes; or a
-- JSON export with all of those.

local fg = require "framegate"
local check = require "framegate.scenes.support.check"
local feedback = require "framegate.scenes.support.feedback"
local shadertoy = require "framegate.scene.shadertoy"
local toy_channels = require "framegate.scenes.support.toy_channels"
local gfx = fg.gfx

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

-- The pragma has unset variables start at zero.
local PRECISION = "#pragma framegate_webgl\nprecision highp float;\nprecision highp int;\n"
  .. "precision highp sampler3D;"

local MAIN = [[
out vec4 fg_color;
void main() {
  vec4 fg_value = vec4(0.0, 0.0, 0.0, 1.0);
  mainImage(fg_value, gl_FragCoord.xy);
  fg_color = FG_OPAQUE == 1 ? vec4(fg_value.rgb, 1.0) : fg_value;
}
]]

---Declares the inputs that the shader does not declare itself.
---@param declared table<string, string>
---@param channels table<integer, ToyInput>
---@return string
local function header(declared, channels)
  local lines = { PRECISION }
  local inputs = table.move(INPUTS, 1, #INPUTS, 1, {})
  for number = 0, 3 do
    inputs[#inputs + 1] = ("%s iChannel%d"):format(
      toy_channels.sampler_type(channels[number]),
      number
    )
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
---@field name string
---@field shader fg.Shader
---@field declared table<string, string>
---@field is_volume boolean[] then it is as deep as it is wide
---@field channels (fg.Texture|string)[] a buffer's texture changes with every frame, so it has its name

---@param params table<string, any>
---@param tabs ToyTabs
---@param name string
---@param textures table<string, fg.Texture> that other passes have made
---@return ToyPass
local function make_pass(params, tabs, name, textures)
  local sources, inputs, channels = { tabs[name].code }, tabs[name].inputs, {}
  if tabs.common then
    table.insert(sources, 1, tabs.common.code)
  end
  local is_volume = {}
  for number = 1, 4 do
    local input = inputs[number - 1]
    is_volume[number] = input.source == "volume"
    channels[number] = shadertoy.is_buffer(input) and input.source
      or toy_channels.texture(input, textures)
  end
  local defines = check.defines(params, "defines")
  defines.HW_PERFORMANCE = defines.HW_PERFORMANCE or 1
  defines.FG_OPAQUE = name == "image" and 1 or 0 -- only buffers keep their alpha
  local parts = { PRECISION, table.unpack(sources) }
  local settings = { fragment = parts, defines = defines, include_dirs = {} }
  if params.include_dir ~= "" then
    settings.include_dirs[1] = params.include_dir
  end
  -- A file that was written for another tool may declare some inputs itself.
  local declared = shadertoy.declared_types(settings)
  parts[1] = header(declared, inputs)
  parts[#parts + 1] = MAIN
  return {
    name = name,
    shader = compile(settings),
    declared = declared,
    channels = channels,
    is_volume = is_volume,
  }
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
  for number, channel in ipairs(pass.channels) do
    local texture = state.buffers[channel] and state.buffers[channel].front.texture or channel
    ---@cast texture fg.Texture
    local width, height = texture:size()
    uniforms["iChannel" .. number - 1] = texture
    uniforms.iChannelResolution[number] = { width, height, pass.is_volume[number] and width or 1 }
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
  description = "A shader file with Shadertoy's mainImage, or a JSON export",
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
    buffer_a_channels = "",
    buffer_b_channels = "",
    buffer_c_channels = "",
    buffer_d_channels = "",
    mouse_x = 0,
    mouse_y = 0,
  },

  setup = function(params, view)
    local tabs = shadertoy.read_tabs(params, check.file)
    local state, textures = { passes = {}, buffers = {} }, {}
    for _, name in ipairs(shadertoy.PASSES) do
      if tabs[name] then
        table.insert(state.passes, make_pass(params, tabs, name, textures))
      end
      if tabs[name] and name ~= "image" then
        local settings = shadertoy.sampling_of(tabs, name)
        settings.size, settings.label = { view.width, view.height }, name
        state.buffers[name] = feedback.new(settings)
      end
    end
    return state
  end,

  frame = function(state, frame)
    if frame.index == 1 then
      for _, buffer in pairs(state.buffers) do
        buffer:clear()
      end
    end
    for _, pass in ipairs(state.passes) do
      local _ <close> = fg.section(pass.name)
      if state.buffers[pass.name] then
        state.buffers[pass.name]:advance(function()
          draw(state, pass, frame)
        end)
      else
        draw(state, pass, frame)
      end
    end
  end,
}
