-- What --against demands of one run: the command line's limits, under the run's own `against`.

local metrics = require "framegate.results.metrics"
local overlapping = require "framegate.analysis.compare.overlapping"
local passes = require "framegate.results.passes"
local section_paths = require "framegate.results.section_paths"
local shader_pairs = require "framegate.analysis.compare.shader_pairs"
local tables = require "framegate.util.tables"

local gate_demands = {}

-- The CPU's clock is fine enough, but caches and the layout of memory move a short time by this much.
local CPU_FLOOR_MS = 0.02

---@param gate Gate
---@param metric string
---@param timer_floor number
---@return number? ms nil for a metric that is no time
local function min_delta_of(gate, metric, timer_floor)
  local known = metrics.find(metric)
  if known and known.unit ~= "ms" then
    return nil
  elseif gate.min_delta then
    return gate.min_delta
  end
  return (metric == "gpu" or metric == "gpu_self") and timer_floor or CPU_FLOOR_MS
end

---The limit that a run's own table gives a section's metric. An exact path beats a pattern, and of
---several patterns the tightest holds.
---@param own ChangeLimit[]
---@param path string
---@param metric string
---@return (number|false)? percent nil if it gives none
local function own_limit(own, path, metric)
  local found
  for _, entry in ipairs(own) do
    if entry.metric == metric then
      if section_paths.full(entry.path) == path then
        return entry.percent
      elseif section_paths.matcher(entry.path)(path) then
        found = found and math.min(found, entry.percent or math.huge) or entry.percent
      end
    end
  end
  return found
end

---The parts of a section that is not judged are not either. The frame's are.
---@param own ChangeLimit[]
---@param path string
---@return boolean
local function lies_in_unjudged(own, path)
  for _, at in ipairs(section_paths.separators(path)) do
    local outer = path:sub(1, at - 1)
    if outer ~= "frame" and own_limit(own, outer, "gpu") == false then
      return true
    end
  end
  return false
end

---Whether a run's own table leaves a section's GPU time, or that of one around it, unjudged.
---@param own ChangeLimit[]
---@param path string
---@return boolean
function gate_demands.is_unjudged(own, path)
  return own_limit(own, path, "gpu") == false or lies_in_unjudged(own, path)
end

---@class DefaultLimits Percents by metric, from the command line.
---@field frame table<string, number>
---@field section table<string, number>

---@param gate Gate
---@return DefaultLimits
local function defaults_of(gate)
  local defaults = { frame = { gpu = gate.percent }, section = { gpu = gate.percent } }
  for _, gated in ipairs(gate.metrics or {}) do
    defaults.frame[gated.metric] = gated.percent
    -- A new shader counts only as a section's worst, and the frame's worst would hide it.
    if metrics.is_compiled(gated.metric) then
      defaults.section[gated.metric] = gated.percent
    end
  end
  return defaults
end

---@param defaults DefaultLimits
---@param own ChangeLimit[]
---@param path string
---@param is_scene boolean
---@return table<string, number> percents by each metric that is judged
local function limits_of(defaults, own, path, is_scene)
  local given = tables.merge(path == "frame" and defaults.frame or defaults.section) ---@type table
  if lies_in_unjudged(own, path) then
    given = {}
  end
  if path == passes.ADDED then -- it is a change of the frame's time
    given.gpu = own_limit(own, "frame", "gpu") or given.gpu
  end
  local named = {}
  for _, entry in ipairs(own) do
    named[entry.metric] = true
  end
  for metric in pairs(named) do
    local percent = own_limit(own, path, metric)
    if percent ~= nil then
      given[metric] = percent
    end
  end
  -- A scene's `cpu` is only the submitting. Its own code's time, which a program's includes, is `script`.
  if is_scene and given.cpu and given.script == nil then
    given.script = given.cpu
  end
  local limits = {}
  for metric, percent in pairs(given) do
    if percent and metrics.fewer_is_worse(metrics.find(metric)) then
      percent = math.abs(percent) -- so that the larger of two limits is the wider
    end
    limits[metric] = percent or nil
  end
  return limits
end

---@param all Compared
---@param gate Gate
---@param own ChangeLimit[]
---@param of_base ChangeLimit[]? the base's own table, if it holds wherever it is tighter
---@return ChangeDemand[]
function gate_demands.of_run(all, gate, own, of_base)
  local demands, defaults, timer_floor = {}, defaults_of(gate), all:timer_floor()
  for _, path in ipairs((all:partition())) do
    local limits, earlier = limits_of(defaults, own, path, all:is_of_scene()), {}
    if of_base then
      local base_path = all.moved[path] or path
      base_path = all.pairing.own_paths.base[base_path] or base_path
      earlier = limits_of(defaults, of_base, base_path, all:is_of_scene())
    end
    for _, metric in ipairs(tables.keys(tables.merge(limits, earlier))) do
      local is_wanted = not gate.only or (gate.only[path] or {})[metric]
      local has_figure = not overlapping.is_hidden(all, path, metric)
        and not shader_pairs.are_lacking(all, path, metric)
      if is_wanted and has_figure then
        local percent = math.min(limits[metric] or math.huge, earlier[metric] or math.huge)
        table.insert(demands, {
          path = path,
          metric = metric,
          percent = percent,
          min_delta = min_delta_of(gate, metric, timer_floor),
          is_of_base = percent ~= limits[metric],
        })
      end
    end
  end
  return demands
end

return gate_demands
