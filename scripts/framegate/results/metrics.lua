-- What each metric is. The figures themselves come from a run.
--
-- A new metric is one row in `metrics.all`, named as its column of samples is in
-- runtime/profiler/metrics.c. Budgets, results, reports and the store all go by that row.

local errors = require "framegate.util.errors"
local section_paths = require "framegate.results.section_paths"
local suggest = require "framegate.util.suggest"
local tables = require "framegate.util.tables"

local metrics = {}

---@alias Unit "ms"|"count"|"bytes"|"%"

---@class Metric
---@field name string
---@field unit Unit
---@field frame_only boolean? only the root section has it
---@field excludes_children boolean? a section's figure is not made up of its children's
---@field group boolean? it is the time inside a group of driver calls
---@field calls string[]? of a group that a script defined
---@field column string? of such a group, once the device has it
---@field pipeline boolean? it comes from extra, untimed frames
---@field compiled boolean? it is the worst figure of the section's shaders, for the chip of `compile_for`
---@field not_in_turns boolean? it means nothing when frames take turns with others
---@field noisy boolean? other processes move it, although it is a count or in bytes
---@field not_a_cost boolean? benchmark trackers do not get it
---@field more_is_better boolean?
---@field whole string? the frame's metric that a share is taken of, if not the same one

---@type Metric[]
metrics.all = {
  { name = "gpu", unit = "ms" },
  { name = "gpu_self", unit = "ms", whole = "gpu", excludes_children = true },
  { name = "cpu", unit = "ms" },
  { name = "script", unit = "ms" },
  { name = "draw_api", unit = "ms", group = true },
  { name = "upload_api", unit = "ms", group = true },
  { name = "texture_api", unit = "ms", group = true },
  { name = "wait_api", unit = "ms", group = true },
  { name = "shader_api", unit = "ms", group = true },
  { name = "wait_render", unit = "ms", group = true },
  { name = "wait_transfer", unit = "ms", group = true },
  { name = "entries", unit = "count", excludes_children = true },
  { name = "draw_calls", unit = "count" },
  { name = "dispatches", unit = "count" },
  { name = "triangles", unit = "count" },
  { name = "upload_bytes", unit = "bytes" },
  { name = "api_errors", unit = "count" },
  { name = "shader_compiles", unit = "count" },
  { name = "vertices", unit = "count", pipeline = true },
  { name = "fragments", unit = "count", pipeline = true },
  { name = "invocations", unit = "count", pipeline = true },
  { name = "shader_registers", unit = "count", compiled = true },
  { name = "shader_scratch", unit = "bytes", compiled = true },
  { name = "shader_instructions", unit = "count", compiled = true },
  { name = "shader_waves", unit = "count", compiled = true, more_is_better = true },
  { name = "frame_time", unit = "ms", frame_only = true, not_in_turns = true },
  { name = "wait_queue", unit = "ms", frame_only = true, not_in_turns = true },
  { name = "cpu_load", unit = "%", frame_only = true, not_in_turns = true },
  { name = "cpu_load_scaled", unit = "%", frame_only = true, not_in_turns = true },
  { name = "memory", unit = "bytes", frame_only = true },
  { name = "memory_driver", unit = "bytes", frame_only = true, not_in_turns = true, noisy = true },
  {
    name = "memory_budget",
    unit = "bytes",
    frame_only = true,
    not_in_turns = true,
    noisy = true,
    not_a_cost = true, -- it is what the driver allows
    more_is_better = true,
  },
}

---@param name any
---@return Metric?
function metrics.find(name)
  for _, metric in ipairs(metrics.all) do
    if metric.name == name then
      return metric
    end
  end
end

---@return string[]
function metrics.names()
  return tables.map(metrics.all, function(metric)
    return metric.name
  end)
end

---@param call string
---@param name any nil means gpu
---@return Metric
function metrics.require(call, name)
  if name == nil then
    name = "gpu"
  end
  local metric = metrics.find(name)
  if not metric then
    errors.raise("%s: %s", call, suggest.unknown("metric", name, metrics.names()))
  end
  return metric --[[@as Metric]]
end

---@param name string
---@return boolean
function metrics.is_compiled(name)
  local metric = metrics.find(name)
  return metric ~= nil and metric.compiled == true
end

---Why that section cannot have the metric; nil if it can.
---@param metric Metric
---@param path string
---@return string?
function metrics.check_path(metric, path)
  if metric.frame_only and path ~= "frame" then
    return ('%s is a metric of "frame" alone, not of "%s"'):format(
      metric.name,
      section_paths.short(path)
    )
  end
end

---Whether its plain limit is the least that is allowed, and a change is judged by how far it falls.
---@param metric Metric?
---@return boolean
function metrics.fewer_is_worse(metric)
  return metric ~= nil and metric.more_is_better == true and not metric.not_a_cost
end

---@param metric Metric
---@param value number
---@param other number
---@return boolean
function metrics.is_worse(metric, value, other)
  if metrics.fewer_is_worse(metric) then
    return value < other
  end
  return value > other
end

---Counts and bytes have no noise, so their worst frame is what matters.
---@param metric Metric
---@return boolean
function metrics.is_exact(metric)
  return metric.unit == "count" or metric.unit == "bytes"
end

---@param metric Metric
---@return string
function metrics.default_statistic(metric)
  if metrics.fewer_is_worse(metric) then
    return "min"
  end
  return metrics.is_exact(metric) and "max" or "median"
end

return metrics
