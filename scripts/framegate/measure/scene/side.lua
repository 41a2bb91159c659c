-- A scene that draws its frames in turns with others: one side of a comparison, or a point of a sweep.

local native = require "framegate.native"
local sampling = require "framegate.measure.scene.sampling"
local scene_run = require "framegate.measure.scene.scene_run"
local turn_samples = require "framegate.analysis.compare.turn_samples"

local scene_side = {}

---@class SceneSide: Side
---@field run SceneRun
---@field samples native.Samples
---@field turns integer measured so far
local SceneSide = {}
SceneSide.__index = SceneSide

---@param scene fg.Scene
---@param plan RunPlan
---@return SceneSide
function scene_side.open(scene, plan)
  local self = { run = scene_run.open(scene, plan), samples = native.samples.new(), turns = 0 }
  return setmetatable(self, SceneSide)
end

function SceneSide:close()
  self.run:close()
end
SceneSide.__close = SceneSide.close

---@return integer bytes of its resources
function SceneSide:memory()
  return self.run.running.source:memory()
end

function SceneSide:warm_up()
  self.run:warm_up()
  self.run.running.source:drain()
end

function SceneSide:turn(index, measured)
  local running = self.run.running
  if measured then
    self.turns = self.turns + 1
    running:step(self.run.mode, index, self.samples, self.turns)
  else
    running:step(self.run.mode, index)
  end
  running.source:drain()
end

function SceneSide:collect(wanted)
  local data
  if self.samples:count() > 0 then
    data = self.run:data(self.samples, true)
  end
  local collected = turn_samples.of(self.samples, data, self.turns, wanted)
  collected.mode = self.run.mode
  self.run.running:finish()
  return collected
end

---The whole measurement, for a side that has had a turn for each frame of its run.
---@return Measurement
function SceneSide:conclude()
  sampling.replace_dropped(self.run.running, self.run.mode, self.samples, self.turns)
  return self.run:conclude(self.run:data(self.samples, true))
end

return scene_side
