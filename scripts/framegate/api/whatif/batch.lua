-- Measures a sweep's points in turns, as many at a time as memory allows.

local attempt = require "framegate.api.whatif.attempt"
local context = require "framegate.measure.context"
local run_list = require "framegate.measure.run_list"
local turns = require "framegate.analysis.compare.turns"

local batch = {}

local MOST_AT_ONCE = 64

---@class Point
---@field work Workload?
---@field plan RunPlan
---@field listed ListedRun
---@field params table<string, any>
---@field values any[]
---@field stop Stop? why it was not measured
---@field measurement Measurement?
---@field side SweepSide?

---@class Batch
---@field open Point[]
local Batch = {}
Batch.__index = Batch

function Batch:__close()
  for _, point in ipairs(self.open) do
    point.side:close()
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
      point.side:close()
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
      local stop, side = attempt.point(point.work.open_turns, point.work, point.plan)
      if side then
        point.side = side
        table.insert(self.open, point)
        room = room - side:memory()
      elseif stop and stop.exhausted and self.open[1] then
        return number -- it may fit once the others are gone
      end
      point.stop = stop
    end
  end
  return #points + 1
end

---@param name string
---@param frames integer
function Batch:measure(name, frames)
  self:each(function(point)
    point.side:warm_up()
  end)
  for index = 1, frames do
    context.progress(name, index - 1, frames)
    self:each(function(point)
      point.side:turn(index)
    end)
  end
  self:each(function(point)
    point.measurement = point.side:conclude()
  end)
end

---@param points Point[]
---@return integer batches
local function measure_one_by_one(points)
  for _, point in ipairs(points) do
    if not point.stop then
      point.stop, point.measurement =
        attempt.point(run_list.measure, point.listed, point.work, point.plan)
    end
  end
  return #points
end

---Gives each point a measurement or a stop.
---@param work Workload that the points are of
---@param points Point[]
---@param room number bytes of resources that may be alive together
---@return integer batches
function batch.measure(work, points, room)
  if context.server or not work.memory_is_known then
    return measure_one_by_one(points)
  end
  local first, batches = 1, 0
  while first <= #points do
    local current <close> = setmetatable({ open = {} }, Batch)
    first = current:fill(points, first, room)
    current:measure(points[1].plan.name, points[1].plan.frames)
    if current.open[1] then
      batches = batches + 1
    end
  end
  return batches
end

return batch
