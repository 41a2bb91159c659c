-- The parameters of a scene or a program: declaring them with their defaults, and changing them.

local errors = require "framegate.util.errors"
local options = require "framegate.util.options"
local script_file = require "framegate.util.script_file"
local suggest = require "framegate.util.suggest"
local tables = require "framegate.util.tables"

local scene_params = {}

---@param defaults table<string, any>?
---@return table<string, any> params a copy
function scene_params.declare(defaults)
  local params = tables.merge(defaults or {})
  for name in pairs(params) do
    options.check_value("fg.scene", "a parameter's name", name, options.name)
  end
  return params
end

---A parameter keeps the type of its default.
---@param default any
---@return Rule
local function rule_like(default)
  if script_file.is(default) or type(default) == "string" then
    return script_file.or_string
  elseif default == false then
    return options.anything -- it is also the way to declare a parameter that has no default
  end
  return options[type(default)] or options.anything
end

---@param owner string the name of the scene or program
---@param params table<string, any>
---@param changes table<string, any>?
---@return table<string, any> params a copy, with the changes
function scene_params.change(owner, params, changes)
  local call = "scene " .. owner
  if changes == nil then
    changes = {}
  end
  options.check_value(call, "the parameters", changes, options.table)
  for _, name in ipairs(tables.keys(changes)) do
    if params[name] == nil then
      errors.raise("%s: %s", call, suggest.unknown("parameter", name, tables.keys(params)))
    end
    options.check_value(call, name, changes[name], rule_like(params[name]))
  end
  return tables.merge(params, changes)
end

return scene_params
