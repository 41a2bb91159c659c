-- gfx.shader: prepares the sources, has the driver compile them, and explains its errors. It also
-- decides whether a uniform that the driver does not know is a mistake or was merely optimised away.

local catalog = require "framegate.scene.shader.catalog"
local compiler_log = require "framegate.scene.shader.compiler_log"
local declarations = require "framegate.scene.shader.declarations"
local errors = require "framegate.util.errors"
local native = require "framegate.native"
local options = require "framegate.util.options"
local script_file = require "framegate.util.script_file"
local source = require "framegate.scene.shader.source"
local suggest = require "framegate.util.suggest"
local tables = require "framegate.util.tables"

local shader = {}

local STAGES = { "vertex", "fragment", "compute" }

local PARTS = options.array("", script_file.or_string)

---@type Rule
local SOURCE = {
  expects = "a string or an fg.file, or an array of them",
  accepts = function(value)
    return script_file.or_string.accepts(value) or (PARTS.accepts(value) and #value > 0)
  end,
}

local RULES = {
  vertex = SOURCE,
  fragment = SOURCE,
  compute = SOURCE,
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
  if (given.compute and draws) or not (given.compute or draws) then
    errors.raise "gfx.shader: give either compute, or fragment and vertex (one of which may be left out)"
  end
  local stages = {}
  for _, stage in ipairs(STAGES) do
    if given[stage] then
      stages[stage] = source.assemble(given[stage], stage, given)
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

---What is wrong with setting a uniform that the compiled program lacks.
---@param slots table<string, integer|false>
---@param name any
---@param declared Declarations
---@param code string
---@return string? problem nil if the source has it, and the compiler merely removed it
local function uniform_problem(slots, name, declared, code)
  local base, rest = tostring(name):match "^([%a_][%w_]*)(.*)$"
  if not declared.names[base] then
    if declared.block_of[base] then
      return ('"%s" is part of block %s; give the block a buffer, by its own name'):format(
        name,
        declared.block_of[base]
      )
    end
    return ("the shader has no uniform %s%s"):format(
      suggest.describe(name),
      suggest.hint(name, tables.keys(declared.names))
    )
  elseif slots[base] then
    return ('uniform "%s" is set as a whole, not by "%s"'):format(base, name)
  end
  for _, active in ipairs(tables.keys(slots)) do
    if slots[active] and active:sub(1, #name) == name and active:find("^[.[]", #name + 1) then
      return ('uniform "%s" is set part by part, as in ["%s"]'):format(name, active)
    end
  end
  for member in rest:gmatch "%.([%w_]+)" do
    if not code:find("%f[%w_]" .. member .. "%f[^%w_]") then
      return ('the shader has no uniform "%s"%s'):format(
        name,
        suggest.hint(name, tables.keys(slots))
      )
    end
  end
end

---A linker's log names no line, and so no file.
---@param given fg.ShaderOptions
---@return string prefix for a message
local function file_names(given)
  local names = {}
  for _, stage in ipairs(STAGES) do
    local parts = given[stage]
    if script_file.or_string.accepts(parts) then
      parts = { parts }
    end
    for _, part in ipairs(parts or {}) do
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

---The table in which the C binding looks up each uniform that a draw sets. The binding fills it with
---the program's active uniforms. Any other name raises, or is noted as `false`, which means "ignore".
---@param declared Declarations
---@param code string of all stages
---@param lengths table<string, integer?> the declared length of each array, for the binding to check
---@return table<string, integer|false>
local function new_slots(declared, code, lengths)
  return setmetatable({}, {
    lengths = lengths,
    __index = function(self, name)
      local problem = uniform_problem(tables.merge(self), name, declared, code)
      if problem then
        errors.raise(problem)
      end
      self[name] = false
      return false
    end,
  })
end

---@param given fg.ShaderOptions
---@return fg.Shader
function shader.new(given)
  given = options.check("gfx.shader", given, RULES)
  local stages = assemble_stages(given)
  local codes = {}
  local sources = { label = given.label }
  for stage, assembled in pairs(stages) do
    sources[stage] = assembled.text
    codes[#codes + 1] = assembled.code
  end
  local declared = declarations.find(codes)
  sources.readonly = tables.filter(tables.keys(declared.names), function(name)
    return not declared.writable[name]
  end)

  local lengths = {}
  local slots = new_slots(declared, table.concat(codes, "\n"), lengths)
  local made, number_or_log = native.gfx.shader(sources, slots)
  if not made then
    local log = number_or_log --[[@as string]]
    local failed = stages[log:match "^%a+"] -- a compiler's log starts with the stage's name
    errors.raise("%s%s", failed and "" or file_names(given), compiler_log.explain(log, failed))
  end
  local unfed = stages.fragment and declarations.unfed_input(stages.fragment, stages.vertex)
  if unfed then
    made:release()
    local cause = given.vertex and "the vertex shader has no such output"
      or 'the default vertex shader supplies only "uv"'
    errors.raise('%sthe fragment shader reads "%s", but %s', file_names(given), unfed, cause)
  end
  local glsl = sources.compute or sources.vertex .. "\n" .. sources.fragment
  for name in pairs(slots) do
    lengths[name] = declarations.array_length(glsl, name)
  end
  catalog.add(number_or_log --[[@as integer]], given, stages)
  return made --[[@as fg.Shader]]
end

return shader
