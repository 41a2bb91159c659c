-- How many fragments a section of a scene shades at each pixel, from a frame of an instance of its own.

local device = require "framegate.measure.device"
local experiments = require "framegate.results.experiments"
local instance = require "framegate.measure.scene.instance"
local section_paths = require "framegate.results.section_paths"
local tables = require "framegate.util.tables"

local overdraw = {}

---@param scene fg.Scene
---@param others Experiments? that it runs with
---@param plan RunPlan
---@param path string
---@return Overdraw? of the run's last frame that has draws in the section
---@return string? why_not
function overdraw.measure(scene, others, plan, path)
  device.get(plan.api)
  local running = instance.open(scene, plan)
  local source <close> = running.source
  running:set_up()
  local entries = experiments.entries { [path] = "overdraw" }
  tables.append(entries, experiments.entries(others or {}))
  local altered = running:alter(entries)
  local counted
  for index = plan.frames, 1, -1 do
    running:step("none", index)
    source:drain()
    counted = source:overdraw()
    if counted then
      break
    end
  end
  local problem = altered:outcomes()[1].problem
  if counted and not problem then
    return counted
  elseif not tables.first(altered.paths, altered.entries[1].covers) then
    return nil, section_paths.explain_no_match(path, altered.paths)
  end
  return nil, problem or "the section has no draws"
end

return overdraw
