-- The scene for a fragment or compute shader that is run on its own. The shader's uniforms are the
-- scene's parameters.

local check = require "framegate.scenes.support.check"
local errors = require "framegate.util.errors"
local gfx = require "framegate.scene.gfx"
local inputs = require "framegate.worker.shader.inputs"
local native = require "framegate.native"
local scene = require "framegate.scene"
local setup_warnings = require "framegate.scene.setup_warnings"
local tables = require "framegate.util.tables"
local vertex_stage = require "framegate.worker.shader.vertex_stage"

local standalone = {}

local MAX_GROUPS = 65535

local SHOW = [[
uniform sampler2D picture;
in vec2 uv;
out vec4 color;
void main() { color = vec4(texture(picture, uv).rgb, 1.0); }
]]

---@param text string
---@return number[]? nil if anything else is there
local function numbers_in(text)
  local numbers = {}
  for word in text:gmatch "[^%s,]+" do
    local number = tonumber(word) or tonumber((word:gsub("[fFuU]$", "")))
    if not number then
      return nil
    end
    numbers[#numbers + 1] = number
  end
  return numbers[1] and numbers
end

---@param glsl_type string
---@param initialiser string?
---@return any default nil if the uniform cannot be a parameter
local function default_of(glsl_type, initialiser)
  local literal = initialiser and numbers_in(initialiser:match "%((.*)%)" or initialiser)
  if glsl_type == "bool" then
    return initialiser == "true"
  elseif glsl_type == "sampler2D" or glsl_type == "image2D" then
    return ""
  elseif initialiser and not literal then
    return nil
  elseif glsl_type == "float" or glsl_type == "int" or glsl_type == "uint" then
    return literal and literal[1] or 0
  elseif glsl_type:find "^[iu]?vec[234]$" then
    return table.concat(literal or { 0 }, ",")
  end
end

---@param code string
---@return table<string, any> params
---@return table<string, boolean> initialised
local function find_params(code)
  local params, initialised = {}, {}
  for statement in code:gmatch "%f[%w_]uniform%s+([^;{]*);" do
    local plain = statement:gsub("%f[%w_]%l+p%s", ""):gsub("%f[%w_]%l+only%s", "")
    local glsl_type, declarators = plain:match "^%s*([%w_]+)%s+(.*)"
    declarators = (declarators or ""):gsub("%b()", function(arguments)
      return (arguments:gsub(",", " "))
    end)
    for declarator in declarators:gmatch "[^,]+" do
      local name, rest = declarator:match "^%s*([%w_]+)%s*(.-)%s*$"
      local initialiser = name and rest:match "=%s*(.*)"
      if name then
        initialised[name] = initialiser ~= nil
      end
      local automatic, meaning = inputs.automatic(name or "")
      if meaning == "mouse" then
        params.mouse_x, params.mouse_y = 0, 0
      elseif name and not automatic and not rest:find "^%[" then
        params[name] = default_of(glsl_type, initialiser)
      end
    end
  end
  return params, initialised
end

---Enough groups for an invocation for each pixel, unless the parameters say otherwise.
---@param code string
---@param params table<string, any>
---@param view { width: integer, height: integer }
---@param has_images boolean
---@return integer[] groups
---@return integer invocations
local function plan_dispatch(code, params, view, has_images)
  local sizes, groups, invocations = {}, {}, 1
  for axis, letter in ipairs { "x", "y", "z" } do
    local word = code:match("local_size_" .. letter .. "%s*=%s*([%w_]+)") or "1"
    sizes[axis] = tonumber(
      word:match "^%d+"
        or (params.defines .. " " .. code):match("%f[%w_]" .. word .. "[%s=(]+(%d+)")
    )
    if not sizes[axis] and params.groups_x == 0 then
      errors.raise("cannot tell the value of local_size_%s; give --set groups_x=N", letter)
    end
    sizes[axis] = math.max(sizes[axis] or 1, 1)
  end
  local flat = sizes[2] == 1 and not has_images
  local extent = flat and { view.width * view.height, 1, 1 } or { view.width, view.height, 1 }
  for axis, letter in ipairs { "x", "y", "z" } do
    local given = params["groups_" .. letter]
    groups[axis] = given ~= 0 and given
      or params.groups_x ~= 0 and 1
      or math.min((extent[axis] + sizes[axis] - 1) // sizes[axis], MAX_GROUPS)
    invocations = invocations * groups[axis] * sizes[axis]
  end
  return groups, invocations
end

---@param uniform native.Uniform
---@param frame fg.Frame
---@return any value nil leaves it as the shader has it
local function value_of(uniform, frame)
  local automatic, given = inputs.automatic(uniform.name), frame.params[uniform.name]
  local numbers = automatic and automatic(frame)
  if type(given) == "string" then
    numbers = numbers_in(given)
    if not numbers or #numbers ~= 1 and #numbers ~= uniform.components then
      local problem = 'parameter %s takes 1 or %d numbers with commas between, not "%s"'
      errors.raise(problem, uniform.name, uniform.components, given)
    end
  elseif not numbers then
    return given
  end
  ---@cast numbers number[]
  local value = {}
  for index = 1, uniform.components do
    value[index] = numbers[index] or #numbers == 1 and numbers[1] or 0
    value[index] = uniform.type:find "^[iu]" and automatic and value[index] // 1 or value[index]
  end
  return value
end

---@param size integer
---@return number[]
local function identity(size)
  local matrix = {}
  for index = 0, size * size - 1 do
    matrix[index + 1] = index % (size + 1) == 0 and 1 or 0
  end
  return matrix
end

---@param name string
---@param image fg.Texture
---@param view { width: integer, height: integer }
local function warn_of_other_size(name, image, view)
  local width, height = image:size()
  if width ~= view.width or height ~= view.height then
    local warning = "the dispatch covers %dx%d, which is not the size of %s; give --size %dx%d"
    setup_warnings.add(warning, view.width, view.height, name, width, height)
  end
end

---@class StandaloneState
---@field shader fg.Shader
---@field values native.Uniform[] set in each frame
---@field uniforms table<string, any>
---@field groups integer[]?
---@field show fg.Shader?
---@field picture fg.Texture?

---@param state StandaloneState
---@param code string
---@param params table<string, any>
---@param view { width: integer, height: integer }
---@param initialised table<string, boolean>
local function bind(state, code, params, view, initialised)
  local active, zeros = native.gfx.uniforms(state.shader), {}
  local invocations = view.width * view.height
  if params.groups_x then
    state.groups, invocations = plan_dispatch(code, params, view, code:find "image2D" ~= nil)
  end
  for _, uniform in ipairs(active) do
    local name = uniform.name
    local given, side = params[name] ~= "" and params[name] or nil, uniform.type:match "^mat(%d)$"
    if uniform.kind == "sampler" then
      state.uniforms[name] = inputs.sampled(uniform, view, given)
    elseif uniform.kind == "image" then
      state.uniforms[name] = inputs.stored(uniform, view, code, given)
      local input = code:find("readonly[^;]*%s" .. name:match "[%w_]+" .. "%s*;")
      state.picture = not input and uniform.type == "image2D" and state.uniforms[name]
        or state.picture
      zeros[#zeros + 1] = input and not given and name or nil
      if given and params.groups_x == 0 then
        warn_of_other_size(name, state.uniforms[name], view)
      end
    elseif uniform.kind ~= "value" then
      state.uniforms[name], zeros[#zeros + 1] = inputs.buffer(uniform, code, invocations), name
    elseif side and not initialised[name] then
      state.uniforms[name] = identity(tonumber(side) --[[@as integer]])
    else
      state.values[#state.values + 1] = uniform
      local unset = not (initialised[name] or inputs.automatic(name))
        and (tonumber(given or 0) == 0)
      zeros[#zeros + 1] = unset and name or nil
    end
  end
  if zeros[1] then
    table.sort(zeros)
    local warning = "these inputs are all zeros, so the shader may do less than in real use: %s"
    setup_warnings.add(warning, table.concat(zeros, ", "))
  end
end

---@param source fg.File
---@param stage "fragment"|"compute"
---@param assembled Source
---@param include_dirs fg.File[]
---@return fg.Scene
function standalone.scene(source, stage, assembled, include_dirs)
  local params, initialised = find_params(assembled.code)
  params.include_dir, params.defines = include_dirs[1] or "", ""
  if stage == "compute" then
    params = tables.merge(params, { groups_x = 0, groups_y = 0, groups_z = 0 })
  end
  return scene.new {
    name = source.path:match "[^/]*$",
    params = params,
    setup = function(given, view)
      local state = { values = {}, uniforms = {} }
      state.shader = gfx.shader {
        -- GLSL ES 1.00 links only with itself, and has no gl_VertexID.
        [stage] = assembled.version == "100" and { "#version 330 core", source } or source,
        defines = check.defines(given, "defines"),
        vertex = stage == "fragment" and vertex_stage.for_fragment(assembled) or nil,
        include_dirs = include_dirs,
      }
      bind(state, assembled.code, given, view, initialised)
      state.show = state.groups and state.picture and gfx.shader { fragment = SHOW }
      return state
    end,
    frame = function(state, frame)
      for _, uniform in ipairs(state.values) do
        state.uniforms[uniform.name] = value_of(uniform, frame)
      end
      local work = { shader = state.shader, uniforms = state.uniforms, groups = state.groups }
      native.gfx.section(state.groups and "compute" or "image", function()
        (state.groups and gfx.dispatch or gfx.draw)(work)
      end)
      if state.show then
        local _ <close> = native.gfx.section "show"
        gfx.draw { shader = state.show, uniforms = { picture = state.picture } }
      end
    end,
  }
end

return standalone
