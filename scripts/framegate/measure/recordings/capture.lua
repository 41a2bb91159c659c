-- Reads a capture: frames that the C library measured earlier, perhaps elsewhere.

local errors = require "framegate.util.errors"
local files = require "framegate.util.files"
local native = require "framegate.native"
local run_doubts = require "framegate.results.run_doubts"
local run_warnings = require "framegate.results.run_warnings"
local stream_collector = require "framegate.measure.stream_collector"
local stream_measurement = require "framegate.measure.stream_measurement"
local text = require "framegate.util.text"
local timing = require "framegate.measure.timing"

local capture =
  { name = "a capture", extension = "fgcap", options = { start = true, profiler = true } }

local PIECE_BYTES, MOST_BYTES = 1 << 20, 1 << 30

---@param problem string?
local function cannot_read(problem)
  errors.raise("fg.load: cannot read %s", problem)
end

---@param path string
---@param collector StreamCollector
---@return Stream
local function read(path, collector)
  local file <close>, problem = files.open(path)
  if not file then
    return cannot_read(problem) --[[@as Stream]]
  end
  -- A folder cannot be read, and a pipe has no size.
  local size = file:read(0) and file:seek "end" or 0
  if size > MOST_BYTES and collector.window.frames == math.huge then
    errors.too_large(("fg.load: %s is over the limit of 1 GiB; set `frames`"):format(path))
  elseif size > 0 then
    file:seek "set"
  end
  local stream = collector:open()
  while not collector:is_full() do
    local bytes, cause = file:read(PIECE_BYTES)
    if bytes then
      cause = stream:push(bytes)
    end
    if cause then
      cannot_read(path .. ": " .. cause)
    elseif not bytes then
      break
    end
  end
  return stream
end

---Why the frames that were read are no measurement; nil if they are one.
---@param collector StreamCollector
---@param stream Stream
---@return string?
local function shortfall(collector, stream)
  local window, measured = collector.window, collector.samples:count()
  local dropped = collector.samples:dropped()
  if collector.lost and not collector:is_full() then
    return "its device was lost"
  elseif run_warnings.too_many_drops(#dropped, measured) or (#dropped > 0 and measured == 0) then
    return "too many of its frames were voided: " .. run_warnings.count_drops(dropped)
  elseif window.source and not stream.sources[window.source] then
    return ("it has no profiler %d"):format(window.source + 1)
  elseif collector.seen == 0 then
    return "it has no whole frame"
  elseif not collector.started then
    return ('none of its frames has the section "%s" to start at'):format(window.start)
  elseif measured == 0 or (window.frames < math.huge and not collector:is_full()) then
    return ("it has %s after a warm-up of %d, and needs %d"):format(
      text.count(measured, "measured frame"),
      window.warmup,
      window.frames < math.huge and window.frames or 1
    )
  end
end

---@param head string
---@return boolean
function capture.recognizes(head)
  return head:sub(1, #native.stream.MAGIC) == native.stream.MAGIC
end

---@param path string
---@param choice RecordingChoice
---@param plan RunPlan
---@return Measurement
function capture.measure(path, choice, plan)
  local collector = stream_collector.new {
    frames = plan.to_exit and math.huge or plan.frames,
    warmup = plan.warmup or 0,
    start = choice.start,
    source = choice.profiler and choice.profiler - 1,
  }
  local stream = read(path, collector)
  local problem = shortfall(collector, stream)
  if problem then
    local cause = collector.warnings[1] and "; " .. collector.warnings[1] or ""
    errors.unmeasured(("%s: %s%s"):format(path, problem, cause))
  end
  if not collector:is_full() and stream:is_cut() then
    local warning = run_doubts.OPENING.cut_capture
      .. "by a crash or an exit without fg_profiler_destroy: it ends after %s"
    table.insert(collector.warnings, warning:format(text.count(collector.seen, "whole frame")))
  end
  return stream_measurement.new(collector, timing.of_capture(), plan.name)
end

return capture
