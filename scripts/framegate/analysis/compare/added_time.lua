-- Says in which frames a section's time was added.

local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"

local added_time = {}

local MOST_RANGES = 4
-- Noise moves a frame's gain by up to this many times the usual gap between its two least times.
local NOISE_PER_GAP = 4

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

---@param rounds FrameValues[]
---@param side "base"|"new"
---@param frame integer
---@return number least
---@return number gap to the next, which shows how well the least is known
local function least_of(rounds, side, frame)
  local values = stats.sorted(tables.filter_map(rounds, function(round)
    return round[side][frame] or nil
  end))
  local least = values[1] or 0
  return least, (values[2] or least) - least
end

---What most frames gain alike; 0 if that may be chance.
---@param gains number[]
---@param noise number
---@return number
local function common_gain(gains, noise)
  local low = stats.lower_quartile(gains) or 0
  local alike = tables.filter(gains, function(gain)
    return math.abs(gain - low) <= noise
  end)
  local gaining = #tables.filter(alike, function(gain)
    return gain > 0
  end)
  local common = alike[1] and stats.median(alike) or low
  local is_sure = gaining == #alike or gaining >= #alike / 2 + math.sqrt(#alike) -- a sign test
  return is_sure and common or math.min(common, 0)
end

---What each frame gains, by each side's least time over the rounds, since noise only adds to it. Frames
---that only noise sets apart get the same figure.
---@param rounds FrameValues[]
---@return number[] added by frame
function added_time.by_frame(rounds)
  local added, active, gains, gaps = {}, {}, {}, {}
  for frame = 1, #rounds[1].base do
    local base, base_gap = least_of(rounds, "base", frame)
    local new, new_gap = least_of(rounds, "new", frame)
    added[frame] = 0
    if base + new > 0 then
      table.insert(active, frame)
      table.insert(gains, new - base)
      table.insert(gaps, base_gap + new_gap)
    end
  end
  local noise = gaps[1] and NOISE_PER_GAP * stats.median(gaps) or 0
  local common = common_gain(gains, noise)
  for at, frame in ipairs(active) do
    added[frame] = math.abs(gains[at] - common) > noise and gains[at] or common
  end
  return added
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
