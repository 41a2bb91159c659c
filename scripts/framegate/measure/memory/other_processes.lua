-- The GPU memory of other processes, on every adapter, for the commands that list or follow them.

local fdinfo = require "framegate.measure.memory.fdinfo"
local format = require "framegate.util.format"
local native = require "framegate.native"
local nvml = require "framegate.measure.memory.nvml"
local tables = require "framegate.util.tables"

local other_processes = {}

---@class MemorySurvey
---@field usages table<string, table<integer, integer|false>> NVML's, by adapter and pid
---@field problem string? why NVML gave less than everything
local Survey = {}
Survey.__index = Survey

---@class ProcessMemory
---@field figures MemoryFigure[]
---@field reason string? why there are none
---@field unknown boolean whether the process may hold memory that the figures lack
---@field unreadable boolean whether its fdinfo could not be listed
---@field on_nvml boolean

---Asks NVML once, for all processes.
---@return MemorySurvey
function other_processes.take()
  local adapters, problem = native.nvml.adapters()
  local usages = {}
  for _, adapter in ipairs(adapters or {}) do
    local found, cause = native.nvml.processes(adapter)
    usages[adapter] = found
    problem = problem or cause
  end
  return setmetatable({ usages = usages, problem = problem }, Survey)
end

---One process's figures, from its fdinfo as it is now and from this survey of NVML.
---@param pid integer
---@return ProcessMemory
function Survey:process(pid)
  local adapters, problem = fdinfo.adapters(pid)
  local figures = fdinfo.figures(adapters or {})
  local listed, withheld = false, false
  for _, adapter in ipairs(tables.keys(self.usages)) do
    local usage = self.usages[adapter][pid]
    if usage then
      figures[#figures + 1] = nvml.figure(adapter, usage)
      listed = true
    elseif usage == false then -- NVML knows the process, but has no figure for it
      listed, withheld = true, true
    end
  end
  local reason = ("%s; %s"):format(
    problem or fdinfo.explain(adapters or {}),
    self.problem or nvml.explain(pid, listed)
  )
  return {
    figures = figures,
    reason = #figures == 0 and reason or nil,
    unknown = withheld or (adapters ~= nil and #adapters > 0 and #figures == 0),
    unreadable = not adapters,
    on_nvml = listed,
  }
end

---@param reason string?
---@return string
function other_processes.unavailable(reason)
  return "GPU memory is unavailable: " .. reason
end

---The regions of a figure that hold something, as "cpu 4.00 KiB, gtt 2.00 MiB".
---@param figure MemoryFigure
---@return string
function other_processes.regions(figure)
  local parts = {}
  for _, region in ipairs(tables.keys(figure.regions or {})) do
    local bytes = figure.regions[region]
    if bytes > 0 then
      parts[#parts + 1] = region .. " " .. format.value(bytes, "bytes")
    end
  end
  return table.concat(parts, ", ")
end

return other_processes
