-- A section's total over a run, with noise left out and real spikes kept.
--
-- A plain sum takes in every burst of noise, and a median misses every hitch. But a real spike comes
-- at the same frame in every round. So pilot rounds sort the frames into groups by their usual ratio
-- of new to base. Within a group all frames changed alike, and a median is safe.

local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"

local frame_groups = {}

local log, exp = math.log, math.exp

-- Ratios are grouped in steps of a few times their noise, within these bounds.
local STEP_PER_NOISE, FINEST_STEP, COARSEST_STEP = 6, log(1.01), log(1.1)
-- A nanosecond on both sides gives a ratio to times that may be zero.
local TINY_MS = 1e-6
frame_groups.TINY_MS = TINY_MS

---@class FrameValues One section's times in one round, by frame.
---@field base (number|false)[] 0 where it did not run, and false where the frame was voided
---@field new (number|false)[]

---@class FrameGroup
---@field frames integer[]
---@field usual number[] each frame's usual time on the side that `anchor` names
---@field anchor "base"|"new"
---@field paired boolean whether the other side runs the section in these frames too

---@param round FrameValues
---@param frame integer
---@return number
local function log_ratio(round, frame)
  return log((round.new[frame] + TINY_MS) / (round.base[frame] + TINY_MS))
end

---@param pilots FrameValues[]
---@param frame integer
---@param figure fun(round: FrameValues, frame: integer): number
---@return number? median nil if the frame was voided in all of them
local function usually(pilots, frame, figure)
  local values = {}
  for _, round in ipairs(pilots) do
    if round.base[frame] then
      values[#values + 1] = figure(round, frame)
    end
  end
  return values[1] and stats.median(values)
end

---Each frame's usual log ratio, and the noise about it. A process is a little faster or slower than
---the next for all its life, so each round's own offset is taken out first.
---@param pilots FrameValues[]
---@param frames integer[] that both sides run
---@return number[] log_ratios in the order of `frames`
---@return number noise
local function usual_ratios(pilots, frames)
  local rough = tables.map(frames, function(frame)
    return usually(pilots, frame, log_ratio)
  end)
  local offsets, deviations = {}, {}
  for _, round in ipairs(pilots) do
    local residuals = tables.filter_map(frames, function(frame, at)
      if round.base[frame] then
        return log_ratio(round, frame) - rough[at]
      end
    end)
    offsets[round] = residuals[1] and stats.median(residuals) or 0
    for _, residual in ipairs(residuals) do
      deviations[#deviations + 1] = math.abs(residual - offsets[round])
    end
  end
  local function levelled(round, frame)
    return log_ratio(round, frame) - offsets[round]
  end
  local ratios = tables.map(frames, function(frame)
    return usually(pilots, frame, levelled)
  end)
  return ratios, stats.median(deviations)
end

---@param anchor "base"|"new"
---@param paired boolean
---@return FrameGroup
local function new_group(anchor, paired)
  return { frames = {}, usual = {}, anchor = anchor, paired = paired }
end

---@param group FrameGroup
---@param frame integer
---@param usual number
local function add_frame(group, frame, usual)
  table.insert(group.frames, frame)
  table.insert(group.usual, usual)
end

---@param pilots FrameValues[]
---@param both FrameGroup all the frames that both sides run
---@return FrameGroup[]
local function split_by_ratio(pilots, both)
  if not both.frames[1] then
    return {}
  end
  local ratios, noise = usual_ratios(pilots, both.frames)
  local step = math.max(FINEST_STEP, math.min(STEP_PER_NOISE * noise, COARSEST_STEP))
  local middle = stats.median(ratios) -- so that an even change is not cut in two
  local groups, by_step = {}, {}
  for at, frame in ipairs(both.frames) do
    local steps = math.floor((ratios[at] - middle) / step + 0.5)
    if not by_step[steps] then
      by_step[steps] = new_group("base", true)
      table.insert(groups, by_step[steps])
    end
    add_frame(by_step[steps], frame, both.usual[at])
  end
  return groups
end

local function base_time(round, frame)
  return round.base[frame]
end

local function new_time(round, frame)
  return round.new[frame]
end

---@param pilots FrameValues[]
---@return FrameGroup[]
function frame_groups.from_pilots(pilots)
  local both = new_group("base", true)
  local base_only, new_only = new_group("base", false), new_group("new", false)
  local frames = 0
  for _, round in ipairs(pilots) do
    frames = math.max(frames, #round.base)
  end
  for frame = 1, frames do
    local base = usually(pilots, frame, base_time) or 0
    local new = usually(pilots, frame, new_time) or 0
    if base > 0 then
      add_frame(new > 0 and both or base_only, frame, base)
    elseif new > 0 then
      add_frame(new_only, frame, new)
    end
  end
  local groups = split_by_ratio(pilots, both)
  tables.append(groups, { base_only, new_only })
  return groups
end

---The group's totals in one round. Its share of the run is measured afresh too: a share that was
---frozen with the groups would carry the pilots' own error into every round.
---@param group FrameGroup
---@param round FrameValues
---@return number base
---@return number new
local function group_totals(group, round)
  local paces, ratios, weights = {}, {}, {}
  for at, frame in ipairs(group.frames) do
    if round.base[frame] then
      table.insert(weights, group.usual[at])
      table.insert(paces, round[group.anchor][frame] / group.usual[at])
      table.insert(ratios, log_ratio(round, frame))
    end
  end
  if not weights[1] then
    return 0, 0
  end
  local total = stats.sum(weights) * stats.weighted_median(paces, weights)
  if group.paired then
    return total, total * exp(stats.weighted_median(ratios, weights))
  elseif group.anchor == "base" then
    return total, 0
  end
  return 0, total
end

---@param groups FrameGroup[] from other rounds than this one
---@param round FrameValues
---@return number base
---@return number new
function frame_groups.totals(groups, round)
  local base, new = 0, 0
  for _, group in ipairs(groups) do
    local group_base, group_new = group_totals(group, round)
    base, new = base + group_base, new + group_new
  end
  return base, new
end

return frame_groups
