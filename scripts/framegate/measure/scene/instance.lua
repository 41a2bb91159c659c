-- A scene that has been set up on the device, and yields frames until it is closed.

local native = require "framegate.native"
local setup_warnings = require "framegate.scene.setup_warnings"
local tables = require "framegate.util.tables"

local instance = {}

---@class Instance
---@field scene fg.Scene
---@field source native.Source
---@field state any what setup returned
---@field warnings string[] from setup
---@field frame fg.Frame reused, so that a frame makes no garbage
local Instance = {}
Instance.__index = Instance

---The caller closes its source, whether or not `set_up` succeeds.
---@param scene fg.Scene
---@param size integer[]
---@return Instance
function instance.open(scene, size)
  local frame = { width = size[1], height = size[2], params = tables.merge(scene.params) }
  return setmetatable(
    { scene = scene, source = native.source.open(size[1], size[2]), frame = frame },
    Instance
  )
end

function Instance:set_up()
  self.warnings = setup_warnings.collect()
  local view = { width = self.frame.width, height = self.frame.height }
  self.state = self.scene.setup and self.source:call(self.scene.setup, self.frame.params, view)
  if self.state == nil then
    self.state = {}
  end
end

---@param mode string
---@param index integer
---@param samples native.Samples? nil discards the frame
---@return integer entries into sections
function Instance:step(mode, index, samples)
  self.frame.index, self.frame.time = index, (index - 1) / 60
  return self.source:step(mode, index, samples, self.scene.frame, self.state, self.frame)
end

function Instance:finish()
  if self.scene.finish then
    self.source:call(self.scene.finish, self.state)
  end
end

return instance
