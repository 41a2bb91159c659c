-- One start of a program under test: its processes, its output, and the streams of frames that it
-- sends. The program runs under a reaper (runtime/os/reaper.h), which leaves nothing behind.

local commands = require "framegate.measure.program.commands"
local context = require "framegate.measure.context"
local environment = require "framegate.measure.program.environment"
local errors = require "framegate.util.errors"
local failure_report = require "framegate.measure.program.failure_report"
local launchers = require "framegate.measure.program.launchers"
local libraries = require "framegate.measure.program.libraries"
local native = require "framegate.native"
local poll = require "framegate.util.poll"
local proc = require "framegate.util.proc"
local process = require "framegate.util.process"
local program = require "framegate.measure.program"
local tables = require "framegate.util.tables"

local now = native.system.now

local program_process = {}

local KEPT_OUTPUT = 4096
-- Frames gather in the socket for this long, so that the program does not wake us for each.
local GATHER_SECONDS = 0.02
-- After a read of more than this the socket may be filling up, so frames are not left to gather.
local BUSY_BYTES = 24000
-- How long the children of a launcher that has exited get to start drawing.
local ORPHAN_SECONDS = 5
-- How long a program that has drawn and exited may still be followed by another.
local SUCCESSOR_SECONDS = 0.5
-- How long a program gets to end its open frame, once the measured ones are in.
local STOP_SECONDS = 0.25
-- How often the processes are looked at, until the first frame.
local LOOK_SECONDS = 0.1
-- As runtime/profiler/stream.h has them.
local ANSWERS = { none = "\0", async = "\1", serial = "\2", unknown = "\255" }

---One stream of frames: a connection to the socket, or the pipe.
---@class FrameInput: Input
---@field stream Stream
---@field pid integer? of the sender; the pipe has none
---@field executable string?
---@field is_under_wine boolean? of a sender on the socket

---@class ProgramProcess
---@field name string
---@field program Program
---@field command string[]
---@field collector StreamCollector
---@field timer Timing
---@field connections FrameInput[] that are open, oldest first
---@field of_source table<StreamSource, FrameInput>
---@field output string the end of what it has printed
---@field ending string? the reaper's line about how the program ended
---@field has_fixed_clock boolean?
---@field cut boolean? a stream stopped without its end record
---@field reset string? how a launcher kept the preloaded library from a process
---@field package next_look number?
---@field package ended_at number? when the reaper's line came
---@field package all_gone boolean? no process is left
---@field package listener Input?
---@field package output_pipe Input?
---@field package control Input? the socket to the reaper
---@field package writing_ends native.Descriptor[] of the two pipes
---@field package reaper native.Child?
---@field package temporary TemporaryFolder?
---@field package linked_vulkan_pid integer?
---@field package has_frames_from_wine boolean?
---@field package busy boolean?
---@field package is_closing boolean?
local ProgramProcess = {}
ProgramProcess.__index = ProgramProcess

---@generic A, B
---@param first A?
---@param second B the problem, if `first` is nil
---@return A
---@return B
local function require_success(first, second)
  if not first then
    errors.unmeasured("cannot start the program: " .. tostring(second))
  end
  return first, second
end

---@param description Program
---@param collector StreamCollector
---@param timer Timing
---@return ProgramProcess
function program_process.new(description, collector, timer)
  return setmetatable({
    name = description.name,
    program = description,
    command = tables.map(description.command, function(word)
      return program.spell(word, description.params)
    end),
    collector = collector,
    timer = timer,
    connections = {},
    of_source = {},
    output = "",
    writing_ends = {},
  }, ProgramProcess)
end

---@param connection FrameInput
---@param bytes string? nil at the end of the stream
function ProgramProcess:receive_frames(connection, bytes)
  if self:is_duplicate(connection) then
    connection.descriptor:close()
    table.remove(self.connections, tables.find(self.connections, connection))
    return
  elseif bytes then
    self.busy = self.busy or #bytes > BUSY_BYTES
    local problem = connection.stream:push(bytes)
    if problem then
      self:fail("sent a stream of frames that cannot be read: " .. problem)
    end
    local question = connection.stream.question
    if question then
      connection.stream.question = nil
      connection.descriptor:send(ANSWERS[self.timer:answer(question) or "unknown"])
    end
  else
    self.cut = self.cut or connection.stream:is_cut()
    table.remove(self.connections, tables.find(self.connections, connection))
  end
  for _, source in pairs(connection.stream.sources) do
    self.of_source[source] = connection
    local answer = bytes and connection.pid and commands.answer(self.collector, source)
    if answer then
      connection.descriptor:send(answer)
    end
    if not source.preloaded and source.api == "vulkan" then
      self.linked_vulkan_pid = connection.pid
    elseif not connection.pid then
      self.has_frames_from_wine = true
    end
  end
end

---Whether it brings work that an engine reports by itself, and that must count once. The library
---cannot hand its frames over from inside Wine, nor could release 0.1.0 on Vulkan.
---@param connection FrameInput
---@return boolean?
function ProgramProcess:is_duplicate(connection)
  if connection.stream.is_layer and connection.pid == self.linked_vulkan_pid then
    return true
  end
  return self.has_frames_from_wine and connection.is_under_wine
end

---Every process of Wine has this library, whatever its loader is called.
---@param path string
---@return boolean
local function is_wines_core(path)
  return path:find "/ntdll%.so$" ~= nil
end

---@param descriptor native.Descriptor
---@param pid integer?
function ProgramProcess:add_connection(descriptor, pid)
  local connection
  connection = poll.reader(descriptor, function(bytes)
    self:receive_frames(connection, bytes)
  end) --[[@as FrameInput]]
  connection.stream = self.collector:open(pid)
  if pid then
    connection.pid = pid
    connection.executable = proc.own:executable(pid)
    connection.is_under_wine = tables.first(proc.own:libraries(pid), is_wines_core) ~= nil
  end
  table.insert(self.connections, connection)
end

---Opens the two ways by which frames can come: a socket, and a pipe for programs under Wine.
---@return table<string, string> variables that tell the program of them
function ProgramProcess:listen_for_frames()
  local listener, socket_name = require_success(native.descriptor.listen())
  local function accept()
    local descriptor, pid = listener:accept()
    if descriptor then
      self:add_connection(descriptor, pid)
    end
  end
  self.listener = { descriptor = listener, on_ready = accept }
  local pipe, their_pipe = require_success(native.descriptor.pipe())
  table.insert(self.writing_ends, their_pipe)
  self:add_connection(pipe)
  return {
    FRAMEGATE_SOCKET = socket_name,
    FRAMEGATE_PIPE = libraries.path_of(their_pipe),
    FRAMEGATE_COMMANDS = "1",
  }
end

---@return native.Descriptor writing_end for the program's stdout and stderr
function ProgramProcess:open_output()
  local pipe, their_pipe = require_success(native.descriptor.pipe())
  table.insert(self.writing_ends, their_pipe)
  self.output_pipe = poll.reader(pipe, function(bytes)
    self.output = (self.output .. (bytes or "")):sub(-KEPT_OUTPUT)
  end)
  return their_pipe
end

---@return native.Descriptor other_end for the reaper
function ProgramProcess:open_control()
  local socket, their_socket = require_success(native.descriptor.socket_pair())
  self.control = poll.reader(socket, function(bytes)
    if not bytes then
      self.all_gone = true
    elseif not self.ending then
      self.ending = bytes:match "[^\n]*"
      self.ended_at = now()
    end
  end)
  return their_socket
end

---@param variables table<string, string> for the environment: what to measure, and how
function ProgramProcess:start(variables)
  self.has_fixed_clock = variables.FRAMEGATE_CLOCK ~= nil
  native.system.keep_x_server_from_resetting()
  local addresses = self:listen_for_frames()
  local arguments = { "--reaper", self.program.cwd }
  local changes
  changes, self.temporary = environment.of(self.program, tables.merge(variables, addresses))
  tables.append(arguments, changes)
  table.insert(arguments, "--")
  tables.append(arguments, self.command)
  local output = self:open_output()
  local control <close> = self:open_control()
  self.reaper = require_success(process.start_self(arguments, { output, output, control }))
end

---Lets a context that waits for its turn make one more frame. One that has gone is ignored.
---@param source StreamSource?
function ProgramProcess:give_turn(source)
  local connection = self.of_source[source]
  if connection then
    connection.descriptor:send "\1"
  end
end

local function discard() end

---Has the reaper send SIGTERM while the program waits at a stop, with its GPU idle. Killing one
---with work in flight can give a page fault on NVIDIA, after which the GPU stalls for everyone.
function ProgramProcess:terminate()
  -- One that waits for its turn is idle already, and would never reach the stop.
  local takes_turns = self.collector.last and self.collector.last.takes_turns
  if self.collector:is_full() and not (self.ending or self.is_closing or takes_turns) then
    self.is_closing = true
    pcall(commands.stop, self, now() + STOP_SECONDS) -- its frames are in, whatever it does now
  end
  self.control.descriptor:send "\0"
  local deadline = now() + process.REAPER_SECONDS
  while not self.all_gone and now() < deadline do
    poll.dispatch({ self.control }, GATHER_SECONDS)
  end
end

---Ends the program, and whatever it started.
function ProgramProcess:close()
  if self.reaper then
    self:terminate()
  end
  for _, name in ipairs { "control", "listener" } do
    if self[name] then
      self[name].descriptor:close()
    end
  end
  for _, descriptor in ipairs(self.writing_ends) do
    descriptor:close()
  end
  -- The pipes are drained until the end, or their writers would block, or die of SIGPIPE.
  local pipes = {}
  if self.output_pipe then
    table.insert(pipes, poll.reader(self.output_pipe.descriptor, discard))
  end
  for _, connection in ipairs(self.connections) do
    if connection.pid then
      connection.descriptor:close()
    else
      table.insert(pipes, poll.reader(connection.descriptor, discard))
    end
  end
  if self.reaper then
    local deadline = now() + process.REAPER_SECONDS
    while not self.reaper:wait(0) and now() < deadline do
      poll.dispatch(pipes, 0.001)
    end
    self.reaper:finish()
    self.reaper = nil
  end
  poll.close(pipes)
  if self.temporary then
    self.temporary:close()
    self.temporary = nil
  end
  self.connections = {}
end
ProgramProcess.__close = ProgramProcess.close

---Ends the test as "could not measure".
---@param what string that the program did
function ProgramProcess:fail(what)
  local message = failure_report.describe(self, what)
  self:close()
  errors.unmeasured(message)
end

---Takes in whatever has arrived, or waits a little for something.
---@param eager boolean whether a frame should end the wait
---@return boolean anything
function ProgramProcess:receive(eager)
  local others = { self.listener, self.output_pipe, self.control }
  local seconds = 0
  -- Until the measured frames begin, the program's stop must be moved on in time.
  if eager or self.ending or self.collector.stored == 0 then
    seconds = self.all_gone and 0 or GATHER_SECONDS
  elseif not self.busy then
    poll.wait(others, GATHER_SECONDS)
  end
  poll.dispatch({ self.listener }, 0)
  -- The oldest first, so that one context's last frames come before the next one's first. The
  -- layer's come last, since another connection may show them to be duplicates.
  local inputs, layers = {}, {}
  for _, connection in ipairs(self.connections) do
    table.insert(connection.stream.is_layer and layers or inputs, connection)
  end
  tables.append(inputs, layers)
  tables.append(inputs, others)
  self.busy = false
  return poll.dispatch(inputs, seconds)
end

---A launcher may exit while the program that it started runs on, and a program may leave a daemon.
---@return boolean
function ProgramProcess:is_over()
  if self.all_gone then
    return true
  elseif not self.ended_at then
    return false
  end
  for _, connection in ipairs(self.connections) do
    if connection.pid then
      return false
    end
  end
  if self.ending ~= "exit 0" then
    return true
  end
  local patience = self.collector.seen > 0 and SUCCESSOR_SECONDS or ORPHAN_SECONDS
  return now() > self.ended_at + patience
end

function ProgramProcess:look_for_reset()
  self.next_look = self.next_look or now() + LOOK_SECONDS
  if self.collector.seen == 0 and not self.reset and self.reaper and now() > self.next_look then
    self.reset = launchers.find_reset(self.reaper:pid())
    self.next_look = now() + LOOK_SECONDS
  end
end

---Takes in frames until there are enough, or the program is over. Raises if it stalls.
---@param enough fun(): any
---@param eager boolean
---@return boolean enough
function ProgramProcess:await(enough, eager)
  local collector = self.collector
  local seen, since = collector.seen, now()
  local patience = math.max(self.program.seconds, context.settings.timeout or 0)
  while not enough() do
    self:look_for_reset()
    local anything = self:receive(eager)
    if collector.lost then
      self:fail "lost its device"
    elseif collector.seen > seen then
      seen, since = collector.seen, now()
    elseif not anything and self:is_over() then
      return false
    elseif now() > since + patience then
      self:fail(("timed out: no frame for %g s"):format(patience))
    end
    if now() > context.deadline and not enough() then
      self:fail "was still running when the test timed out"
    end
  end
  return true
end

return program_process
