-- Runs tests in workers, and gathers what they send into the result document. It has no graphics
-- context of its own, so no driver can take it down.

local native = require "framegate.native"
local results = require "framegate.results"
local tables = require "framegate.util.tables"
local worker_handle = require "framegate.supervisor.worker_handle"

local now = native.system.now

local supervisor = {}

supervisor.DEFAULT_TIMEOUT = 300
local KEPT_OUTPUT = 16384

---@class Supervisor
---@field document Results
---@field invocation Invocation
---@field settings Settings
---@field console Console
---@field timeout number? from the command line
---@field began number
---@field sets_used table<string, boolean>
---@field current TestResult?
---@field listeners table<string, fun(value: any)> for events that are no part of the results
local Supervisor = {}
Supervisor.__index = Supervisor

---@param command string[]
---@param settings Settings
---@param console Console
---@param timeout number?
---@return Supervisor
function supervisor.new(command, settings, console, timeout)
  native.process.catch_interruptions()
  local document = results.new(command)
  return setmetatable({
    document = document,
    invocation = document.invocations[1],
    settings = settings,
    console = console,
    timeout = timeout,
    began = now(),
    sets_used = {},
    listeners = {},
  }, Supervisor)
end

---@param kind string
---@param value any
function Supervisor:on_event(kind, value)
  local list = self.current and self.current[kind .. "s"]
  if kind == "comparison" and list then
    list[value.number] = value.document
  elseif list then
    list[#list + 1] = value
  elseif self.listeners[kind] then
    self.listeners[kind](value)
  elseif kind == "progress" then
    self.console:progress(value.name, value.done, value.total)
  elseif kind == "set_used" then
    self.sets_used[value] = true
  elseif kind == "timer_check" then
    self.invocation.timer_check, self.settings.timer_check = value, value
  elseif kind == "device" and not self.invocation.device then
    -- Later workers must not drift to another device, should this one vanish.
    self.invocation.device, self.settings.device = value, tostring(value.index)
    self.console:device(value)
  elseif kind == "device" and value.renderer ~= self.invocation.device.renderer then
    self:add_problem { status = "unmeasured", message = "the device changed to " .. value.renderer }
  end
end

---@return Worker
function Supervisor:start_worker()
  return worker_handle.start(self.settings, {
    event = function(kind, value)
      self:on_event(kind, value)
    end,
    output = function(stream, bytes)
      self.console:pass_on(stream, bytes)
      if self.current then
        self.current.output = ((self.current.output or "") .. bytes):sub(-KEPT_OUTPUT)
      end
    end,
  })
end

---@param worker Worker
---@param request string
---@param argument any
---@param timeout number? the script's own
---@return Stop? stop
---@return any answer
function Supervisor:ask(worker, request, argument, timeout)
  return worker:ask(request, argument, self.timeout or timeout or supervisor.DEFAULT_TIMEOUT)
end

---@param problem Stop
function Supervisor:add_problem(problem)
  table.insert(self.invocation.problems, problem)
end

---Opens the device before any test, if the command line asks for a certain one.
---@return boolean fits
function Supervisor:check_device()
  if not (self.settings.require_gpu or self.settings.device) then
    return true
  end
  local worker <close> = self:start_worker()
  local stop, device = self:ask(worker, "open_device")
  if not stop and self.settings.require_gpu and device.software then
    local problem = "--require-gpu: %s is a software renderer; `framegate doctor` has advice"
    stop = { status = "unmeasured", message = problem:format(device.renderer) }
  end
  if stop then
    self:add_problem(stop)
  end
  return not stop
end

---Makes one entry of the results from whatever `work` has a worker do.
---@param identity { file: string, name: string, line: integer?, tags: string[]? }
---@param work fun(): Stop?
---@return TestResult
function Supervisor:record_test(identity, work)
  local test = tables.merge({
    invocation = 1,
    tags = {},
    runs = {},
    checks = {},
    records = {},
    comparisons = {},
    sweeps = {},
    fits = {},
  }, identity)
  local began = now()
  self.current = test
  test.stop = work()
  self.current = nil
  test.seconds, test.status = now() - began, results.status_of(test)
  table.insert(self.document.tests, test)
  return test
end

---@return Results
function Supervisor:finish()
  self.invocation.seconds = now() - self.began
  if native.process.interrupted() then
    self:add_problem {
      status = "unmeasured",
      message = "interrupted by " .. native.process.interrupted(),
    }
  end
  return self.document
end

return supervisor
