-- Says in which frames a section's time was added.

local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"

local added_time = {}

local MOST_RANGES = 4

---The frames that hold nearly all of the added time.
---@param added number[] by frame
---@return integer[]? frames nil if it is spread over the run
function added_time.frames_that_grew(added)
  local gains = stats.sorted(tables.filter(added, function(ms)
    return ms > 0
  end))
  -- Half of the time was added in frames that gained this much or more.
  local typical = gains[1] and stats.weighted_median(gains, gains) or math.huge
  local frames, held = {}, 0
  for frame, ms in ipairs(added) do
    if ms >= typical / 3 then
      table.insert(frames, frame)
      held = held + ms
    end
  end
  if frames[1] and #frames <= 0.8 * #added and held >= 0.8 * stats.sum(added) then
    return frames
  end
end

---What each frame usually gains. Noise alone spreads those figures, so they are all the same unless
---the gain is in frames that differ from the rest in nearly every round.
---@param differences number[][] for each frame, its gain in each round
---@return number[] added by frame
function added_time.by_frame(differences)
  local medians = tables.map(differences, function(gains)
    return gains[1] and stats.median(gains) or 0
  end)
  local common, sure = stats.median(medians), {}
  local gaining = #tables.filter(medians, function(ms)
    return ms > 0
  end)
  if gaining < #medians / 2 + math.sqrt(#medians) then -- a sign test: it may be chance
    common = math.min(common, 0)
  end
  for frame, gains in ipairs(differences) do
    local sorted, wild = stats.sorted(gains), #gains // 8
    local stands_out = sorted[1] and (sorted[1 + wild] > common or sorted[#sorted - wild] < common)
    sure[frame] = stands_out and medians[frame] or common
  end
  return added_time.frames_that_grew(sure) and medians or sure
end

---@param frames integer[]
---@return integer? period if they are evenly spaced, and not neighbours
local function period_of(frames)
  local period = #frames > 3 and frames[2] - frames[1] or 1
  for at = 2, #frames do
    if frames[at] - frames[at - 1] ~= period then
      return nil
    end
  end
  return period > 1 and period or nil
end

---@param frames integer[]
---@return string[] ranges such as "7" and "91 to 120"
local function ranges_of(frames)
  local ranges, first = {}, frames[1]
  for at, frame in ipairs(frames) do
    if frames[at + 1] ~= frame + 1 then
      table.insert(ranges, first == frame and tostring(frame) or first .. " to " .. frame)
      first = frames[at + 1]
    end
  end
  return ranges
end

---@param added number[] by frame: how much more the new side usually takes
---@return string phrase such as "in frames 91 to 120"
function added_time.describe(added)
  local frames = added_time.frames_that_grew(added)
  if not frames then
    return "throughout the run"
  end
  local period, ranges = period_of(frames), ranges_of(frames)
  if period then
    return ("in one frame of every %d, from frame %d"):format(period, frames[1])
  elseif #ranges > MOST_RANGES then
    local first_few = table.concat(ranges, ", ", 1, MOST_RANGES)
    return ("in %d of %d frames: %s, ..."):format(#frames, #added, first_few)
  end
  return ("in %s %s"):format(frames[2] and "frames" or "frame", table.concat(ranges, ", "))
end

return added_time
