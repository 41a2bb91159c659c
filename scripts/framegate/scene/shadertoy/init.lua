-- Reads what the scene shadertoy is to draw: its passes, their channels, and the inputs that a file
-- declares itself. That takes JSON, warnings and reflection, which scripts are not offered, so this
-- is the one module beside the public interface that a built-in scene may use.

local export = require "framegate.scene.shadertoy.export"
local glsl = require "framegate.glsl"
local setup_warnings = require "framegate.scene.setup_warnings"
local source = require "framegate.scene.shader.source"

local shadertoy = {}

---In the order that they are drawn.
shadertoy.PASSES = { "buffer_a", "buffer_b", "buffer_c", "buffer_d", "image" }

---@param input ToyInput
---@return boolean
function shadertoy.is_buffer(input)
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
      if shadertoy.is_buffer(input) and not is_read[input.source] then
        is_read[input.source] = true
        table.insert(pending, input.source)
      end
    end
  end
  for _, name in ipairs(shadertoy.PASSES) do
    if tabs[name] and name ~= "image" and not is_read[name] then
      local warning = "%s is drawn, but no channel leads from it to the image; channel0 to channel3 "
        .. "are the image's, and buffer_a_channels=buffer_a,noise and the like give a buffer its own"
      setup_warnings.add(warning, name)
    end
  end
end

---The tabs of an export, with whatever the parameters give in their place.
---@param params table<string, any>
---@param file_of fun(params: table<string, any>, name: string): fg.File raises if it names none
---@return ToyTabs
function shadertoy.read_tabs(params, file_of)
  local file = file_of(params, "file")
  local is_export = export.is_json(file.path)
  local tabs = { image = { code = file, inputs = {} } }
  if is_export then
    tabs = export.read(file.path, function(name, channel)
      return given_channels(params, name, true)[channel] ~= nil
    end)
  end
  for _, name in ipairs { "common", table.unpack(shadertoy.PASSES) } do
    if name ~= "image" and params[name] ~= "" then
      tabs[name] = { code = file_of(params, name), inputs = tabs[name] and tabs[name].inputs or {} }
    end
  end
  for _, name in ipairs(shadertoy.PASSES) do
    local given = given_channels(params, name, is_export)
    for channel = 0, tabs[name] and 3 or -1 do
      local input = tabs[name].inputs[channel] or { source = given[channel] or "none" }
      if shadertoy.is_buffer(input) and not tabs[input.source] then
        file_of(params, input.source --[[@as string]])
      end
      tabs[name].inputs[channel] = input
    end
  end
  warn_of_unread_buffers(tabs)
  return tabs
end

---A buffer has one filter and one wrap, which are those of its last reader.
---@param tabs ToyTabs
---@param buffer string
---@return fg.TextureOptions
function shadertoy.sampling_of(tabs, buffer)
  local chosen ---@type ToyInput?
  for _, name in ipairs(shadertoy.PASSES) do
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

---The uniforms of a fragment stage that need not be whole yet.
---@param given fg.ShaderOptions
---@return table<string, string> types by name
function shadertoy.declared_types(given)
  local text = source.assemble(given.fragment, "fragment", given).text
  local types = {}
  for _, variable in ipairs(glsl.reflect_declarations("fragment", text).variables) do
    if variable.storage == "uniform" then
      types[variable.name] = variable.type
    end
  end
  return types
end

return shadertoy
