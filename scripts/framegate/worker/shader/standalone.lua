-- The scene for a fragment or compute shader that is run on its own. The shader's uniforms are the
-- scene's parameters.

local check = require "framegate.scenes.support.check"
local compiled = require "framegate.scene.shader.compiled"
local context = require "framegate.measure.context"
local errors = require "framegate.util.errors"
local filepath = require "framegate.util.filepath"
local gfx = require "framegate.scene.gfx"
local glsl = require "framegate.glsl"
local inputs = require "framegate.worker.shader.inputs"
local native = require "framegate.native"
local scene = require "framegate.scene"
local setup_warnings = require "framegate.scene.setup_warnings"
local tables = require "framegate.util.tables"
local vertex_stage = require "framegate.worker.shader.vertex_stage"

local standalone = {}

local MAX_GROUPS = 65535
local AXES = { "x", "y", "z" }
-- The block that glslc and dxc gather them in, as it is named in GLSL.
local HLSL_GLOBALS = { _Global = true, type_Globals = true }

-- Draws the image that a compute shader wrote, so that the run has a picture.
local SHOW = [[
uniform sampler2D picture;
in vec2 uv;
out vec4 color;
void main() { color = vec4(texture(picture, uv).rgb, 1.0); }
]]

---Reads numbers between commas or spaces. They may have GLSL's suffixes, as in 1.0f.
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
  return #numbers > 0 and numbers or nil
end

---@param uniform GlslVariable
---@return any default nil if the uniform cannot be a parameter
local function default_of(uniform)
  local glsl_type, initial = uniform.type, uniform.initial or {}
  if glsl_type == "bool" then
    return initial[1] or false
  elseif glsl_type == "sampler2D" or glsl_type == "image2D" then
    return ""
  elseif glsl_type == "float" or glsl_type == "int" or glsl_type == "uint" then
    return initial[1] or 0
  elseif glsl_type:find "^[iu]?vec[234]$" then
    return initial[1] and table.concat(initial, ",") or "0"
  end
end

---The scene's parameters, from the uniforms that the source declares.
---@param reflection Reflection
---@return table<string, any> params with their defaults
local function find_params(reflection)
  local params = {}
  -- One command line can serve each value of `defines`, though some of them leave a uniform out.
  for name in pairs(context.settings.set) do
    params[name] = reflection:has_unread(name) and "" or nil
  end
  for _, variable in ipairs(reflection.variables) do
    local is_by_member = variable.storage == "push_constant" or HLSL_GLOBALS[variable.name]
    for _, uniform in ipairs(is_by_member and variable.members or { variable }) do
      local automatic, plain_name = inputs.automatic(uniform.name)
      local is_uniform = is_by_member or variable.storage == "uniform"
      if is_uniform and plain_name == "mouse" then
        params.mouse_x, params.mouse_y = 0, 0
      elseif is_uniform and not automatic and not uniform.lengths[1] then
        params[uniform.name] = default_of(uniform --[[@as GlslVariable]])
      end
    end
  end
  return params
end

---Enough groups for an invocation for each pixel, unless the parameters say otherwise.
---@param reflection Reflection
---@param params table<string, any>
---@param view { width: integer, height: integer }
---@return integer[] groups
---@return integer invocations
local function plan_dispatch(reflection, params, view)
  if not reflection.local_size and params.groups_x == 0 then
    errors.raise "cannot tell the shader's local_size; give --set groups_x=N"
  end
  local sizes = reflection.local_size or { 1, 1, 1 }
  local has_images = tables.filter(reflection.variables, function(variable)
    return variable.type:find "image2D"
  end)[1]
  local extent = { view.width, view.height, 1 }
  if sizes[2] == 1 and not has_images then
    extent = { view.width * view.height, 1, 1 }
  end
  local groups, invocations = {}, 1
  for axis, letter in ipairs(AXES) do
    local given = params["groups_" .. letter]
    if given ~= 0 then
      groups[axis] = given
    elseif params.groups_x ~= 0 then
      groups[axis] = 1
    else
      groups[axis] = math.min((extent[axis] + sizes[axis] - 1) // sizes[axis], MAX_GROUPS)
    end
    invocations = invocations * groups[axis] * sizes[axis]
  end
  return groups, invocations
end

---@param uniform native.Uniform
---@param frame fg.Frame
---@return any value nil leaves it as the shader has it
local function value_of(uniform, frame)
  local automatic = inputs.automatic(uniform.name)
  local given = frame.params[uniform.name]
  local numbers = automatic and automatic(frame)
  if type(given) == "string" then
    numbers = numbers_in(given)
    if not numbers or (#numbers ~= 1 and #numbers ~= uniform.components) then
      local problem = 'parameter %s takes 1 or %d numbers with commas between, not "%s"'
      errors.raise(problem, uniform.name, uniform.components, given)
    end
  elseif not numbers then
    return given
  end
  ---@cast numbers number[]
  local value = {}
  local filler = #numbers == 1 and numbers[1] or 0 -- one number stands for every component
  local rounds_down = automatic and uniform.type:find "^[iu]"
  for index = 1, uniform.components do
    value[index] = numbers[index] or filler
    if rounds_down then
      value[index] = value[index] // 1
    end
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
---@field groups integer[]? nil for a fragment shader
---@field show fg.Shader? draws `picture`
---@field picture fg.Texture? the last 2D image that the shader may write

---Gives each of the shader's uniforms something to work on, and warns of those that are all zeros.
---@param state StandaloneState
---@param reflection Reflection
---@param params table<string, any>
---@param view { width: integer, height: integer }
local function bind(state, reflection, params, view)
  local active = native.gfx.uniforms(state.shader)
  local zeros = {}
  local invocations = view.width * view.height
  if params.groups_x then
    state.groups, invocations = plan_dispatch(reflection, params, view)
  end
  for _, uniform in ipairs(active) do
    local name = uniform.name
    local given = params[name] ~= "" and params[name] or nil
    local matrix_size = uniform.type:match "^mat(%d)$"
    local storage = uniform.kind == "storage" and "buffer" or "uniform"
    local declared = reflection:find(storage, name:match "^[%w_]*")
    local is_initialised = declared and declared.initial
    if uniform.kind == "sampler" then
      state.uniforms[name] = inputs.sampled(uniform, view, given)
    elseif uniform.kind == "image" then
      state.uniforms[name] = inputs.stored(uniform, view, declared and declared.format, given)
      local is_readonly = declared and not declared.is_written
      if is_readonly and not given then
        zeros[#zeros + 1] = name
      elseif not is_readonly and uniform.type == "image2D" then
        state.picture = state.uniforms[name]
      end
      if given and params.groups_x == 0 then
        warn_of_other_size(name, state.uniforms[name], view)
      end
    elseif uniform.kind ~= "value" then
      state.uniforms[name] = inputs.buffer(uniform, declared, invocations)
      zeros[#zeros + 1] = name
    elseif matrix_size and not is_initialised then
      state.uniforms[name] = identity(tonumber(matrix_size) --[[@as integer]])
    else
      state.values[#state.values + 1] = uniform
      local has_own_value = is_initialised or inputs.automatic(name)
      if not has_own_value and tonumber(given or 0) == 0 then
        zeros[#zeros + 1] = name
      end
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
---@param assembled Source with the defines of --set
---@param include_dirs fg.File[]
---@return fg.Scene
function standalone.scene(source, stage, assembled, include_dirs)
  -- GLSL ES 1.00 links only with itself, and has no gl_VertexID.
  local parts = assembled.version == "100" and { "#version 330 core", source } or source
  local params = find_params(glsl.reflect(stage, assembled.text))
  params.include_dir = include_dirs[1] or ""
  params.defines = ""
  if assembled.spirv then
    params.entry = ""
  end
  if stage == "compute" then
    params = tables.merge(params, { groups_x = 0, groups_y = 0, groups_z = 0 })
  end
  return scene.new {
    name = filepath.name(source.path),
    params = params,
    setup = function(given, view)
      local state = { values = {}, uniforms = {} }
      local settings =
        { [stage] = parts, defines = check.defines(given, "defines"), include_dirs = include_dirs }
      if assembled.spirv and given.entry ~= "" then
        settings.entry = { [stage] = given.entry }
      end
      local whole = compiled.assemble(settings, stage)
      local reflection = glsl.reflect(stage, whole.text)
      if stage == "fragment" then
        settings.vertex = vertex_stage.for_fragment(reflection, whole.version)
      end
      state.shader = gfx.shader(settings)
      bind(state, reflection, given, view)
      if state.groups and state.picture then
        state.show = gfx.shader { fragment = SHOW }
      end
      return state
    end,
    frame = function(state, frame)
      for _, uniform in ipairs(state.values) do
        state.uniforms[uniform.name] = value_of(uniform, frame)
      end
      local work = { shader = state.shader, uniforms = state.uniforms, groups = state.groups }
      if state.groups then
        native.gfx.section("compute", function()
          gfx.dispatch(work)
        end)
      else
        native.gfx.section("image", function()
          gfx.draw(work)
        end)
      end
      if state.show then
        local _ <close> = native.gfx.section "show"
        gfx.draw { shader = state.show, uniforms = { picture = state.picture } }
      end
    end,
  }
end

return standalone
