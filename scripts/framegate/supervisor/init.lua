-- Runs tests in workers, and gathers what they send into the result document. It has no graphics
-- context of its own, so no driver can take it down.

local long_columns = require "framegate.results.long_columns"
local native = require "framegate.native"
local results = require "framegate.results"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local worker_handle = require "framegate.supervisor.worker_handle"

local now = native.system.now

local supervisor = {}

supervisor.DEFAULT_TIMEOUT = 300
local KEPT_OUTPUT = 16384
-- Of checks, of records and so on, so that a script's endless loop cannot use up the memory.
local MOST_PER_TEST = 50000
-- The same in MiB, by the kind of event. A run may have millions of samples.
local MOST_MIB_PER_TEST = { check = 32, record = 32, run = 1024, sweep = 1024, fit = 1024 }

---@class Supervisor
---@field document Results
---@field invocation Invocation
---@field settings Settings
---@field console Console
---@field timeout number? from the command line
---@field began number
---@field sets_used table<string, boolean>
---@field current TestResult?
---@field long_columns table<integer, number[]> of the run that comes next
---@field received table<string, integer> bytes that the current test has sent, by the kind of event
---@field partial PartialResults?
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
  document.invocations[1].out = settings.out
  return setmetatable({
    document = document,
    invocation = document.invocations[1],
    settings = settings,
    console = console,
    timeout = timeout,
    began = now(),
    sets_used = {},
    long_columns = {},
    received = {},
    listeners = {},
  }, Supervisor)
end

---@param list string a field of TestResult
---@return fun(self: Supervisor, value: any): string?
local function add_to_test(list)
  return function(self, value)
    if not self.current then
      return nil -- a script may also measure outside its tests
    elseif #self.current[list] >= MOST_PER_TEST then
      return ("stopped at the limit of %d %s in one test"):format(MOST_PER_TEST, list)
    end
    table.insert(self.current[list], value)
  end
end

---The results hold a timer check beside its device.
---@param self Supervisor
local function place_timer_checks(self)
  local invocation, checks = self.invocation, self.settings.timer_checks or {}
  invocation.timer_check = invocation.device and checks[invocation.device.api]
  if invocation.other_api then
    invocation.other_api.timer_check = checks[invocation.other_api.device.api]
  end
end

---@param self Supervisor
---@param device Device
local function note_device(self, device)
  local earlier = self.settings.devices or {}
  local chosen = earlier[device.api]
  if chosen then
    if device.renderer ~= chosen.renderer or device.adapter ~= chosen.adapter then
      local message = "the device changed to " .. device.renderer
      self:add_problem { status = "unmeasured", message = message }
    end
    return
  end
  -- Later workers must not drift to another device, should this one vanish.
  self.settings.devices = tables.merge(earlier, { [device.api] = device })
  local shown = tables.merge(device)
  shown.adapter = nil
  if self.invocation.device then
    self.invocation.other_api = { device = shown }
  else
    self.invocation.device = shown
  end
  place_timer_checks(self)
  self.console:device(device)
end

---@param kind string
---@return fun(self: Supervisor, value: any)
local function tell_listener(kind)
  return function(self, value)
    if self.listeners[kind] then
      self.listeners[kind](value)
    end
  end
end

---Every kind of event that a worker sends with context.emit, and what becomes of it.
---@type table<string, fun(self: Supervisor, value: any): string?>
local EVENTS = {
  long_column = function(self, column)
    self.long_columns[column.number] = column.samples
  end,
  run = function(self, run)
    long_columns.restore(run, self.long_columns)
    self.long_columns = {}
    return add_to_test "runs"(self, run)
  end,
  check = add_to_test "checks",
  record = add_to_test "records",
  sweep = add_to_test "sweeps",
  fit = add_to_test "fits",
  explanation = function(self, explanation)
    self.current.explanations = self.current.explanations or {}
    table.insert(self.current.explanations, explanation)
  end,
  comparison = function(self, comparison) -- a later version replaces an earlier
    if self.current then
      self.current.comparisons[comparison.number] = comparison.document
    end
  end,
  read_figures = function(self)
    if self.current then
      self.current.read_figures = true
    end
  end,
  device = note_device,
  notice = function(self, notice)
    self:notice(notice)
  end,
  timer_check = function(self, done)
    local known = self.settings.timer_checks or {}
    self.settings.timer_checks = tables.merge(known, { [done.api] = done.check }) -- for later workers
    place_timer_checks(self)
  end,
  vulkan_devices = function(self, devices)
    self.invocation.vulkan_devices = devices
    self.settings.vulkan_devices = devices
  end,
  progress = function(self, progress)
    self.console:progress(progress.name, progress.done, progress.total)
  end,
  set_used = function(self, name)
    self.sets_used[name] = true
  end,
  read = tell_listener "read", -- for --watch and --shard
  budget_use = tell_listener "budget_use", -- for --update-budgets
  state = tell_listener "state", -- of the viewer
}

---@param kind string of an event
---@param size integer
---@return string? cause to end the test
function Supervisor:count_bytes(kind, size)
  if kind == "long_column" then
    kind = "run" -- it is a part of the run that follows
  end
  local limit = MOST_MIB_PER_TEST[kind]
  if not (limit and self.current) then
    return nil
  end
  self.received[kind] = (self.received[kind] or 0) + size
  if self.received[kind] > limit << 20 then
    return ("stopped at the limit of %d MiB of %ss in one test"):format(limit, kind)
  end
end

---@return Worker
function Supervisor:start_worker()
  local filters = { stdout = text.command_filter(), stderr = text.command_filter() }
  return worker_handle.start(self.settings, {
    event = function(kind, value, size)
      return self:count_bytes(kind, size) or EVENTS[kind](self, value)
    end,
    output = function(stream, bytes)
      self.console:script_output(stream, filters[stream](bytes))
      if self.current then
        self.current.output = ((self.current.output or "") .. bytes):sub(-KEPT_OUTPUT)
      end
    end,
  })
end

---A line for whoever is watching, which is no part of the results.
---@param notice string
function Supervisor:notice(notice)
  self.console:line(self.console:paint("dim", text.line(notice)))
end

---@param own number? the script's
---@return number seconds
function Supervisor:timeout_for(own)
  return self.timeout or own or supervisor.DEFAULT_TIMEOUT
end

---@param worker Worker
---@param request string
---@param argument any
---@param timeout number? the script's own
---@return Stop? stop
---@return any answer
function Supervisor:ask(worker, request, argument, timeout)
  return worker:ask(request, argument, self:timeout_for(timeout))
end

---@param problem Stop
function Supervisor:add_problem(problem)
  table.insert(self.invocation.problems, problem)
end

---Opens the device before any test, if the command line asks for a certain one.
---@return boolean fits
function Supervisor:check_device()
  if not (self.settings.require_gpu or self.settings.device or self.settings.api == "vulkan") then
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
  self.current, self.received = test, {}
  test.stop = work()
  self.current = nil
  test.seconds, test.status = now() - began, results.status_of(test)
  table.insert(self.document.tests, test)
  return test
end

---Saves and prints a test that is final.
---@param test TestResult
function Supervisor:publish(test)
  if self.partial then
    self.partial:update()
  end
  self.console:test(test)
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
