-- Follows the driver's memory figures for a running program, from outside it.

local device = require "framegate.measure.device"
local memory_monitor = require "framegate.measure.memory.monitor"
local tables = require "framegate.util.tables"

local memory = {}

---@class ProgramMemory
---@field session Session
---@field watch MemoryWatch?
---@field pid integer?
---@field document DriverMemory?
---@field warnings string[]?
---@field late boolean? the last reading failed
local Follower = {}
Follower.__index = Follower

---@param session Session
---@return ProgramMemory
function memory.follow(session)
  local self = setmetatable({ session = session }, Follower)
  function session.recording.on_source(source, feed)
    for _, connection in pairs(session.connections) do
      if
        connection.feed == feed
        and connection.pid
        and source.preloaded
        and connection.pid ~= self.pid
      then
        self:watch_process(source, connection.pid)
      end
    end
  end
  return self
end

---@param source StreamSource
---@param pid integer
function Follower:watch_process(source, pid)
  local own = device.find()
  self.pid = pid
  self.watch = memory_monitor.start {
    renderer = source.renderer,
    vendor = source.vendor,
    software = device.is_software(source.renderer),
    pid = pid,
    elsewhere = not own or own.renderer ~= source.renderer,
  }
  self.session.recording.usage = self.watch.usage
end

---For between batches of frames.
function Follower:read()
  local watch, recording = self.watch, self.session.recording
  if not watch or not watch.source then
    return
  elseif recording.stored == 0 then
    watch:note_warm_up()
  elseif not watch.disturbs then
    watch:read()
  end
  -- A reading also fails when the program has just ended, and its last frames are still to be read.
  if watch.usage or self.late then
    recording.usage = watch.usage
  end
  self.late = not watch.usage
end

---For after the last frame, while the program may still run.
function Follower:finish()
  local watch, recording = self.watch, self.session.recording
  if not watch then
    return
  elseif watch.usage then
    watch:note_clocks()
  end
  recording:revise_memory(watch.usage, watch.unavailable)
  self.document, self.warnings = watch:finish()
end

---@param measurement Measurement
function Follower:add_to(measurement)
  measurement.driver_memory = measurement.driver_memory or self.document
  tables.append(measurement.warnings, self.warnings or {})
end

return memory
