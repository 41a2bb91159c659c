-- Turns repeated readings of a process's GPU memory into events, one for each segment that changed.

local tables = require "framegate.util.tables"

local changes = {}

---@class MemoryEvent: MemoryFigure
---@field ms number since the first reading

---@class MemoryChanges
---@field latest table<string, MemoryFigure> by adapter and segment
local Changes = {}
Changes.__index = Changes

---@return MemoryChanges
function changes.new()
  return setmetatable({ latest = {} }, Changes)
end

---@param old MemoryFigure?
---@param new MemoryFigure
---@return boolean
local function differs(old, new)
  if not old or old.usage ~= new.usage or old.budget ~= new.budget then
    return true
  end
  for region, bytes in pairs(new.regions or {}) do
    if bytes ~= ((old.regions or {})[region] or 0) then
      return true
    end
  end
  return false
end

---The events that a reading adds. A segment that it no longer has returns to zero.
---@param figures MemoryFigure[]
---@param seconds number
---@return MemoryEvent[]
function Changes:note(figures, seconds)
  local current = {}
  for key, old in pairs(self.latest) do
    current[key] = { adapter = old.adapter, segment = old.segment, usage = 0 }
  end
  for _, figure in ipairs(figures) do
    current[figure.adapter .. " " .. figure.segment] = figure
  end
  local events = {}
  for _, key in ipairs(tables.keys(current)) do
    if differs(self.latest[key], current[key]) then
      events[#events + 1] = tables.merge(current[key], { ms = math.floor(seconds * 1e6) / 1e3 })
    end
  end
  self.latest = current
  return events
end

return changes
