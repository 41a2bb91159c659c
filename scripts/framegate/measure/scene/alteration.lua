-- Experiments on a scene that has been set up. This matches its sections with their patterns, and
-- runtime/gfx changes the commands.

local catalog = require "framegate.scene.shader.catalog"
local section_paths = require "framegate.results.section_paths"
local tables = require "framegate.util.tables"
local variants = require "framegate.scene.shader.variants"

local alteration = {}

---@class SceneAlteration
---@field running Instance
---@field entries AlterationEntry[]
---@field paths string[] of the sections so far, by number
---@field problems table<string, table<integer, string>> why a shader has no variant, by kind and number
local SceneAlteration = {}
SceneAlteration.__index = SceneAlteration

---@type table<string, fun(source: native.Source, shader: native.ShaderSources): boolean?, string?>
local ADD_VARIANT = {}

function ADD_VARIANT.flat_shader(source, shader)
  local flat = variants.flat(shader.fragment)
  return source:add_variant(shader.handle, "flat", flat, variants.decides_depth(shader.fragment))
end

function ADD_VARIANT.overdraw(source, shader)
  local counting = variants.counting(shader.fragment)
  return source:add_variant(
    shader.handle,
    "counting",
    counting,
    variants.decides_depth(shader.fragment)
  )
end

---@param source native.Source
---@param kind string
---@return table<integer, string> problems by the shader's number
local function add_variants(source, kind)
  local problems = {}
  for _, shader in ipairs(source:shaders()) do
    if shader.fragment then
      problems[shader.number] = select(2, ADD_VARIANT[kind](source, shader))
    end
  end
  return problems
end

---@param running Instance
---@param entries AlterationEntry[]
---@return SceneAlteration
function alteration.start(running, entries)
  local self = setmetatable(
    { running = running, entries = entries, paths = {}, problems = {} },
    SceneAlteration
  )
  for _, entry in ipairs(entries) do
    if ADD_VARIANT[entry.kind] and not self.problems[entry.kind] then
      self.problems[entry.kind] = add_variants(running.source, entry.kind)
    end
  end
  self:reach_new_sections()
  return self
end

---For the end of each frame's script, which may have entered a section for the first time.
function SceneAlteration:reach_new_sections()
  local source, known = self.running.source, #self.paths
  if source:path_count() == known then
    return
  end
  self.paths = section_paths.of_tree(source:paths())
  for number = known + 1, #self.paths do
    local kinds = tables.filter_map(self.entries, function(entry)
      return entry.covers(self.paths[number]) and entry.kind or nil
    end)
    source:alter(number, table.unpack(kinds))
  end
end

---@param entry AlterationEntry
---@return ExperimentOutcome
function SceneAlteration:outcome_of(entry)
  local source, problems = self.running.source, self.problems[entry.kind] or {}
  local outcome = { path = entry.path, kind = entry.kind, altered = 0 }
  for number, path in ipairs(self.paths) do
    local altered, lacking = source:altered(number)
    if entry.covers(path) then
      outcome.altered = outcome.altered + altered[entry.kind]
      if problems[lacking] and not outcome.problem then
        local names = catalog.describe(self.running.shaders, source:shaders())
        local cause = problems[lacking]:gsub("%s+", " "):gsub(" $", "")
        outcome.problem = ("no stand-in for %s could be made: %s"):format(names[lacking], cause)
      end
    end
  end
  return outcome
end

---@return ExperimentOutcome[]
function SceneAlteration:outcomes()
  return tables.map(self.entries, function(entry)
    return self:outcome_of(entry)
  end)
end

return alteration
