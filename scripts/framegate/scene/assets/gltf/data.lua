-- The binary data of a glTF file: its buffers, their views, and the arrays that accessors make of them.

local native = require "framegate.native"

---@class gltf.Data
---@field private chunk string? a GLB file's own buffer
---@field private read fun(uri: string): string?, string?
---@field private bytes table<gltf.Json, string> of each buffer, view and image that was needed
local Data = {}
Data.__index = Data

local MAX_BYTES = 1 << 30
local WORD = 4 -- the size of a float, and of an index
local COMPONENT_SIZES = { [5120] = 1, [5121] = 1, [5122] = 2, [5123] = 2, [5125] = 4, [5126] = 4 }
local UNSIGNED = { [5121] = true, [5123] = true, [5125] = true }
local WIDTHS = { SCALAR = 1, VEC2 = 2, VEC3 = 3, VEC4 = 4, MAT4 = 16 }

local SEXTETS = {}
for index, code in ipairs {
  ("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"):byte(1, -1),
} do
  SEXTETS[code] = index - 1
end

---@param group string two to four characters of base64
---@return string
local function decode_group(group)
  local a, b, c, d = group:byte(1, 4)
  local bits = SEXTETS[a] << 18 | SEXTETS[b] << 12 | (SEXTETS[c] or 0) << 6 | (SEXTETS[d] or 0)
  return string.pack(">I3", bits):sub(1, #group - 1)
end

---@param owner gltf.Json a buffer or an image
---@return string? bytes nil if its uri names a file
local function inline(owner)
  local uri = owner:get("uri", "string")
  if not uri:find "^data:" then
    return nil
  end
  local encoded, rest = uri:match "^data:[^,]*;base64,([A-Za-z0-9+/]*)=*(.*)"
  if rest ~= "" then
    owner:fail "its uri is not valid base64"
  end
  return (encoded:gsub("...?.?", decode_group))
end

---@param chunk string?
---@param read fun(uri: string): string?, string? gives a file's bytes, or nil and why not
---@return gltf.Data
function Data.new(chunk, read)
  return setmetatable({ chunk = chunk, read = read, bytes = {} }, Data)
end

---@param buffer gltf.Json
---@return string
function Data:buffer(buffer)
  if not self.bytes[buffer] then
    local bytes, problem
    if buffer:has "uri" then
      bytes = inline(buffer)
      if not bytes then
        bytes, problem = self.read(buffer.value.uri)
      end
    elseif buffer.place == "buffers[0]" then
      bytes = self.chunk
    end
    if not bytes then
      buffer:fail("%s", problem or "uri is missing")
    elseif #bytes < buffer:integer "byteLength" then
      buffer:fail("it is cut short, at %d of %d bytes", #bytes, buffer.value.byteLength)
    end
    self.bytes[buffer] = bytes
  end
  return self.bytes[buffer]
end

---@param range gltf.Json with a buffer, an offset and a length
---@return string
function Data:range(range)
  local bytes = self:buffer(range:follow("buffer", "buffers"))
  local offset, length = range:integer("byteOffset", 0), range:integer "byteLength"
  if offset + length > #bytes then
    range:fail "it runs past the end of its buffer"
  end
  return bytes:sub(offset + 1, offset + length)
end

---@param packed gltf.Json a view's EXT_meshopt_compression
---@return string
function Data:meshopt(packed)
  local count, stride = packed:integer "count", packed:integer "byteStride"
  if count * stride > MAX_BYTES then
    packed:fail "it is past the limit of 1 GiB"
  end
  local mode, filter = packed:get("mode", "string"), packed:get("filter", "string", "NONE")
  local bytes, problem = native.vertices.meshopt(self:range(packed), count, stride, mode, filter)
  if not bytes then
    packed:fail("%s", problem)
  end
  return bytes --[[@as string]]
end

---@param owner gltf.Json with a bufferView
---@return string bytes
---@return gltf.Json view
function Data:view(owner)
  local view = owner:follow("bufferView", "bufferViews")
  if not self.bytes[view] then
    local packed = view:extension "EXT_meshopt_compression"
    self.bytes[view] = packed and self:meshopt(packed) or self:range(view)
  end
  return self.bytes[view], view
end

---@param image gltf.Json
---@return string? bytes nil if it is a file of its own
function Data:embedded(image)
  if image:has "bufferView" then
    return (self:view(image))
  end
  self.bytes[image] = self.bytes[image] or inline(image)
  return self.bytes[image]
end

---@class gltf.Layout
---@field count integer
---@field type integer of a component
---@field width integer the components that an item has
---@field kept integer and those of them that are read
---@field form "integers"|"floats"|"normalized"

---@param owner gltf.Json with a bufferView and a byteOffset
---@param layout gltf.Layout
---@return string
function Data:array(owner, layout)
  if
    not COMPONENT_SIZES[layout.type] or (layout.form == "integers" and not UNSIGNED[layout.type])
  then
    owner:fail("componentType cannot be %d", layout.type)
  end
  local bytes, view = self:view(owner)
  local size, stride = COMPONENT_SIZES[layout.type] * layout.width, view:integer("byteStride", 0)
  if stride > 0 and stride < size then
    owner:fail("its items have %d bytes, but the byteStride of %s is %d", size, view.place, stride)
  end
  local array = native.vertices.read(
    bytes,
    owner:integer("byteOffset", 0),
    math.max(stride, size),
    layout.count,
    layout.kept,
    layout.type,
    layout.form
  )
  if not array then
    owner:fail("it runs past the end of %s", view.place)
  end
  return array --[[@as string]]
end

---@param array string
---@param sparse gltf.Json
---@param layout gltf.Layout the array's
---@return string array with the items that `sparse` replaces
function Data:substitute(array, sparse, layout)
  local count, size = sparse:integer "count", layout.kept * WORD
  local indices = sparse:child "indices"
  local places = self:array(indices, {
    count = count,
    type = indices:integer "componentType",
    width = 1,
    kept = 1,
    form = "integers",
  })
  local values = self:array(sparse:child "values", {
    count = count,
    type = layout.type,
    width = layout.width,
    kept = layout.kept,
    form = layout.form,
  })
  local pieces, done = {}, 0
  for index = 0, count - 1 do
    local place = string.unpack("I4", places, index * WORD + 1)
    if place < done or place >= layout.count then
      indices:fail("they must rise, and stay under %d", layout.count)
    end
    pieces[#pieces + 1] = array:sub(done * size + 1, place * size)
    pieces[#pieces + 1] = values:sub(index * size + 1, (index + 1) * size)
    done = place + 1
  end
  return table.concat(pieces) .. array:sub(done * size + 1)
end

---The accessor whose index stands at `key`, as floats or as 32-bit integers.
---@param owner gltf.Json
---@param key string
---@param components integer of each item. Three may be the first of four, as of a colour
---@param integers boolean?
---@return string
function Data:accessor(owner, key, components, integers)
  local accessor = owner:follow(key, "accessors")
  local form = accessor:get("normalized", "boolean", false) and "normalized" or "floats"
  ---@type gltf.Layout
  local layout = {
    count = accessor:integer "count",
    type = accessor:integer "componentType",
    width = WIDTHS[accessor:get("type", "string")],
    kept = components,
    form = integers and "integers" or form,
  }
  if layout.width ~= components and not (layout.width == 4 and components == 3) then
    accessor:fail("its type cannot be %s, as it is used for %s", accessor.value.type, key)
  elseif layout.count * components * WORD > MAX_BYTES then
    accessor:fail "it is past the limit of 1 GiB"
  end
  local array = accessor:has "bufferView" and self:array(accessor, layout)
    or ("\0"):rep(layout.count * components * WORD)
  local sparse = accessor:optional "sparse"
  return sparse and self:substitute(array, sparse, layout) or array
end

return Data
