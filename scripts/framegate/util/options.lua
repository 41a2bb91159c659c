-- Checks the option tables that scripts pass to the API. A rule is a test of one value, with the
-- words that an error message uses for what it accepts.

local errors = require "framegate.util.errors"
local suggest = require "framegate.util.suggest"
local tables = require "framegate.util.tables"

local options = {}

---@class Rule
---@field expects string
---@field accepts fun(value: any): any
---@field choices string[]?

---@param name type
---@return Rule
local function of_type(name)
  return {
    expects = name == "boolean" and "true or false" or "a " .. name,
    accepts = function(value)
      return type(value) == name
    end,
  }
end

options.string = of_type "string"
options.boolean = of_type "boolean"
options.table = of_type "table"
options.callback = of_type "function"

---@type Rule
options.anything = {
  expects = "anything",
  accepts = function()
    return true
  end,
}

---@type Rule
options.filled_table = {
  expects = "a table that is not empty",
  accepts = function(value)
    return type(value) == "table" and next(value) ~= nil
  end,
}

---@type Rule
options.name = {
  expects = "a string that is not empty",
  accepts = function(value)
    return type(value) == "string" and value ~= ""
  end,
}

---@type Rule
options.number = {
  expects = "a finite number",
  accepts = function(value)
    return type(value) == "number" and math.abs(value) < math.huge
  end,
}

---@param low integer
---@param high integer
---@return Rule
function options.integer(low, high)
  return {
    expects = ("a whole number from %d to %d"):format(low, high),
    accepts = function(value)
      return type(value) == "number" and math.tointeger(value) and value >= low and value <= high
    end,
  }
end

---@param choices string[]
---@return Rule
function options.choice(choices)
  return {
    expects = "one of " .. table.concat(choices, ", "),
    choices = choices,
    accepts = function(value)
      return tables.find(choices, value)
    end,
  }
end

---@param expects string
---@param item Rule
---@param length integer?
---@return Rule
function options.array(expects, item, length)
  return {
    expects = expects,
    accepts = function(value)
      if type(value) ~= "table" or #tables.keys(value) ~= #value then
        return false
      end
      for _, entry in ipairs(value) do
        if not item.accepts(entry) then
          return false
        end
      end
      return length == nil or #value == length
    end,
  }
end

---Raises unless the rule accepts the value.
---@param call string the API function, for the message
---@param key string
---@param value any
---@param rule Rule
function options.check_value(call, key, value, rule)
  if rule.accepts(value) then
    return
  elseif rule.choices then
    errors.raise("%s: %s", call, suggest.unknown(key, value, rule.choices))
  end
  errors.raise("%s: %s must be %s, not %s", call, key, rule.expects, suggest.describe(value))
end

---Raises on an unknown key or a wrong value. No table is the same as an empty one.
---@param call string
---@param given any
---@param rules table<string, Rule>
---@return table
function options.check(call, given, rules)
  if given == nil then
    return {}
  end
  options.check_value(call, "the options", given, options.table)
  for _, key in ipairs(tables.keys(given)) do
    if not rules[key] then
      errors.raise("%s: %s", call, suggest.unknown("key", key, tables.keys(rules)))
    end
    options.check_value(call, key, given[key], rules[key])
  end
  return given
end

---A metatable under which reading an unknown name is an error with a hint, where Lua would give nil.
---@param name string
---@param methods table<string, function>
---@param optional string[]? fields that may be nil
---@return table
function options.strict(name, methods, optional)
  local function index(object, key)
    if methods[key] or type(key) ~= "string" or tables.find(optional or {}, key) then
      return methods[key]
    end
    local known = tables.keys(tables.merge(methods, object))
    errors.raise("%s has no %s%s", name, suggest.describe(key), suggest.hint(key, known))
  end
  return { __name = name, __index = index }
end

return options
