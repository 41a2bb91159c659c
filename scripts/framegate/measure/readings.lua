-- A run's figures that come from outside the frame: the driver's memory and the CPU's frequency.
-- A frame gets the latest reading that was taken by its end.

local cpu_frequency = require "framegate.measure.cpu_frequency"
local memory_monitor = require "framegate.measure.memory.monitor"
local native = require "framegate.native"
local tables = require "framegate.util.tables"

local readings = {}

---@class Frequency The CPU's, right before the measured frames and right after them.
---@field read (fun(): number?)?
---@field problem string?
---@field noted number[]
local Frequency = {}
Frequency.__index = Frequency

---@return Frequency
function readings.frequency()
  local reader, reason =
    cpu_frequency.reader(os.getenv "FRAMEGATE_SYS" or "/sys", native.system.list)
  return setmetatable({ read = reader, problem = reason, noted = {} }, Frequency)
end

function Frequency:note()
  self.noted[#self.noted + 1] = self.read and self.read()
end

---@param data RunData
function Frequency:add_to(data)
  local before, after = self.noted[1], self.noted[2]
  if not after then
    data.unavailable.cpu_load_scaled = self.problem or "the CPU frequency could not be read"
    return
  end
  data.unavailable.cpu_load_scaled = data.unavailable.cpu_load
  data.readings.cpu_load_scaled = tables.map(
    data.samples:column(1, "cpu_load", 1) or {},
    function(load)
      return load * (before + after) / 2
    end
  )
end

---@class Readings
---@field monitor MemoryMonitor
---@field frequency Frequency
---@field memory_driver table<integer, integer> by frame index
---@field memory_budget table<integer, integer> by frame index
---@field tracked integer? the scene's own bytes at the last reading
local Readings = {}
Readings.__index = Readings

---@param device Device
---@return Readings
function readings.start(device)
  return setmetatable({
    monitor = memory_monitor.start(device),
    frequency = readings.frequency(),
    memory_driver = {},
    memory_budget = {},
  }, Readings)
end

---@param source native.Source
function Readings:read_memory(source)
  -- Only if need be: the frames after a drain find an empty queue, and seem quicker than they are.
  if self.monitor.disturbs then
    source:drain()
  end
  self.monitor:read()
  self.tracked = source:memory()
end

---Right before the measured frames, and right after them, while the clocks are still as they were.
---@param source native.Source
function Readings:read_all(source)
  self.frequency:note()
  self:read_memory(source)
  self.monitor:note_clocks()
end

---@param source native.Source
---@param index integer
---@param frames integer
function Readings:after_frame(source, index, frames)
  if index == frames then
    self:read_all(source)
  elseif not self.monitor.disturbs then
    self.monitor:read()
  elseif index % math.max(1, frames // 10) == 0 and source:memory() ~= self.tracked then
    self:read_memory(source) -- so that a leak shows, while a steady scene is never paused
  end
  self.memory_driver[index], self.memory_budget[index] = self.monitor.usage, self.monitor.budget
end

---Adds the metrics to a run, or the reasons why they are missing.
---@param data RunData
function Readings:add_to(data)
  for _, name in ipairs { "memory_driver", "memory_budget" } do
    data.readings[name] = tables.filter_map(data.samples:indices(), function(index)
      return self[name][index]
    end)
    if #data.readings[name] < data.frames then
      data.unavailable[name] = self.monitor.unavailable[name] or "some frames have no reading"
    end
  end
  self.frequency:add_to(data)
end

---For frames in turns, which are not paused for readings: one after the last frame stands for all.
---@param data RunData
---@param monitor MemoryMonitor just started, on a process that runs nothing else
function readings.add_one_memory_reading(data, monitor)
  data.unavailable.memory_driver = monitor.unavailable.memory_driver
  if monitor.usage then
    data.readings.memory_driver = tables.map(data.samples:indices(), function()
      return monitor.usage
    end)
  elseif not data.unavailable.memory_driver then
    data.unavailable.memory_driver = "the driver gave no figure"
  end
end

return readings
