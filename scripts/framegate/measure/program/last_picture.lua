-- The picture of a program's last measured frame, or why it has none.

local context = require "framegate.measure.context"
local errors = require "framegate.util.errors"
local launch = require "framegate.measure.program.launch"
local stream_collector = require "framegate.measure.stream_collector"
local text = require "framegate.util.text"

local last_picture = {}

-- A program that ends by the wall clock has fewer frames at some starts. So each gives its picture
-- from this share of them on, and the last is kept.
local SURE_SHARE = 0.8

---@param collector StreamCollector that has all its frames
---@return Picture?
---@return string? why there is none
function last_picture.of(collector)
  local sent, source = collector.picture, collector.last
  if sent and sent.rgb then
    return { rgb = sent.rgb, width = sent.width, height = sent.height }
  elseif sent then
    return nil, text.line(sent.text)
  elseif source and not source.takes_commands then
    return nil, "its frames come from the C library alone, which reads no pixels"
  elseif collector.samples:count() < (collector.window.picture_at or math.huge) then
    return nil, "it ended before the frame whose picture was to be read"
  end
  return nil, "several of its processes or windows ended frames, so the last was not known in time"
end

---@param description Program
---@param timer Timing
---@param measured StreamCollector
---@return StreamCollector
local function play_again(description, timer, measured)
  local frames = measured.samples:count()
  local collector = stream_collector.new {
    frames = frames,
    warmup = measured.warmup,
    start = description.start,
    passes = description.passes, -- a rule may name the start
    picture_from = math.ceil(SURE_SHARE * frames),
    picture_at = frames,
  }
  local allowance <close> = context.stop_clock()
  local running <close> = launch.start(description, collector, timer)
  running:await(function()
    allowance:renew()
    return collector:is_full()
  end, true)
  return collector
end

---For a run to the exit, whose last frame was not known in advance: starts the program once more.
---@param description Program
---@param timer Timing
---@param measured StreamCollector of the first start
---@return Picture?
---@return string? why there is none
function last_picture.by_another_start(description, timer, measured)
  if not measured.last.takes_commands then
    return last_picture.of(measured)
  end
  local stop, collector = errors.catch(play_again, description, timer, measured)
  if stop then
    return nil, "when it was started again for that, " .. stop.message:match "[^\n]*"
  end
  return last_picture.of(collector)
end

return last_picture
