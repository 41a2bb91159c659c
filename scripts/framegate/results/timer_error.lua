-- What the timer's error means for a run: which sections it cannot resolve, what they may really
-- take, and the least change in GPU time that counts.

local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"
local timer_verdict = require "framegate.results.timer_verdict"

local timer_error = {}

local LEAST_FLOOR_MS = 0.002
-- For a serial timer that was not checked: a submission and a wake-up take at least this long.
local SERIAL_FLOOR_MS = 0.02
-- Work is never free, however much of its reading is error. It is taken to last this part of the
-- error at least, up to this time.
local LEAST_WORK_SHARE, LEAST_WORK_MS = 0.2, 0.002

---@class TimerDoubt Why a section's GPU time may be off by over 5%.
---@field error_ms number? the timer's error in a frame, if the section is too short for it
---@field of_frame boolean? that is the frame's error, and a share of the frame is what is in doubt
---@field alone_ms number? its time alone, if it overlaps earlier work and so reads shorter
---@field may_overlap boolean? it may do so, and its time alone is not known
---@field hidden boolean? it has work, reads no more than the least work would, and was not timed alone

---The least difference between two GPU times that the timer can show. It does not grow with a
---section's entries or parts: what their boundaries add is in both times.
---@param error_ms number? of one entry; nil if the timer is unchecked
---@param mode string?
---@return number ms
function timer_error.floor(error_ms, mode)
  if error_ms then
    return math.max(error_ms, LEAST_FLOOR_MS)
  end
  return mode == "serial" and SERIAL_FLOOR_MS or LEAST_FLOOR_MS
end

---@param data RunData
---@param section Section
---@param name string
---@return number[] values for the frames in which it ran; empty if it has no such figure
local function column(data, section, name)
  return data.samples:column(section.id, name, name:find "^gpu" and 1e6 or nil) or {}
end

---Adds, for each frame, the stretches between two boundaries that are the section's own. With no
---work of its own, it shares its neighbours' boundaries.
---@param counts table<integer, integer> by the frame's position
---@param data RunData
---@param section Section
---@param with_parts boolean
local function count_intervals(counts, data, section, with_parts)
  local entries, own = column(data, section, "entries"), column(data, section, "gpu_self")
  for row, position in ipairs(data:positions(section)) do
    if own[row] ~= 0 then
      counts[position] = (counts[position] or 0) + entries[row]
    end
  end
  for _, child in ipairs(with_parts and section.children or {}) do
    count_intervals(counts, data, child, true)
  end
end

---How many times the error of one entry is in a section's reading. Serial boundaries stop the GPU,
---so there a section also holds those of its parts.
---@param data RunData
---@param section Section
---@param metric string "gpu" or "gpu_self"
---@return integer[] counts for the frames in which it ran
function timer_error.intervals(data, section, metric)
  if data.mode ~= "serial" then
    return column(data, section, "entries")
  end
  local counts = {}
  count_intervals(counts, data, section, metric == "gpu")
  return tables.map(data:positions(section), function(position)
    return counts[position] or 0
  end)
end

---@param data RunData
---@param section Section
---@return integer calls its draws and dispatches in the whole run; 0 if they are not counted
function timer_error.work_calls(data, section)
  return stats.sum(column(data, section, "draw_calls"))
    + stats.sum(column(data, section, "dispatches"))
end

---A short section may read 0 as well, within one tick or behind earlier work.
---@param data RunData
---@param section Section
---@return boolean
function timer_error.had_no_work(data, section)
  return stats.sum(column(data, section, "gpu")) + timer_error.work_calls(data, section) == 0
end

---@param data RunData
---@param section Section
---@param metric string
---@return boolean
local function counts_work(data, section, metric)
  local calls = timer_error.work_calls(data, section)
  for _, child in ipairs(metric == "gpu_self" and section.children or {}) do
    calls = calls - timer_error.work_calls(data, child)
  end
  return calls > 0
end

---What the section may take alone, in each frame in which it ran. Of a parent's hidden time, any
---part may be its own.
---@param data RunData
---@param section Section
---@param metric string
---@return number[]? ms nil if it does not overlap earlier work, or was not timed alone
function timer_error.alone(data, section, metric)
  local alone = (data.alone or {})[section.path]
  if not (alone and alone.overlaps) then
    return nil
  elseif
    metric == "gpu_self"
    and section.children[1]
    and not counts_work(data, section, metric)
  then
    return nil
  end
  local whole = column(data, section, "gpu")
  return tables.map(column(data, section, metric), function(ms, row)
    return ms + math.max(0, alone.ms[row] - whole[row])
  end)
end

---Whether the frame has other work, behind which a section that was not timed alone could hide.
---@param data RunData
---@param section Section
---@return boolean
local function could_hide(data, section)
  if data.mode ~= "async" or not section.parent or (data.alone or {})[section.path] then
    return false
  end
  local frame = stats.median(column(data, data.sections[1], "gpu"))
  return frame > timer_verdict.shortest(data.timer_error_ms, data.mode)
end

---@param data RunData
---@param section Section
---@param metric string
---@return TimerDoubt? nil if the reading is good, or the timer is unchecked
function timer_error.doubt(data, section, metric)
  local readings = data.timer_error_ms
    and not data.unavailable.gpu
    and column(data, section, metric)
  if not (readings and readings[1]) or timer_error.had_no_work(data, section) then
    return nil
  end
  local doubt, usual = {}, stats.median(readings)
  local alone = timer_error.alone(data, section, metric)
  doubt.alone_ms = alone and stats.median(alone)
  local error_ms = data.timer_error_ms * stats.median(timer_error.intervals(data, section, metric))
  if usual < timer_verdict.shortest(error_ms, data.mode) then
    doubt.error_ms = error_ms
  end
  if usual <= error_ms and could_hide(data, section) then
    -- An engine's draws are not counted, so its section may just be empty.
    doubt.may_overlap, doubt.hidden = true, counts_work(data, section, metric) or nil
  elseif data.may_overlap and section.parent then
    doubt.may_overlap = true
  end
  return next(doubt) and doubt or nil
end

---The ends of what a section may really have taken, in each frame in which it ran. Serial boundaries
---only add time. A timestamp alone may also fall short, by a tick.
---@param data RunData whose timer is checked
---@param section Section
---@param metric string
---@return number[] least
---@return number[] most
function timer_error.range(data, section, metric)
  local each = data.timer_error_ms --[[@as number]]
  local least_work = math.min(LEAST_WORK_SHARE * each, LEAST_WORK_MS)
  local intervals, least, most = timer_error.intervals(data, section, metric), {}, {}
  for row, ms in ipairs(column(data, section, metric)) do
    local error_ms = each * intervals[row]
    least[row] = math.min(ms, math.max(ms - error_ms, least_work * intervals[row]))
    most[row] = data.mode == "serial" and ms or ms + error_ms
  end
  return least, most
end

return timer_error
