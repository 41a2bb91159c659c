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

---The scene as one load of its files and one set of parameters made it.
---@class Version
---@field scene fg.Scene with its own defaults
---@field sets Sets
---@field plan RunPlan
---@field run SceneRun? nil once it has failed
---@field live_params table<string, boolean> parameters that can change without a new setup
---@field globals GlobalsSnapshot as its scripts left them
---@field frames integer that it has run

---@class Stage
---@field name string the command's SCENE
---@field seconds number that a version may take to start
---@field current Version
---@field fallback Version? the one before a reload, until the new one has run for a while
---@field index integer of the frame on screen
---@field history History
---@field files FileChanges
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
  if version and version.run then
    version.run:close()
    version.run = nil
  end
end

---@param version Version
---@param label string?
function Stage:adopt(version, label)
  self.current = version
  self.history:begin(label)
end

---Sets a new version up and runs its first frames, while the current one stays as it is.
---@param choose fun(): fg.Scene, Sets
---@param plan RunPlan
---@return Stop? stop
---@return Version version
function Stage:start(choose, plan)
  local version = { plan = plan, frames = 0 }
  local globals_before = loader.snapshot()
  native.breadcrumbs.mark("setting up " .. self.name)
  local stop = catch_within(self.seconds, function()
    version.scene, version.sets = choose()
    version.run = scene_run.open(version.scene(parameters.parse(version.scene, version.sets)), plan)
    local running = version.run.running
    version.live_params = parameters.read_by(running.frame.params, function()
      for _ = 1, WARMUP_FRAMES do
        running:step(version.run.mode, math.max(1, self.index))
      end
    end)
    running.source:drain()
  end)
  native.breadcrumbs.mark("viewing " .. self.name)
  if stop then
    close(version)
    loader.restore(globals_before)
  else
    version.sets = parameters.needed(version.scene, version.sets)
    version.globals = loader.snapshot()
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
  if stop then
    self.listener:close()
    return nil, stop
  end
  return self
end

function Stage:__close()
  self.listener:close()
  close(self.current)
  close(self.fallback)
end

---Reads every file again.
---@return Stop?
function Stage:reload()
  local earlier_files = self.files
  local old = self.current
  self.files = file_changes.new()
  local stop, version = self:start(function()
    local scene = loader.load(self.name)
    return scene, parameters.needed(scene, old.sets)
  end, old.plan)
  if stop then
    for path in pairs(earlier_files.stamps) do
      self.files:add(path) -- it may have stopped before it came to them
    end
    self.files:add_folders()
    return stop
  end
  if old.run then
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
function Stage:change_in_place(changes)
  local version = self.current
  for name in pairs(changes) do
    if not (version.run and version.live_params[name]) then
      return false
    end
  end
  for name, value in pairs(parameters.parse(version.scene, changes)) do
    version.run.running.frame.params[name] = value
  end
  version.sets = parameters.needed(version.scene, tables.merge(version.sets, changes))
  self.history:begin()
  return true
end

---Notes in the epoch which sections there are so far, and which metrics cannot be had.
---@param version Version
---@param samples native.Samples
---@param epoch Epoch
local function update_epoch(version, samples, epoch)
  epoch.names = version.run.running.source:paths()
  if not next(epoch.unavailable) and samples:count() > 0 then
    local data = version.run:data(samples, false)
    epoch.unavailable, epoch.mode = data.unavailable, version.run.mode
    epoch.timer_error_ms = data.timer_error_ms
    for _, metric in ipairs(metrics.all) do
      if metric.not_in_turns or metric.pipeline or metric.compiled then
        epoch.unavailable[metric.name] = "the viewer does not measure it"
      end
    end
  end
end

---Measures one frame, alone on the GPU.
---@param index integer
---@return Stop?
function Stage:step(index)
  local version = self.current
  local samples = native.samples.new()
  local stop = errors.catch(function()
    version.run.running:step(version.run.mode, index, samples)
    version.run.running.source:drain()
  end)
  self.index = index
  if stop then
    close(version)
    if self.fallback then
      loader.restore(self.fallback.globals)
      self:adopt(self.fallback, "error")
      self.fallback = nil
    end
    return stop
  end
  update_epoch(version, samples, self.history.epoch)
  self.history:add(index, samples)
  version.frames = version.frames + 1
  if version.frames == history.WINDOW then
    close(self.fallback)
    self.fallback = nil
  end
end

return stage
