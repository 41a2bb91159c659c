-- A place in a glTF file's JSON. Each value is checked as it is taken, and an error names its place.

local errors = require "framegate.util.errors"
local text = require "framegate.util.text"

---@class gltf.Json
---@field value table
---@field place string such as "meshes[0].primitives[1]"
---@field path string the file's
---@field root gltf.Json
---@field private children table<string|integer, gltf.Json>
local Json = {}
Json.__index = Json

local LARGEST = (1 << 31) - 1

---@param path string
---@param value table
---@return gltf.Json
function Json.new(path, value)
  local root = setmetatable({ value = value, place = "", path = path, children = {} }, Json)
  root.root = root
  return root
end

---@param message string a format
---@param ... any
function Json:fail(message, ...)
  local place = self.place ~= "" and self.place .. ": " or ""
  local problem = text.line(place .. message:format(...)):sub(1, 300)
  errors.raise("cannot read the model %s: %s", self.path, problem)
end

---@param key string|integer
---@param kind type
---@param default any nil if the value must be there
---@return any
function Json:get(key, kind, default)
  local value = self.value[key]
  if value == nil then
    value = default
  end
  if type(value) ~= kind then
    local name = math.type(key) and ("item %d"):format(key - 1) or key
    local wanted = kind == "table" and "an object or an array" or "a " .. kind
    self:fail("%s %s", name, value == nil and "is missing" or "must be " .. wanted)
  end
  return value
end

---@param key string|integer
---@return boolean
function Json:has(key)
  return self.value[key] ~= nil
end

---A count, a size or an index.
---@param key string|integer
---@param default integer?
---@return integer
function Json:integer(key, default)
  local value = math.tointeger(self:get(key, "number", default))
  if not value or value < 0 or value > LARGEST then
    self:fail("%s must be a whole number from 0 to %d", key, LARGEST)
  end
  return value --[[@as integer]]
end

---@param key string
---@param default number[] which also gives the length
---@return number[]
function Json:numbers(key, default)
  local values = self:get(key, "table", default)
  for index = 1, math.max(#default, #values) do
    if type(values[index]) ~= "number" or index > #default then
      self:fail("%s must be %d numbers", key, #default)
    end
  end
  return values
end

---An object or an array, which is empty if it is not there. The same key gives the same table.
---@param key string|integer
---@return gltf.Json
function Json:child(key)
  if not self.children[key] then
    local step = math.type(key) and ("[%d]"):format(key - 1) or "." .. key
    self.children[key] = setmetatable({
      value = self:get(key, "table", {}),
      place = (self.place .. step):gsub("^%.", ""),
      path = self.path,
      root = self.root,
      children = {},
    }, Json)
  end
  return self.children[key]
end

---@param key string
---@return gltf.Json?
function Json:optional(key)
  return self:has(key) and self:child(key) or nil
end

---@param name string
---@return gltf.Json?
function Json:extension(name)
  return self:has "extensions" and self:child("extensions"):optional(name) or nil
end

---The item of one of the file's lists whose index stands at `key`.
---@param key string|integer
---@param list string such as "accessors"
---@return gltf.Json
function Json:follow(key, list)
  local index, items = self:integer(key), self.root:child(list)
  if not items:has(index + 1) then
    self:fail("it names %s[%d], which is not there", list, index)
  end
  return items:child(index + 1)
end

return Json
