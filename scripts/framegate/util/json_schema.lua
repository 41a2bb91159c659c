-- Checks a value against a JSON Schema. It knows the keywords that the shipped schema uses.

local tables = require "framegate.util.tables"

local json_schema = {}

---The types of JSON that `type` does not name.
---@type table<string, fun(value: any): boolean>
local TYPES = {
  object = function(value)
    return type(value) == "table" and #value == 0
  end,
  array = function(value)
    return type(value) == "table" and (#value > 0 or next(value) == nil)
  end,
  integer = function(value)
    return math.type(value) == "integer"
  end,
}

---@param value any
---@param name string
---@return boolean
local function has_type(value, name)
  if TYPES[name] then
    return TYPES[name](value)
  end
  return type(value) == name
end

---@param root table
---@param rule table
---@param value any
---@return string? problem
---@return string? path to it
local function check(root, rule, value)
  if rule["$ref"] then
    rule = root["$defs"][rule["$ref"]:match "[^/]*$"]
  end
  if rule.type and not has_type(value, rule.type) then
    return "is not of type " .. rule.type, ""
  elseif rule.enum and not tables.find(rule.enum, value) then
    return "has an unknown value", ""
  elseif (rule.minimum and value < rule.minimum) or (rule.minItems and #value < rule.minItems) then
    return "is too small", ""
  end
  for _, key in ipairs(rule.required or {}) do
    if value[key] == nil then
      return "is missing", "." .. key
    end
  end
  if type(value) ~= "table" then
    return nil
  end
  for key, item in pairs(value) do
    local inner = rule.items or (rule.properties or {})[key] or rule.additionalProperties
    if inner then
      local problem, path = check(root, inner, item)
      if problem then
        local step = rule.items and ("[%d]"):format(key - 1) or "." .. key
        return problem, step .. path
      end
    end
  end
end

---@param root table the schema
---@param value any
---@return string? problem the first one found, with its place
function json_schema.check(root, value)
  local problem, path = check(root, root, value)
  return problem and ("%s %s"):format(path == "" and "the document" or path, problem)
end

return json_schema
