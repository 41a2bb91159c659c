-- A scene that draws its frames in turns with others: one side of a comparison, or a point of a sweep.

local device = require "framegate.measure.device"
local memory_monitor = require "framegate.measure.memory.monitor"
local native = require "framegate.native"
local readings = require "framegate.measure.readings"
local sampling = require "framegate.measure.scene.sampling"
local scene_run = require "framegate.measure.scene.scene_run"
local turn_samples = require "framegate.analysis.compare.turn_samples"

local scene_side = {}

---@class SceneSide: SweepSide
---@field run SceneRun
---@field samples native.Samples
---@field frames integer measured so far
local SceneSide = {}
SceneSide.__index = SceneSide

---@param scene fg.Scene
---@param plan RunPlan
---@param altered Experiments?
---@return SceneSide
function scene_side.open(scene, plan, altered)
  local run = scene_run.open(scene, plan, altered)
  local self = { run = run, samples = native.samples.new(), frames = 0 }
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

function SceneSide:start() end -- it was set up when it was opened

---@param frames integer? nil warms up as a run on its own does
function SceneSide:warm_up(frames)
  local run = self.run
  if not frames then
    run:warm_up()
  end
  while run.warmup < (frames or 0) do
    run.running:step(run.mode, 1)
    run.warmup = run.warmup + 1
  end
  run.running.source:drain()
end

function SceneSide:turn(index)
  self.frames = index
  self.run.running:step(self.run.mode, index, self.samples)
  self.run.running.source:drain()
  return true
end

---@return Measurement
function SceneSide:conclude()
  sampling.replace_dropped(self.run.running, self.run.mode, self.samples, self.frames)
  local data = self.run:data(self.samples, true)
  if self.run.plan.has_own_process then
    readings.add_one_memory_reading(data, memory_monitor.start(device.get(self.run.plan.api)))
  end
  return self.run:conclude(data)
end

function SceneSide:finish(wanted)
  local measured = self:conclude()
  return turn_samples.of(measured, self.frames, wanted), measured
end

return scene_side
