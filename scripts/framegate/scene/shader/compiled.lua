-- A stage that reaches the device as SPIR-V: a .spv file, or HLSL. Its `lines` are the author's, and
-- its `text` is the SPIR-V turned into GLSL, for the tools that read source.

local compiler_log = require "framegate.scene.shader.compiler_log"
local errors = require "framegate.util.errors"
local filepath = require "framegate.util.filepath"
local files = require "framegate.util.files"
local glsl = require "framegate.glsl"
local hlsl = require "framegate.scene.shader.hlsl"
local native = require "framegate.native"
local script_file = require "framegate.util.script_file"
local source = require "framegate.scene.shader.source"
local tables = require "framegate.util.tables"
local units = require "framegate.scene.shader.unit"
local webgl = require "framegate.scene.shader.webgl"

local compiled = {}

compiled.MAX_BYTES = 64 << 20

local INEXPRESSIBLE = "#version 450\n#error GLSL cannot express this SPIR-V\n"
-- Marks text as Vulkan's GLSL, so that a variant of it is linked as the SPIR-V is.
local MARK = "layout(constant_id = 0) const int fg_from_spirv = 0;\n"

---@param given fg.ShaderOptions
---@param stage string
---@return string?
local function entry_of(given, stage)
  if type(given.entry) == "table" then
    return given.entry[stage]
  end
  return given.entry --[[@as string?]]
end

---Files go by their names. Text is HLSL if it has an entry point, since GLSL has only main.
---@param given fg.ShaderOptions
---@param stage string
---@return "glsl"|"hlsl"|"spv"
local function language_of(given, stage)
  local parts, has_file = source.parts_of(given[stage]), false
  for _, part in ipairs(parts) do
    local extension = script_file.is(part) and filepath.extension(part.path)
    if extension == "spv" and #parts > 1 then
      errors.raise("gfx.shader: %s cannot be joined with other sources", part.path)
    elseif extension == "spv" or extension == "hlsl" then
      return extension
    end
    has_file = has_file or script_file.is(part)
  end
  local entry = entry_of(given, stage)
  if entry and has_file and entry ~= "main" then
    errors.raise(
      "gfx.shader: %s is GLSL, which has no entry but main; HLSL is in .hlsl files",
      stage
    )
  end
  return entry and not has_file and "hlsl" or "glsl"
end

---@param names string as native.glsl.outline gives them
---@return GlslVariable[]
local function variables_of(names)
  local variables = {}
  for name, rest in names:gmatch "([^\t\n]+)([^\n]*)" do
    local members = {}
    for member in rest:gmatch "[^\t]+" do
      members[#members + 1] = { name = member, lengths = {} }
    end
    local instance = members[1] and name
    variables[#variables + 1] =
      { storage = "uniform", name = name, lengths = {}, members = members, instance = instance }
  end
  return variables
end

---@param stage string
---@param spirv native.Spirv
---@param name string for messages
---@param dropped string[] resources that the source has, and the SPIR-V may not
---@return Source
local function describe(stage, spirv, name, dropped)
  local names, text_or_log = native.glsl.outline(stage, spirv)
  if not names then
    errors.raise("%s: %s", name, text_or_log)
  end
  local text = (text_or_log or INEXPRESSIBLE) .. MARK
  local reflection = glsl.of_names(stage, text, variables_of(names --[[@as string]]), dropped)
  return { spirv = spirv, text = text, lines = {}, version = "450", reflection = reflection }
end

---@param given fg.ShaderOptions
---@param stage string
---@return Source
local function from_spirv(given, stage)
  local path = source.parts_of(given[stage])[1].path
  local bytes, problem = files.read(path, compiled.MAX_BYTES)
  if not bytes then
    errors.raise("gfx.shader: cannot read %s", problem)
  end
  ---@cast bytes string
  local self = describe(stage, { code = bytes, entry = entry_of(given, stage) }, path, {})
  self.main = units.new(self.text:sub(1, -#MARK - 1), path, path .. ":", filepath.folder(path))
  self.main.number = 1
  self.lines = { { code = "", unit = self.main, number = 1 } }
  return self
end

---@param given fg.ShaderOptions
---@param stage string
---@return Source
local function from_hlsl(given, stage)
  -- Includes are joined here, as for GLSL, so that they count as files that the scene reads.
  local assembled = source.assemble(given[stage], stage, given)
  local text = assembled.text:gsub("^[^\n]*", "", 1) -- without #version
  local written = tables.filter(assembled.lines, function(line)
    return line.unit ~= nil
  end)
  local main = written[#written].unit --[[@as GlslUnit]]
  local entry = entry_of(given, stage) or "main"
  local bytes, log = hlsl.compile(stage, text, entry)
  if not bytes then
    local explained = compiler_log.explain(log --[[@as string]], assembled)
    errors.raise("%s: %s shader does not compile:\n%s", main.name, stage, explained)
  end
  local spirv = { code = bytes, entry = entry, from_hlsl = true }
  local self = describe(stage, spirv, main.name, hlsl.resource_names(text))
  self.lines, self.main = assembled.lines, main
  return self
end

---@param given fg.ShaderOptions
---@param stage string
---@return Source
function compiled.assemble(given, stage)
  local language = language_of(given, stage)
  if language == "glsl" then
    return webgl.adapt(source.assemble(given[stage], stage, given), stage)
  end
  return (language == "spv" and from_spirv or from_hlsl)(given, stage)
end

return compiled
