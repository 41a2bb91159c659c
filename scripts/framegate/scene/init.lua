-- fg.scene, and the built-in scenes by name.

local errors = require "framegate.util.errors"
local options = require "framegate.util.options"
local scene_params = require "framegate.scene.params"
local script_file = require "framegate.util.script_file"
local suggest = require "framegate.util.suggest"
local tables = require "framegate.util.tables"

local scene = {}

local Scene = options.strict("scene", {}, { "description", "setup", "finish" })

scene.METATABLE = Scene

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
  local params = scene_params.declare(definition.params)
  return setmetatable(tables.merge({ name = "scene" }, definition, { params = params }), Scene)
end

---@param self fg.Scene
---@param params table<string, any>?
---@return fg.Scene
function Scene.__call(self, params)
  local changed = scene_params.change(self.name, self.params, params)
  return setmetatable(tables.merge(self, { params = changed }), Scene)
end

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
    if options.number.accepts(value) then
      value = math.tointeger(value) or value
    else
      value = nil
    end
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
  return tables.filter_map(tables.keys(package.preload), function(module)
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
