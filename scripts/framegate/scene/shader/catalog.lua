-- Names a scene's shaders, and keeps what their authors wrote, for the table of draws.
-- measure/scene/instance.lua starts a catalog for each scene that it sets up, and gfx.shader adds to it.

local filepath = require "framegate.util.filepath"
local glsl = require "framegate.glsl"
local tables = require "framegate.util.tables"

local catalog = {}

---@alias ShaderCatalog table<integer, { given: fg.ShaderOptions, stages: table<string, Source> }> by number

---@type ShaderCatalog
local current = {}

---Starts a catalog that takes the shaders from now on.
---@return ShaderCatalog
function catalog.collect()
  current = {}
  return current
end

---@param number integer
---@param given fg.ShaderOptions
---@param stages table<string, Source>
function catalog.add(number, given, stages)
  local defines = given.defines and tables.merge(given.defines)
  current[number] = { given = tables.merge(given, { defines = defines }), stages = stages }
end

---@param source Source
---@param stage string
---@return GlslUnit[] the files and strings that it is made of
---@return GlslUnit? main the one with its main function
local function units_of(source, stage)
  local units, seen = {}, {}
  for _, line in ipairs(source.lines) do
    if line.unit and not seen[line.unit] then
      seen[line.unit] = true
      table.insert(units, line.unit)
    end
  end
  if source.main then
    return units, source.main
  end
  local main = units[2] and source.lines[glsl.line_of_main(stage, source.text)]
  return units, main and main.unit or units[1]
end

---Each file is an entry of its own, so that a line of a diff is a line of that file.
---@param given fg.ShaderOptions
---@param stages table<string, Source>
---@return DrawShader
local function as_written(given, stages)
  local texts, paths, compiled = {}, {}, {}
  for stage, source in pairs(stages) do
    local units, main = units_of(source, stage)
    compiled[stage] = source.text
    for at, unit in ipairs(given[stage] and units or {}) do
      local key = unit == main and stage or ("%s: %s"):format(stage, filepath.name(unit.name))
      key = texts[key] and ("%s (%d)"):format(key, at) or key
      texts[key] = table.concat(unit.written, "\n")
      paths[key] = unit.number and unit.name -- only files are numbered
    end
  end
  local defines = tables.map(tables.keys(given.defines or {}), function(name)
    return ("%s = %s"):format(name, given.defines[name])
  end)
  texts.defines = defines[1] and table.concat(defines, "\n")
  return { stages = texts, files = next(paths) and paths, compiled = compiled }
end

---A name is the label, else the file's, else a number among those with neither. Like names are
---numbered in the order made.
---@param entries ShaderCatalog
---@param compiled native.ShaderSources[] all of the scene's, with those of fg.world and fg.canvas
---@return table<integer, string> names by number
---@return table<string, DrawShader> shaders by name
function catalog.describe(entries, compiled)
  local all = {}
  for _, shader in ipairs(compiled) do
    local stages = { vertex = shader.vertex, fragment = shader.fragment, compute = shader.compute }
    all[shader.number] = { name = shader.label, shader = { stages = stages } }
  end
  for number, entry in pairs(entries) do
    local shader = as_written(entry.given, entry.stages)
    local paths = shader.files or {}
    local path = paths.fragment or paths.compute or paths.vertex
    all[number] = { name = entry.given.label or path and filepath.name(path), shader = shader }
  end
  local numbers, names, shaders, uses = tables.keys(all), {}, {}, {}
  table.sort(numbers)
  for _, number in ipairs(numbers) do
    local own = all[number].name
    local stem = own or "shader"
    local name
    repeat
      uses[stem] = (uses[stem] or 0) + 1
      if not own then
        name = "shader " .. uses[stem]
      else
        name = uses[stem] == 1 and own or ("%s #%d"):format(own, uses[stem])
      end
    until not shaders[name]
    names[number], shaders[name] = name, all[number].shader
  end
  return names, shaders
end

return catalog
