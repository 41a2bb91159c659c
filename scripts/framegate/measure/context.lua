-- What a worker is doing now: its settings, the test that is running, and where results go.

local errors = require "framegate.util.errors"
local native = require "framegate.native"
local text = require "framegate.util.text"

---@class Settings From the command line. They beat a script's own options.
---@field platform string
---@field device string?
---@field api Api?
---@field window boolean? the device is to show its pictures
---@field devices table<Api, Device>? that earlier workers chose
---@field device_key string?
---@field require_gpu boolean?
---@field frames (integer|"all")?
---@field warmup integer?
---@field size integer[]?
---@field timer string?
---@field pipeline boolean?
---@field draws boolean?
---@field compile_for string?
---@field all_shaders boolean?
---@field timeout number? seconds
---@field set table<string, string>
---@field progress boolean?
---@field thumbnails boolean? whether the results are kept, and so want pictures
---@field needs_pictures boolean? a report shows them or --strict checks them, so they are worth another start of a program
---@field out string?
---@field compare_seconds number?
---@field silent boolean? the worker only serves frames, so a script's checks and pictures are void
---@field variables table<string, string>? of the environment
---@field folder string? to work in
---@field base BaseFolders? if this worker is the base of --against
---@field update_images boolean?
---@field update_budgets boolean?
---@field watch boolean? the supervisor wants to know which files are read
---@field is_shard boolean? the same
---@field timer_checks table<Api, TimerCheck>? from earlier workers on the same devices
---@field vulkan_devices VulkanDevice[]? that have been checked

---@class RunningTest
---@field runs table<Measurement, integer> each run's number in the results
---@field run_count integer
---@field comparisons table[] in the order of the results
---@field title string its file and name
---@field name string?
---@field budget_uses table<string, integer>? by budget file and entry
---@field image_count integer
---@field read_figures boolean?
---@field listed ListedRun[] its runs, for --against

---@class RunServer Steps in at each run while a worker is one side of --against.
---@field measure fun(self: RunServer, listed: ListedRun, work: Workload, plan: RunPlan): Measurement
---@field shorten fun(self: RunServer, plan: RunPlan): RunPlan
---@field fit_order fun(self: RunServer, listed: ListedRun): FitOrder?

---@class FitOrder What a side of --against does at a call of fg.fit.
---@field answer integer? that the new side found
---@field compare_at integer? the value to play; without one, it searches

---@class Context
---@field settings Settings
---@field test RunningTest?
---@field test_file string set when it is loaded
---@field server RunServer?
---@field timeout number seconds, of the request that is being answered
---@field supervisor Channel set when the worker starts
---@field deadline number when to give up and say why, shortly before the supervisor would
local context = { settings = { platform = "egl", set = {} }, deadline = math.huge, timeout = 0 }

---@param call string
function context.require_test(call)
  if not context.test then
    errors.raise("%s works only inside fg.test", call)
  end
end

---Sends an event to the supervisor; supervisor/init.lua lists the kinds.
---@param kind string
---@param value any
function context.emit(kind, value)
  if not context.settings.silent then
    context.supervisor:send { event = kind, value = value }
  end
end

---Notes that the script was given a figure. It may assert on that, so its test checks something.
function context.note_figure_read()
  if context.test and not context.test.read_figures then
    context.test.read_figures = true
    context.emit("read_figures", true)
  end
end

---@class StoppedClock
---@field seconds number
---@field remaining number of the test's time
---@field renew_at number
---@field outer StoppedClock? that had stopped it already
local StoppedClock = {}
StoppedClock.__index = StoppedClock

local innermost ---@type StoppedClock?

---Shows that the work goes on: it gets its allowance anew.
function StoppedClock:renew()
  local now = native.system.now()
  if now >= self.renew_at then
    self.renew_at = now + self.seconds / 20
    context.deadline = now + 0.75 * self.seconds
    context.supervisor:send { stop_clock = self.seconds }
  end
end

function StoppedClock:__close()
  innermost = self.outer
  if innermost then
    innermost.renew_at = 0
    innermost:renew()
    return
  end
  context.deadline = native.system.now() + self.remaining
  context.supervisor:send { restart_clock = true }
end

---Keeps work off the test's time-out, until the result is closed. A hang is still caught.
---@param seconds number? that the work may take between two calls of `renew`; the test's own by default
---@return StoppedClock
function context.stop_clock(seconds)
  local clock = setmetatable({
    seconds = seconds or context.timeout,
    remaining = context.deadline - native.system.now(),
    renew_at = 0,
    outer = innermost,
  }, StoppedClock)
  innermost = clock
  clock:renew()
  return clock
end

local progress_due = 0

---Moves the progress bar, if there is one.
---@param name string
---@param done integer
---@param total integer
function context.progress(name, done, total)
  if context.settings.progress and (done == 0 or native.system.now() >= progress_due) then
    progress_due = native.system.now() + 0.1
    context.emit("progress", { name = name, done = done, total = total })
  end
end

---A name under --out for the running test's next image, which no other test or shard will use.
---@return string
function context.image_stem()
  local test = context.test --[[@as RunningTest]]
  test.image_count = test.image_count + 1
  local readable = test.title:gsub("%W+", "-"):sub(-80):match "%w.*" or ""
  return ("images/%s-%s-%d"):format(readable, text.digest(test.title):sub(1, 6), test.image_count)
end

return context
