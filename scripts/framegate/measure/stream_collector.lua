-- Reads frame streams, and keeps the frames that count. It does not know whether their bytes come from
-- a running program or from a file. stream_measurement.lua makes a measurement of what it kept.

local changes = require "framegate.measure.memory.changes"
local filepath = require "framegate.util.filepath"
local metrics = require "framegate.results.metrics"
local native = require "framegate.native"
local proc = require "framegate.util.proc"
local section_naming = require "framegate.measure.section_naming"
local section_paths = require "framegate.results.section_paths"
local stream_source = require "framegate.measure.stream_source"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local vulkan_check = require "framegate.measure.vulkan_check"

local stream_collector = {}

local MOST_WARNINGS = 20
local MOST_API_ERRORS = 100

---@class Window Which of the frames count.
---@field frames number math.huge for all
---@field warmup integer
---@field warmup_seconds number? that the warm-up lasts at least
---@field start string? a section, at whose first frame the warm-up begins
---@field passes PassRule[]?
---@field by_identity boolean? a stored pass keeps one section, whatever its number in each frame
---@field source integer? the only one whose frames count
---@field picture_at integer? the measured frame whose picture is wanted
---@field picture_from integer? an earlier one, from which each is read in case it is the last
---@field before_picture fun()? called while the program waits to read it
---@field skipped table<integer, true>? frames that count, but are not kept
---@field keeps_details boolean? of the stored frames and those after them
---@field on_frame fun(source: StreamSource, began: number, index: integer?)? told of every frame

---@class FrameDetails
---@field source StreamSource
---@field index integer the source's own
---@field is_stored boolean
---@field sections table<string, NamedSection> by the source's paths
---@field records native.StreamEvent[]

---@class StreamCollector
---@field window Window
---@field tree native.StreamTree
---@field naming SectionNaming of the stored frames
---@field start_naming SectionNaming as a run on its own has it
---@field accounts table[]? the memory accounts after the last stored frame
---@field samples native.Samples
---@field seen integer frames of any kind
---@field warmup integer
---@field stored integer measured or dropped
---@field started number? when the warm-up began
---@field lost boolean?
---@field hints table<string, boolean>
---@field sources StreamSource[] those with a stored frame
---@field warnings string[]
---@field package on_source fun(source: StreamSource, pid: integer?)?
---@field usage integer? for the frames to come, as is the budget
---@field budget integer?
---@field readings table<string, table<integer, integer>> by metric and frame
---@field memory { changes: MemoryChanges, events: MemoryEvent[], began: number? }
---@field api_errors ApiError[] the first few of each process
---@field unavailable table<string, string>
---@field calls table<string, CallCost>
---@field package names string[] each path, by number
---@field package starts table<integer, true> the paths that match `window.start`
---@field last StreamSource? of the last stored frame
---@field picture SentPicture? of the last measured frame, up to the one that the window names
---@field named_pictures table<string, SentPicture> those of extra frames
---@field details FrameDetails[]
---@field other_process string? that drew during the measured frames, and ended none
---@field alternations integer how often the source changed from one stored frame to the next
local StreamCollector = {}
StreamCollector.__index = StreamCollector

---@param window Window
---@param on_source fun(source: StreamSource, pid: integer?)? told of each profiler before its
---frames, and again if it names its device
---@return StreamCollector
function stream_collector.new(window, on_source)
  local tree = native.stream.tree()
  local naming = section_naming.new(tree, window.passes)
  return setmetatable({
    on_source = on_source,
    window = window,
    tree = tree,
    start_naming = naming,
    naming = window.by_identity and section_naming.new(tree, window.passes, true) or naming,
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
    api_errors = {},
    calls = {},
    names = {},
    starts = {},
    named_pictures = {},
    details = {},
    alternations = 0,
  }, StreamCollector)
end

---A collector for the frames that this one kept, from another start of the program. A section has one
---name and one number in both.
---@return StreamCollector
function StreamCollector:for_same_frames()
  local window = { frames = self.samples:count(), warmup = self.warmup, start = self.window.start }
  window.skipped = {}
  for _, frame in ipairs(self.samples:dropped()) do
    window.skipped[frame.index] = true
  end
  local other = stream_collector.new(window)
  other.tree, other.naming, other.start_naming = self.tree, self.naming, self.start_naming
  return other
end

---@return boolean
function StreamCollector:is_full()
  return self.samples:count() >= self.window.frames
end

---Every section that has turned up so far, measured or not.
---@return string[]
function StreamCollector:paths()
  local names, start = self.names, self.window.start
  for number = #names + 1, #self.start_naming.nodes do
    local node = self.start_naming.nodes[number]
    local path = node.name
    if node.parent then
      path = names[node.parent] .. "/" .. section_paths.escape(node.name)
    end
    names[#names + 1] = path
    if start and (node.name == start or section_paths.matcher(start)(path)) then
      self.starts[#names] = true
    end
  end
  return names
end

---@class Stream One stream.
---@field pid integer? of the process that sends it
---@field collector StreamCollector
---@field reader native.StreamReader
---@field sources table<integer, StreamSource>
---@field is_layer boolean? the Vulkan layer sends it
---@field question SourceDevice? whose boundary mode the sender waits to hear
local Stream = {}
Stream.__index = Stream

---@param pid integer?
---@return Stream
function StreamCollector:open(pid)
  local stream = { pid = pid, collector = self, reader = self.tree:reader(), sources = {} }
  return setmetatable(stream, Stream)
end

---Whether this frame is the one at which the warm-up begins.
---@param self StreamCollector
---@param stream Stream
---@param source StreamSource
---@return boolean
local function is_start(self, stream, source)
  local frame = self.start_naming:name(stream.reader:shape(), source.descriptions)
  self:paths() -- brings `starts` up to date
  for _, path in ipairs(frame.paths) do
    if self.starts[path] then
      return true
    end
  end
  return not self.window.start
end

---The index under which to store a frame, if it counts.
---@param self StreamCollector
---@param stream Stream
---@param frame native.StreamEvent
---@return integer?
local function index_for(self, stream, frame)
  local window = self.window
  if window.source and frame.source ~= window.source then
    return nil
  end
  if not self.started and is_start(self, stream, stream.sources[frame.source]) then
    self.started = frame.time
  end
  if not self.started or self:is_full() then
    return nil
  end
  local early = window.warmup_seconds and frame.time < self.started + window.warmup_seconds
  if self.stored == 0 and (self.warmup < window.warmup or early) then
    self.warmup = self.warmup + 1
    return nil
  end
  return self.stored + 1
end

---By kind of event: a function of the collector, the event and its stream. The other kinds concern
---only their source.
local handlers = {}

function handlers.question(_, event, stream)
  if stream.pid then
    event.api, event.variables = "vulkan", vulkan_check.variables_of(stream.pid)
    stream.question = event
  end
end

function handlers.source(collector, event, stream)
  if event.api == "vulkan" and stream.pid then
    event.variables = vulkan_check.variables_of(stream.pid)
  end
  local source = stream_source.new(event, stream.pid)
  stream.sources[event.source] = source
  stream.is_layer = event.api == "vulkan" and event.preloaded
  collector.hints.linked = collector.hints.linked or not event.preloaded
  if collector.on_source then
    collector.on_source(source, stream.pid)
  end
end

function handlers.device(collector, event, stream)
  stream.sources[event.source].uuid = event.uuid
  if collector.on_source then
    collector.on_source(stream.sources[event.source], stream.pid)
  end
end

---@param self StreamCollector
---@param stream Stream
---@param source StreamSource
---@param index integer the source's own
---@param is_stored boolean
---@param records native.StreamEvent[]?
local function keep_details(self, stream, source, index, is_stored, records)
  local naming = self.start_naming
  table.insert(self.details, {
    source = source,
    index = index,
    is_stored = is_stored,
    sections = naming:sections_of(naming:name(stream.reader:shape(), source.descriptions)),
    records = records or {},
  })
end

---@param self StreamCollector
---@param calls CallCost[]
local function add_calls(self, calls)
  for _, call in ipairs(calls) do
    local total = self.calls[call.name] or { name = call.name, ms = 0, count = 0 }
    total.ms, total.count = total.ms + call.ms, total.count + call.count
    self.calls[call.name] = total
  end
end

---@param self StreamCollector
---@param stream Stream
---@param frame native.StreamEvent
---@param index integer
---@param extras FrameExtras
local function store(self, stream, frame, index, extras)
  local source = stream.sources[frame.source]
  local named = self.naming:name(stream.reader:shape(), source.descriptions)
  stream.reader:rename(named.paths)
  section_naming.count(named)
  if extras.pipeline_uses and not frame.dropped then
    source:note_pipeline_uses(extras.pipeline_uses, self.naming:sections_of(named))
  end
  if not (self.window.skipped or {})[index] then
    stream.reader:store(self.samples, index)
  end
  source.last_stored = frame.index
  if not frame.dropped and self.samples:count() <= (self.window.picture_at or 0) then
    self.picture = extras.picture
  end
  self.accounts = source.accounts[1] and source.accounts
  if source.stored == 0 then
    table.insert(self.sources, source)
  elseif self.last ~= source then
    self.alternations = self.alternations + 1
  end
  self.stored, source.stored = self.stored + 1, source.stored + 1
  self.last = source
  self.readings.memory_driver[index], self.readings.memory_budget[index] = self.usage, self.budget
  add_calls(self, extras.calls or {})
end

function handlers.frame(collector, event, stream)
  local source, window = stream.sources[event.source], collector.window
  local extras = source:take_extras(event.index)
  source.last_index = event.index
  collector.seen = collector.seen + 1
  if not collector:is_full() then
    source:update_accounts(event.index)
  end
  local index = index_for(collector, stream, event)
  if window.keeps_details and not event.dropped and (index or collector:is_full()) then
    keep_details(collector, stream, source, event.index, index ~= nil, extras.records)
  end
  if window.on_frame then
    window.on_frame(source, event.time, index)
  end
  if index then
    store(collector, stream, event, index, extras)
  end
end

function handlers.picture(collector, event, stream)
  if event.name == "" then
    stream.sources[event.source]:receive(event)
  else
    collector.named_pictures[event.name] = event
  end
end

function handlers.memory(collector, event)
  local usage, budget = 0, 0 ---@type integer, integer?
  for _, figure in ipairs(event) do
    usage = usage + figure.usage
    if budget and figure.budget then
      budget = budget + figure.budget
    else
      budget = nil
    end
  end
  collector.usage, collector.budget = event[1] and usage, event[1] and budget
  local memory = collector.memory
  memory.began = memory.began or event.time
  tables.append(memory.events, memory.changes:note(event, event.time - memory.began))
end

function handlers.warning(collector, event)
  local warning = text.line(event.text)
  if #collector.warnings < MOST_WARNINGS and not tables.find(collector.warnings, warning) then
    table.insert(collector.warnings, warning)
  end
end

function handlers.api_error(collector, event, stream)
  if #collector.api_errors < MOST_API_ERRORS then
    table.insert(
      collector.api_errors,
      { message = event.text, frame = event.index, pid = stream.pid }
    )
  end
end

function handlers.unavailable(collector, event)
  if metrics.find(event.metric) then
    collector.unavailable[event.metric] = text.line(event.text)
  end
end

function handlers.hint(collector, event, stream)
  local last = collector.last
  if event.text == "work" and last and last.pid ~= stream.pid and not collector:is_full() then
    local executable = stream.pid and proc.own:executable(stream.pid)
    collector.other_process = collector.other_process or filepath.name(executable or "another")
  end
  collector.hints[event.text] = true
end

function handlers.lost(collector)
  collector.lost = true
end

---Takes in every whole record that has arrived.
---@param bytes string
---@return string? problem after which the stream yields nothing more
function Stream:push(bytes)
  self.reader:feed(bytes)
  while true do
    local event, problem = self.reader:next()
    if not event then
      return problem
    end
    if handlers[event.kind] then
      handlers[event.kind](self.collector, event, self)
    else
      self.sources[event.source]:receive(event)
    end
  end
end

---For when no more bytes will come: whether the stream lacks its proper end.
---@return boolean
function Stream:is_cut()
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
function StreamCollector:revise_memory(usage, unavailable)
  local readings = self.readings.memory_driver
  if readings[self.stored] and usage then
    readings[self.stored] = usage
  end
  self.unavailable = tables.merge(unavailable, self.unavailable)
end

return stream_collector
