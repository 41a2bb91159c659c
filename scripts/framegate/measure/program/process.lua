-- One start of a program: its processes, its output, and the streams that it sends.

local context = require "framegate.measure.context"
local environment = require "framegate.measure.program.environment"
local errors = require "framegate.util.errors"
local failure_report = require "framegate.measure.program.failure_report"
local native = require "framegate.native"
local program = require "framegate.measure.program"
local tables = require "framegate.util.tables"

local launch, now, process = native.launch, native.system.now, native.process

local program_process = {}

local KEPT_OUTPUT = 4096
-- Frames gather in the socket for this long, so that the program does not wake us for each.
local NAP_SECONDS, BUSY_BYTES = 0.02, 24000
-- How long the children of a launcher that has exited get to start drawing.
local ORPHAN_SECONDS = 5
local REAPER_SECONDS = 3

---@class Inlet One stream: a connection to the socket, or the pipe.
---@field descriptor integer
---@field feed Feed
---@field pid integer?
---@field executable string?

---@class Session
---@field name string
---@field subject fg.Scene
---@field program Program
---@field command string[]
---@field recording Recording
---@field connections table<integer, Inlet> that are open, by descriptor
---@field of_source table<StreamSource, Inlet>
---@field output string its end
---@field ending string? the reaper's line
---@field ended number? when that came
---@field deserted boolean? every process is gone
---@field cut boolean? a stream ended with no last word
---@field package descriptors table<string, integer>
---@field package reaper integer?
---@field package busy boolean?
local Session = {}
Session.__index = Session

---@generic A, B
---@param first A?
---@param second B
---@return A
---@return B
local function require_success(first, second)
  return first or errors.unmeasured("cannot start the program: " .. tostring(second)), second
end

---@param subject fg.Scene
---@param recording Recording
---@return Session
function program_process.new(subject, recording)
  local description = program.of(subject) --[[@as Program]]
  return setmetatable({
    name = subject.name,
    subject = subject,
    program = description,
    command = tables.map(description.command, function(word)
      return program.spell(word, subject.params)
    end),
    recording = recording,
    connections = {},
    of_source = {},
    output = "",
    descriptors = {},
  }, Session)
end

---@param wishes table<string, string> for the environment
function Session:start(wishes)
  local own = self.descriptors
  local listener, socket = require_success(launch.listen())
  own.listener = listener
  own.output, own.their_output = require_success(launch.pipe())
  local pipe, their_pipe = require_success(launch.pipe())
  own.their_pipe = their_pipe --[[@as integer]]
  self.connections[pipe] = { descriptor = pipe, feed = self.recording:open() }

  local ours = { FRAMEGATE_SOCKET = socket, FRAMEGATE_PIPE = environment.path_of(own.their_pipe) }
  local words = { self.program.cwd }
  tables.append(words, environment.of(self.subject, tables.merge(wishes, ours)))
  words[#words + 1] = "--"
  tables.append(words, self.command)
  self.reaper, own.control = require_success(launch.start(words, own.their_output))
end

---@param name string
function Session:release(name)
  if self.descriptors[name] then
    process.close(self.descriptors[name])
    self.descriptors[name] = nil
  end
end

---Ends the program, and whatever it started.
function Session:close()
  for _, name in ipairs { "control", "listener", "their_pipe", "their_output" } do
    self:release(name)
  end
  -- The pipe stays open until the end, or its writer would die of SIGPIPE.
  local watched = { self.descriptors.output }
  for descriptor, connection in pairs(self.connections) do
    if connection.pid then
      process.close(descriptor)
    else
      watched[#watched + 1] = descriptor
    end
  end
  local deadline = now() + REAPER_SECONDS
  while self.reaper and not process.has_exited(self.reaper) and now() < deadline do
    for descriptor in pairs(process.readable(watched, 0.001)) do
      local _ = process.read(descriptor) or process.readable({}, 0.001)
    end
  end
  if self.reaper then
    process.finish(self.reaper)
  end
  for _, descriptor in ipairs(watched) do
    process.close(descriptor)
  end
  self.reaper, self.connections, self.descriptors = nil, {}, {}
end
Session.__close = Session.close

---Ends the test as "could not measure".
---@param what string that the program did
function Session:fail(what)
  local message = failure_report.describe(self, what)
  self:close()
  errors.unmeasured(message)
end

---@param connection Inlet
---@return integer bytes
function Session:read_stream(connection)
  local bytes = process.read(connection.descriptor)
  local problem = bytes and connection.feed:push(bytes)
  if problem then
    self:fail("sent a stream of frames that cannot be read: " .. problem)
  elseif not bytes then
    self.cut = self.cut or connection.feed:is_cut()
    self.connections[connection.descriptor] = nil
    process.close(connection.descriptor)
  end
  for _, source in pairs(connection.feed.sources) do
    self.of_source[source] = connection
  end
  return bytes and #bytes or 0
end

function Session:read_control()
  local line = process.read(self.descriptors.control)
  if line then
    self.ending, self.ended = self.ending or line:match "[^\n]*", self.ended or now()
  else
    self.deserted = true
    self:release "control"
  end
end

---Takes in whatever has arrived, or waits a little for something.
---@param eager boolean whether a frame should end the wait
---@return boolean anything
function Session:pump(eager)
  local own = self.descriptors
  local watched = { own.output, own.listener, own.control }
  if not (eager or self.busy or self.ending) then
    process.readable(watched, NAP_SECONDS)
  end
  tables.append(watched, tables.keys(self.connections))
  local ready, bytes =
    process.readable(watched, (eager or self.ending) and not self.deserted and NAP_SECONDS or 0), 0
  -- In the order of their making, so that one context's last frames come before the next one's first.
  local streams = tables.map(watched, function(descriptor)
    return ready[descriptor] and self.connections[descriptor]
  end)
  table.sort(streams, function(a, b)
    return a.feed.number < b.feed.number
  end)
  for _, connection in ipairs(streams) do
    bytes = math.max(bytes, self:read_stream(connection))
  end
  self.busy = bytes > BUSY_BYTES
  if ready[own.listener] then
    local descriptor, pid = launch.accept(own.listener)
    if descriptor then
      local executable = native.system.real_path(("/proc/%d/exe"):format(pid))
      self.connections[descriptor] = {
        descriptor = descriptor,
        feed = self.recording:open(),
        pid = pid,
        executable = executable,
      }
    end
  end
  if ready[own.output] then
    self.output = (self.output .. (process.read(own.output) or "")):sub(-KEPT_OUTPUT)
  end
  if own.control and ready[own.control] then
    self:read_control()
    return true
  end
  return next(ready) ~= nil
end

---A launcher may exit while the program that it started runs on, and a program may leave a daemon.
---@return boolean
function Session:is_over()
  if self.deserted or not self.ended then
    return self.deserted or false
  end
  for _, connection in pairs(self.connections) do
    if connection.pid then
      return false
    end
  end
  return self.ending ~= "exit 0"
    or self.recording.seen > 0 and now() > self.ended + 0.5
    or now() > self.ended + ORPHAN_SECONDS
end

---Takes in frames until there are enough, or the program is over. Raises if it stalls.
---@param enough fun(): any
---@param eager boolean
---@return boolean enough
function Session:await(enough, eager)
  local recording = self.recording
  local seen, since = recording.seen, now()
  while not enough() do
    local anything = self:pump(eager)
    if recording.lost then
      self:fail "lost its device"
    elseif recording.seen > seen then
      seen, since = recording.seen, now()
    elseif not anything and self:is_over() then
      return false
    elseif now() > since + self.program.seconds then
      self:fail(("timed out: no frame for %g s"):format(self.program.seconds))
    end
    if now() > context.deadline and not enough() then
      self:fail "was still running when the test timed out"
    end
  end
  return true
end

return program_process
