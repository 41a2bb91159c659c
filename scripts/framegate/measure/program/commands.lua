-- The runner's side of the commands in runtime/profiler/stream.h. It tells each source where to stop,
-- so that the last measured frame gives its picture, and has extra frames drawn after it.

local native = require "framegate.native"

local commands = {}

local STOP_AT, RESUME, PICTURE, EXTRA = 2, 3, 4, 5
local NEVER = 0xFFFFFFFF

-- As runtime/inject/commands.h has them.
commands.EXTRA_WORK = { thumbnails = 1, pipeline = 2, draws = 4, overdraw = 8 }

---@param command integer
---@param value number
---@return string
local function encode(command, value)
  return string.pack("<BI4", command, math.min(value, NEVER))
end

---The earliest of a source's frames that can be the one whose picture is wanted.
---@param collector StreamCollector
---@param source StreamSource
---@return number
local function earliest_picture(collector, source)
  local window = collector.window
  local count = collector.samples:count()
  if count >= (window.picture_at or 0) then
    return NEVER
  end
  local missing = math.max(1, (window.picture_from or window.picture_at) - count)
  if collector.stored == 0 then
    missing = missing + math.max(0, window.warmup - collector.warmup)
  end
  return source.last_index + missing
end

---What to send a source, now that more of its stream has come.
---@param collector StreamCollector
---@param source StreamSource
---@return string? bytes
function commands.answer(collector, source)
  -- One that has given all its frames stays at its stop, in case extra ones are wanted.
  if not source.takes_commands or collector:is_full() then
    return nil
  end
  local stopped, earliest = source.stopped_at, earliest_picture(collector, source)
  source.stopped_at = nil
  if stopped and stopped >= earliest then
    if collector.window.before_picture then
      collector.window.before_picture()
    end
    source.stop = stopped + 1
    return encode(PICTURE, stopped) .. encode(RESUME, source.stop)
  elseif stopped or earliest > source.stop then
    source.stop = earliest
    return encode(stopped and RESUME or STOP_AT, earliest)
  end
end

---@param running ProgramProcess
---@param source StreamSource
---@param deadline number
local function await_stop(running, source, deadline)
  running:await(function()
    return source.stopped_at or source.finished or native.system.now() > deadline
  end, true)
end

---Has the program stop in its open frame, where it waits for the GPU and then for us.
---@param running ProgramProcess
---@param deadline number
---@return StreamSource? stopped nil if the program ended, takes no commands, or did not stop in time
function commands.stop(running, deadline)
  local source = running.collector.last
  if not (source and source.takes_commands) then
    return nil
  end
  if not source.stopped_at then
    running.of_source[source].descriptor:send(encode(STOP_AT, 0))
  end
  await_stop(running, source, deadline)
  return source.stopped_at and not source.finished and source or nil
end

---After the measured frames: has the program draw some more, with extra work that may stall.
---What they yield goes to the collector's handlers, and the frames are not stored.
---@param running ProgramProcess
---@param work integer a sum of EXTRA_WORK
---@param count integer
---@param seconds number? after which to do without them; by default their lack is an error
---@return integer? first the index of the first; nil if the program ended, or takes no commands
function commands.draw_extra_frames(running, work, count, seconds)
  local deadline = native.system.now() + (seconds or math.huge)
  local source = commands.stop(running, deadline)
  if not source then
    return nil
  end
  local first = source.stopped_at + 1
  source.stopped_at = nil
  -- A frame is sent only after its present, so the stop is one frame further on.
  running.of_source[source].descriptor:send(encode(EXTRA, work) .. encode(RESUME, first + count))
  await_stop(running, source, deadline)
  return source.last_index >= first + count - 1 and first or nil
end

return commands
