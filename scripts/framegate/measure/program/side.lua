-- A program as one side of a comparison. It waits at each swap until it is given a turn.

local context = require "framegate.measure.context"
local device_choice = require "framegate.measure.program.device_choice"
local experiment_results = require "framegate.results.experiments"
local experiments = require "framegate.measure.program.experiments"
local failure_report = require "framegate.measure.program.failure_report"
local filepath = require "framegate.util.filepath"
local last_picture = require "framegate.measure.program.last_picture"
local launch = require "framegate.measure.program.launch"
local memory = require "framegate.measure.program.memory"
local native = require "framegate.native"
local pipelines = require "framegate.measure.program.pipelines"
local proc = require "framegate.util.proc"
local program = require "framegate.measure.program"
local program_faults = require "framegate.results.program_faults"
local readings = require "framegate.measure.readings"
local run_options = require "framegate.measure.run_options"
local run_warnings = require "framegate.results.run_warnings"
local stream_collector = require "framegate.measure.stream_collector"
local stream_measurement = require "framegate.measure.stream_measurement"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local timing = require "framegate.measure.timing"
local turn_samples = require "framegate.analysis.compare.turn_samples"
local warnings = require "framegate.measure.program.warnings"

local now = native.system.now

local program_side = {}

-- A program that exits before its run's last frame must have had this many measured.
local LEAST_FRAMES = 8

---@class ProgramFiles What a side's program was made of, to tell whether both sides are the same.
---@field executable string?
---@field libraries string[]
---@field inputs string[] the files and folders that its arguments and `env` name
---@field cwd string?
---@field has_own_cwd boolean
---@field has_clock boolean a fixed one
---@field invocation string a digest of its arguments and `env`

---@class ProgramSide: Side
---@field running ProgramProcess
---@field timer Timing
---@field plan RunPlan
---@field waiting StreamSource[] those that have sent a frame, and stand still
---@field turn_began number
---@field lead_ms number[] by frame: from its turn to its first call, which is the program's own work
---@field libraries string[]?
local ProgramSide = {}
ProgramSide.__index = ProgramSide

-- The corner of the screen that this process gave to its last side.
local last_corner = "bottom-right"

---Two sides that run at once are started one after the other, or by the two workers of --against.
---@param plan RunPlan
---@return string
local function next_corner(plan)
  local is_first = last_corner == "bottom-right"
  if plan.has_own_process then
    is_first = context.settings.base ~= nil
  end
  last_corner = is_first and "top-left" or "bottom-right"
  return last_corner
end

function ProgramSide:__close()
  self.running:close()
end

---Starts the program, and does not wait for it.
---@param description Program
---@param plan RunPlan
---@return ProgramSide
function program_side.open(description, plan)
  local self = setmetatable(
    { timer = timing.new(plan), plan = plan, waiting = {}, turn_began = math.huge, lead_ms = {} },
    ProgramSide
  )
  local collector = stream_collector.new {
    frames = plan.to_exit and math.huge or plan.frames,
    warmup = plan.warmup or run_options.WARMUP,
    start = description.start,
    passes = description.passes,
    by_identity = true,
    keeps_details = description.alteration ~= nil,
    picture_at = plan.picture_at,
    on_frame = function(source, began, index)
      table.insert(self.waiting, source)
      if index then
        self.lead_ms[index] = math.max(0, began - self.turn_began) * 1000
      end
    end,
  }
  local wanted = pipelines.variables(plan)
  wanted.FRAMEGATE_TURNS, wanted.FRAMEGATE_CORNER = "1", next_corner(plan)
  self.running = launch.start(description, collector, self.timer, wanted)
  return self
end

---@return boolean
function ProgramSide:may_end()
  local least = self.plan.to_exit and 1 or LEAST_FRAMES
  return self.running.ending == "exit 0" and self.running.collector.stored >= least
end

---Gives turns until there are enough frames.
---@param enough fun(collector: StreamCollector): any
---@return boolean enough false if the program came to its end first
function ProgramSide:advance(enough)
  local running, collector = self.running, self.running.collector
  while not enough(collector) do
    if running:is_over() and self:may_end() then
      return false
    end
    local seen, longest_waiting = collector.seen, table.remove(self.waiting, 1)
    self.turn_began = longest_waiting and now() or math.huge
    running:give_turn(longest_waiting)
    local came = running:await(function()
      return collector.seen > seen
    end, true)
    if not came and self:may_end() then
      return false
    elseif not came then
      running:fail(failure_report.ending(running.ending))
    elseif not self.waiting[#self.waiting].takes_turns then
      running:fail "cannot take turns, since its frames come through a pipe"
    end
  end
  return true
end

---@param pid integer?
---@return string[] paths
local function libraries_of(pid)
  return tables.filter(pid and proc.own:libraries(pid) or {}, function(path)
    local name = filepath.name(path)
    return name ~= native.preload.NAME and name ~= native.preload.CLOCK_NAME
  end)
end

function ProgramSide:start()
  self:advance(function(collector)
    return collector.started
  end)
  self.libraries = libraries_of(self.running.of_source[self.waiting[#self.waiting]].pid)
end

function ProgramSide:warm_up(frames)
  local window = self.running.collector.window
  window.warmup = math.max(window.warmup, frames)
  self:advance(function(collector)
    return collector.warmup >= frames
  end)
end

function ProgramSide:turn(index)
  return self:advance(function(collector)
    return collector.stored >= index
  end)
end

function ProgramSide:finish(wanted)
  local running, collector = self.running, self.running.collector
  local measured_frames = collector.samples:count()
  if
    measured_frames == 0
    or run_warnings.too_many_drops(collector.stored - measured_frames, collector.stored)
  then
    running:fail(
      "had too many frames voided: " .. run_warnings.count_drops(collector.samples:dropped())
    )
  end
  local source = collector.sources[1]
  local sender = running.of_source[source]
  local is_read_outside = source.preloaded and not collector.memory.began
  local monitor = is_read_outside and memory.monitor_of(source, sender.pid --[[@as integer]])
  running:close()

  local measured = stream_measurement.new(collector, self.timer, self.plan.name)
  measured.scene, measured.params = running.program.name, running.program.params
  device_choice.verify(running.program, collector.sources, measured)
  experiments.add_outcomes(running.program, collector, measured)
  measured.data:mark_measured_in_turns()
  pipelines.compile(collector, measured, self.plan)
  if self.plan.picture_at then
    measured.picture, measured.picture_problem = last_picture.of(collector)
  end
  if monitor then
    readings.add_one_memory_reading(measured.data, monitor)
  end
  local samples = turn_samples.of(measured, collector.stored, wanted)
  samples.program = {
    executable = sender.executable,
    libraries = self.libraries or {},
    inputs = program.named_files(running.program, 2),
    cwd = native.system.real_path(running.program.cwd),
    has_own_cwd = running.program.has_own_cwd,
    has_clock = running.program.clock ~= nil,
    invocation = text.digest(program.invocation(running.program)),
  }
  samples.warnings = tables.filter(measured.warnings, program_faults.is_fault)
  tables.append(samples.warnings, experiment_results.warnings(measured.experiments or {}))
  if self.plan.sized then
    tables.append(samples.warnings, { warnings.other_size(self.plan.size, measured.size) })
  end
  -- A frame's `cpu` begins at its first call, and a game's logic mostly comes before that.
  local cpu = samples.values.frame.cpu or {}
  for frame, ms in ipairs(cpu) do
    cpu[frame] = ms + self.lead_ms[frame]
  end
  return samples, measured
end

return program_side
