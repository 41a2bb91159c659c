-- The scene for a fragment or compute shader that is run on its own. The shader's uniforms are the
-- scene's parameters.

local check = require "framegate.scenes.support.check"
local compiled = require "framegate.scene.shader.compiled"
local context = require "framegate.measure.context"
local errors = require "framegate.util.errors"
local feedback = require "framegate.scenes.support.feedback"
local filepath = require "framegate.util.filepath"
local gfx = require "framegate.scene.gfx"
local glsl = require "framegate.glsl"
local inputs = require "framegate.worker.shader.inputs"
local native = require "framegate.native"
local scene = require "framegate.scene"
local setup_warnings = require "framegate.scene.setup_warnings"
local shader_source = require "framegate.scene.shader.source"
local tables = require "framegate.util.tables"
local vertex_stage = require "framegate.worker.shader.vertex_stage"
local viewer_buffers = require "framegate.worker.shader.viewer_buffers"
local webgl = require "framegate.scene.shader.webgl"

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

---Adds a parameter for each uniform that the source declares.
---@param params table<string, any> with their defaults
---@param reflection Reflection
local function add_params(params, reflection)
  -- One command line can serve each value of `defines`, though some of them leave a uniform out.
  for name in pairs(context.settings.set) do
    if params[name] == nil and reflection:has_unread(name) then
      params[name] = ""
    end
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

---One pass.
---@class StandaloneState
---@field name string of its section
---@field buffers table<string, Feedback> of all passes, by the uniform that reads each
---@field reads string[] those uniforms that this pass has
---@field output Feedback? nil for the last pass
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
    if state.buffers[name] and not given then
      table.insert(state.reads, name)
    elseif uniform.kind == "sampler" then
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

---Shaders for WebGL 1 have `#version 100`, or more often none. That version links only with itself,
---and has no gl_VertexID, so they are compiled as a later one.
---@param source fg.File
---@param stage string
---@param assembled Source
---@return fg.ShaderSource
local function parts_for(source, stage, assembled)
  if stage ~= "fragment" or assembled.spirv then
    return source
  end
  local words = not assembled.has_own_version and glsl.words(stage, assembled.text) or {}
  if assembled.version == "100" or words.gl_FragColor or words.gl_FragData or words.precision then
    return { "#version 330 core\n" .. webgl.PRAGMA, source }
  end
  return source
end

---@param pass StandaloneState
---@param frame fg.Frame
local function run_pass(pass, frame)
  if pass.output then
    local width, height = pass.output.back.texture:size()
    frame = setmetatable({ width = width, height = height }, { __index = frame })
  end
  for _, uniform in ipairs(pass.values) do
    pass.uniforms[uniform.name] = value_of(uniform, frame)
  end
  for _, name in ipairs(pass.reads) do
    pass.uniforms[name] = pass.buffers[name].front.texture
  end
  local work = { shader = pass.shader, uniforms = pass.uniforms, groups = pass.groups }
  native.gfx.section(pass.name, function()
    if pass.output then
      pass.output:advance(function()
        gfx.draw(work)
      end)
    elseif pass.groups then
      gfx.dispatch(work)
    else
      gfx.draw(work)
    end
  end)
  if pass.show then
    local _ <close> = native.gfx.section "show"
    gfx.draw { shader = pass.show, uniforms = { picture = pass.picture } }
  end
end

---@class StandalonePlan
---@field settings fg.ShaderOptions
---@field whole Source
---@field buffer ViewerBuffer? that the pass draws

---The passes that GLSL has with some defines: glslViewer's buffers, and then its own.
---@param given fg.ShaderOptions
---@param stage string
---@return StandalonePlan[]
local function plan_passes(given, stage)
  local function plan(buffer)
    local defines = tables.merge(given.defines or {}, buffer and { [buffer.macro] = true } or {})
    local settings = tables.merge(given, { defines = defines })
    local whole = shader_source.assemble(given[stage], stage, settings)
    return { settings = settings, whole = whole, buffer = buffer }
  end
  local last = plan(nil)
  local plans = tables.map(stage == "fragment" and viewer_buffers.find(last.whole) or {}, plan)
  table.insert(plans, last)
  return plans
end

---@param plans StandalonePlan[]
---@param stage string
---@param params table<string, any>
---@param view { width: integer, height: integer }
---@return StandaloneState[]
local function make_passes(plans, stage, params, view)
  local buffers = {}
  for _, plan in ipairs(plans) do
    local buffer = plan.buffer
    if buffer then
      buffers[buffer.uniform] =
        feedback.new { size = viewer_buffers.size(buffer, view), label = buffer.name }
    end
  end
  return tables.map(plans, function(plan)
    local reflection = glsl.reflect(stage, plan.whole.text)
    if stage == "fragment" then
      plan.settings.vertex = vertex_stage.for_fragment(reflection, plan.whole.version)
    end
    if stage == "fragment" and not plan.whole.spirv then
      viewer_buffers.warn_of_other_passes(plan.whole)
    end
    local pass = {
      name = plan.buffer and plan.buffer.name or (stage == "compute" and "compute" or "image"),
      shader = gfx.shader(plan.settings),
      output = plan.buffer and buffers[plan.buffer.uniform],
      buffers = buffers,
      reads = {},
      values = {},
      uniforms = {},
    }
    bind(pass, reflection, params, view)
    if pass.groups and pass.picture then
      pass.show = gfx.shader { fragment = SHOW }
    end
    return pass
  end)
end

---@param source fg.File
---@param stage "fragment"|"compute"
---@param assembled Source with those settings
---@param settings fg.ShaderOptions from --set
---@return fg.Scene
function standalone.scene(source, stage, assembled, settings)
  local include_dirs = settings.include_dirs or {}
  local parts = parts_for(source, stage, assembled)
  local params = {}
  if assembled.spirv then
    params.entry = ""
    add_params(params, glsl.reflect(stage, assembled.text))
  else
    for _, plan in ipairs(plan_passes(tables.merge(settings, { [stage] = parts }), stage)) do
      add_params(params, glsl.reflect(stage, plan.whole.text))
    end
  end
  params.include_dir = include_dirs[1] or ""
  params.defines = ""
  if stage == "compute" then
    params = tables.merge(params, { groups_x = 0, groups_y = 0, groups_z = 0 })
  end
  return scene.new {
    name = filepath.name(source.path),
    params = params,
    setup = function(given, view)
      local own =
        { [stage] = parts, defines = check.defines(given, "defines"), include_dirs = include_dirs }
      if not assembled.spirv then
        return make_passes(plan_passes(own, stage), stage, given, view)
      end
      own.entry = given.entry ~= "" and { [stage] = given.entry } or nil
      local plan = { settings = own, whole = compiled.assemble(own, stage) }
      return make_passes({ plan }, stage, given, view)
    end,
    frame = function(passes, frame)
      for _, pass in ipairs(passes) do
        if pass.output and frame.index == 1 then
          pass.output:clear()
        end
      end
      for _, pass in ipairs(passes) do
        run_pass(pass, frame)
      end
    end,
  }
end

return standalone
