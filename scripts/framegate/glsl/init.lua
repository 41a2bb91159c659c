-- What one stage of GLSL declares and does, as glslang compiles it. A driver may accept what glslang
-- rejects, so nothing here raises: a reflection says how much of the source it stands for.

local flow = require "framegate.glsl.flow"
local native = require "framegate.native"
local outline = require "framegate.glsl.outline"
local spirv = require "framegate.glsl.spirv"
local variables = require "framegate.glsl.variables"

local glsl = {}

---In the order that they run.
glsl.STAGES = { "vertex", "tess_control", "tess_evaluation", "geometry", "fragment", "compute" }

---@alias Words table<string, true>

---@param code string
---@param words Words? is added to
---@return Words
local function words_of(code, words)
  words = words or {}
  for word in code:gmatch "[%w_]+" do
    words[word] = true
  end
  return words
end

local API_MACROS = { VULKAN = true, GL_SPIRV = true, __GLSL_CG_DATA_TYPES = true }

---Whether it names a macro that only some compilers define, such as an extension's.
---@param text string
---@return boolean
local function depends_on_driver(text)
  for word in pairs(words_of((text:gsub("#%s*extension[^\n]*", "")))) do
    if API_MACROS[word] or word:find "^GL_%u+%d*_.*%l" or word:find "^GL_[%u_]+_SHADER$" then
      return true
    end
  end
  return false
end

---@class Reflection
---@field stage string
---@field text string
---@field variables GlslVariable[]
---@field local_size integer[]? of a compute shader
---@field module SpirvModule? nil if glslang rejects the source, and read its declarations alone
---@field rejected Words in the declarations that glslang could not read either
---@field depends_on_driver boolean a driver's preprocessor may take other branches
---@field is_spirv boolean? then its inputs and outputs are left to the linker
---@field package skipped Words?
local Reflection = {}
Reflection.__index = Reflection

---Whether the variables, and what is said of their use, hold for any driver.
---@return boolean
function Reflection:is_exact()
  return self.module ~= nil and not self.depends_on_driver
end

---The words of the code after preprocessing; or of all of it, if glslang cannot tell which parts a
---driver will keep.
---@param stage string
---@param text string
---@return Words
---@return boolean is_sure false in the second case
function glsl.words(stage, text)
  local preprocessed, is_valid = native.glsl.preprocess(stage, text)
  local is_sure = is_valid and not depends_on_driver(text)
  return words_of(is_sure and "" or text, words_of(preprocessed)), is_sure
end

---@param stage string
---@param text string
---@return integer? number of the line that defines main, after preprocessing
function glsl.line_of_main(stage, text)
  local before = native.glsl.preprocess(stage, text):match "^(.-)%f[%w_]main%s*%("
  return before and select(2, before:gsub("\n", "")) + 1
end

---@param stage string
---@param text string
---@return integer? number of the line with the outermost brace that is never closed
function glsl.line_of_unclosed_brace(stage, text)
  local preprocessed, is_valid = native.glsl.preprocess(stage, text)
  local line, depth, opened = 1, 0, nil
  for mark in preprocessed:gmatch "[{}\n]" do
    if mark == "\n" then
      line = line + 1
    elseif mark == "{" then
      opened, depth = depth == 0 and line or opened, depth + 1
    else
      depth = depth - 1
    end
  end
  return is_valid and depth > 0 and opened or nil
end

---The code under false conditions.
---@param stage string
---@param text string
---@return string
local function skipped_code(stage, text)
  local next_kept = native.glsl.preprocess(stage, text):gmatch "([^\n]*)\n?"
  local lines = {}
  for line in text:gmatch "([^\n]*)\n?" do
    if not (next_kept() or ""):find "%S" and not line:find "^%s*#" then
      lines[#lines + 1] = line
    end
  end
  return table.concat(lines, "\n")
end

---Whether a name may be that of a uniform or a block that glslang did not compile: one that it
---rejects, or one under a false #if, which other defines would bring in.
---@param name string
---@return boolean
function Reflection:has_unread(name)
  if not self.skipped then
    self.skipped = {}
    for statement in skipped_code(self.stage, self.text):gmatch "[^;{}]+" do
      local words = words_of(statement)
      if words.uniform or words.buffer then
        words_of(statement, self.skipped)
      end
    end
  end
  return self.skipped[name] or self.rejected[name] or false
end

---Whether the word is anywhere in the source, compiled or not.
---@param word string
---@return boolean
function Reflection:mentions(word)
  return words_of(self.text)[word] or false
end

---@param storage string
---@param name string
---@return GlslVariable?
function Reflection:find(storage, name)
  for _, variable in ipairs(self.variables) do
    if variable.storage == storage and variable.name == name then
      return variable
    end
  end
end

---@param stage string
---@param text string
---@param module SpirvModule?
---@return Reflection
local function new(stage, text, module)
  return setmetatable({
    stage = stage,
    text = text,
    variables = module and variables.list(module) or {},
    local_size = module and module.local_size,
    rejected = {},
    depends_on_driver = depends_on_driver(text),
  }, Reflection)
end

---Reads the declarations alone, so the functions need not compile. A variable counts as used if a
---function names it.
---@param stage string
---@param text string
---@return Reflection
function glsl.reflect_declarations(stage, text)
  local compiled = outline.compile(stage, (native.glsl.preprocess(stage, text)))
  local self = new(stage, text, compiled.spirv and spirv.read(compiled.spirv))
  self.rejected = words_of(compiled.rejected)
  if self.rejected.local_size_x or self.rejected.local_size_y or self.rejected.local_size_z then
    self.local_size = nil
  end
  local named = words_of(compiled.functions)
  for _, variable in ipairs(self.variables) do
    variable.is_used = named[variable.instance or variable.name]
    for _, member in ipairs(variable.instance == "" and variable.members or {}) do
      variable.is_used = variable.is_used or named[member.name]
    end
    variable.is_written = not variable.is_readonly
  end
  return self
end

---@param stage string
---@param text string
---@return Reflection
local function reflect(stage, text)
  -- With an extension, drivers take compute shaders in earlier versions than glslang does.
  local version, profile, rest = text:match "^#version (%d*)([^\n]*)(.*)"
  if stage == "compute" and rest and (tonumber(version) or 0) < 420 and not profile:find "es" then
    return glsl.reflect_declarations(stage, "#version 430" .. rest)
  end
  local compiled = native.glsl.compile(stage, text)
  if not compiled then
    return glsl.reflect_declarations(stage, text)
  end
  local module = spirv.read(compiled)
  local self = new(stage, text, module)
  self.module = module
  local used, written = flow.uses(module)
  for _, variable in ipairs(self.variables) do
    variable.is_used, variable.is_written = used[variable.id], written[variable.id]
  end
  return self
end

---For a stage that came as SPIR-V. It has only the names that scripts may set.
---@param stage string
---@param text string
---@param declared GlslVariable[]
---@param dropped string[] more names, which the source had
---@return Reflection
function glsl.of_names(stage, text, declared, dropped)
  local self = new(stage, text)
  self.variables, self.rejected = declared, words_of(table.concat(dropped, " "))
  self.skipped, self.is_spirv = {}, true
  return self
end

-- Shaders share stages, and a scene is set up again for each run.
local known = setmetatable({}, { __mode = "v" }) ---@type table<string, Reflection>

---@param stage string as gfx.shader names it
---@param text string whole, with no #include
---@return Reflection
function glsl.reflect(stage, text)
  local key = stage .. "\n" .. text
  local reflection = known[key] or reflect(stage, text)
  known[key] = reflection
  return reflection
end

return glsl
