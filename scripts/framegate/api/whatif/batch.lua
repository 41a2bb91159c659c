-- Measures a sweep's points in turns, as many at a time as memory allows.

local attempt = require "framegate.api.whatif.attempt"
local context = require "framegate.measure.context"
local native = require "framegate.native"
local program = require "framegate.measure.program"
local program_run = require "framegate.measure.program.program_run"
local sampling = require "framegate.measure.scene.sampling"
local scene_run = require "framegate.measure.scene.scene_run"
local turns = require "framegate.analysis.compare.turns"

local batch = {}

local MOST_AT_ONCE = 64

---@class Point
---@field scene fg.Scene?
---@field plan RunPlan
---@field params table<string, any>
---@field values any[]
---@field stop Stop? why it was not measured
---@field measurement Measurement?
---@field trial Trial?
---@field samples native.Samples?

---@class Batch
---@field open Point[]
local Batch = {}
Batch.__index = Batch

function Batch:__close()
  for _, point in ipairs(self.open) do
    point.trial:close()
  end
end

---Does one step for each point that is still sound, in a new order every time.
---@param step fun(point: Point)
function Batch:each(step)
  local open = self.open
  for last = #open, 2, -1 do
    local other = turns.random(last)
    open[last], open[other] = open[other], open[last]
  end
  for _, point in ipairs(open) do
    point.stop = point.stop or attempt.point(step, point)
    if point.stop then
      point.trial:close()
    end
  end
end

---Sets up points until memory is full.
---@param points Point[]
---@param first integer
---@param room number bytes
---@return integer next the first point that is left for another batch
function Batch:fill(points, first, room)
  for number = first, #points do
    local point = points[number]
    if room <= 0 or #self.open == MOST_AT_ONCE then
      return number
    elseif not point.stop then
      local stop, opened = attempt.point(scene_run.open, point.scene, point.plan)
      if stop and stop.exhausted and self.open[1] then
        return number
      end
      point.stop, point.trial, point.samples = stop, opened, native.samples.new()
      self.open[#self.open + 1] = opened and point
      room = room - (opened and opened.running.source:memory() or 0)
    end
  end
  return #points + 1
end

---@param name string
---@param frames integer
function Batch:measure(name, frames)
  self:each(function(point)
    point.trial:warm_up()
    point.trial.running.source:drain()
  end)
  for index = 1, frames do
    context.progress(name, index - 1, frames)
    self:each(function(point)
      point.trial.running:step(point.trial.mode, index, point.samples)
      point.trial.running.source:drain()
    end)
  end
  self:each(function(point)
    sampling.replace_dropped(point.trial.running, point.trial.mode, point.samples, frames)
    point.measurement = point.trial:conclude(point.trial:data(point.samples, true))
  end)
end

---One after the other, since a program's memory is not known until it runs.
---@param points Point[]
---@return integer batches
local function measure_programs(points)
  for _, point in ipairs(points) do
    if not point.stop then
      point.stop, point.measurement = attempt.point(program_run.measure, point.scene, point.plan)
    end
  end
  return #points
end

---Gives each point a measurement or a stop.
---@param points Point[]
---@param room number bytes of resources that may be alive together
---@return integer batches
function batch.measure(points, room)
  for _, point in ipairs(points) do
    if point.scene and program.of(point.scene) then
      return measure_programs(points)
    end
  end
  scene_run.prepare()
  local first, batches = 1, 0
  while first <= #points do
    local current <close> = setmetatable({ open = {} }, Batch)
    first = current:fill(points, first, room)
    current:measure(points[1].plan.name, points[1].plan.frames)
    batches = batches + (current.open[1] and 1 or 0)
  end
  return batches
end

return batch
