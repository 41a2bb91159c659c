-- Loads a scene again and again in one process, each time as if it were the first. To that end it
-- takes snapshots of the globals and loaded modules, and puts them back.

local scene_file = require "framegate.worker.scene_file"
local tables = require "framegate.util.tables"
local test = require "framegate.api.test"

local loader = {}

---@alias GlobalsSnapshot table<table, table> the contents of each table that scripts leave things in

---@return GlobalsSnapshot
function loader.snapshot()
  local snapshot = {}
  for _, shared in ipairs { _G, package.loaded, package.searchers } do
    snapshot[shared] = tables.merge(shared)
  end
  return snapshot
end

---@param snapshot GlobalsSnapshot
function loader.restore(snapshot)
  for shared, contents in pairs(snapshot) do
    for key in pairs(shared) do
      -- framegate's own modules hold state, such as the open device.
      local is_built_in = shared == package.loaded and package.preload[key]
      if not is_built_in then
        shared[key] = contents[key]
      end
    end
    for key, value in pairs(contents) do
      shared[key] = value
    end
  end
end

local untouched ---@type GlobalsSnapshot?

---Raises if it cannot. Either way, the globals and modules of earlier loads are gone.
---@param name string
---@return fg.Scene
function loader.load(name)
  untouched = untouched or loader.snapshot()
  loader.restore(untouched)
  test.forget()
  return scene_file.find(name)
end

return loader
