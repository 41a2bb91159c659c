-- Where to look for the draws behind a failed comparison: in which sections, and at which frame.

local added_time = require "framegate.analysis.compare.added_time"
local passes = require "framegate.results.passes"
local section_paths = require "framegate.results.section_paths"
local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"

local guilty_sections = {}

local TIMES = { gpu = true, gpu_self = true }
local COUNTS_OF_DRAWS = { draw_calls = true, dispatches = true, triangles = true }

---@class GuiltySections
---@field paths string[] none lies in another
---@field frame integer
---@field frames integer how many in a row from there have regressed
---@field is_throughout boolean the whole run has
---@field growth number? ms that they gain in such a frame; nil if only counts failed

---@param guilty GuiltySections
---@param path string
---@return boolean
function guilty_sections.cover(guilty, path)
  for _, outer in ipairs(guilty.paths) do
    if section_paths.is_within(path, outer) then
      return true
    end
  end
  return false
end

---@param checks Check[]
---@param metrics table<string, true>
---@return string[]
local function failed_paths(checks, metrics)
  return tables.filter_map(checks, function(check)
    return check.status == "failed" and metrics[check.metric] and check.path or nil
  end)
end

---The culprit, and the deepest of the failed sections that lie apart from it.
---@param failed string[]
---@param culprit string?
---@return string[]
local function choose(failed, culprit)
  local chosen = { culprit }
  table.sort(failed, function(a, b)
    return #a > #b or (#a == #b and a < b)
  end)
  for _, path in ipairs(failed) do
    local related = tables.first(chosen, function(other)
      return section_paths.is_within(path, other) or section_paths.is_within(other, path)
    end)
    if not related then
      table.insert(chosen, path)
    end
  end
  return chosen
end

---@param all Rounds
---@param paths string[]
---@param metric string
---@return number[] by frame
local function added_by_frame(all, paths, metric)
  local sums = {}
  for _, path in ipairs(paths) do
    local series = all:series(path, metric)
    for frame, added in ipairs(series and added_time.by_frame(series.rounds) or {}) do
      sums[frame] = (sums[frame] or 0) + added
    end
  end
  return sums
end

---@param added number[] by frame
---@param growth number of a mean frame, by the comparison
---@return integer[]? frames nil unless some frames account for it, and for no more than it
local function guilty_frames(added, growth)
  local frames = added_time.frames_that_grew(added)
  local held = frames
    and stats.sum(tables.map(frames, function(frame)
      return added[frame]
    end)) / #added
  return held and held > growth / 10 and held < 2 * growth and frames or nil
end

---@param frames integer[] in order
---@return integer[] the longest stretch of neighbours; of equal ones the first
local function longest_stretch(frames)
  local best, stretch = {}, {}
  for at, frame in ipairs(frames) do
    stretch = frames[at - 1] == frame - 1 and stretch or {}
    table.insert(stretch, frame)
    best = #stretch > #best and stretch or best
  end
  return best
end

---An early frame is quick to reach, but the very first may do other work.
---@param added number[] by frame
---@return integer
local function first_typical_frame(added)
  local least = added[1] and stats.median(added) / 2
  for frame = 2, #added do
    if added[frame] >= least then
      return frame
    end
  end
  return 1
end

---@param document ComparisonDocument
---@param checks Check[]
---@param all Rounds
---@return GuiltySections? nil if nothing failed that draws could explain
function guilty_sections.find(document, checks, all)
  local slower = failed_paths(checks, TIMES)
  local paths, metric = choose(slower, document.culprit), "gpu"
  if not slower[1] then
    local failed = tables.filter(checks, function(check)
      return check.status == "failed" and COUNTS_OF_DRAWS[check.metric]
    end)
    if not failed[1] then
      return nil
    end
    paths, metric = choose(failed_paths(failed, COUNTS_OF_DRAWS)), failed[1].metric --[[@as string]]
  end
  local added = added_by_frame(all, paths, metric)
  local growth = stats.sum(tables.map(paths, function(path)
    local estimate = all:estimate(path, metric)
    return estimate and estimate.new - estimate.base or 0
  end))
  local frames = guilty_frames(added, growth)
  local stretch = frames and longest_stretch(frames)
  local guilty = { paths = paths, is_throughout = not stretch, growth = growth }
  if stretch then
    guilty.frame, guilty.frames = stretch[1], #stretch
    guilty.growth = stats.median(table.move(added, stretch[1], stretch[#stretch], 1, {}))
  else
    guilty.frame = first_typical_frame(added)
    guilty.frames = math.max(1, #added - guilty.frame + 1)
  end
  if metric ~= "gpu" or guilty.growth <= 0 then
    guilty.growth = nil
  end
  local at = tables.find(paths, passes.ADDED)
  if at then
    table.remove(paths, at)
    tables.append(paths, all.pairing:outermost("new", document.added))
  end
  return guilty
end

return guilty_sections
