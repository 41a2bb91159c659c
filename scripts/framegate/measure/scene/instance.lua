-- A scene that has been set up on the device, and yields frames until it is closed.

local alteration = require "framegate.measure.scene.alteration"
local catalog = require "framegate.scene.shader.catalog"
local native = require "framegate.native"
local setup_warnings = require "framegate.scene.setup_warnings"
local tables = require "framegate.util.tables"

local instance = {}

---@class Instance
---@field scene fg.Scene
---@field api Api
---@field source native.Source
---@field state any what setup returned
---@field warnings string[] from setup
---@field shaders ShaderCatalog those that its script made
---@field alteration SceneAlteration?
---@field is_finished boolean? its `finish` has run, and may have put away what frames need
---@field draw_frame fun(state: any, frame: fg.Frame)
---@field frame fg.Frame reused, so that a frame makes no garbage
local Instance = {}
Instance.__index = Instance

---The caller closes its source, whether or not `set_up` succeeds.
---@param scene fg.Scene
---@param plan RunPlan
---@return Instance
function instance.open(scene, plan)
  local size = plan.size
  local frame = { width = size[1], height = size[2], params = tables.merge(scene.params) }
  local source = native.source.open(size[1], size[2], plan.api)
  if plan.compile_for then
    source:log_pipelines()
  end
  return setmetatable({
    scene = scene,
    draw_frame = scene.frame,
    api = plan.api,
    source = source,
    frame = frame,
  }, Instance)
end

function Instance:set_up()
  self.warnings = setup_warnings.collect()
  self.shaders = catalog.collect()
  local view = { width = self.frame.width, height = self.frame.height }
  self.state = self.scene.setup and self.source:call(self.scene.setup, self.frame.params, view)
  if self.state == nil then
    self.state = {}
  end
end

---Once, after `set_up`.
---@param entries AlterationEntry[]
---@return SceneAlteration
function Instance:alter(entries)
  self.alteration = alteration.start(self, entries)
  function self.draw_frame(state, frame)
    self.scene.frame(state, frame)
    self.alteration:reach_new_sections()
  end
  return self.alteration
end

---@param mode string
---@param index integer
---@param samples native.Samples? nil discards the frame
---@return integer entries into sections
function Instance:step(mode, index, samples)
  self.frame.index, self.frame.time = index, (index - 1) / 60
  return self.source:step(mode, index, samples, self.draw_frame, self.state, self.frame)
end

---An altered scene's `finish` is left out, since it would check results that were spoilt on purpose.
---@return boolean
function Instance:has_finish()
  return self.scene.finish ~= nil and not self.alteration
end

function Instance:finish()
  if self:has_finish() then
    self.is_finished = true
    self.source:call(self.scene.finish, self.state)
  end
end

return instance
