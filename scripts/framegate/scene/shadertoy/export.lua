-- Reads the JSON that Shadertoy's API and its export buttons give. Nothing is ever fetched: media that
-- are not beside the file get stand-ins.

local errors = require "framegate.util.errors"
local filepath = require "framegate.util.filepath"
local files = require "framegate.util.files"
local native = require "framegate.native"
local script_file = require "framegate.util.script_file"
local setup_warnings = require "framegate.scene.setup_warnings"
local tables = require "framegate.util.tables"

local export = {}

---@class ToyInput
---@field source string|fg.File a buffer's name, a kind of stand-in, or an image
---@field filter "linear"|"nearest"|"mipmap"|nil
---@field wrap "clamp"|"repeat"|nil
---@field is_srgb boolean?

---@class ToyTab
---@field code fg.File
---@field inputs table<integer, ToyInput> by channel, from 0

---@alias ToyTabs table<string, ToyTab> "common", "image", and "buffer_a" to "buffer_d"

local BUFFERS = { "buffer_a", "buffer_b", "buffer_c", "buffer_d" }

-- The ids that the API and the site give the buffers.
local BUFFER_IDS = {
  [257] = "buffer_a",
  [258] = "buffer_b",
  [259] = "buffer_c",
  [260] = "buffer_d",
  ["4dXGR8"] = "buffer_a",
  XsXGR8 = "buffer_b",
  ["4sXGR8"] = "buffer_c",
  XdfGR8 = "buffer_d",
}

---The stand-in for each kind of input, and what a warning calls it.
local STAND_INS = {
  texture = { "noise", "noise" },
  video = { "noise", "noise" },
  webcam = { "noise", "noise" },
  cubemap = { "cube", "a cube map of noise" },
  volume = { "volume", "3D noise" },
  music = { "sound", "noise" },
  musicstream = { "sound", "noise" },
  mic = { "sound", "noise" },
  keyboard = { "keyboard", "a keyboard with no key down" },
}

---@param value any
---@return table value or an empty table if it is something else
local function as_table(value)
  return type(value) == "table" and value or {}
end

---@param value any
---@return string
local function as_text(value)
  return type(value) == "string" and value or ""
end

---Whether a file is JSON, which no shader or script starts like.
---@param path string
---@return boolean
function export.is_json(path)
  return filepath.extension(path) == "json"
    or (files.read_source(path) or ""):find "^%s*[{[]" ~= nil
end

---@param path string
---@return table[] passes
local function read_passes(path)
  local content, problem = files.read_source(path)
  if not content then
    errors.raise("cannot read %s", problem)
  end
  local document, mistake = native.json.decode(content --[[@as string]])
  if mistake then
    errors.raise("%s is not valid JSON, as a Shadertoy export is: %s", path, mistake)
  end
  document = as_table(document)
  local shaders = as_table(document.shaders or document[1] and document or { document })
  if shaders[2] and as_table(as_table(shaders[2]).Shader or shaders[2]).renderpass then
    errors.raise("%s is a Shadertoy export of %d shaders; give each a file", path, #shaders)
  elseif type(document.Error) == "string" then
    errors.raise("%s holds no shader, but an error from Shadertoy: %s", path, document.Error)
  end
  local passes = as_table(as_table(shaders[1]).Shader or shaders[1]).renderpass
  if type(passes) ~= "table" then
    errors.raise('%s is JSON, but no Shadertoy export, as it has no "renderpass"', path)
  end
  return tables.map(passes, as_table)
end

---@param pass table
---@return string|integer|nil
local function output_of(pass)
  return as_table(as_table(pass.outputs)[1]).id
end

---@param path string
---@param pass table
---@return string? name nil if the pass is left out
local function name_of(path, pass)
  local kind, title = as_text(pass.type), as_text(pass.name)
  if kind == "image" or kind == "common" then
    return kind
  elseif kind == "sound" then
    setup_warnings.add("%s: the Sound pass is not run, and its cost is in no figure", path)
    return nil
  elseif kind ~= "buffer" then
    errors.raise('%s: the pass "%s" is of the kind "%s", which cannot be run', path, title, kind)
  end
  local letter = title:match "^Buf%a* ([A-D])$"
  local name = letter and "buffer_" .. letter:lower() or BUFFER_IDS[output_of(pass)]
  if not name then
    errors.raise('%s: the buffer "%s" is none of Buffer A to Buffer D', path, title)
  end
  return name
end

---@param path string
---@param place string such as "iChannel0 of image"
---@param input table
---@param buffer_of table<any, string> by the id of its output
---@return string|fg.File
local function source_of(path, place, input, buffer_of)
  local kind, media = as_text(input.ctype or input.type), as_text(input.src or input.filepath)
  if kind == "buffer" then
    local number = tonumber(media:match "buffer0([0-3])%.png$")
    local name = buffer_of[input.id] or BUFFER_IDS[input.id] or number and BUFFERS[number + 1]
    if name and buffer_of[name] then
      return name
    end
    setup_warnings.add("%s: %s is a buffer that no pass draws, so it is black", path, place)
    return "none"
  elseif not STAND_INS[kind] then
    errors.raise('%s: %s is of the kind "%s", for which there is no stand-in', path, place, kind)
  end
  local name = filepath.name(media)
  local image = kind == "texture"
    and name:find "%.%w+$"
    and files.locate({ filepath.folder(path) }, { name, "media/a/" .. name })
  if image then
    if tostring(as_table(input.sampler).vflip) == "false" then
      setup_warnings.add("%s: %s is read upright, though its VFlip is off", path, place)
    end
    return script_file.at(image)
  end
  local stand_in, wording = table.unpack(STAND_INS[kind])
  local warning = '%s: %s is the %s "%s", and gets %s, so the cost may differ%s'
  local advice = kind == "texture" and "; put the image beside the file" or ""
  setup_warnings.add(warning, path, place, kind, media, wording, advice)
  return stand_in
end

---@param path string
---@param name string
---@param pass table
---@param buffer_of table<any, string>
---@param is_replaced fun(tab: string, channel: integer): boolean
---@return table<integer, ToyInput>
local function inputs_of(path, name, pass, buffer_of, is_replaced)
  local inputs = {}
  for _, input in ipairs(tables.map(as_table(pass.inputs), as_table)) do
    local channel = math.tointeger(input.channel)
    if not channel or channel < 0 or channel > 3 then
      errors.raise("%s: an input of %s has no channel from 0 to 3", path, name)
    elseif not is_replaced(name, channel) then
      local sampler = as_table(input.sampler)
      inputs[channel] = {
        source = source_of(path, ("iChannel%d of %s"):format(channel, name), input, buffer_of),
        filter = tables.find({ "nearest", "linear", "mipmap" }, sampler.filter) and sampler.filter
          or nil,
        wrap = tables.find({ "clamp", "repeat" }, sampler.wrap) and sampler.wrap or nil,
        is_srgb = tostring(sampler.srgb) == "true",
      }
    end
  end
  return inputs
end

---Raises if the file is no export, or needs what cannot be run.
---@param path string
---@param is_replaced fun(tab: string, channel: integer): boolean whether the user gives that input
---@return ToyTabs
function export.read(path, is_replaced)
  local passes, buffer_of = {}, {}
  for _, pass in ipairs(read_passes(path)) do
    local name = name_of(path, pass)
    if name and passes[name] then
      errors.raise("%s has two passes for %s", path, name)
    elseif name and type(pass.code) ~= "string" then
      errors.raise("%s: the pass for %s has no code", path, name)
    elseif name then
      passes[name] = pass
    end
    if name and tables.find(BUFFERS, name) then
      buffer_of[name], buffer_of[output_of(pass) or name] = name, name
    end
  end
  if not passes.image then
    errors.raise("%s has no Image pass", path)
  end
  local tabs = {}
  for _, name in ipairs(tables.keys(passes)) do
    tabs[name] = {
      code = script_file.within(("%s (%s)"):format(path, name), passes[name].code),
      inputs = inputs_of(path, name, passes[name], buffer_of, is_replaced),
    }
  end
  return tabs
end

return export
