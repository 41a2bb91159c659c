-- Turns frame streams into a measurement. It does not know whether their bytes come from a running
-- program or from a file.

local changes = require "framegate.measure.memory.changes"
local context = require "framegate.measure.context"
local costs = require "framegate.results.costs"
local device = require "framegate.measure.device"
local errors = require "framegate.util.errors"
local metrics = require "framegate.results.metrics"
local native = require "framegate.native"
local run_data = require "framegate.results.run_data"
local run_warnings = require "framegate.results.run_warnings"
local section_paths = require "framegate.results.section_paths"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local timer_verdict = require "framegate.results.timer_verdict"

local stream_collector = {}

local MOST_WARNINGS = 20
local ALWAYS_THERE = { gpu = true, gpu_self = true, cpu = true, entries = true }

---@class Window Which of the frames count.
---@field frames number math.huge for all
---@field warmup integer
---@field warmup_seconds number? that the warm-up lasts at least
---@field start string? a section, at whose first frame the warm-up begins
---@field source integer? the only one whose frames count

---@class StreamSource: native.StreamEvent One profiler.
---@field api string
---@field renderer string
---@field vendor string
---@field version string
---@field mode string
---@field takes_turns boolean
---@field preloaded boolean
---@field timer_checked boolean by the source itself
---@field width integer
---@field height integer
---@field columns table<string, boolean>
---@field calls table<integer, native.StreamEvent> by the index of a frame still to come
---@field finished boolean?
---@field stored integer

---@class Origin Where a run's frames came from, if not from a scene.
---@field api string
---@field renderer string
---@field timer_checked boolean
---@field command string[]?
---@field executable string?

---@class Vouching What is known of the timer.
---@field check TimerCheck?
---@field renderer string? that the check ran on
---@field forced boolean? whether the mode was the user's choice

---@class Recording
---@field window Window
---@field tree native.StreamTree
---@field samples native.Samples
---@field seen integer frames of any kind
---@field warmup integer
---@field stored integer measured or dropped
---@field started number? when the warm-up began
---@field lost boolean?
---@field hints table<string, boolean>
---@field sources StreamSource[] those with a stored frame
---@field warnings string[]
---@field choose (fun(feed: Feed, source: StreamSource): integer?)? replaces the window
---@field on_source fun(source: StreamSource, feed: Feed)?
---@field package feeds integer
---@field usage integer? for the frames to come, as is the budget
---@field budget integer?
---@field package readings table<string, table<integer, integer>> by metric and frame
---@field package memory { changes: MemoryChanges, events: MemoryEvent[], began: number? }
---@field package unavailable table<string, string>
---@field package calls table<string, CallCost>
---@field package names string[] each path, by number
---@field package starts table<integer, true> the paths that match `window.start`
---@field package last StreamSource?
---@field package alternations integer
local Recording = {}
Recording.__index = Recording

---@param window Window
---@return Recording
function stream_collector.new(window)
  return setmetatable({
    window = window,
    tree = native.stream.tree(),
    samples = native.samples.new(),
    seen = 0,
    warmup = 0,
    stored = 0,
    hints = {},
    sources = {},
    warnings = {},
    readings = { memory_driver = {}, memory_budget = {} },
    memory = { changes = changes.new(), events = {} },
    unavailable = {},
    calls = {},
    names = {},
    starts = {},
    alternations = 0,
    feeds = 0,
  }, Recording)
end

---@return boolean
function Recording:is_full()
  return self.samples:count() >= self.window.frames
end

---@param warning string?
function Recording:warn(warning)
  if #self.warnings < MOST_WARNINGS and not tables.find(self.warnings, warning) then
    self.warnings[#self.warnings + 1] = warning
  end
end

---Every section that has turned up so far, measured or not.
---@return string[]
function Recording:paths()
  local names, start = self.names, self.window.start
  for _, node in ipairs(self.tree:paths(#names + 1)) do
    local path = node.parent and names[node.parent] .. "/" .. section_paths.escape(node.name)
      or node.name
    names[#names + 1] = path
    self.starts[#names] = start and (node.name == start or section_paths.matcher(start)(path))
      or nil
  end
  return names
end

---@class Feed One stream.
---@field number integer in the order opened
---@field recording Recording
---@field reader native.StreamReader
---@field sources table<integer, StreamSource>
local Feed = {}
Feed.__index = Feed

---@return Feed
function Recording:open()
  self.feeds = self.feeds + 1
  return setmetatable(
    { number = self.feeds, recording = self, reader = self.tree:reader(), sources = {} },
    Feed
  )
end

---The index under which to store a frame, if it counts.
---@param self Recording
---@param feed Feed
---@param frame native.StreamEvent
---@return integer?
local function place_of(self, feed, frame)
  local window = self.window
  if window.source and frame.source ~= window.source then
    return nil
  end
  if
    not self.started
    and self:paths()
    and (not window.start or feed.reader:entered(self.starts))
  then
    self.started = frame.time
  end
  if self.choose then
    return self.choose(feed, feed.sources[frame.source])
  elseif not self.started or self:is_full() then
    return nil
  end
  local early = window.warmup_seconds and frame.time < self.started + window.warmup_seconds
  if self.stored == 0 and (self.warmup < window.warmup or early) then
    self.warmup = self.warmup + 1
    return nil
  end
  return self.stored + 1
end

---For each kind of event: a function of the recording, the event and its feed.
local handlers = {}

function handlers.source(into, event, feed)
  feed.sources[event.source] = tables.merge(event, { calls = {}, stored = 0 })
  into.hints.linked = into.hints.linked or not event.preloaded
  if into.on_source then
    into.on_source(feed.sources[event.source], feed)
  end
end

function handlers.frame(into, event, feed)
  local source = feed.sources[event.source]
  local calls = source.calls[event.index] or {}
  source.calls[event.index], into.seen = nil, into.seen + 1
  local index = place_of(into, feed, event)
  if not index then
    return
  end
  feed.reader:store(into.samples, index)
  if source.stored == 0 then
    table.insert(into.sources, source)
  elseif into.last ~= source then
    into.alternations = into.alternations + 1
  end
  into.stored, source.stored, into.last = into.stored + 1, source.stored + 1, source
  into.readings.memory_driver[index], into.readings.memory_budget[index] = into.usage, into.budget
  for _, call in ipairs(calls) do
    local total = into.calls[call.name] or { name = call.name, ms = 0, count = 0 }
    into.calls[call.name], total.ms, total.count =
      total, total.ms + call.ms, total.count + call.count
  end
end

function handlers.calls(_, event, feed)
  feed.sources[event.source].calls[event.index] = event
end

function handlers.memory(into, event)
  local usage, budget = 0, 0 ---@type integer, integer?
  for _, figure in ipairs(event) do
    usage, budget = usage + figure.usage, budget and figure.budget and budget + figure.budget
  end
  into.usage, into.budget = event[1] and usage, event[1] and budget
  local memory = into.memory
  memory.began = memory.began or event.time
  tables.append(memory.events, memory.changes:note(event, event.time - memory.began))
end

function handlers.warning(into, event)
  into:warn(text.line(event.text))
end

function handlers.unavailable(into, event)
  if metrics.find(event.metric) then
    into.unavailable[event.metric] = text.line(event.text)
  end
end

function handlers.hint(into, event)
  into.hints[event.text] = true
end

function handlers.lost(into)
  into.lost = true
end

function handlers.finish(_, event, feed)
  feed.sources[event.source].finished = true
end

---Takes in every whole record that has arrived.
---@param bytes string
---@return string? problem after which the stream yields nothing more
function Feed:push(bytes)
  self.reader:feed(bytes)
  while true do
    local event, problem = self.reader:next()
    if not event then
      return problem
    end
    handlers[event.kind](self.recording, event, self)
  end
end

---For when no more bytes will come: whether the stream lacks its proper end.
---@return boolean
function Feed:is_cut()
  for _, source in pairs(self.sources) do
    if not source.finished then
      return true
    end
  end
  return self.reader:unread() > 0
end

---Takes a last reading from outside the program for the last frame, and why some frames have none.
---@param usage integer?
---@param unavailable table<string, string?>
function Recording:revise_memory(usage, unavailable)
  local readings = self.readings.memory_driver
  readings[self.stored] = readings[self.stored] and usage or readings[self.stored]
  self.unavailable = tables.merge(unavailable, self.unavailable)
end

---@param self Recording
---@param metric Metric
---@return boolean
local function is_streamed(self, metric)
  for _, source in ipairs(self.sources) do
    if not (ALWAYS_THERE[metric.name] or source.columns[metric.column or metric.name]) then
      return false
    end
  end
  return true
end

---Gives the run a metric's readings, or the reason why it lacks the metric.
---@param self Recording
---@param data RunData
---@param metric Metric
local function settle_metric(self, data, metric)
  local name, reason = metric.name, nil
  local given, is_count = self.unavailable[name], metrics.is_exact(metric) and not metric.frame_only
  if self.readings[name] then
    data.readings[name] = tables.map(self.samples:indices(), function(index)
      return self.readings[name][index]
    end)
    reason = #data.readings[name] < data.frames and "the program did not report it" or nil
  elseif name == "cpu_load_scaled" then
    reason = "the CPU's frequency was not read"
  elseif not is_streamed(self, metric) then
    local of_calls = metric.group or is_count and not metric.pipeline
    reason = of_calls and "only the preloaded library counts and times driver calls"
      or "it is measured for scenes alone"
  elseif given and is_count then
    -- Sections without the calls that hide it still have a count.
    data.gaps[name] = not data:column(data.sections[1], metric) and given or nil
  elseif not data:column(data.sections[1], metric) then
    reason = name:find "^gpu" and "the device has no timestamps" or "some frames have no figure"
  end
  data.unavailable[name] = reason and (given or reason)
end

---@param vouching Vouching
---@return boolean
function Recording:is_checked(vouching)
  local first = self.sources[1]
  return vouching.check ~= nil
    and first.api:find "^gl" ~= nil
    and first.renderer == vouching.renderer
end

---@param vouching Vouching
---@return Origin
function Recording:origin(vouching)
  local first = self.sources[1]
  local checked = first.timer_checked or self:is_checked(vouching)
  return { api = first.api, renderer = first.renderer, timer_checked = checked }
end

---Why the timer check does not vouch for the GPU times, where it applies.
---@param vouching Vouching
---@return string?
function Recording:objection(vouching)
  if not self:is_checked(vouching) or self.unavailable.gpu then
    return nil
  end
  local dispatches = false
  for _, count in ipairs(self.samples:column(1, "dispatches") or {}) do
    dispatches = dispatches or count > 0
  end
  return timer_verdict.why_untrusted(
    vouching.check --[[@as TimerCheck]],
    self.sources[1].mode,
    dispatches
  )
end

---There must be a measured frame.
---@param vouching Vouching
---@return RunData
function Recording:data(vouching)
  local first = self.sources[1]
  for _, source in ipairs(self.sources) do
    if source.renderer ~= first.renderer or source.mode ~= first.mode then
      local problem = "the frames come from two timers: %s on %s, and %s on %s"
      errors.unmeasured(
        text.line(problem:format(first.mode, first.renderer, source.mode, source.renderer))
      )
    end
  end
  if context.settings.require_gpu and device.is_software(first.renderer) then
    errors.unmeasured(
      "--require-gpu: the frames were rendered in software, by " .. text.line(first.renderer)
    )
  end
  local data = run_data.new(self.samples, self.tree:paths())
  for _, metric in ipairs(metrics.all) do
    settle_metric(self, data, metric)
  end
  local refusal = not vouching.forced and self:objection(vouching) or data.unavailable.gpu
  data.unavailable.gpu, data.unavailable.gpu_self = refusal, refusal
  return data
end

---There must be a measured frame. Without `vouching`, the run is marked "timer unchecked".
---@param name string
---@param vouching Vouching?
---@return Measurement
function Recording:measurement(name, vouching)
  vouching = vouching or {}
  local first, data = self.sources[1], self:data(vouching)
  local totals = tables.map(tables.keys(self.calls), function(call)
    return self.calls[call]
  end)
  ---@type Measurement
  local measurement = {
    name = name,
    scene = name,
    params = {},
    size = { first.width, first.height },
    warmup = self.warmup,
    timer = first.mode,
    data = data,
    dropped = self.samples:dropped(),
    warnings = tables.merge(self.warnings),
    calls = costs.of_calls(totals, self.stored),
    origin = self:origin(vouching),
    driver_memory = self.memory.events[1] and { source = first.api, events = self.memory.events },
  }
  local warnings, objection = measurement.warnings, vouching.forced and self:objection(vouching)
  if not measurement.origin.timer_checked and not data.unavailable.gpu then
    local warning = "timer unchecked: %s timestamps on %s were not compared with known work"
    warnings[#warnings + 1] = text.line(warning:format(first.api, first.renderer))
  elseif objection then
    warnings[#warnings + 1] = ("timer %s was forced, but %s"):format(first.mode, objection)
  end
  if self.alternations > #self.sources then
    local warning = "the frames of %d contexts or queues alternate, and are all in this one run"
    warnings[#warnings + 1] = warning:format(#self.sources)
  end
  tables.append(warnings, run_warnings.warnings(measurement, device.is_software(first.renderer)))
  return measurement
end

return stream_collector
