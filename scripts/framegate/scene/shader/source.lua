-- Builds the text that the driver compiles, and remembers where each line came from.

local errors = require "framegate.util.errors"
local includes = require "framegate.scene.shader.includes"
local script_file = require "framegate.util.script_file"
local suggest = require "framegate.util.suggest"
local tables = require "framegate.util.tables"

local source = {}

local DEFAULT_VERSIONS =
  { compute = "430 core", tess_control = "400 core", tess_evaluation = "400 core" }

local LOOKS_LIKE_A_PATH = "^[^\n(){};#]+%.%a%w*$"

---@class Source
---@field text string for the driver
---@field lines Line[] of that text
---@field version string as it follows #version
---@field has_own_version boolean?
---@field warning string? for the run, if the driver takes the stage
---@field spirv native.Spirv? if the stage is not GLSL; compiled.lua gives these three
---@field reflection Reflection?
---@field main GlslUnit? the file that it is known by

---@param defines table<string, any>
---@return string[]
local function define_lines(defines)
  return tables.filter_map(tables.keys(defines), function(name)
    local value = defines[name]
    if type(name) ~= "string" or not name:match "^[%a_][%w_]*$" then
      errors.raise("gfx.shader: %s is not a name that can be defined", suggest.describe(name))
    elseif value == false then
      return nil
    elseif value == true then
      return ("#define %s 1"):format(name)
    elseif type(value) ~= "number" and (type(value) ~= "string" or value:find "[\0\r\n]") then
      local problem =
        "gfx.shader: define %s must be a number, a boolean or one line of text, not %s"
      errors.raise(problem, name, suggest.describe(value))
    end
    return ("#define %s %s"):format(name, value)
  end)
end

---@param lines Line[]
---@return string
local function join(lines)
  return table.concat(
    tables.map(lines, function(line)
      return line.code
    end),
    "\n"
  )
end

---@param given fg.ShaderSource
---@return (string|fg.File)[]
function source.parts_of(given)
  return script_file.or_string.accepts(given) and { given } or given --[[@as (string|fg.File)[] ]]
end

---The text has #version first, then the defines, the #extension lines, and the author's code.
---@param given fg.ShaderSource
---@param stage string
---@param settings { defines: table<string, any>?, include_dirs: (string|fg.File)[]? }
---@return Source
function source.assemble(given, stage, settings)
  local expansion = includes.start(
    tables.map(settings.include_dirs or {}, script_file.path_of),
    settings.defines or {}
  )
  local parts = source.parts_of(given)
  for number, part in ipairs(parts) do
    if type(part) ~= "string" then
      expansion:add_file(part.path, rawget(part, "text"))
    elseif part:match(LOOKS_LIKE_A_PATH) then
      errors.raise('gfx.shader: %s takes source text; for a file, write fg.file "%s"', stage, part)
    else
      local name = stage .. " source" .. (#parts > 1 and " " .. number or "")
      expansion:add_text(part, name, script_file.script_folder())
    end
  end
  local version = expansion.version or DEFAULT_VERSIONS[stage] or "330 core"
  local lines = { tables.merge(expansion.version_line or {}, { code = "#version " .. version }) }
  for _, code in ipairs(define_lines(settings.defines or {})) do
    lines[#lines + 1] = { code = code }
  end
  tables.append(lines, expansion.extensions)
  tables.append(lines, expansion.lines)
  return {
    text = join(lines) .. "\n",
    lines = lines,
    version = version,
    has_own_version = expansion.version ~= nil,
  }
end

return source
