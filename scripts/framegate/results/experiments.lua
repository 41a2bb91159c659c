-- The ways in which a section can be altered, to see what it would then cost.

local section_paths = require "framegate.results.section_paths"
local tables = require "framegate.util.tables"

local experiments = {}

---@alias ExperimentKind "skip"|"one_pixel"|"flat_shader"|"tiny_textures"|"no_blend"

---By a section's path or a pattern. Each covers the children too, and all that cover a call apply to it.
---@alias Experiments table<string, ExperimentKind>

---@class ExperimentOutcome What one entry did, over all the frames.
---@field path string as it was given
---@field kind ExperimentKind
---@field altered integer calls that it changed; 0 if none had what it takes away, such as blending
---@field problem string? why it could not be applied to some call

---@class Overdraw
---@field width integer
---@field height integer
---@field counts integer[] fragments at each pixel, row by row from the top

---@type ExperimentKind[]
experiments.KINDS = { "skip", "one_pixel", "flat_shader", "tiny_textures", "no_blend" }

---@class AlterationEntry One path of an experiment, or of a count of overdraw.
---@field path string
---@field kind ExperimentKind|"overdraw"
---@field covers fun(path: string): boolean

---@param given table<string, ExperimentKind|"overdraw">
---@return AlterationEntry[]
function experiments.entries(given)
  return tables.map(tables.keys(given), function(path)
    return { path = path, kind = given[path], covers = section_paths.tree_matcher(path) }
  end)
end

---@param given Experiments
---@return string such as "skip in shadows, no_blend in post"
function experiments.describe(given)
  local parts = tables.map(tables.keys(given), function(path)
    return ("%s in %s"):format(given[path], section_paths.short(path))
  end)
  return table.concat(parts, ", ")
end

---@param outcomes ExperimentOutcome[]
---@return string[] warnings for those that did less than was asked
function experiments.warnings(outcomes)
  return tables.filter_map(outcomes, function(outcome)
    local entry = experiments.describe { [outcome.path] = outcome.kind }
    if outcome.problem then
      return ("the experiment %s was not applied to every call: %s"):format(entry, outcome.problem)
    elseif outcome.altered == 0 then
      return ("the experiment %s found nothing to change"):format(entry)
    end
  end)
end

return experiments
