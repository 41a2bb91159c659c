-- Follows a process's GPU memory through one run, as the driver reports it: the metric
-- `memory_driver`, the events of its changes, and on NVIDIA the clocks before and after.

local changes = require "framegate.measure.memory.changes"
local native = require "framegate.native"
local nvml = require "framegate.measure.memory.nvml"
local sources = require "framegate.measure.memory.source"
local tables = require "framegate.util.tables"

local now = native.system.now

local memory_monitor = {}

local FDINFO_SECONDS = 0.01
local NO_BUDGET = "neither OpenGL, DRM fdinfo nor NVML gives a process's memory budget"
local NO_VULKAN_BUDGET = "it needs a GPU whose driver has VK_EXT_memory_budget"

---@class DeviceWideMemory
---@field extension string
---@field total integer?
---@field free_before integer
---@field free_after integer?

---@class DriverMemory
---@field source ("fdinfo"|"nvml"|"vulkan"|"etl")?
---@field events MemoryEvent[]
---@field device_wide DeviceWideMemory? of every process together
---@field clocks { before: GpuClocks, after: GpuClocks }?

---@class MemoryMonitor
---@field usage integer? bytes on the adapter in use, in all segments
---@field budget integer? what the driver allows there, if the source says
---@field disturbs boolean whether a reading can stall the GPU
---@field unavailable { memory_driver: string?, memory_budget: string? }
---@field source MemorySource?
---@field package api Api
---@field package nvml_adapter string? for the clocks
---@field package changes MemoryChanges
---@field package events MemoryEvent[]
---@field package clocks { before: GpuClocks?, after: GpuClocks? }
---@field package warmed_up boolean?
---@field package device_wide native.AdapterMemory?
---@field package began number
---@field package due number
local Monitor = {}
Monitor.__index = Monitor

---A failure is final: the largest of some of the readings could pass a budget that it should not.
---@param self MemoryMonitor
local function take_reading(self)
  if not self.source or self.unavailable.memory_driver then
    return
  end
  local figures, problem = self.source.read()
  self.usage, self.budget = nil, nil
  self.unavailable.memory_driver = problem
  if figures then
    for _, figure in ipairs(figures) do
      self.usage = (self.usage or 0) + figure.usage
      self.budget = figure.budget and (self.budget or 0) + figure.budget
    end
    tables.append(self.events, self.changes:note(figures, now() - self.began))
  end
  self.due = now() + FDINFO_SECONDS
end

---Takes the first reading.
---@param device Renderer|Device
---@return MemoryMonitor
function memory_monitor.start(device)
  local source, problem = sources.find(device)
  local device_wide
  -- llvmpipe offers the extension, and answers with garbage.
  if not device.software and not device.elsewhere then
    device_wide = native.adapter.memory(device.api or "gl")
  end
  local self = setmetatable({
    api = device.api or "gl",
    source = source,
    nvml_adapter = source and sources.nvml_adapter(source, device),
    unavailable = {
      memory_driver = problem,
      memory_budget = device.api == "vulkan" and NO_VULKAN_BUDGET or NO_BUDGET,
    },
    changes = changes.new(),
    events = {},
    clocks = {},
    device_wide = device_wide,
    began = now(),
    due = 0,
  }, Monitor)
  take_reading(self)
  self.disturbs = source ~= nil and source.name == "nvml" and self.usage ~= nil
  return self
end

---Updates `usage`. It may be called for every frame, so fdinfo is read only every so often. A source
---that disturbs is read each time, since its caller has chosen the moment.
function Monitor:read()
  if self.usage and (self.disturbs or now() >= self.due) then
    take_reading(self)
  end
end

---For just before the measured frames, and just after them. It also takes a reading, however
---recent the last, so that the shortest run sees what its scene allocated.
function Monitor:note_clocks()
  if self.nvml_adapter then
    self.clocks[self.warmed_up and "after" or "before"] = nvml.clocks(self.nvml_adapter)
  end
  self.warmed_up = true
  take_reading(self)
end

---For a process whose warm-up has no known end: the last such reading is the one before its frames.
function Monitor:note_warm_up()
  if now() >= self.due then
    self.warmed_up = nil
    self:note_clocks()
  end
end

---@param before GpuClocks
---@param after GpuClocks
---@return string?
local function throttling_warning(before, after)
  local causes = {}
  for _, clocks in ipairs { before, after } do
    for _, cause in ipairs(clocks.throttled or {}) do
      causes[cause] = true
    end
  end
  if not next(causes) then
    return nil
  end
  local warning =
    "the GPU was throttled (%s), so times may be too long: %d MHz before the run, %d MHz after"
  return warning:format(
    table.concat(tables.keys(causes), ", "),
    before.graphics_mhz,
    after.graphics_mhz
  )
end

---@return DriverMemory document
---@return string[] warnings
function Monitor:finish()
  -- A source that fails now takes nothing from the frames, which are over.
  local figures = self.usage and self.source.read()
  if figures then
    tables.append(self.events, self.changes:note(figures, now() - self.began))
  end
  -- An empty reading ends every segment at zero.
  tables.append(self.events, self.changes:note({}, now() - self.began))

  ---@type DriverMemory
  local document = { source = self.events[1] and self.source.name, events = self.events }
  if self.device_wide then
    local last = native.adapter.memory(self.api)
    document.device_wide = {
      extension = self.device_wide.extension,
      total = self.device_wide.total,
      free_before = self.device_wide.free,
      free_after = last and last.free,
    }
  end
  local before, after = self.clocks.before, self.clocks.after
  if not before or not after then
    return document, {}
  end
  document.clocks = { before = before, after = after }
  return document, { throttling_warning(before, after) }
end

return memory_monitor
