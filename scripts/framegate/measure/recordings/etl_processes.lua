-- Each process's GPU memory in a Windows event trace, as the change events of measure/memory/.

local changes = require "framegate.measure.memory.changes"
local etl_file = require "framegate.measure.recordings.etl_file"
local run_doubts = require "framegate.results.run_doubts"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local etl_processes = {}

local DXGKRNL = etl_file.guid "802ec45a-1e99-4b83-9920-87c98277ba9d"
local KERNEL_PROCESS = etl_file.guid "22fb2cd6-0e7b-422b-a0c7-2fad1fd0e716"
local KINDS = {
  [DXGKRNL] = { [366] = "budget", [367] = "usage" },
  [KERNEL_PROCESS] = { [1] = "start", [2] = "stop", [15] = "running" },
}
local SEGMENTS = { [0] = "local", [1] = "non_local" }
local MOST_BYTES = 1 << 48

---@class TraceNote One event of a process.
---@field kind "usage"|"budget"|"start"|"stop"|"running"
---@field pid integer
---@field ms number
---@field order integer in the file
---@field name string?
---@field adapter string?
---@field segment ("local"|"non_local")?
---@field new integer?
---@field old integer?

---@class TracedProcess
---@field pid integer
---@field name string? if the trace has the kernel's process events
---@field events MemoryEvent[] on the adapters where its usage is known
---@field warnings string[]

---The fields before the image's path differ with each version of the event.
---@param payload string
---@return string?
local function image_name(payload)
  local start = payload:find("\\\0D\0e\0v\0i\0c\0e\0\\\0", 1, true)
  local name = {}
  for at = start or #payload, #payload - 1, 2 do
    local unit = ("<I2"):unpack(payload, at)
    if unit == 0 then
      break
    elseif unit == ("\\"):byte() then
      name = {}
    else
      name[#name + 1] = utf8.char(unit & 0xF800 == 0xD800 and 0xFFFD or unit)
    end
  end
  return name[1] and text.line(table.concat(name))
end

---@param bytes integer unsigned
---@return integer
local function at_most(bytes)
  return math.ult(bytes, MOST_BYTES) and bytes or MOST_BYTES
end

---The process is the payload's, not the header's: System writes some events for others.
---@param event EtlEvent
---@return TraceNote? note nil if the payload is not what such an event has
local function read_note(event)
  local kind, payload = KINDS[event.provider][event.id], event.payload
  local note = { kind = kind, ms = math.max(event.ms, 0) }
  if event.provider == KERNEL_PROCESS then
    note.pid, note.name = #payload >= 4 and ("<I4"):unpack(payload), image_name(payload)
    return note.pid and note or nil
  end
  local layout = ("<i8i8I%dI4I2%sB"):format(event.pointer_bytes, kind == "budget" and "xxxx" or "")
  if #payload < layout:packsize() then
    return nil
  end
  local new, old, adapter, pid, physical, group = layout:unpack(payload)
  note.new, note.old, note.pid, note.segment = at_most(new), at_most(old), pid, SEGMENTS[group]
  note.adapter = ("%x:%d"):format(adapter, physical)
  return note.segment and note
end

---Splits one id's events at each start of a process.
---@param notes TraceNote[] in the order of time
---@return { name: string?, began: number, notes: TraceNote[] }[]
local function lifetimes(notes)
  local all = { { began = 0, notes = {} } }
  for _, note in ipairs(notes) do
    if note.kind == "start" then
      all[#all + 1] = { began = note.ms, notes = {} }
    end
    local latest = all[#all]
    latest.name = latest.name or note.name
    latest.notes[#latest.notes + 1] = note.adapter and note
  end
  return all
end

---What each segment had before its first event, which tells that as its old value.
---@param notes TraceNote[]
---@return table<string, MemoryFigure> by adapter and segment
local function first_figures(notes)
  local used, figures = {}, {}
  for _, note in ipairs(notes) do
    used[note.adapter] = used[note.adapter] or note.kind == "usage"
  end
  for at = #notes, 1, -1 do
    local note = notes[at]
    if used[note.adapter] then
      local key = note.adapter .. " " .. note.segment
      figures[key] = figures[key] or { adapter = note.adapter, segment = note.segment, usage = 0 }
      figures[key][note.kind] = (note.kind == "usage" or note.old > 0) and note.old or nil
    end
  end
  return figures
end

---@param notes TraceNote[] of one lifetime
---@param began number
---@return MemoryEvent[]
---@return string[] warnings
local function follow(notes, began)
  local first, current = first_figures(notes), {}
  local seen, events, warnings, gaps = changes.new(), {}, {}, 0
  local function change(key, field, bytes, ms)
    current[key] = tables.merge(current[key] or first[key], { [field] = bytes })
    local figures = tables.map(tables.keys(current), function(known)
      return current[known]
    end)
    tables.append(events, seen:note(figures, ms / 1000))
  end
  for _, key in ipairs(tables.keys(first)) do
    if first[key].usage > 0 then
      change(key, "usage", first[key].usage, began)
      warnings[1] = run_doubts.OPENING.partial_trace
        .. "began after the process took memory, so a segment that never changed "
        .. "is missing; start the trace first"
    end
  end
  for _, note in ipairs(notes) do
    local key = note.adapter .. " " .. note.segment
    if first[key] then
      local held = (current[key] or first[key]).usage
      if note.kind == "usage" and note.old ~= held then
        gaps = gaps + 1
        -- The missing event's value is still known, and may be the peak.
        change(key, "usage", math.max(note.old --[[@as integer]], held), note.ms)
      end
      change(key, note.kind, note.new, note.ms)
    end
  end
  if gaps > 0 then
    local warning = run_doubts.OPENING.partial_trace
      .. "lacks at least %s of the process's usage, so a peak may be missing"
    warnings[#warnings + 1] = warning:format(text.count(gaps, "change"))
  end
  return events, warnings
end

---@param path string
---@return TracedProcess[]? processes by id, and then by time; those with a usage event
---@return EtlSummary|string summary or the problem, which names the file
function etl_processes.read(path)
  local by_pid, count = {}, 0
  local summary, problem = etl_file.walk(path, KINDS, function(event)
    local note = read_note(event)
    if not note then
      return ("event %d does not have the fields that it should"):format(event.id)
    end
    count = count + 1
    note.order, by_pid[note.pid] = count, by_pid[note.pid] or {}
    table.insert(by_pid[note.pid], note)
  end)
  if not summary then
    return nil, problem --[[@as string]]
  end
  local pids, processes = tables.keys(by_pid), {}
  table.sort(pids)
  for _, pid in ipairs(pids) do
    -- Each processor has buffers of its own.
    table.sort(by_pid[pid], function(a, b)
      return a.ms < b.ms or (a.ms == b.ms and a.order < b.order)
    end)
    for _, life in ipairs(lifetimes(by_pid[pid])) do
      local events, warnings = follow(life.notes, life.began)
      if events[1] then
        processes[#processes + 1] =
          { pid = pid, name = life.name, events = events, warnings = warnings }
      end
    end
  end
  return processes, summary
end

return etl_processes
