-- The scene in the viewer. A new version replaces the running one only once it has drawn frames, so
-- a mistake costs nothing but its message.

local errors = require "framegate.util.errors"
local file_changes = require "framegate.util.file_changes"
local files = require "framegate.util.files"
local history = require "framegate.worker.view.history"
local loader = require "framegate.worker.view.loader"
local metrics = require "framegate.results.metrics"
local native = require "framegate.native"
local parameters = require "framegate.worker.view.parameters"
local scene_run = require "framegate.measure.scene.scene_run"
local suggest = require "framegate.util.suggest"
local tables = require "framegate.util.tables"

local now = native.system.now

local stage = {}

local WARMUP_FRAMES = 3

---@class Version
---@field scene fg.Scene with its own defaults
---@field sets Sets
---@field plan RunPlan
---@field trial Trial? nil once it has failed
---@field steerable table<string, boolean> parameters that can change without a new setup
---@field world ScriptWorld
---@field frames integer that it has run

---@class Stage
---@field name string the command's SCENE
---@field seconds number that a version may take to start
---@field current Version
---@field fallback Version? the one before a reload, until the new one has run for a while
---@field index integer of the frame on screen
---@field history History
---@field files Watched
---@field listener ReadListener adds each file that is read to `files`
local Stage = {}
Stage.__index = Stage

---Like errors.catch, but an endless loop in a script is an error too.
---@param seconds number
---@param fn function
---@return Stop?
local function catch_within(seconds, fn)
  local deadline = now() + seconds
  debug.sethook(function()
    if now() > deadline then
      debug.sethook()
      errors.raise("the scene did not start within %g s; --timeout allows more", seconds)
    end
  end, "", 100000)
  local stop = errors.catch(fn)
  debug.sethook()
  return stop
end

---@param version Version?
local function close(version)
  if version and version.trial then
    version.trial:close()
    version.trial = nil
  end
end

---@param version Version
---@param label string?
function Stage:adopt(version, label)
  self.current = version
  self.history:begin(label)
end

---@param choose fun(): fg.Scene, Sets
---@param plan RunPlan
---@return Stop? stop
---@return Version version
function Stage:start(choose, plan)
  local version, world = { plan = plan, frames = 0 }, loader.remember()
  native.breadcrumbs.mark("setting up " .. self.name)
  local stop = catch_within(self.seconds, function()
    version.scene, version.sets = choose()
    version.trial =
      scene_run.open(version.scene(parameters.parse(version.scene, version.sets)), plan)
    local running = version.trial.running
    version.steerable = parameters.read_by(running.frame.params, function()
      for _ = 1, WARMUP_FRAMES do
        running:step(version.trial.mode, math.max(1, self.index))
      end
    end)
    running.source:drain()
  end)
  native.breadcrumbs.mark("viewing " .. self.name)
  if stop then
    close(version)
    loader.restore(world)
  else
    version.sets, version.world = parameters.needed(version.scene, version.sets), loader.remember()
  end
  return stop, version
end

---@param name string
---@param sets Sets
---@param plan RunPlan
---@param seconds number
---@return Stage? stage
---@return Stop? stop
function stage.open(name, sets, plan, seconds)
  local self = setmetatable({
    name = name,
    seconds = seconds,
    index = 0,
    history = history.new(),
    files = file_changes.new(),
  }, Stage)
  self.listener = files.listen(function(path)
    self.files:add(path)
  end)
  local stop, version = self:start(function()
    local scene = loader.load(name)
    for _, given in ipairs(tables.keys(sets)) do
      if scene.params[given] == nil then
        errors.raise("--set: %s", suggest.unknown("parameter", given, tables.keys(scene.params)))
      end
    end
    return scene, sets
  end, plan)
  self:adopt(version)
  return not stop and self or nil, stop
end

function Stage:__close()
  self.listener:close()
  close(self.current)
  close(self.fallback)
end

---Reads every file again.
---@return Stop?
function Stage:reload()
  local earlier, old = self.files, self.current
  self.files = file_changes.new()
  local stop, version = self:start(function()
    local scene = loader.load(self.name)
    return scene, parameters.needed(scene, old.sets)
  end, old.plan)
  if stop then
    for path in pairs(earlier.stamps) do
      self.files:add(path) -- it may have stopped before it came to them
    end
    self.files:add_folders()
    return stop
  end
  if old.trial then
    close(self.fallback)
    self.fallback = old
  end
  self:adopt(version, "reload")
end

---Sets the scene up again with other parameters, or at another size.
---@param sets Sets
---@param label string
---@param size integer[]?
---@return Stop?
function Stage:change(sets, label, size)
  local old = self.current
  local stop, version = self:start(function()
    return old.scene, sets
  end, tables.merge(old.plan, { size = size }))
  if not stop then
    close(old)
    close(self.fallback)
    self.fallback = nil
    self:adopt(version, label)
  end
  return stop
end

---Changes parameters in place, if the scene reads them all in every frame.
---@param changes Sets
---@return boolean done
function Stage:steer(changes)
  local version = self.current
  for name in pairs(changes) do
    if not (version.trial and version.steerable[name]) then
      return false
    end
  end
  for name, value in pairs(parameters.parse(version.scene, changes)) do
    version.trial.running.frame.params[name] = value
  end
  version.sets = parameters.needed(version.scene, tables.merge(version.sets, changes))
  self.history:begin()
  return true
end

---@param version Version
---@param samples native.Samples
---@param epoch Epoch
local function describe(version, samples, epoch)
  epoch.names = version.trial.running.source:paths()
  if not next(epoch.unavailable) and samples:count() > 0 then
    epoch.unavailable = version.trial:data(samples, false).unavailable
    for _, metric in ipairs(metrics.all) do
      if metric.not_in_turns or metric.pipeline then
        epoch.unavailable[metric.name] = "the viewer does not measure it"
      end
    end
  end
end

---Measures one frame, alone on the GPU.
---@param index integer
---@return Stop?
function Stage:step(index)
  local version, samples = self.current, native.samples.new()
  local stop = errors.catch(function()
    version.trial.running:step(version.trial.mode, index, samples)
    version.trial.running.source:drain()
  end)
  self.index = index
  if stop then
    close(version)
    if self.fallback then
      loader.restore(self.fallback.world)
      self:adopt(self.fallback, "error")
      self.fallback = nil
    end
    return stop
  end
  describe(version, samples, self.history.epoch)
  self.history:add(index, samples)
  version.frames = version.frames + 1
  if version.frames == history.WINDOW then
    close(self.fallback)
    self.fallback = nil
  end
end

return stage
