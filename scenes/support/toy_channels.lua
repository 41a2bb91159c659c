-- The passes of the scene shadertoy, and the textures that their channels read.

local fg = require "framegate"
local check = require "framegate.scenes.support.check"
local patterns = require "framegate.scenes.support.patterns"
local setup_warnings = require "framegate.scene.setup_warnings"
local toy_export = require "framegate.scene.shader.toy_export"

local toy_channels = {}

---In the order that they are drawn.
toy_channels.PASSES = { "buffer_a", "buffer_b", "buffer_c", "buffer_d", "image" }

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
---@return boolean
function toy_channels.is_buffer(input)
  return type(input.source) == "string" and tostring(input.source):find "^buffer_[a-d]$" ~= nil
end

---The channels that the parameters give one pass.
---@param params table<string, any>
---@param name string
---@param is_export boolean then the defaults give nothing
---@return table<integer, string|fg.File>
local function given_channels(params, name, is_export)
  local given = {}
  for channel = 0, 3 do
    local shared = params["channel" .. channel]
    if not is_export or (name == "image" and shared ~= "noise") then
      given[channel] = shared
    end
  end
  local own, channel = params[name .. "_channels"] or "", 0
  for word in (tostring(own) .. ","):gmatch "%s*([^,]-)%s*," do
    if channel > 3 then
      error(("parameter %s_channels lists more than four channels"):format(name), 0)
    end
    given[channel] = word ~= "" and word or given[channel]
    channel = channel + 1
  end
  return given
end

---@param tabs ToyTabs
local function warn_of_unread_buffers(tabs)
  local is_read, pending = {}, { "image" }
  while pending[1] do
    for _, input in pairs(tabs[table.remove(pending)].inputs) do
      if toy_channels.is_buffer(input) and not is_read[input.source] then
        is_read[input.source] = true
        table.insert(pending, input.source)
      end
    end
  end
  for _, name in ipairs(toy_channels.PASSES) do
    if tabs[name] and name ~= "image" and not is_read[name] then
      local warning = "%s is drawn, but no channel leads from it to the image; channel0 to channel3 "
        .. "are the image's, and buffer_a_channels=buffer_a,noise and the like give a buffer its own"
      setup_warnings.add(warning, name)
    end
  end
end

---The tabs of an export, with whatever the parameters give in their place.
---@param params table<string, any>
---@return ToyTabs
function toy_channels.read_tabs(params)
  local file = check.file(params, "file")
  local is_export = toy_export.is_json(file.path)
  local tabs = { image = { code = file, inputs = {} } }
  if is_export then
    tabs = toy_export.read(file.path, function(name, channel)
      return given_channels(params, name, true)[channel] ~= nil
    end)
  end
  for _, name in ipairs { "common", table.unpack(toy_channels.PASSES) } do
    if name ~= "image" and params[name] ~= "" then
      tabs[name] =
        { code = check.file(params, name), inputs = tabs[name] and tabs[name].inputs or {} }
    end
  end
  for _, name in ipairs(toy_channels.PASSES) do
    local given = given_channels(params, name, is_export)
    for channel = 0, tabs[name] and 3 or -1 do
      local input = tabs[name].inputs[channel] or { source = given[channel] or "none" }
      if toy_channels.is_buffer(input) and not tabs[input.source] then
        check.file(params, input.source --[[@as string]])
      end
      tabs[name].inputs[channel] = input
    end
  end
  warn_of_unread_buffers(tabs)
  return tabs
end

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

---A buffer has one filter and one wrap, which are those of its last reader.
---@param tabs ToyTabs
---@param buffer string
---@return fg.TextureOptions
function toy_channels.sampling_of(tabs, buffer)
  local chosen ---@type ToyInput?
  for _, name in ipairs(toy_channels.PASSES) do
    for channel = 0, tabs[name] and 3 or -1 do
      local input = tabs[name].inputs[channel]
      if input.source == buffer and input.filter then
        if chosen and (chosen.filter ~= input.filter or chosen.wrap ~= input.wrap) then
          setup_warnings.add("%s is read with several filters or wraps; all get the last", buffer)
        end
        chosen = input
      end
    end
  end
  return {
    mipmaps = chosen and chosen.filter == "mipmap",
    filter = chosen and chosen.filter == "nearest" and "nearest" or nil,
    wrap = chosen and chosen.wrap,
  }
end

return toy_channels
