-- gfx.shader: prepares the sources, has the driver compile them, and explains its errors.

local catalog = require "framegate.scene.shader.catalog"
local compiled = require "framegate.scene.shader.compiled"
local compiler_log = require "framegate.scene.shader.compiler_log"
local errors = require "framegate.util.errors"
local glsl = require "framegate.glsl"
local native = require "framegate.native"
local options = require "framegate.util.options"
local script_file = require "framegate.util.script_file"
local setup_warnings = require "framegate.scene.setup_warnings"
local source = require "framegate.scene.shader.source"
local tables = require "framegate.util.tables"
local uniforms = require "framegate.scene.shader.uniforms"
local varyings = require "framegate.scene.shader.varyings"

local shader = {}

local STAGES = glsl.STAGES

local PARTS = options.array("", script_file.or_string)

---@type Rule
local SOURCE = {
  expects = "a string or an fg.file, or an array of them",
  accepts = function(value)
    return script_file.or_string.accepts(value) or (PARTS.accepts(value) and #value > 0)
  end,
}

---@type Rule
local ENTRY = {
  expects = "the name of a function, or a table of them by stage",
  accepts = function(value)
    for stage, name in pairs(type(value) == "table" and value or { compute = value }) do
      if
        not tables.find(STAGES, stage)
        or type(name) ~= "string"
        or not name:find "^[%a_][%w_]*$"
      then
        return false
      end
    end
    return true
  end,
}

local RULES = {
  vertex = SOURCE,
  tess_control = SOURCE,
  tess_evaluation = SOURCE,
  geometry = SOURCE,
  fragment = SOURCE,
  compute = SOURCE,
  entry = ENTRY,
  defines = options.table,
  include_dirs = options.array("an array of folders", script_file.or_string),
  label = options.string,
}

-- One triangle that covers the target.
local DEFAULT_VERTEX = [[
out vec2 uv;
void main() {
  uv = vec2(gl_VertexID % 3 == 1, gl_VertexID % 3 == 2) * 2.0;
  gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}
]]

---@param given fg.ShaderOptions
---@return table<string, Source>
local function assemble_stages(given)
  local draws = given.vertex or given.fragment
  if not given.vertex and (given.tess_control or given.tess_evaluation or given.geometry) then
    errors.raise "gfx.shader: geometry and tessellation need a vertex shader"
  end
  if (given.compute and draws) or not (given.compute or draws) then
    errors.raise "gfx.shader: give either compute, or fragment and vertex (one of which may be left out)"
  end
  local stages = {}
  for _, stage in ipairs(STAGES) do
    if given[stage] then
      stages[stage] = compiled.assemble(given, stage)
    end
  end
  if not given.compute then
    -- GLSL ES links only with GLSL ES.
    local version = (stages.fragment or stages.vertex).version
    local header = "#version " .. (version:find "es" and version or "330 core") .. "\n"
    stages.vertex = stages.vertex or source.assemble(header .. DEFAULT_VERTEX, "vertex", {})
    stages.fragment = stages.fragment or source.assemble(header .. "void main() {}", "fragment", {})
  end
  return stages
end

---A linker's log names no line, and so no file.
---@param given fg.ShaderOptions
---@return string prefix for a message
local function file_names(given)
  local names = {}
  for _, stage in ipairs(STAGES) do
    for _, part in ipairs(source.parts_of(given[stage] or {})) do
      if script_file.is(part) then
        names[#names + 1] = tostring(part)
      end
    end
  end
  if #names == 0 then
    return ""
  end
  return table.concat(names, ", ") .. ": "
end

---@param given fg.ShaderOptions
---@return fg.Shader
function shader.new(given)
  given = options.check("gfx.shader", given, RULES)
  local stages = assemble_stages(given)
  local sources = { label = given.label, spirv = {} } ---@type table<string, any>
  local reflections = tables.filter_map(STAGES, function(stage)
    local assembled = stages[stage]
    if assembled then
      sources[stage], sources.spirv[stage] = assembled.text, assembled.spirv
      return assembled.reflection or glsl.reflect(stage, assembled.text)
    end
  end)
  sources.readonly = uniforms.never_written(reflections)

  local made, number_or_log = native.gfx.shader(sources, uniforms.new_slots(reflections))
  local log = not made and number_or_log --[[@as string]]
  local failed_stage = log and log:match "^[%a_]+" -- a compiler's log starts with the stage's name
  local failed = stages[failed_stage]
  if failed and failed.spirv then
    errors.raise("%s: %s", failed.main.name, log)
  elseif failed then
    errors.raise("%s", compiler_log.explain_glsl(log, failed, failed_stage))
  end
  local mismatch = varyings.check(reflections, not given.vertex)
  if mismatch and made then
    made:release()
  end
  if mismatch or log then
    local problem = mismatch and "shader does not link: " .. mismatch or compiler_log.explain(log)
    errors.raise("%s%s", file_names(given), problem)
  end
  for _, assembled in pairs(stages) do
    if assembled.warning then
      setup_warnings.add("%s%s", file_names(given), assembled.warning)
    end
  end
  catalog.add(number_or_log --[[@as integer]], given, stages)
  return made --[[@as fg.Shader]]
end

return shader
