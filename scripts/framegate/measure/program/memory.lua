-- Follows the driver's memory figures for a running program, from outside it.

local device = require "framegate.measure.device"
local memory_monitor = require "framegate.measure.memory.monitor"
local native = require "framegate.native"
local tables = require "framegate.util.tables"

local memory = {}

---@class ProgramMemory
---@field monitor MemoryMonitor?
---@field pid integer?
---@field uuid string?
---@field document DriverMemory?
---@field warnings string[]?
---@field late boolean? the last reading failed
local Follower = {}
Follower.__index = Follower

---@param source StreamSource
---@param pid integer
---@return MemoryMonitor
function memory.monitor_of(source, pid)
  local own = device.find "gl"
  local own_uuid = native.adapter.uuid "gl"
  local is_other_card = source.uuid and own_uuid and source.uuid ~= own_uuid
  return memory_monitor.start {
    renderer = source.renderer,
    vendor = source.vendor,
    software = device.is_software(source.renderer),
    pid = pid,
    uuid = source.uuid,
    elsewhere = not own or own.renderer ~= source.renderer or is_other_card,
  }
end

---@return ProgramMemory
function memory.new_follower()
  return setmetatable({}, Follower)
end

---Turns to the process that has most lately begun to draw, and to its device once it has named that.
---@param collector StreamCollector
---@param source StreamSource
---@param pid integer?
function Follower:note_source(collector, source, pid)
  local is_followed = pid == self.pid and (not source.uuid or source.uuid == self.uuid)
  if not pid or is_followed or not source.preloaded then
    return
  end
  self.pid, self.uuid, self.monitor = pid, source.uuid, memory.monitor_of(source, pid)
  collector.usage = self.monitor.usage
end

---For between batches of frames.
---@param collector StreamCollector
function Follower:read(collector)
  local monitor = self.monitor
  if not monitor or not monitor.source or self.document or collector.memory.began then
    return
  elseif collector.stored == 0 then
    monitor:note_warm_up()
  elseif not monitor.disturbs then
    monitor:read()
  end
  -- A reading also fails when the program has just ended, and its last frames are still to be read.
  if monitor.usage or self.late then
    collector.usage = monitor.usage
  end
  self.late = not monitor.usage
end

---Takes the last reading, while the program may still run.
function Follower:stop_reading()
  local monitor = self.monitor
  if not monitor or self.document then
    return
  elseif monitor.usage then
    monitor:note_clocks()
  end
  self.document, self.warnings = monitor:finish()
end

---For after the last frame.
---@param collector StreamCollector
function Follower:finish(collector)
  self:stop_reading()
  -- Figures that the program's own driver gave for each frame are the better ones.
  if self.monitor and not collector.memory.began then
    collector:revise_memory(self.monitor.usage, self.monitor.unavailable)
  end
end

---@param measurement Measurement
function Follower:add_to(measurement)
  measurement.driver_memory = measurement.driver_memory or self.document
  tables.append(measurement.warnings, self.warnings or {})
end

return memory
