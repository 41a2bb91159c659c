-- A section's total over a run, with noise left out and real spikes kept.
--
-- A plain sum takes in every burst of noise, and a median misses every hitch. But a real spike comes
-- at the same frame in every round. So pilot rounds sort the frames into groups by their usual ratio
-- of new to base. Within a group all frames changed alike, and a median is safe.
--
-- Noise only ever adds time. So a frame's usual time is its least over the pilots, and a group is
-- judged by those of its frames that were disturbed least.

local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"

local frame_groups = {}

local log = math.log

-- Ratios are grouped in steps of a few times their noise, within these bounds.
local STEP_PER_NOISE, FINEST_STEP, COARSEST_STEP = 8, log(1.01), log(1.1)

---@class FrameValues One section's times in one round, by frame.
---@field base (number|false)[] 0 where it did not run, and false where the frame was voided
---@field new (number|false)[]

---@class UsualFrame
---@field frame integer
---@field base number its usual time; 0 if that side does not run the section in it
---@field new number

---@alias FrameGroup UsualFrame[]

---@param pilots FrameValues[]
---@param side "base"|"new"
---@param frame integer
---@return number time 0 if the section does not run in this frame of most rounds
local function usual_time(pilots, side, frame)
  local least, votes = math.huge, 0
  for _, round in ipairs(pilots) do
    local time = round[side][frame]
    if time == 0 then
      votes = votes - 1
    elseif time then
      least, votes = math.min(least, time), votes + 1
    end
  end
  return votes > 0 and least or 0
end

---@param frames UsualFrame[] that both sides run
---@return FrameGroup[]
local function split_by_ratio(frames)
  local ratios = tables.map(frames, function(usual)
    return log(usual.new / usual.base)
  end)
  -- Real changes mostly last for a while or leave most frames alone, so neighbours show the noise.
  local jumps = { 0 }
  for at = 2, #ratios do
    jumps[at - 1] = math.abs(ratios[at] - ratios[at - 1])
  end
  local step = math.max(FINEST_STEP, math.min(STEP_PER_NOISE * stats.median(jumps), COARSEST_STEP))
  local middle = stats.median(ratios) -- so that an even change is not cut in two
  local groups, by_steps = {}, {}
  for at, usual in ipairs(frames) do
    local steps = math.floor((ratios[at] - middle) / step + 0.5)
    if not by_steps[steps] then
      by_steps[steps] = {}
      table.insert(groups, by_steps[steps])
    end
    table.insert(by_steps[steps], usual)
  end
  return groups
end

---@param pilots FrameValues[]
---@return FrameGroup[]
function frame_groups.from_pilots(pilots)
  local frames, both, base_only, new_only = 0, {}, {}, {}
  for _, round in ipairs(pilots) do
    frames = math.max(frames, #round.base)
  end
  for frame = 1, frames do
    local base, new = usual_time(pilots, "base", frame), usual_time(pilots, "new", frame)
    local usual = { frame = frame, base = base, new = new }
    if base > 0 and new > 0 then
      table.insert(both, usual)
    elseif base > 0 then
      table.insert(base_only, usual)
    elseif new > 0 then
      table.insert(new_only, usual)
    end
  end
  local groups = both[1] and split_by_ratio(both) or {}
  tables.append(groups, { base_only, new_only })
  return groups
end

---How much longer than usual a frame took in this round. It treats both sides alike.
---@param usual UsualFrame
---@param round FrameValues
---@return number? nil if it has no figure, or lacks a section that it usually has
local function slowdown(usual, round)
  local base, new = round.base[usual.frame], round.new[usual.frame]
  if not base then
    return nil
  end
  local product = (usual.base > 0 and base / usual.base or 1)
    * (usual.new > 0 and new / usual.new or 1)
  return product > 0 and product or nil
end

---The group's totals in one round. Its share of the run is measured afresh too: a share that was
---frozen with the groups would carry the pilots' own error into every round.
---@param group FrameGroup
---@param round FrameValues
---@return number base
---@return number new
local function group_totals(group, round)
  local side = group[1].base > 0 and "base" or "new"
  local usual_total, slowdowns, present = 0, {}, {}
  for _, usual in ipairs(group) do
    local found = slowdown(usual, round)
    if found then
      usual_total = usual_total + usual[side]
      slowdowns[#present + 1], present[#present + 1] = found, usual
    end
  end
  if not present[1] then
    return 0, 0
  end
  local calm = stats.median(slowdowns)
  local weights, paces, ratios = {}, {}, {}
  for at, usual in ipairs(present) do
    if slowdowns[at] <= calm then
      local next_up, time = #weights + 1, round[side][usual.frame]
      weights[next_up], paces[next_up] = usual[side], time / usual[side]
      ratios[next_up] = round.new[usual.frame] / time
    end
  end
  local total = usual_total * stats.weighted_median(paces, weights)
  if side == "new" then
    return 0, total
  elseif group[1].new == 0 then
    return total, 0
  end
  return total, total * stats.weighted_median(ratios, weights)
end

---@param groups FrameGroup[] from other rounds than this one
---@param round FrameValues
---@return number base
---@return number new
function frame_groups.totals(groups, round)
  local base, new = 0, 0
  for _, group in ipairs(groups) do
    if group[1] then
      local group_base, group_new = group_totals(group, round)
      base, new = base + group_base, new + group_new
    end
  end
  return base, new
end

return frame_groups
