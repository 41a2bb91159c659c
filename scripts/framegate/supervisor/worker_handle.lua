-- The supervisor's end of a worker process: it starts the worker, sends it requests, passes its
-- output and events on, and explains a crash or a time-out. worker/init.lua is the other end.

local channel = require "framegate.util.channel"
local native = require "framegate.native"
local poll = require "framegate.util.poll"
local process = require "framegate.util.process"
local section_paths = require "framegate.results.section_paths"
local standard_streams = require "framegate.util.standard_streams"
local tables = require "framegate.util.tables"

local interrupted, now = native.process.interrupted, native.system.now

local worker_handle = {}

-- How long a worker gets to note its line, or to shut its driver down, before it is killed.
local GRACE_SECONDS = 1
-- How often a silent worker is checked for its time-out.
local CHECK_SECONDS = 0.1

---@class Listener
---@field event fun(kind: string, value: any, size: integer): string? gives a cause to abandon the request
---@field output fun(stream: "stdout"|"stderr", bytes: string)

---@class Worker
---@field child native.Child? nil once it has ended
---@field channel Channel
---@field listener Listener
---@field abandoned boolean? it crashed, or was ended in mid-request
---@field package inputs Input[] its stdout, its stderr and the channel
---@field package breadcrumbs native.Descriptor
---@field package timeout number of the request that is under way
---@field package hung_up boolean? the channel has ended
local Worker = {}
Worker.__index = Worker

---@generic A, B
---@param first A?
---@param second B the problem, if `first` is nil
---@return A
---@return B
local function require_success(first, second)
  if not first then
    error("cannot start a worker: " .. tostring(second), 0)
  end
  return first, second
end

---@param pipe native.Descriptor
---@param stream "stdout"|"stderr"
---@param listener Listener
---@return Input
local function pass_output_on(pipe, stream, listener)
  return poll.reader(pipe, function(bytes)
    if bytes then
      listener.output(stream, bytes)
    end
  end)
end

---@param listener Listener
---@param unset string[]?
---@return Worker
local function spawn(listener, unset)
  local stdout, their_stdout <close> = require_success(native.descriptor.pipe())
  local stderr, their_stderr <close> = require_success(native.descriptor.pipe())
  local socket, their_socket <close> = require_success(native.descriptor.socket_pair())
  local breadcrumbs = require_success(native.descriptor.memory_file "breadcrumbs")
  -- native.process.inherited expects them in this order.
  local passed = { their_stdout, their_stderr, their_socket, breadcrumbs }
  local self = setmetatable({
    child = require_success(process.start_self({ "--worker" }, passed, unset)),
    channel = channel.new(socket),
    breadcrumbs = breadcrumbs,
    listener = listener,
  }, Worker)
  local function read_channel()
    self.hung_up = not self.channel:read()
  end
  -- One read empties a pipe, so with the channel last, output comes before the reply that follows it.
  self.inputs = {
    pass_output_on(stdout, "stdout", listener),
    pass_output_on(stderr, "stderr", listener),
    { descriptor = socket, on_ready = read_channel },
  }
  return self
end

---@param settings Settings
---@param listener Listener
---@param unset string[]? variables that it must not inherit
---@return Worker
function worker_handle.start(settings, listener, unset)
  local self = spawn(listener, unset)
  self:ask("configure", settings, math.huge)
  return self
end

---@param child native.Child
---@return string how it ended
local function end_with_descendants(child)
  child:terminate()
  child:wait(process.REAPER_SECONDS)
  return (child:finish())
end

---Waits a little for the worker to exit, then ends it and whatever it started.
---@return string how it ended
function Worker:reap()
  self.child:wait(GRACE_SECONDS)
  local ending = end_with_descendants(self.child)
  poll.dispatch(self.inputs, 0)
  return ending
end

function Worker:release()
  poll.close(self.inputs)
  self.breadcrumbs:close()
  self.child = nil
end

function Worker:stop()
  if self.child then
    self.channel:send { request = "quit" }
    self:reap()
    self:release()
  end
end
Worker.__close = Worker.stop

---For a worker with nothing to lose: shutting a driver down takes longer than a round's frames.
function Worker:kill()
  if self.child then
    end_with_descendants(self.child)
    self:release()
  end
end

---Gives up on the current request, and says from the worker's breadcrumbs how far it had come.
---@param cause string? nil if it died by itself
---@return Stop
function Worker:abandon(cause)
  if cause then
    self.child:ask_to_stop()
  end
  self.abandoned = true
  local ending = self:reap()
  local place, activity, sections = native.breadcrumbs.read(self.breadcrumbs)
  self:release()
  local message = cause or ("crashed (%s)"):format(ending)
  if #sections > 0 then
    local path = table.concat(tables.map(sections, section_paths.escape), "/")
    message = ('%s in section "%s"'):format(message, path)
  end
  if activity then
    message = message .. " while " .. activity
  end
  return { status = "unmeasured", message = message, place = place }
end

---Sends a request. Call `await` before the next.
---@param request string
---@param argument any
---@param seconds number
function Worker:send(request, argument, seconds)
  self.timeout = seconds
  local message = { request = request, argument = argument }
  if seconds < math.huge then
    -- The worker should give up by itself a little earlier, with a better message.
    message.deadline, message.timeout = now() + seconds - math.min(1.5, seconds / 4), seconds
  end
  if self.child then
    self.channel:send(message)
  end
end

---Passes events on until the reply. A worker that dies, takes too long or loses its device is gone
---afterwards: `child` is nil.
---@return Stop? stop
---@return any answer
function Worker:await()
  if not self.child then
    return { status = "unmeasured", message = "the worker process ended before it was ready" }
  end
  local deadline = now() + self.timeout
  local remaining -- while the worker has stopped the test's clock
  while true do
    standard_streams.drain(0)
    poll.dispatch(self.inputs, CHECK_SECONDS)
    local messages = self.channel.messages
    self.channel.messages = {}
    for _, message in ipairs(messages) do
      if message.reply then
        poll.dispatch(self.inputs, 0)
        if message.reply.spent then
          self:stop()
        end
        return message.reply.stop, message.reply.answer
      elseif message.stop_clock then
        remaining = remaining or deadline - now()
        deadline = now() + message.stop_clock
      elseif message.restart_clock then
        deadline, remaining = now() + remaining, nil
      else
        local cause = self.listener.event(message.event, message.value, message.size)
        if cause then
          return self:abandon(cause)
        end
      end
    end
    if self.hung_up then
      return self:abandon()
    elseif interrupted() then
      return self:abandon("interrupted by " .. interrupted())
    elseif now() > deadline then
      return self:abandon(("timed out after %g s"):format(self.timeout))
    end
  end
end

---@param request string
---@param argument any
---@param seconds number
---@return Stop? stop
---@return any answer
function Worker:ask(request, argument, seconds)
  self:send(request, argument, seconds)
  return self:await()
end

return worker_handle
