-- The pipelines that a scene's measured frames used, for shader statistics.

local catalog = require "framegate.scene.shader.catalog"
local compiled_shaders = require "framegate.measure.compiled_shaders"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local pipelines = {}

---@param running Instance
---@param measured Measurement
---@param plan RunPlan with a chip
function pipelines.compile(running, measured, plan)
  local names = catalog.describe(running.shaders, running.source:shaders())
  local used = tables.map(running.source:pipelines(plan.all_shaders), function(pipeline)
    return {
      name = names[pipeline.number] or pipeline.label,
      description = pipeline.description,
      problem = pipeline.problem
        and text.line("as SPIR-V, its " .. pipeline.problem:gsub("%s+", " "):gsub(" $", "")),
      sections = tables.filter_map(pipeline.paths, function(id)
        return (measured.data.by_id[id] or {}).path
      end),
    }
  end)
  compiled_shaders.add(measured, plan.compile_for --[[@as string]], used)
end

return pipelines
