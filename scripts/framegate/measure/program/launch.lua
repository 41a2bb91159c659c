-- Starts a program with its timer and its clock, for a first run or for the same frames again.

local clock = require "framegate.measure.program.clock"
local context = require "framegate.measure.context"
local errors = require "framegate.util.errors"
local failure_report = require "framegate.measure.program.failure_report"
local program_process = require "framegate.measure.program.process"
local tables = require "framegate.util.tables"

local launch = {}

---@param description Program
---@param collector StreamCollector
---@param timer Timing
---@param wanted table<string, string>? more variables, for what else is to be measured
---@return ProgramProcess running which the caller closes
function launch.start(description, collector, timer, wanted)
  local running = program_process.new(description, collector, timer)
  local _ <close> = errors.close_on_error(running)
  running:start(
    tables.merge(timer:program_variables(), clock.variables(description, timer), wanted or {})
  )
  return running
end

---Waits until a program that was started again has given all its frames.
---@param running ProgramProcess
---@param purpose string for the progress bar
---@return string? problem if it ended first
function launch.await_again(running, purpose)
  local collector = running.collector
  local is_full = running:await(function()
    context.progress(purpose, collector.samples:count(), collector.window.frames --[[@as integer]])
    return collector:is_full()
  end, false)
  if not is_full then
    local ending = failure_report.ending(running.ending)
    return ("when it was started again, the program %s too soon"):format(ending)
  end
end

return launch
