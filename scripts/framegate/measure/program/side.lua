-- A program as one side of a comparison. It waits at each swap until it is given a turn.

local errors = require "framegate.util.errors"
local failure_report = require "framegate.measure.program.failure_report"
local program_process = require "framegate.measure.program.process"
local stream_collector = require "framegate.measure.stream_collector"
local stream_measurement = require "framegate.measure.stream_measurement"
local tables = require "framegate.util.tables"
local timing = require "framegate.measure.timing"
local turn_samples = require "framegate.analysis.compare.turn_samples"

local program_side = {}

-- A program that exits within a round must have had this many measured turns.
local LEAST_TURNS = 8

---@class ProgramSide: Side
---@field running ProgramProcess
---@field timer Timing
---@field waiting StreamSource[] those that have sent a frame, and stand still
---@field turns integer
---@field tag integer? of the frame that is being made, if it is measured
---@field index integer of the last measured frame, as a run would count it
---@field missed integer[] the turns that came after the program's exit
local ProgramSide = {}
ProgramSide.__index = ProgramSide

function ProgramSide:__close()
  self.running:close()
end

---Lets the context that has waited longest go on, until a frame comes.
---@return boolean came false if the program has come to its end
function ProgramSide:advance()
  local running, next_up = self.running, table.remove(self.waiting, 1)
  if
    running:is_over()
    and running.collector.stored >= LEAST_TURNS
    and running.ending == "exit 0"
  then
    return false
  end
  local seen = running.collector.seen
  running:give_turn(next_up)
  local came = running:await(function()
    return running.collector.seen > seen
  end, true)
  if not came and (running.ending ~= "exit 0" or running.collector.stored < LEAST_TURNS) then
    running:fail(failure_report.ending(running.ending))
  elseif came and not self.waiting[#self.waiting].takes_turns then
    running:fail "cannot take turns, since its frames come through a pipe"
  end
  return came
end

---@param description Program
---@param plan RunPlan
---@return ProgramSide
function program_side.open(description, plan)
  local self = setmetatable(
    { timer = timing.new(plan), waiting = {}, turns = 0, index = 0, missed = {} },
    ProgramSide
  )
  local function place(source)
    local tag = self.tag
    self.tag = nil
    table.insert(self.waiting, source)
    return tag
  end
  local window = { frames = math.huge, warmup = 0, start = description.start, place = place }
  self.running = program_process.new(description, stream_collector.new(window))
  local _ <close> = errors.close_on_error(self)
  self.running:start(tables.merge(self.timer:program_variables(), { FRAMEGATE_TURNS = "1" }))
  repeat
    self:advance()
  until self.running.collector.started
  return self
end

---A program cannot jump to a frame, so it runs through those before it.
function ProgramSide:turn(index, measured)
  if not measured then
    self:advance()
    return
  end
  for _ = self.index + 2, index do
    self:advance()
  end
  self.turns, self.index = self.turns + 1, math.max(index, self.index + 1)
  self.tag = self.turns
  if not self:advance() then
    table.insert(self.missed, self.turns)
  end
end

function ProgramSide:collect(wanted)
  local collector = self.running.collector
  self.running:close()
  local data
  if collector.samples:count() > 0 then
    data = stream_measurement.data(collector, self.timer)
    data:mark_measured_in_turns()
  end
  local collected = turn_samples.of(collector.samples, data, self.turns, wanted)
  local source = collector.sources[1]
  collected.origin = stream_measurement.origin(collector, self.timer)
  collected.origin.executable = self.running.of_source[source].executable
  collected.mode = source.mode
  tables.append(collected.dropped, self.missed)
  return collected
end

return program_side
