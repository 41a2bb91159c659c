-- fg.load: a run from a file that the C library wrote.

local context = require "framegate.measure.context"
local errors = require "framegate.util.errors"
local files = require "framegate.util.files"
local options = require "framegate.util.options"
local run_options = require "framegate.measure.run_options"
local run_result = require "framegate.api.run_result"
local run_warnings = require "framegate.results.run_warnings"
local script_file = require "framegate.util.script_file"
local stream_collector = require "framegate.measure.stream_collector"
local text = require "framegate.util.text"

local capture = {}

local CALL, PIECE, MOST_BYTES = "fg.load", 1 << 20, 1 << 30

local RULES = {
  frames = run_options.rules.frames,
  warmup = run_options.rules.warmup,
  name = options.name,
  start = options.table,
  profiler = options.integer(1, 65536),
}

---@param path string
---@param record Recording
---@return Feed
local function read(path, record)
  local handle <close>, problem = files.open(path)
  local feed = record:open()
  local size = handle and handle:read(0) and handle:seek "end" or 0
  if size > MOST_BYTES and record.window.frames == math.huge then
    errors.too_large(("%s: %s is over the limit of 1 GiB; set `frames`"):format(CALL, path))
  elseif handle and size > 0 then
    handle:seek "set"
  end
  while handle and not record:is_full() do
    local bytes
    bytes, problem = handle:read(PIECE)
    problem = problem or bytes and feed:push(bytes)
    if problem or not bytes then
      problem = problem and path .. ": " .. problem
      break
    end
  end
  if problem then
    errors.raise("%s: cannot read %s", CALL, problem)
  end
  return feed
end

---Why the frames that were read are no measurement; nil if they are one.
---@param record Recording
---@param feed Feed
---@return string?
local function shortfall(record, feed)
  local window, measured = record.window, record.samples:count()
  local dropped = record.samples:dropped()
  if record.lost and not record:is_full() then
    return "its device was lost"
  elseif run_warnings.too_many_drops(#dropped, measured) or #dropped > 0 and measured == 0 then
    return "too many of its frames were voided: " .. run_warnings.count_drops(dropped)
  elseif window.source and not feed.sources[window.source] then
    return ("it has no profiler %d"):format(window.source + 1)
  elseif record.seen == 0 then
    return "it has no whole frame"
  elseif not record.started then
    return ('none of its frames has the section "%s" to start at'):format(window.start)
  elseif measured == 0 or window.frames < math.huge and not record:is_full() then
    return ("it has %s after a warm-up of %d, and needs %d"):format(
      text.count(measured, "measured frame"),
      window.warmup,
      window.frames < math.huge and window.frames or 1
    )
  end
end

---@param source string|fg.File
---@param given fg.LoadOptions?
---@return fg.Run
function capture.load(source, given)
  options.check_value(CALL, "the file", source, script_file.or_string)
  local own, settings = options.check(CALL, given, RULES), context.settings
  local path = script_file.path_of(source)
  local frames = settings.frames or own.frames or "all"
  local record = stream_collector.new {
    frames = tonumber(frames) or math.huge,
    warmup = settings.warmup or own.warmup or 0,
    start = options.check(CALL .. ": start", own.start, { section = options.name }).section,
    source = own.profiler and math.floor(own.profiler) - 1,
  }

  local feed = read(path, record)
  local problem = shortfall(record, feed)
  if problem then
    local cause = record.warnings[1] and "; " .. record.warnings[1] or ""
    errors.unmeasured(("%s: %s%s"):format(path, problem, cause))
  end
  if not record:is_full() and feed:is_cut() then
    local warning = "the capture was cut short, by a crash or an exit without fg_profiler_destroy: "
      .. "it ends after %s"
    table.insert(record.warnings, warning:format(text.count(record.seen, "whole frame")))
  end
  return run_result.new(
    record:measurement(own.name or path:match "([^/]+)%.[^./]*$" or path:match "[^/]+$")
  )
end

return capture
