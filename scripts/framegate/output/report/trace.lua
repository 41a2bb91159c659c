-- Chrome's trace JSON, for Perfetto. A test is a process, with a CPU track, a GPU track and counters
-- for each of its runs. Every run starts at 0, so that runs can be compared by eye.

local analyses = require "framegate.output.report.analyses"
local findings = require "framegate.output.report.findings"
local names = require "framegate.output.report.names"
local native = require "framegate.native"
local results = require "framegate.results"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local wording = require "framegate.results.wording"

local trace = {}

-- A counter of a longer run keeps only the lowest and the highest frame of each of this many stretches.
local STRETCHES = 2000

---@class TraceProcess
---@field events table[] of the whole trace
---@field pid integer
---@field tid integer the last one given out, in the whole trace
local Process = {}
Process.__index = Process

---Eighths of a microsecond are exact in binary and in whole nanoseconds, so no reader's rounding
---can push a slice's end past its parent's.
---@param ms number
---@return number
local function microseconds(ms)
  return math.floor(ms * 8000 + 0.5) / 8
end

---Adds an event to the current track.
---@param event table
function Process:add(event)
  event.pid, event.tid, event.ts = self.pid, self.tid, event.ts or 0
  self.events[#self.events + 1] = event
end

---@param name string
function Process:start_track(name)
  self.tid = self.tid + 1
  self:add { ph = "M", name = "thread_name", args = { name = name } }
  self:add { ph = "M", name = "thread_sort_index", args = { sort_index = self.tid } }
end

---Starts the next process, with a mark that holds its verdict.
---@param name string
---@param args { status: Status }
function Process:start(name, args)
  name = wording.LABELS[args.status] .. " " .. name
  self.pid = self.tid + 1 -- as in Linux, a process has the number of its first thread
  self:start_track "verdict"
  self:add { ph = "M", name = "process_name", args = { name = name } }
  self:add { ph = "M", name = "process_sort_index", args = { sort_index = self.pid } }
  self:add { ph = "i", s = "t", cat = "verdict", name = name, args = args }
end

---The GPU's clock is not tied to the CPU's, so a frame is put at the earliest that it can have run:
---when the CPU began it, or when the one before it ended.
---@param run RunDocument
---@param clock "cpu"|"gpu"
function Process:add_slices(run, clock)
  local free_from = 0
  for _, timeline in ipairs(run.timelines) do
    local origin = math.max(microseconds(timeline.began), free_from)
    -- By depth: the part of the enclosing slice that is still free.
    local room = { [0] = { from = origin, to = math.huge } }
    for _, span in ipairs(timeline.spans) do
      local section = run.sections[span.section]
      local first, last = span[clock .. "_start"], span[clock .. "_end"]
      local outer = room[section.depth]
      if first and last and outer then
        local from = math.min(math.max(origin + microseconds(first), outer.from), outer.to)
        local to = math.min(math.max(origin + microseconds(last), from), outer.to)
        outer.from = to
        room[section.depth + 1] = { from = from, to = to }
        self:add {
          ph = "X",
          cat = clock,
          name = text.line(section.name),
          ts = from,
          dur = to - from,
          args = { frame = timeline.frame, path = text.line(section.path) },
        }
      end
    end
    free_from = room[0].from
  end
end

---@param summary Summary
---@param frame integer
---@return number
local function sample(summary, frame)
  return summary.samples and summary.samples[frame] or summary.min
end

---When each frame began. Only some frames have a timeline; the others follow from `frame_time`.
---@param run RunDocument
---@return number[] ms
local function frame_starts(run)
  local starts, interval = { 0 }, run.sections[1].metrics.frame_time
  for _, timeline in ipairs(run.timelines) do
    starts[timeline.frame] = timeline.began
  end
  for frame = 2, run.frames do
    if not starts[frame] then
      local elapsed = interval and sample(interval, frame) or 0
      starts[frame] = starts[frame - 1] + elapsed
    end
  end
  for frame = run.frames - 1, 1, -1 do
    starts[frame] = math.min(starts[frame], starts[frame + 1])
  end
  return starts
end

---@param summary Summary
---@param frames integer
---@return integer[] frames in order; some may repeat
local function frames_to_keep(summary, frames)
  local length, kept = math.ceil(frames / STRETCHES), { 1 }
  for first = 1, frames, length do
    local low, high = first, first
    for frame = first + 1, math.min(first + length - 1, frames) do
      if sample(summary, frame) < sample(summary, low) then
        low = frame
      end
      if sample(summary, frame) > sample(summary, high) then
        high = frame
      end
    end
    tables.append(kept, { math.min(low, high), math.max(low, high) })
  end
  return kept
end

---The whole frame's metrics, but for those that are 0 throughout.
---@param run RunDocument
---@param title string
function Process:add_counters(run, title)
  local starts, summaries = frame_starts(run), run.sections[1].metrics
  for _, metric in ipairs(tables.keys(summaries)) do
    local summary = summaries[metric]
    local previous, last -- the value and the frame of the latest event
    local function add(frame)
      previous, last = sample(summary, frame), frame
      self:add {
        ph = "C",
        name = title .. ": " .. text.line(metric),
        ts = microseconds(starts[frame]),
        args = { [run.units[metric]] = previous },
      }
    end
    if summary.max > 0 and metric ~= "entries" then
      for _, frame in ipairs(frames_to_keep(summary, run.frames)) do
        if sample(summary, frame) ~= previous then
          add(frame)
        end
      end
      if last ~= run.frames then
        add(run.frames)
      end
    end
  end
end

---@param document Results
---@return string
function trace.render(document)
  local process = setmetatable({ events = {}, pid = 0, tid = 0 }, Process)
  for _, problem in ipairs(results.problems(document)) do
    process:start("outside the tests", { status = problem.status, message = wording.stop(problem) })
  end
  for _, test in ipairs(document.tests) do
    local device, distinct = document.invocations[test.invocation].device, names.distinct()
    local analysed, warnings = analyses.all_lines(test), findings.warnings(test)
    local loaded = wording.loaded_files(test)
    process:start(names.test(document, test), {
      files = loaded[1] and table.concat(loaded, "\n"),
      analyses = analysed[1] and table.concat(analysed, "\n"),
      warnings = warnings[1] and table.concat(warnings, "\n"),
      status = test.status,
      place = wording.place(test),
      device = device and wording.device(device),
      message = test.status ~= "passed" and findings.faults(test) or nil,
    })
    for _, run in ipairs(test.runs) do
      local title = distinct(names.run(run))
      process:start_track("CPU: " .. title)
      process:add_slices(run, "cpu")
      if not run.unavailable.gpu then
        process:start_track("GPU: " .. title)
        process:add_slices(run, "gpu")
      end
      process:add_counters(run, title)
    end
  end
  local notes = wording.removed_tests(document)
  tables.append(notes, wording.warnings(document))
  local whole = {
    displayTimeUnit = "ms",
    traceEvents = process.events,
    otherData = notes[1] and { notes = table.concat(notes, "\n") },
  }
  return native.json.encode(whole) .. "\n"
end

return trace
