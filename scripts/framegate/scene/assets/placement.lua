-- world:model: a model's parts as objects of a world, which move as one.
-- This is the object that a script holds; model.lua reads the file.

local errors = require "framegate.util.errors"
local matrices = require "framegate.scene.assets.matrices"
local model = require "framegate.scene.assets.model"
local native = require "framegate.native"
local options = require "framegate.util.options"
local script_file = require "framegate.util.script_file"
local tables = require "framegate.util.tables"

local placement = {}

local VECTOR = options.array("an array of 3 numbers", options.number, 3)
local RULES = {
  position = VECTOR,
  rotation = VECTOR,
  scale = {
    expects = "a number, or an array of 3",
    accepts = function(value)
      return options.number.accepts(value) or VECTOR.accepts(value)
    end,
  },
  matrix = options.array("an array of 16 numbers", options.number, 16),
  visible = options.boolean,
  casts_shadow = options.boolean,
}
local NEW_RULES = tables.merge(RULES, { file = script_file.or_string })

local DEFAULTS = {
  position = { 0, 0, 0 },
  rotation = { 0, 0, 0 },
  scale = 1,
  matrix = matrices.IDENTITY,
  visible = true,
  casts_shadow = true,
}

-- Each world's models by path, so that copies share their meshes and textures.
---@type table<fg.World, table<string, LoadedModel>>
local loaded_in = setmetatable({}, { __mode = "k" })

---@type table<fg.Model, { loaded: LoadedModel, objects: fg.WorldObject[], settings: table }>
local state_of = setmetatable({}, { __mode = "k" })

local Model = {}
local MODEL = options.strict("model", Model)

---In the order of an object's: scale, rotation about x, y and z, position, matrix.
---@param settings table
---@return number[]
local function matrix_of(settings)
  local matrix = tables.merge(DEFAULTS.matrix)
  local scale = settings.scale
  for axis = 1, 3 do
    local diagonal = axis * 5 - 4
    matrix[diagonal] = type(scale) == "table" and scale[axis] or scale
  end
  for axis = 1, 3 do
    local angle = math.rad(settings.rotation[axis])
    local from, to = axis % 3 + 1, (axis + 1) % 3 + 1 -- the other two axes
    local cosine, sine = math.cos(angle), math.sin(angle)
    for column = 0, 8, 4 do
      local a, b = matrix[column + from], matrix[column + to]
      matrix[column + from], matrix[column + to] = cosine * a - sine * b, sine * a + cosine * b
    end
  end
  table.move(settings.position, 1, 3, 13, matrix)
  return matrices.multiply(settings.matrix, matrix)
end

---Raises unless `self` is a model that is still in its world.
---@param self fg.Model
---@param call string
---@return table
local function live_state(self, call)
  if getmetatable(self) ~= MODEL then
    errors.raise("%s: self must be a model; methods are called with a colon", call)
  end
  if not state_of[self] then
    errors.raise("%s: the model was removed", call)
  end
  return state_of[self]
end

---@param given fg.ModelOptions
function Model:set(given)
  local state = live_state(self, "model:set")
  local settings = tables.merge(state.settings)
  for key, value in pairs(options.check("model:set", given, RULES)) do
    settings[key] = type(value) == "table" and tables.merge(value) or value
  end
  local matrix = matrix_of(settings)
  for index, object in ipairs(state.objects) do
    object:set {
      matrix = matrices.multiply(matrix, state.loaded.parts[index].matrix),
      visible = settings.visible,
      casts_shadow = settings.casts_shadow,
    }
  end
  state.settings = settings
end

function Model:remove()
  for _, object in ipairs(live_state(self, "model:remove").objects) do
    object:remove()
  end
  state_of[self] = nil
end

---@param world fg.World
---@param given fg.ModelOptions
---@return fg.Model
function placement.new(world, given)
  local settings = tables.merge(options.check("world:model", given, NEW_RULES))
  options.check_value("world:model", "file", settings.file, script_file.or_string)
  local path = script_file.path_of(settings.file)
  local key = native.system.real_path(path) or path
  loaded_in[world] = loaded_in[world] or {}
  local loaded = loaded_in[world][key] or model.load(world, path)
  loaded_in[world][key] = loaded

  local self = setmetatable({
    bounds = { low = tables.merge(loaded.low), high = tables.merge(loaded.high) },
    triangles = loaded.triangles,
  }, MODEL)
  state_of[self] = {
    loaded = loaded,
    settings = DEFAULTS,
    objects = tables.map(loaded.parts, function(part)
      return world:object(part)
    end),
  }
  settings.file = nil
  self:set(settings)
  return self
end

return placement
