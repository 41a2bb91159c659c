-- fg.scene, and the built-in scenes by name.

local errors = require "framegate.util.errors"
local options = require "framegate.util.options"
local script_file = require "framegate.util.script_file"
local suggest = require "framegate.util.suggest"
local tables = require "framegate.util.tables"

local scene = {}

local Scene = options.strict("scene", {}, { "description", "setup", "finish" })

local RULES = {
  name = options.name,
  description = options.string,
  params = options.table,
  setup = options.callback,
  frame = options.callback,
  finish = options.callback,
}

---@param definition fg.SceneOptions
---@return fg.Scene
function scene.new(definition)
  definition = options.check("fg.scene", definition, RULES)
  options.check_value("fg.scene", "frame", definition.frame, options.callback)
  local params = tables.merge(definition.params or {})
  for name in pairs(params) do
    options.check_value("fg.scene", "a parameter's name", name, options.name)
  end
  return setmetatable(tables.merge({ name = "scene" }, definition, { params = params }), Scene)
end

---@param default any
---@return Rule
local function rule_like(default)
  if script_file.is(default) or type(default) == "string" then
    return script_file.or_string
  end
  -- `false` is also the way to declare a parameter that has no default.
  return default ~= false and options[type(default)] or options.anything
end

---@param self fg.Scene
---@param params table<string, any>?
---@return fg.Scene
function Scene.__call(self, params)
  local call = "scene " .. self.name
  options.check_value(call, "the parameters", params == nil and {} or params, options.table)
  for _, name in ipairs(tables.keys(params or {})) do
    if self.params[name] == nil then
      errors.raise("%s: %s", call, suggest.unknown("parameter", name, tables.keys(self.params)))
    end
    options.check_value(call, name, (params or {})[name], rule_like(self.params[name]))
  end
  return setmetatable(
    tables.merge(self, { params = tables.merge(self.params, params or {}) }),
    Scene
  )
end

---@type Rule
scene.rule = {
  expects = "a scene, from fg.scene or fg.scenes, or a program",
  accepts = function(value)
    return getmetatable(value) == Scene
  end,
}

local BOOLEANS = {
  ["true"] = true,
  yes = true,
  on = true,
  ["1"] = true,
  ["false"] = false,
  no = false,
  off = false,
  ["0"] = false,
}

---Reads the text of `--set NAME=VALUE` as a value of the parameter's own type.
---@param name string
---@param typed string
---@param current any
---@param label string? for errors; "--set NAME" by default
---@return any
function scene.parse_param(name, typed, current, label)
  label = label or ("--set " .. name)
  local value = typed ---@type any
  if type(current) == "number" then
    value = tonumber(typed)
    value = options.number.accepts(value) and (math.tointeger(value) or value) or nil
  elseif type(current) == "boolean" then
    value = BOOLEANS[typed:lower()]
  elseif script_file.is(current) then
    value = script_file.at(typed)
  elseif type(current) ~= "string" then
    errors.raise("%s: this parameter is a %s, which only a script can set", label, type(current))
  end
  if value == nil then
    errors.raise('%s: the value must be %s, not "%s"', label, options[type(current)].expects, typed)
  end
  return value
end

---@return string[]
function scene.built_in_names()
  return tables.map(tables.keys(package.preload), function(module)
    return module:match "^framegate%.scenes%.([%w_]+)$"
  end)
end

---@param name any
---@return fg.Scene
function scene.built_in(name)
  if not tables.find(scene.built_in_names(), name) then
    errors.raise(suggest.unknown("scene", name, scene.built_in_names()))
  end
  return (require("framegate.scenes." .. name))
end

return scene
