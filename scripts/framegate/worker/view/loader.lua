-- Loads a scene again and again in one process, each time as if it were the first.

local scene_file = require "framegate.worker.scene_file"
local tables = require "framegate.util.tables"
local test = require "framegate.api.test"

local loader = {}

---@alias ScriptWorld table<table, table> the contents of each table that scripts leave things in

---@return ScriptWorld
function loader.remember()
  local world = {}
  for _, shared in ipairs { _G, package.loaded, package.searchers } do
    world[shared] = tables.merge(shared)
  end
  return world
end

---@param world ScriptWorld
function loader.restore(world)
  for shared, contents in pairs(world) do
    for key in pairs(shared) do
      -- framegate's own modules hold state, such as the open device.
      if not (shared == package.loaded and package.preload[key]) then
        shared[key] = contents[key]
      end
    end
    for key, value in pairs(contents) do
      shared[key] = value
    end
  end
end

local untouched ---@type ScriptWorld?

---Raises if it cannot. Either way, the globals and modules of earlier loads are gone.
---@param name string
---@return fg.Scene
function loader.load(name)
  untouched = untouched or loader.remember()
  loader.restore(untouched)
  test.forget()
  return scene_file.find(name)
end

return loader
