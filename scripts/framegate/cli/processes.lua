-- `framegate processes`: a table of every process's GPU memory, from DRM fdinfo and NVML; or of
-- the processes in a recording.

local columns = require "framegate.util.columns"
local errors = require "framegate.util.errors"
local files = require "framegate.util.files"
local format = require "framegate.util.format"
local other_processes = require "framegate.measure.memory.other_processes"
local proc = require "framegate.util.proc"
local recordings = require "framegate.measure.recordings"
local respond = require "framegate.cli.respond"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local command = { summary = "List the processes that hold GPU memory, or those in a recording." }

function command.configure(parser)
  parser:argument("file", "A recording from Windows."):argname("FILE"):args "?"
end

---@param path string
---@return integer status
local function list_recorded(path)
  local file <close>, problem = files.open(path)
  if not file then
    return respond.with_error("cannot read " .. problem)
  end
  local list = recordings.format_of(path).processes
  if not list then
    return respond.with_error(path .. " is neither a PresentMon CSV file nor an .etl trace")
  end
  local stop, lines = errors.catch(list, path)
  return stop and respond.with_stop(stop) or respond.with_output(lines)
end

---In a container, NVML may know processes that /proc does not.
---@param pids integer[]
---@param survey MemorySurvey
---@return integer[]
local function with_nvml_pids(pids, survey)
  local known = {}
  for _, pid in ipairs(pids) do
    known[pid] = true
  end
  for _, usages in pairs(survey.usages) do
    known = tables.merge(known, usages)
  end
  local all = tables.keys(known)
  table.sort(all)
  return all
end

---@param pid integer
---@param memory ProcessMemory
---@return string[][]
local function rows_of(pid, memory)
  local status = proc.host:status(pid)
  local number, name = tostring(pid), status and text.line(status.name) or "?"
  if memory.unknown and memory.reason then
    return { { number, name, "", "", "unavailable", text.line(memory.reason) } }
  end
  return tables.map(memory.figures, function(figure)
    local usage = format.value(figure.usage, "bytes")
    return { number, name, figure.adapter, figure.segment, usage, other_processes.regions(figure) }
  end)
end

function command.run(arguments)
  if arguments.file then
    return list_recorded(arguments.file)
  end
  local pids, problem = proc.host:pids()
  if not pids then
    return respond.unmeasured(other_processes.unavailable(problem))
  end
  local survey = other_processes.take()
  local rows = { { "pid", "name", "adapter", "segment", "usage", "regions" } }
  local measured, unreadable, reason = false, 0, nil
  for _, pid in ipairs(with_nvml_pids(pids, survey)) do
    local memory = survey:process(pid)
    tables.append(rows, rows_of(pid, memory))
    measured = measured or #memory.figures > 0
    if memory.unknown then
      reason = reason or memory.reason
    end
    if memory.unreadable and not memory.on_nvml then
      unreadable = unreadable + 1
    end
  end
  if unreadable > 0 then
    io.stderr:write(("note: could not read the fdinfo of %d of the processes\n"):format(unreadable))
  end
  if measured then
    return respond.with_output(columns.align(rows, "rlllrl"))
  elseif reason or survey.problem then
    reason = reason or ("no process has DRM fdinfo; " .. survey.problem)
    return respond.unmeasured(other_processes.unavailable(reason))
  end
  return respond.with_output { "No process holds GPU memory." }
end

return command
