-- A program as one side of a comparison. It waits at each swap until it is given a turn.

local errors = require "framegate.util.errors"
local failure_report = require "framegate.measure.program.failure_report"
local program = require "framegate.measure.program"
local program_process = require "framegate.measure.program.process"
local stream_collector = require "framegate.measure.stream_collector"
local tables = require "framegate.util.tables"
local timing = require "framegate.measure.program.timing"
local turn_samples = require "framegate.analysis.compare.turn_samples"

local side = {}

-- A program that exits within a round must have had this many measured turns.
local LEAST_TURNS = 8

---@class ProgramSide: Side
---@field session Session
---@field vouching Vouching
---@field waiting StreamSource[] those that have sent a frame, and stand still
---@field turns integer
---@field tag integer? of the frame that is being made, if it is measured
---@field index integer of the last measured frame, as a run would count it
---@field missed integer[] the turns that came after the program's exit
---@field wanted string[]?
local ProgramSide = {}
ProgramSide.__index = ProgramSide

function ProgramSide:__close()
  self.session:close()
end

---Lets the context that has waited longest go on, until a frame comes.
---@return boolean came false if the program has come to its end
function ProgramSide:advance()
  local running, next_up = self.session, table.remove(self.waiting, 1)
  if
    running:is_over()
    and running.recording.stored >= LEAST_TURNS
    and running.ending == "exit 0"
  then
    return false
  end
  local seen = running.recording.seen
  running:give_turn(next_up)
  local came = running:await(function()
    return running.recording.seen > seen
  end, true)
  if not came and (running.ending ~= "exit 0" or running.recording.stored < LEAST_TURNS) then
    running:fail(failure_report.ending(running.ending))
  elseif came and not self.waiting[#self.waiting].takes_turns then
    running:fail "cannot take turns, since its frames come through a pipe"
  end
  return came
end

---@param subject fg.Scene a program
---@param plan RunPlan
---@param wanted string[]? the metrics to take; all by default
---@return ProgramSide
function side.open(subject, plan, wanted)
  local vouching, wishes = timing.choose(plan)
  local record =
    stream_collector.new { frames = math.huge, warmup = 0, start = program.of(subject).start }
  local self = setmetatable({
    session = program_process.new(subject, record),
    vouching = vouching,
    waiting = {},
    turns = 0,
    index = 0,
    missed = {},
    wanted = wanted,
  }, ProgramSide)
  local _ <close> = errors.close_on_error(self)
  function record.choose(_, source)
    local tag = self.tag
    self.waiting[#self.waiting + 1], self.tag = source, nil
    return tag
  end
  self.session:start(tables.merge(wishes, { FRAMEGATE_TURNS = "1" }))
  repeat
    self:advance()
  until record.started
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
  self.missed[#self.missed + 1] = not self:advance() and self.turns or nil
end

function ProgramSide:take()
  local record = self.session.recording
  self.session:close()
  local data = record.samples:count() > 0 and record:data(self.vouching) or nil
  if data then
    data:mark_measured_in_turns()
  end
  local taken, source =
    turn_samples.of(record.samples, data, self.turns, self.wanted), record.sources[1]
  taken.origin = record:origin(self.vouching)
  taken.origin.executable = self.session.of_source[source].executable
  taken.mode = source.mode
  tables.append(taken.dropped, self.missed)
  return taken
end

return side
