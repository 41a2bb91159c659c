-- A scene's parameters as the viewer changes them. Changes are kept as the text of --set, so the
-- flags that it prints give exactly what was on screen.

local scenes = require "framegate.scene"
local script_file = require "framegate.util.script_file"
local tables = require "framegate.util.tables"

local parameters = {}

---@alias Sets table<string, string>

---The parameters that the mouse changes.
---@type table<string, { step: number?, low: number?, high: number? }>
local MOUSE_PARAMS = {
  yaw = { step = 5 },
  pitch = { step = 5, low = -89, high = 89 },
  zoom = { low = 0.001, high = 1000 },
  mouse_x = { step = 10 },
  mouse_y = { step = 10 },
}

---@param scene fg.Scene
---@param name string
---@return boolean
function parameters.follows_mouse(scene, name)
  return MOUSE_PARAMS[name] ~= nil and type(scene.params[name]) == "number"
end

---@param value any
---@return boolean
function parameters.can_step(value)
  return type(value) == "number" or type(value) == "boolean"
end

---Those that --set can change, the camera's last.
---@param scene fg.Scene
---@return string[]
function parameters.names(scene)
  local names, of_mouse = {}, {}
  for _, name in ipairs(tables.keys(scene.params)) do
    local value = scene.params[name]
    if script_file.or_string.accepts(value) or parameters.can_step(value) then
      table.insert(parameters.follows_mouse(scene, name) and of_mouse or names, name)
    end
  end
  tables.append(names, of_mouse)
  return names
end

---Which of the mouse's parameters `fn` reads. Those that frames read can change without a new setup.
---While `fn` runs they are taken out of `params`, so that each read goes through a metatable.
---@param params table<string, any>
---@param fn function
---@return table<string, boolean>
function parameters.read_by(params, fn)
  local whole, read = tables.merge(params), {}
  for name in pairs(MOUSE_PARAMS) do
    params[name] = nil
  end
  setmetatable(params, {
    __index = function(_, name)
      if not MOUSE_PARAMS[name] then
        return nil
      end
      read[name] = true
      return whole[name]
    end,
    __pairs = function()
      return next, whole
    end,
  })
  fn()
  setmetatable(params, nil)
  for name in pairs(MOUSE_PARAMS) do
    params[name] = whole[name]
  end
  return read
end

---Raises if a text does not suit its parameter.
---@param scene fg.Scene
---@param sets Sets
---@return table<string, any>
function parameters.parse(scene, sets)
  local values = {}
  for name, typed in pairs(sets) do
    values[name] = scenes.parse_param(name, typed, scene.params[name])
  end
  return values
end

---Those that the scene still takes, and that differ from its defaults.
---@param scene fg.Scene
---@param sets Sets
---@return Sets
function parameters.needed(scene, sets)
  local needed = {}
  for name, typed in pairs(sets) do
    local default = scene.params[name]
    local fits, value = pcall(scenes.parse_param, name, typed, default)
    if fits and value ~= default and typed ~= tostring(default) then
      needed[name] = typed
    end
  end
  return needed
end

---@param name string
---@param value number
---@return string typed within the range of a camera's parameter, and without rounding noise
function parameters.format(name, value)
  local range = MOUSE_PARAMS[name] or {}
  value = math.max(range.low or value, math.min(range.high or value, value))
  return tostring(math.tointeger(value) or ("%.6g"):format(value))
end

---@param value number
---@return boolean
local function is_power_of_two(value)
  local whole = math.tointeger(value)
  return whole ~= nil and whole > 0 and whole & (whole - 1) == 0
end

---One unit of the number's second digit: 10 for 250, and 0.01 for 0.35.
---@param size number
---@return number
local function step_at(size)
  return 10 ^ (math.floor(math.log(size, 10)) - 1)
end

---The value after one press of a key. A size such as 512 doubles or halves, as does any number with
---`doubling`; the zoom changes by a tenth; and other numbers move by a step that suits their scale.
---@param name string
---@param value number
---@param default number
---@param direction 1|-1
---@param doubling boolean?
---@return number
local function next_number(name, value, default, direction, doubling)
  local whole = math.type(default) == "integer" and not MOUSE_PARAMS[name]
  local is_size = whole and default >= 64 and is_power_of_two(default) and is_power_of_two(value)
  if (doubling or is_size) and value ~= 0 then
    local scaled = value * 2.0 ^ (value > 0 and direction or -direction)
    return whole and math.modf(scaled) or scaled
  elseif name == "zoom" and not whole then
    return tonumber(("%.3g"):format(value * 1.1 ^ direction)) or value
  elseif whole then
    -- Half a unit on, so that 100 goes up to 110 and down to 99.
    return value + direction * math.max(1, step_at(math.abs(value + direction / 2)))
  end
  local step = MOUSE_PARAMS[name] and MOUSE_PARAMS[name].step
  if not step then
    step = step_at(default == 0 and 1 or math.abs(default))
  end
  local moved = value + direction * step
  if math.abs(moved) < step / 1e6 then
    return 0 -- what is left is rounding error
  end
  return moved
end

---The text of the next value up or down; nil for a parameter that can only be typed.
---@param name string
---@param typed string its value now
---@param default any
---@param direction 1|-1
---@param doubling boolean? double or halve it
---@return string?
function parameters.step(name, typed, default, direction, doubling)
  local _, value = pcall(scenes.parse_param, name, typed, default)
  if type(value) == "boolean" then
    return tostring(not value)
  elseif type(value) == "number" then
    return parameters.format(name, next_number(name, value, default, direction, doubling))
  end
  return nil
end

return parameters
