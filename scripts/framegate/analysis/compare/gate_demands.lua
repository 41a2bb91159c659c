-- What --against demands of one run: the command line's limits, under the run's own `against`.

local metrics = require "framegate.results.metrics"
local passes = require "framegate.results.passes"
local section_paths = require "framegate.results.section_paths"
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

---Whether a run's own table leaves a section's GPU time, or that of one around it, unjudged.
---@param own ChangeLimit[]
---@param path string
---@return boolean
function gate_demands.is_unjudged(own, path)
  for at in (path .. "/"):gmatch "()/" do
    local outer = path:sub(1, at - 1)
    if outer ~= "frame" and own_limit(own, outer, "gpu") == false then
      return true
    end
  end
  return false
end

---@param all Rounds
---@param gate Gate
---@param own ChangeLimit[]
---@return ChangeDemand[]
function gate_demands.of_run(all, gate, own)
  local of_frame, of_section = { gpu = gate.percent }, { gpu = gate.percent }
  for _, gated in ipairs(gate.metrics or {}) do
    of_frame[gated.metric] = gated.percent
    -- A new shader counts only as a section's worst, and the frame's worst would hide it.
    if (metrics.find(gated.metric) or {}).compiled then
      of_section[gated.metric] = gated.percent
    end
  end
  local named = tables.merge(of_frame)
  for _, entry in ipairs(own) do
    named[entry.metric] = 0
  end
  local demands, unjudged, timer_floor = {}, {}, all:timer_floor()
  local function demand(path, metric, percent)
    if gate.only and not (gate.only[path] or {})[metric] then
      return
    elseif all:lacks_shaders(path, metric) then
      return
    elseif metrics.fewer_is_worse(metrics.find(metric)) then
      percent = math.abs(percent) -- so that the larger of two limits is the wider
    end
    local min_delta = min_delta_of(gate, metric, timer_floor)
    table.insert(
      demands,
      { path = path, metric = metric, percent = percent, min_delta = min_delta }
    )
  end
  for _, path in ipairs((all:partition())) do
    local defaults = path == "frame" and of_frame or of_section
    for _, prefix in ipairs(unjudged) do
      if path:sub(1, #prefix) == prefix then
        defaults = {} -- the parts of a section that is not judged are not either
      end
    end
    if path ~= "frame" and own_limit(own, path, "gpu") == false then
      table.insert(unjudged, path .. "/")
    end
    for _, metric in ipairs(tables.keys(named)) do
      local percent = own_limit(own, path, metric)
      if path == passes.ADDED and metric == "gpu" and percent == nil then
        percent = own_limit(own, "frame", metric) or nil -- it is a change of the frame's time
      end
      if percent == nil then
        percent = defaults[metric]
      end
      if percent and not all:is_hidden(path, metric) then
        demand(path, metric, percent)
      end
      -- A scene's `cpu` is only the submitting. Its own code's time, which a program's includes, is `script`.
      local is_scene_cpu = metric == "cpu" and not all.list[1].new.origin
      if
        percent
        and is_scene_cpu
        and not defaults.script
        and own_limit(own, path, "script") == nil
      then
        demand(path, "script", percent)
      end
    end
  end
  return demands
end

---The demands that are left of a test that is accepted.
---@param demands ChangeDemand[]
---@param accepted { percent: number? }?
---@return ChangeDemand[]
function gate_demands.relax(demands, accepted)
  if not accepted then
    return demands
  elseif not accepted.percent then
    return {}
  end
  return tables.map(demands, function(demand)
    return tables.merge(demand, { percent = math.max(demand.percent, accepted.percent) })
  end)
end

return gate_demands
