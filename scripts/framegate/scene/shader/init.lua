-- gfx.shader: prepares the sources, and judges uniform names that the driver does not know.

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

local PARTS = options.array("", script_file.or_string)

---@type Rule
local SOURCE = {
  expects = "a string or an fg.file, or an array of them",
  accepts = function(value)
    return script_file.or_string.accepts(value) or PARTS.accepts(value) and #value > 0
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
  if
    given.compute and (given.vertex or given.fragment)
    or not next { given.compute or given.vertex or given.fragment }
  then
    errors.raise "gfx.shader: give either compute, or fragment and vertex (one of which may be left out)"
  end
  local stages = {}
  for _, stage in ipairs { "vertex", "fragment", "compute" } do
    stages[stage] = given[stage] and source.assemble(given[stage], stage, given)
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

---@param slots table<string, integer|false>
---@param name any
---@param declared Declarations
---@param code string
---@return string? problem nil if the source has it, and the compiler merely removed it
local function objection(slots, name, declared, code)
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
  for _, stage in ipairs { "vertex", "fragment", "compute" } do
    local parts = given[stage]
    for _, part in ipairs(PARTS.accepts(parts) and parts[1] and parts or { parts }) do
      names[#names + 1] = script_file.is(part) and tostring(part) or nil
    end
  end
  return names[1] and table.concat(names, ", ") .. ": " or ""
end

---@param given fg.ShaderOptions
---@return fg.Shader
function shader.new(given)
  given = options.check("gfx.shader", given, RULES)
  local stages, codes = assemble_stages(given), {}
  local sources = { label = given.label }
  for stage, assembled in pairs(stages) do
    sources[stage] = assembled.text
    codes[#codes + 1] = assembled.code
  end
  local declared = declarations.find(codes)
  sources.readonly = tables.map(tables.keys(declared.names), function(name)
    return not declared.writable[name] and name or nil
  end)

  local lengths = {}
  local slots = setmetatable({}, {
    lengths = lengths,
    __index = function(self, name)
      local problem = objection(tables.merge(self), name, declared, table.concat(codes, "\n"))
      if problem then
        errors.raise(problem)
      end
      self[name] = false
      return false
    end,
  })
  local made, log = native.gfx.shader(sources, slots)
  if not made then
    ---@cast log string
    local failed = stages[log:match "^%a+"]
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
  return made --[[@as fg.Shader]]
end

return shader
