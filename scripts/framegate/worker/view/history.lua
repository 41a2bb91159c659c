-- The frames that the viewer has measured lately, across changes and reloads. Each change begins a
-- new epoch. The graph shows frames of all epochs, while statistics use only the latest epoch.

local run_data = require "framegate.results.run_data"
local tables = require "framegate.util.tables"

local history = {}

---The frames that figures are taken over: as many as a run has by default.
history.WINDOW = 120
---As many as the graph has columns.
history.KEPT = 214

---Frames that measured the same thing.
---@class Epoch
---@field label string? the change that began it
---@field names { name: string, parent: integer? }[]
---@field ids table<string, integer> by path
---@field unavailable table<string, string?>
---@field mode string?
---@field timer_error_ms number?

---@class PastFrame
---@field index integer
---@field epoch Epoch
---@field samples native.Samples of this frame alone
---@field values table<string, table<integer, number|false>> by metric and section, once asked for

---One frame's value of a metric in one section.
---@param frame PastFrame
---@param id integer
---@param metric string
---@param divisor number?
---@return number|false value false if the section did not run, or has no figure
function history.value(frame, id, metric, divisor)
  local known = frame.values[metric] or {}
  frame.values[metric] = known
  if known[id] == nil then
    local column = frame.samples:column(id, metric, divisor)
    known[id] = column and column[1] or false
  end
  return known[id]
end

---Several frames, answering as one native.Samples would.
---@class Joined
---@field list PastFrame[]
---@field positions table<integer, integer[]> by section, once asked for
local Joined = {}
Joined.__index = Joined

---@return integer
function Joined:count()
  return #self.list
end

---@param id integer
---@return integer[]
function Joined:frames(id)
  if not self.positions[id] then
    local positions = {}
    for position, frame in ipairs(self.list) do
      if history.value(frame, id, "entries") then
        positions[#positions + 1] = position
      end
    end
    self.positions[id] = positions
  end
  return self.positions[id]
end

---@param id integer
---@param metric string
---@param divisor number?
---@return number[]?
function Joined:column(id, metric, divisor)
  local values = {}
  for index, position in ipairs(self:frames(id)) do
    values[index] = history.value(self.list[position], id, metric, divisor)
    if not values[index] then
      return nil
    end
  end
  return values
end

---@param frames PastFrame[] of one epoch, and at least one
---@return RunData
function history.data(frames)
  local epoch = frames[1].epoch
  local joined = setmetatable({ list = frames, positions = {} }, Joined) --[[@as native.Samples]]
  local data = run_data.new(joined, epoch.names)
  data.unavailable = epoch.unavailable
  data.mode, data.timer_error_ms = epoch.mode, epoch.timer_error_ms
  for path, section in pairs(data.by_path) do
    epoch.ids[path] = section.id
  end
  return data
end

---@class History
---@field frames PastFrame[] oldest first
---@field epoch Epoch
---@field all PastFrame[]? every frame of this epoch, once `keep_all` is called
---@field dropped integer frames of this epoch that the timer voided
local History = {}
History.__index = History

---@return History
function history.new()
  return setmetatable({ frames = {} }, History)
end

---Starts a new epoch.
---@param label string?
function History:begin(label)
  self.epoch = { label = label, names = {}, ids = {}, unavailable = {} }
  self.dropped = 0
  self.all = self.all and {}
end

---From now on, `all` keeps the frames that are too old for the graph too.
function History:keep_all()
  self.all = {}
end

---@param index integer
---@param samples native.Samples
function History:add(index, samples)
  if samples:count() == 0 then
    self.dropped = self.dropped + 1
    return
  end
  local frame = { index = index, epoch = self.epoch, samples = samples, values = {} }
  table.insert(self.frames, frame)
  if self.all then
    table.insert(self.all, frame)
  end
  if #self.frames > history.KEPT then
    table.remove(self.frames, 1)
  end
end

---The latest frames since the last change.
---@return PastFrame[]
function History:window()
  return tables.filter(self.frames, function(frame, position)
    return frame.epoch == self.epoch and position > #self.frames - history.WINDOW
  end)
end

return history
