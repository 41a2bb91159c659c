-- Gives a run with `compile_for` its shader statistics, from the pipelines that its frames used.

local native = require "framegate.native"
local radv = require "framegate.measure.radv"
local shader_fingerprint = require "framegate.measure.shader_fingerprint"
local shader_statistics = require "framegate.results.shader_statistics"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local compiled_shaders = {}

---@class UsedPipeline
---@field name string of its shader
---@field sections string[] paths
---@field description string? as runtime/radv/description.h has it
---@field problem string? why it has none

---@param pipeline UsedPipeline
---@param compiled CompiledPipeline?
---@return ShaderRow[] rows without their sections
local function rows_of(pipeline, compiled)
  local problem = pipeline.problem or compiled and compiled.problem
  if problem or not compiled then
    return { { shader = pipeline.name, problem = problem } }
  end
  return tables.map(compiled.shaders, function(shader)
    return { shader = pipeline.name, stage = shader.stage, figures = shader.figures }
  end)
end

---Most changes of state leave a stage's figures as they are, and those share a row.
---@param data RunData
---@param pipelines UsedPipeline[]
---@param compiled table<string, CompiledPipeline>
---@return ShaderRow[]
local function merged_rows(data, pipelines, compiled)
  local rows, by_key, users, order = {}, {}, {}, {}
  for _, pipeline in ipairs(pipelines) do
    for _, row in ipairs(rows_of(pipeline, compiled[pipeline.description])) do
      local key = native.json.encode(row)
      if not by_key[key] then
        by_key[key], users[row] = row, {}
        table.insert(rows, row)
      end
      for _, path in ipairs(pipeline.sections) do
        users[by_key[key]][path] = true
      end
    end
  end
  for at, path in ipairs(data:paths()) do
    order[path] = at
  end
  for _, row in ipairs(rows) do
    row.sections = tables.filter(tables.keys(users[row]), function(path)
      return order[path]
    end)
    table.sort(row.sections, function(a, b)
      return order[a] < order[b]
    end)
  end
  return rows
end

---@param pipelines UsedPipeline[]
---@return table<string, DrawShader> by name
local function fingerprints(pipelines)
  local by_name = {}
  for _, pipeline in ipairs(pipelines) do
    if pipeline.description and not by_name[pipeline.name] then
      by_name[pipeline.name] = shader_fingerprint.of(pipeline.description)
    end
  end
  return by_name
end

---@param measured Measurement
---@param statistics ShaderStatistics
local function attach(measured, statistics)
  measured.shader_statistics = statistics
  shader_statistics.apply(measured.data, statistics)
  local problem = statistics.problem or measured.data.gaps.shader_registers
  if problem then
    local which = statistics.problem and "no" or "some sections have no"
    table.insert(measured.warnings, text.line(("%s shader statistics: %s"):format(which, problem)))
  end
end

---@param measured Measurement
---@param chip string
---@param problem string why its pipelines are not known
function compiled_shaders.refuse(measured, chip, problem)
  attach(measured, { chip = chip, problem = problem, rows = {} })
end

---@param measured Measurement
---@param chip string
---@param pipelines UsedPipeline[]
function compiled_shaders.add(measured, chip, pipelines)
  local before = native.breadcrumbs.mark("compiling the shaders of " .. measured.name)
  local descriptions = tables.filter_map(pipelines, function(pipeline)
    return pipeline.description
  end)
  local compiled, version = radv.compile(chip, descriptions)
  native.breadcrumbs.mark(before)
  if not compiled then
    return compiled_shaders.refuse(measured, chip, version)
  end
  local rows = merged_rows(measured.data, pipelines, compiled)
  attach(measured, { chip = chip, compiler = version, rows = rows })
  measured.shader_fingerprints = fingerprints(pipelines)
end

return compiled_shaders
