-- The supervisor's end of a worker: asks it things, passes its output on, and outlives its faults.

local channel = require "framegate.util.channel"
local native = require "framegate.native"
local section_paths = require "framegate.results.section_paths"
local tables = require "framegate.util.tables"

local now, process = native.system.now, native.process

local worker_handle = {}

-- How long a worker gets to note its line, or to shut its driver down, before it is killed.
local GRACE_SECONDS = 1
local TIMER_CHECK_SECONDS = 60

---@class Listener
---@field event fun(kind: string, value: any)
---@field output fun(stream: "stdout"|"stderr", bytes: string)

---@class Worker
---@field child native.Child?
---@field channel Channel
---@field streams table<integer, string> the output pipes that are still open
---@field listener Listener
---@field abandoned boolean? it crashed, or was ended in mid-request
local Worker = {}
Worker.__index = Worker

---@param settings Settings
---@param listener Listener
---@return Worker
function worker_handle.start(settings, listener)
  local child, problem = process.spawn_worker()
  if not child then
    error(problem, 0)
  end
  local self = setmetatable({
    child = child,
    channel = channel.new(child.channel),
    streams = { [child.stdout] = "stdout", [child.stderr] = "stderr" },
    listener = listener,
  }, Worker)
  self:ask("configure", settings, math.huge)
  return self
end

---Passes on the output that is waiting, then reads from the channel.
---@param seconds number to wait for any of it
---@return boolean open
function Worker:pump(seconds)
  local watched = tables.keys(self.streams)
  watched[#watched + 1] = self.channel.descriptor
  local ready = process.readable(watched, seconds)
  for descriptor, stream in pairs(self.streams) do
    -- A pipe holds no more than one read takes, so output never comes after the reply that it precedes.
    local bytes = ready[descriptor] and process.read(descriptor)
    if bytes then
      self.listener.output(stream, bytes)
    elseif ready[descriptor] then
      self.streams[descriptor] = nil
    end
  end
  return not ready[self.channel.descriptor] or self.channel:read()
end

---Waits a little for the worker to exit, then ends it and whatever it started.
---@return string how it ended
function Worker:reap()
  local child = self.child --[[@as native.Child]]
  local deadline = now() + GRACE_SECONDS
  while not process.has_exited(child.pid) and now() < deadline do
    process.readable({}, 0.001)
  end
  local ending = process.finish(child.pid)
  self:pump(0)
  return ending
end

function Worker:release()
  for _, name in ipairs { "stdout", "stderr", "channel", "breadcrumbs" } do
    process.close(self.child[name])
  end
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
    process.finish(self.child.pid)
    self:release()
  end
end

---@param cause string? nil if it died by itself
---@return Stop
function Worker:abandon(cause)
  local child = self.child --[[@as native.Child]]
  if cause then
    process.ask_to_stop(child.pid)
  end
  self.abandoned = true
  local ending = self:reap()
  local place, activity, sections = native.breadcrumbs.read(child.breadcrumbs)
  self:release()
  local message = cause or ("crashed (%s)"):format(ending)
  if #sections > 0 then
    message = ('%s in section "%s"'):format(
      message,
      table.concat(tables.map(sections, section_paths.escape), "/")
    )
  end
  return {
    status = "unmeasured",
    message = message .. (activity and " while " .. activity or ""),
    place = place,
  }
end

---Sends a request, and passes events on until the reply. A worker that dies, takes too long or
---loses its device is gone afterwards: `child` is nil.
---@param request string
---@param argument any
---@param seconds number
---@return Stop? stop
---@return any answer
function Worker:ask(request, argument, seconds)
  if not self.child then
    return { status = "unmeasured", message = "the worker process ended before it was ready" }
  end
  local deadline = now() + seconds
  local warning = seconds < math.huge and deadline - math.min(1.5, seconds / 4) or nil
  self.channel:send { request = request, argument = argument, deadline = warning }
  local checking_since -- the timer check is no part of the test that happens to need it first
  while true do
    local open = self:pump(0.1)
    local messages = self.channel.messages
    self.channel.messages = {}
    for _, message in ipairs(messages) do
      if message.reply then
        self:pump(0)
        if message.reply.spent then
          self:stop()
        end
        return message.reply.stop, message.reply.answer
      elseif message.event == "checking_timer" then
        checking_since, deadline = now(), deadline + TIMER_CHECK_SECONDS
      elseif message.event == "timer_check" then
        deadline = deadline - TIMER_CHECK_SECONDS + (now() - checking_since)
      end
      self.listener.event(message.event, message.value)
    end
    if not open then
      return self:abandon()
    elseif process.interrupted() then
      return self:abandon("interrupted by " .. process.interrupted())
    elseif now() > deadline then
      return self:abandon(("timed out after %g s"):format(seconds))
    end
  end
end

return worker_handle
