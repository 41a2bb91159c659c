-- `framegate memory PID`: follows the GPU memory of a process that framegate did not start, or prints
-- it from a Windows event trace.

local changes = require "framegate.measure.memory.changes"
local errors = require "framegate.util.errors"
local etl = require "framegate.measure.recordings.etl"
local format = require "framegate.util.format"
local native = require "framegate.native"
local other_processes = require "framegate.measure.memory.other_processes"
local proc = require "framegate.util.proc"
local respond = require "framegate.cli.respond"
local tables = require "framegate.util.tables"

local command = { summary = "Print a process's GPU memory, and each change until it exits." }

-- Asking NVML makes the watched program stutter.
local FDINFO_SECONDS, NVML_SECONDS = 0.05, 0.5

function command.configure(parser)
  parser
    :argument("pid", "A process, as `framegate processes` lists it.")
    :argname("PID")
    :convert(function(typed)
      local pid = typed:match "^0*[1-9]%d*$" and math.tointeger(tonumber(typed))
      if not pid then
        return nil, ('PID must be a whole number above 0, not "%s"'):format(typed)
      end
      return pid
    end)
  parser:argument("file", "An .etl trace to read it from."):argname("FILE"):args "?"
end

---@param events MemoryEvent[]
---@return integer status
local function show(events)
  return respond.with_output(tables.map(events, function(event)
    local line = ("%9.3f s  %s  %-9s  %11s  %s"):format(
      event.ms / 1000,
      event.adapter,
      event.segment,
      format.value(event.usage, "bytes"),
      event.budget and "budget " .. format.value(event.budget, "bytes")
        or other_processes.regions(event)
    )
    return (line:gsub(" +$", ""))
  end))
end

---@param process ProcessStatus
---@return boolean
local function has_exited(process)
  local status = proc.host:status(process.pid)
  return not status or status.exited or status.started ~= process.started
end

---@param process ProcessStatus
---@param survey MemorySurvey
---@param memory ProcessMemory
---@return integer status
local function follow(process, survey, memory)
  local now = native.system.now
  local seen = changes.new()
  local began, surveyed = now(), now()
  local first = memory
  while show(seen:note(memory.figures, now() - began)) == 0 do
    native.system.sleep(FDINFO_SECONDS)
    if native.process.interrupted() then
      return 0
    end
    local was_on_nvml = memory.on_nvml
    if now() - surveyed >= NVML_SECONDS then
      survey = other_processes.take()
      surveyed = now()
    end
    memory = survey:process(process.pid)
    -- Asked after the reading, since an exit in the middle of one spoils it.
    if has_exited(process) then
      show(seen:note({}, now() - began))
      return respond.with_output { ("process %d exited"):format(process.pid) }
    end
    local has_no_figure = memory.unknown and #memory.figures == 0
    local lost_fdinfo = memory.unreadable and not first.unreadable
    local lost_nvml = was_on_nvml and not memory.on_nvml and survey.problem
    if has_no_figure or lost_fdinfo or lost_nvml then
      local reason = memory.reason or survey.problem or "its fdinfo is no longer readable"
      return respond.unmeasured(other_processes.unavailable(reason))
    end
  end
  return 2 -- the output could not be written
end

---@param path string
---@param pid integer
---@return integer status
local function show_traced(path, pid)
  local processes, warnings = etl.with_id(path, pid)
  for _, process in ipairs(processes) do
    local heading = process.name and ("process %d, %s"):format(pid, process.name)
    if respond.with_output { heading } ~= 0 or show(process.events) ~= 0 then
      return 2
    end
    tables.append(warnings, process.warnings)
  end
  return respond.with_output(tables.map(warnings, function(warning)
    return "warning: " .. warning
  end))
end

function command.run(arguments)
  if arguments.file then
    local stop, status = errors.catch(show_traced, arguments.file, arguments.pid)
    return stop and respond.with_stop(stop) or status
  end
  native.process.catch_interruptions()
  local process = proc.host:status(arguments.pid)
  if not process or process.exited then
    return respond.with_error(
      ("no process %d is running in %s"):format(arguments.pid, proc.host.root)
    )
  end
  local survey = other_processes.take()
  local memory = survey:process(process.pid)
  if memory.reason then
    return respond.unmeasured(other_processes.unavailable(memory.reason))
  end
  return follow(process, survey, memory)
end

return command
