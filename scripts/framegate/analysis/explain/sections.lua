-- Which sections of a run are worth explaining, and what is known of each before any experiment.

local draws = require "framegate.results.draws"
local metrics = require "framegate.results.metrics"
local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"
local texture_branches = require "framegate.analysis.explain.texture_branches"
local timer_error = require "framegate.results.timer_error"

local sections = {}

-- A section is costly from this share of the frame.
local COSTLY = 0.1
-- The timed draws stand for a section if they are this share of its calls.
local MOST_CALLS = 0.9

---For a frame of the run, counting those in which the section did not run.
---@param data RunData
---@param section Section
---@param name string
---@return number?
function sections.usual(data, section, name)
  local values = data:values(section, metrics.require("explain", name))
  return values and stats.median(values) * #values / data.frames
end

---The time that the driver takes over its draws counts where that is longer than the GPU's.
---@param data RunData
---@param section Section
---@return number ms
local function cost_of(data, section)
  local gpu, calls = sections.usual(data, section, "gpu"), sections.usual(data, section, "draw_api")
  return math.max(gpu or 0, calls or 0)
end

---@param data RunData
---@param list Section[]
---@return Section[]
local function costliest_first(data, list)
  return tables.largest_first(list, function(section)
    return cost_of(data, section)
  end)
end

---The costly sections, except those that are mostly made of costly parts.
---@param data RunData
---@return Section[]
function sections.costly(data)
  local least = COSTLY * cost_of(data, data.sections[1])
  local chosen = tables.filter(data.sections, function(section)
    local whole, in_parts = cost_of(data, section), 0
    for _, child in ipairs(section.children) do
      local cost = cost_of(data, child)
      in_parts = in_parts + (cost >= least and cost or 0)
    end
    return whole >= least and in_parts <= whole / 2
  end)
  return costliest_first(data, chosen)
end

---Raises if a pattern matches nothing.
---@param data RunData
---@param patterns string[]
---@return Section[]
function sections.named(data, patterns)
  local chosen = {}
  for _, pattern in ipairs(patterns) do
    for _, section in ipairs(data:require_matches(pattern)) do
      if not tables.find(chosen, section) then
        table.insert(chosen, section)
      end
    end
  end
  return costliest_first(data, chosen)
end

---@param all DrawTable
---@param path string
---@return string? name of the costliest one
local function branching_shader(all, path)
  local seen = {}
  for _, row in ipairs(draws.within(all, path)) do
    local shader = not seen[row.shader] and all.shaders[row.shader]
    seen[row.shader] = true
    if shader and texture_branches.may_branch(shader.compiled or shader.stages) then
      return row.shader
    end
  end
end

---@param measured Measurement
---@param section Section
---@param software boolean
---@return SectionFacts
function sections.facts(measured, section, software)
  local data = measured.data
  local doubt = timer_error.doubt(data, section, "gpu") or {}
  local share_of_frames = #data:positions(section) / data.frames
  local intervals = stats.median(timer_error.intervals(data, section, "gpu"))
  local each_error = data.timer_error_ms or timer_error.floor(nil, data.mode)
  local gpu = doubt.alone_ms and doubt.alone_ms * share_of_frames
  local times = data:values(section, metrics.require("explain", "gpu"))
  local rows = measured.draws and draws.within(measured.draws, section.path)
  local draw_calls = sections.usual(data, section, "draw_calls") or 0
  return {
    gpu = gpu or sections.usual(data, section, "gpu") or 0,
    least_gpu = times and not gpu and stats.sorted(times)[1] * share_of_frames or nil,
    error_ms = each_error * intervals * share_of_frames,
    hidden = doubt.hidden,
    draws = draw_calls,
    in_draws_ms = rows and draws.sum(rows),
    in_draws_fragments = rows and draws.sum(rows, "fragments"),
    lacks_draws = rows and draws.sum(rows, "count") < MOST_CALLS * draw_calls,
    keeps_clears = measured.origin and measured.origin.api == "vulkan",
    draw_api_ms = sections.usual(data, section, "draw_api") or 0,
    transfer_ms = (sections.usual(data, section, "upload_api") or 0)
      + (sections.usual(data, section, "wait_api") or 0)
      + (sections.usual(data, section, "wait_transfer") or 0),
    dispatches = sections.usual(data, section, "dispatches") or 0,
    triangles = sections.usual(data, section, "triangles"),
    vertices = sections.usual(data, section, "vertices"),
    fragments = sections.usual(data, section, "fragments"),
    pixels = measured.size[1] * measured.size[2],
    branching_shader = measured.draws and branching_shader(measured.draws, section.path),
    software = software,
  }
end

return sections
