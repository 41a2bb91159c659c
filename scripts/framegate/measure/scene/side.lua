-- A scene in this process as one side of a comparison.

local native = require "framegate.native"
local program = require "framegate.measure.program"
local program_side = require "framegate.measure.program.side"
local scene_run = require "framegate.measure.scene.scene_run"
local turn_samples = require "framegate.analysis.compare.turn_samples"

local side = {}

---@class LocalSide: Side
---@field trial Trial
---@field samples native.Samples
---@field turns integer
---@field wanted string[]?
local LocalSide = {}
LocalSide.__index = LocalSide

function LocalSide:__close()
  self.trial:close()
end

---@param scene fg.Scene
---@param plan RunPlan
---@param wanted string[]? the metrics to take; all by default
---@return Side
function side.open(scene, plan, wanted)
  if program.of(scene) then
    return program_side.open(scene, plan, wanted)
  end
  return setmetatable({
    trial = scene_run.open(scene, plan),
    samples = native.samples.new(),
    turns = 0,
    wanted = wanted,
  }, LocalSide)
end

function LocalSide:turn(index, measured)
  local running = self.trial.running
  self.turns = self.turns + (measured and 1 or 0)
  running:step(self.trial.mode, index, measured and self.samples or nil, self.turns)
  running.source:drain()
end

function LocalSide:take()
  local data = self.samples:count() > 0 and self.trial:data(self.samples, true) or nil
  local taken = turn_samples.of(self.samples, data, self.turns, self.wanted)
  taken.mode = self.trial.mode
  self.trial.running:finish()
  return taken
end

return side
