-- The pipelines that a Vulkan program's measured frames used, for shader statistics. The layer
-- sends them (runtime/inject/vulkan/pipeline_uses.h).

local compiled_shaders = require "framegate.measure.compiled_shaders"
local stream_source = require "framegate.measure.stream_source"
local tables = require "framegate.util.tables"

local pipelines = {}

local NOT_KNOWN = "the program traces rays, or draws with a pipeline that framegate did not see"

---@param plan RunPlan
---@return table<string, string> variables for the program
function pipelines.variables(plan)
  return { FRAMEGATE_SHADERS = plan.compile_for and "1" or nil }
end

---A name is the label, or else a number among those with none, in the order of first use.
---@param collector StreamCollector
---@return UsedPipeline[]
local function used_by(collector)
  local used, counts = {}, {}
  local function name_of(label)
    counts[label or ""] = (counts[label or ""] or 0) + 1
    if not label then
      return "pipeline " .. counts[""]
    end
    return counts[label] == 1 and label or ("%s #%d"):format(label, counts[label])
  end
  for _, source in ipairs(collector.sources) do
    local unclaimed = tables.merge(source.pipeline_uses)
    for _, record in ipairs(source.pipelines) do
      local sent = stream_source.fields(record)
      local paths = unclaimed[sent.number]
      unclaimed[sent.number] = nil
      used[#used + 1] = paths
        and {
          name = name_of(sent.label),
          description = sent.description,
          sections = tables.keys(paths),
        }
    end
    for _, paths in pairs(unclaimed) do
      table.insert(
        used,
        { name = "a pipeline", problem = NOT_KNOWN, sections = tables.keys(paths) }
      )
    end
  end
  return used
end

---@param collector StreamCollector
---@return string?
local function why_not_known(collector)
  for _, source in ipairs(collector.sources) do
    if source.api ~= "vulkan" then
      return "the program does not use Vulkan, so it has no pipelines to compile"
    elseif not source.preloaded then
      return "the program's frames did not come through the Vulkan layer"
    end
  end
  return collector.other_process and ("the process %s draws too"):format(collector.other_process)
end

---@param collector StreamCollector
---@param measured Measurement
---@param plan RunPlan
function pipelines.compile(collector, measured, plan)
  local chip, problem = plan.compile_for, why_not_known(collector)
  if chip and problem then
    compiled_shaders.refuse(measured, chip, problem)
  elseif chip then
    compiled_shaders.add(measured, chip, used_by(collector))
  end
end

return pipelines
