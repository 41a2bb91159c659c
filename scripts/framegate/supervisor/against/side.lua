-- One side of one test under --against: starts a fresh worker for each walk through the test.
-- worker/turn_server.lua is the other end.

local tables = require "framegate.util.tables"

local test_side = {}

-- The two sides load and warm up at once, and so may need this many times as long as one alone.
local SHARED_SLOWDOWN = 2

---@class TestSide
---@field name "base"|"new"
---@field start_worker fun(): Worker
---@field timeout number for each step
---@field request { file: string, test: string, fits: table<string, FitOrder[]>? }
---@field in_full boolean its script has been seen to need whole runs
---@field files table<string, boolean> that it has read
---@field worker Worker?
---@field at_run boolean? its worker has a run open, and waits for a request
local TestSide = {}
TestSide.__index = TestSide

---@class Fault Raised when a side cannot go on.
---@field side TestSide
---@field stop Stop
---@field may_need_full boolean? the test stopped before the wanted run, perhaps as earlier ones were cut short

---@param fields table name, start_worker, timeout and request
---@return TestSide
function test_side.new(fields)
  return setmetatable(tables.merge(fields, { in_full = false, files = {} }), TestSide)
end

function TestSide:close()
  if self.at_run then
    -- A killed worker's program would linger, and might hold a lock that the next one needs.
    self.worker:ask("close", nil, self.timeout)
  end
  if self.worker then
    self.worker:kill()
  end
  self.worker, self.at_run = nil, false
end
TestSide.__close = TestSide.close

---Starts the test from its top, without waiting.
---@param wanted WantedRun[]
function TestSide:begin(wanted)
  self:close()
  self.worker = self.start_worker()
  local request = tables.merge(self.request, { wanted = wanted, in_full = self.in_full })
  self.worker:send("serve", request, wanted[1] and SHARED_SLOWDOWN * self.timeout or self.timeout)
end

---Lets the test go on to its next wanted run, without waiting.
function TestSide:go_on()
  self.worker:send("next", nil, SHARED_SLOWDOWN * self.timeout)
end

---@return Stop? stop
---@return any answer
function TestSide:await()
  local stop, answer = self.worker:await()
  for _, path in ipairs(type(answer) == "table" and answer.files or {}) do
    self.files[path] = true
  end
  return stop, answer
end

local NOT_REACHED = {
  status = "unmeasured",
  message = "the test did not make this run again; if its parameters or its place depend on "
    .. "measured figures or on chance, give it against = false",
}

---Waits until the wanted run has warmed up.
---@return Fault?
function TestSide:arrive()
  local stop, answer = self:await()
  if answer and answer.at_run then
    self.at_run = stop == nil
    return stop and { side = self, stop = stop }
  end
  -- A crash or a hang has no answer, and would only be repeated.
  local may_need_full = answer ~= nil and not self.in_full
  return { side = self, stop = stop or NOT_REACHED, may_need_full = may_need_full }
end

---@param request string
---@param argument any
---@return any answer
function TestSide:ask(request, argument)
  self.worker:send(request, argument, self.timeout)
  local stop, answer = self:await()
  if stop then
    error { side = self, stop = stop }
  end
  return answer
end

---@param index integer
---@return boolean drew
function TestSide:turn(index)
  return self:ask("turn", index)
end

---@return TurnSamples
function TestSide:finish()
  local samples = self:ask("finish").samples
  self.at_run = false
  return samples
end

---Runs the whole test alone, to learn its runs.
---@return ListedRun[] listed
---@return Stop? stop
function TestSide:list_runs()
  local _ <close> = self
  self:begin {}
  local stop, answer = self:await()
  if not answer then
    self.in_full = true -- there is no point in trying again
  end
  return answer and answer.listed or {}, stop
end

---@param wanted WantedRun
---@return boolean
function TestSide:starts_alone(wanted)
  local _ <close> = self
  self:begin { wanted }
  return self:arrive() == nil
end

return test_side
