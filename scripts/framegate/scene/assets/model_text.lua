-- Prepares the formats that are text, or start as text, for Assimp. It would misread some of the
-- ways in which they are saved, and would take a truncated file for a smaller model.

local text = require "framegate.util.text"
local wavefront = require "framegate.scene.assets.wavefront"

local model_text = {}

-- The string.pack format of each of PLY's types.
local PLY_SCALARS = {
  char = "i1",
  uchar = "I1",
  short = "i2",
  ushort = "I2",
  int = "i4",
  uint = "I4",
  float = "f",
  double = "d",
  int8 = "i1",
  uint8 = "I1",
  int16 = "i2",
  uint16 = "I2",
  int32 = "i4",
  uint32 = "I4",
  float32 = "f",
  float64 = "d",
}

---@class PlyElement
---@field name string
---@field count integer
---@field properties { size: integer, length: string? }[] a list has the format of its length

---@param header string
---@return PlyElement[]? elements nil if a property has an unknown type, or belongs to no element
local function ply_elements(header)
  local elements = {}
  for line in header:gmatch "[^\n]+" do
    local name, count = line:match "^%s*element%s+(%S+)%s+(%d+)"
    local length, item = line:match "^%s*property%s+list%s+(%S+)%s+(%S+)"
    item = item or line:match "^%s*property%s+(%S+)"
    if name then
      elements[#elements + 1] = { name = name, count = tonumber(count), properties = {} }
    elseif item then
      if not (elements[1] and PLY_SCALARS[item] and PLY_SCALARS[length or item]) then
        return nil
      end
      table.insert(
        elements[#elements].properties,
        { size = string.packsize(PLY_SCALARS[item]), length = PLY_SCALARS[length] }
      )
    end
  end
  return elements
end

---@param body string
---@param at integer
---@param element PlyElement
---@param order "<"|">" the byte order
---@return integer? next where the next row starts, if this one is whole
local function skip_binary_row(body, at, element, order)
  for _, property in ipairs(element.properties) do
    local count = 1
    if property.length then
      if at + string.packsize(property.length) > #body + 1 then
        return nil
      end
      count, at = string.unpack(order .. property.length, body, at)
    end
    at = at + math.max(count, 0) * property.size
  end
  if at > #body + 1 then
    return nil
  end
  return at
end

---@param body string
---@param at integer
---@param element PlyElement
---@return integer? next where the next row starts, if this one is whole
local function skip_text_row(body, at, element)
  local row, after = body:match("^%s*([^\n]+)()", at)
  if not row then
    return nil
  end
  -- A list counts only if it comes first, since some exporters leave a last list out.
  local needed = 0
  if element.properties[1].length then
    needed = 1 + (tonumber(row:match "%d+") or 0)
  end
  for _, property in ipairs(element.properties) do
    if not property.length then
      needed = needed + 1
    end
  end
  local _, given = row:gsub("%S+", "%0")
  if given < needed then
    return nil
  end
  return after
end

---Checks that a PLY file has every row that its header promises, and evens out its white space.
---@param bytes string
---@return string? bytes
---@return string? problem
local function prepare_ply(bytes)
  local header, body = bytes:match "^(ply.-[\r\n]end_header)\r?\n(.*)"
  local endianness = header and header:match "format%s+binary_(%a+)" -- nil for a text file
  if endianness then
    header = text.decode(header)
  else
    header, body =
      text.decode(bytes):gsub("\u{A0}", " "):match "^%s*([Pp][Ll][Yy].-\n%s*end_header)[ \t]*\n(.*)"
  end
  local elements = header and ply_elements(header)
  if not elements then
    return nil, "it has no whole PLY header"
  end
  local at = 1 ---@type integer?
  for _, element in ipairs(elements) do
    local rows = #element.properties > 0 and element.count or 0
    for row = 1, rows do
      ---@cast at integer
      if endianness then
        at = skip_binary_row(body, at, element, endianness:find "^b" and ">" or "<")
      else
        at = skip_text_row(body, at, element)
      end
      if not at then
        return nil, ("it is cut short at %s %d of %d"):format(element.name, row, element.count)
      end
    end
  end
  if not endianness then
    local stray = body:match "[^%w%s.+-]%S*"
    if stray then
      return nil, ('it has "%s" among its numbers'):format(text.line(stray:sub(1, 20)))
    end
    body = body:gsub("\n%s+", "\n"):gsub("^%s+", "") .. "\n"
  end
  return header:gsub("\n%s+", "\n") .. "\n" .. body
end

local BINARY_FBX = "^Kaydara"

-- The fewest words that these statements of an OBJ file have.
local OBJ_WORDS = { v = 4, vn = 4, vt = 2, f = 4 }

---An OBJ file has no counts and no end mark, so a cut shows only if it falls within a statement.
---@param source string
---@return string? problem
local function obj_problem(source)
  local last = source:sub(-4096):match "[^\n]*$"
  local _, words = last:gsub("%S+", "%0")
  if words < (OBJ_WORDS[last:match "%S+"] or 0) or last:find "^f.*/$" then
    return "it is cut short in its last line"
  elseif not source:find "^[ \t]*v%s" and not source:find "\n[ \t]*v%s" then
    return "it has no vertices, so it is not an OBJ model"
  end
end

---The bytes to give Assimp for a file, or why it should not get any.
---@param bytes string
---@param extension string
---@return string? bytes
---@return string? problem
function model_text.prepare(bytes, extension)
  if extension == "ply" then
    return prepare_ply(bytes)
  elseif extension == "obj" or extension == "mtl" then
    local source = text.decode(bytes)
    local problem = extension == "obj" and obj_problem(source)
    if problem then
      return nil, problem
    end
    -- Assimp skips an indented statement, and may take trailing blanks for part of a name.
    source = ("# as read by framegate\n" .. source .. "\n"):gsub("\n[ \t]+", "\n")
    return wavefront[extension]((source:gsub("[ \t]+\n", "\n")))
  elseif extension == "gltf" or (extension == "fbx" and not bytes:find(BINARY_FBX)) then
    return text.decode(bytes)
  elseif extension == "dae" then
    return (
      text.decode(bytes):gsub("^(%s*<%?xml[^>]-encoding%s*=%s*['\"])[Uu][Tt][Ff]%-16%a*", "%1UTF-8")
    )
  end
  return bytes
end

return model_text
