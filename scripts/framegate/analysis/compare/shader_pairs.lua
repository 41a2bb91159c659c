-- Which of a section's shaders got worse by the most. The section's own figure is that of its worst
-- shader, which hides what happens to the others.

local metrics = require "framegate.results.metrics"
local passes = require "framegate.results.passes"
local shader_alignment = require "framegate.analysis.compare.shader_alignment"
local shader_statistics = require "framegate.results.shader_statistics"
local tables = require "framegate.util.tables"

local shader_pairs = {}

---@class ShaderPair
---@field base number
---@field new number
---@field shader string? the new side's title for it; nil for the section's own figures

---@alias RowPair { base: ShaderRow, new: ShaderRow }

---@param round Round in which the shaders were compiled
---@return table<string, string> names as shader_alignment.new_names gives them
function shader_pairs.new_names(round)
  return shader_alignment.new_names(
    round.base.shader_fingerprints or {},
    round.new.shader_fingerprints or {}
  )
end

---@param base ShaderRow[]
---@param new ShaderRow[]
---@param names table<string, string>
---@return RowPair[] pairs of one shader on both sides
---@return ShaderRow[] gone
---@return ShaderRow[] added
local function same_shaders(base, new, names)
  local unpaired, found, gone = {}, {}, {}
  for _, row in ipairs(new) do
    unpaired[shader_statistics.title(row)] = row
  end
  for _, row in ipairs(base) do
    local shader = names[row.shader] or row.shader
    local title = shader_statistics.title { shader = shader, stage = row.stage }
    if unpaired[title] then
      table.insert(found, { base = row, new = unpaired[title] })
      unpaired[title] = nil
    else
      table.insert(gone, row)
    end
  end
  local added = tables.filter(new, function(row)
    return unpaired[shader_statistics.title(row)] ~= nil
  end)
  return found, gone, added
end

---Shaders whose names differ only in their number are one group.
---@param rows ShaderRow[]
---@param metric Metric
---@return table<string, ShaderRow[]> groups each with its best first
---@return string[] keys
local function grouped(rows, metric)
  local groups, keys = {}, {}
  for _, row in ipairs(rows) do
    local key = shader_alignment.stem(row.shader) .. "\0" .. row.stage
    if not groups[key] then
      groups[key] = {}
      table.insert(keys, key)
    end
    table.insert(groups[key], row)
  end
  for _, group in pairs(groups) do
    table.sort(group, function(a, b)
      local first, second = a.figures[metric.name], b.figures[metric.name]
      if first == second then
        return a.shader < b.shader
      end
      return metrics.is_worse(metric, second, first)
    end)
  end
  return groups, keys
end

---@param pair ShaderPair
---@return number
local function ratio(pair)
  return pair.new == pair.base and 1 or pair.new / pair.base
end

---A shader may have taken another's place. Within a group they pair by rank. Those left over are the
---base's best or the new side's worst, so one that only comes or goes never counts as worse.
---@param gone ShaderRow[]
---@param added ShaderRow[]
---@param metric Metric
---@return RowPair[]
local function replacements(gone, added, metric)
  local before = grouped(gone, metric)
  local after, keys = grouped(added, metric)
  local found = {}
  for _, key in ipairs(keys) do
    local olds, news = before[key] or {}, after[key]
    local removed = math.max(0, #olds - #news)
    for rank = 1, #olds - removed do
      table.insert(found, { base = olds[removed + rank], new = news[rank] })
    end
  end
  return found
end

---@param base ShaderRow[] one for each stage of each shader
---@param new ShaderRow[]
---@param names table<string, string> from shader_pairs.new_names
---@param metric Metric
---@param of_section ShaderPair
---@return ShaderPair pair `of_section`, unless a shader got worse, and by at least as much
local function worst_pair(base, new, names, metric, of_section)
  local paired, gone, added = same_shaders(base, new, names)
  tables.append(paired, replacements(gone, added, metric))
  local worst = of_section
  for _, rows in ipairs(paired) do
    local pair = {
      base = rows.base.figures[metric.name],
      new = rows.new.figures[metric.name],
      shader = shader_statistics.title(rows.new),
    }
    local got_worse = metrics.is_worse(metric, pair.new, pair.base)
    if got_worse and not metrics.is_worse(metric, ratio(worst), ratio(pair)) then
      worst = pair
    end
  end
  return worst
end

---The figures by which a section is judged: its own, or those of a shader that got worse by more.
---@param all Compared
---@param path string
---@param metric Metric a compiled one
---@return ShaderPair?
function shader_pairs.of_section(all, path, metric)
  local base, new = all:shader_figures(path, metric.name)
  if not (base and new) then
    return nil
  end
  local base_rows, new_rows = all:shader_rows("base", path), all:shader_rows("new", path)
  return worst_pair(base_rows, new_rows, all:new_shader_names(), metric, { base = base, new = new })
end

---Whether there is nothing to compare: the added passes are no section, and one with no shader has no waves.
---@param all Compared
---@param path string
---@param metric string
---@return boolean
function shader_pairs.are_lacking(all, path, metric)
  if not metrics.is_compiled(metric) then
    return false
  elseif path == passes.ADDED then
    return true
  end
  local base, new = all:shader_figures(path, "shader_instructions")
  return metrics.fewer_is_worse(metrics.find(metric)) and (base == 0 or new == 0)
end

return shader_pairs
