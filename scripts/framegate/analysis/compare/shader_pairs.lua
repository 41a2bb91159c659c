-- Which of a section's shaders got worse by the most. The section's own figure is that of its worst
-- shader, which hides what happens to the others.

local metrics = require "framegate.results.metrics"
local shader_alignment = require "framegate.analysis.compare.shader_alignment"
local shader_statistics = require "framegate.results.shader_statistics"

local shader_pairs = {}

---@class ShaderPair
---@field base number
---@field new number
---@field shader string? the new side's title for it; nil for the section's own figures

---A new shader shifts the numbers in names, so those that differ only in their number are one group.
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

---Within a group, shaders pair by rank. Those left over are the base's best or the new side's worst,
---so a shader that only comes or goes is never taken for one that got worse.
---@param base ShaderRow[] one for each stage of each shader
---@param new ShaderRow[]
---@param metric Metric
---@param of_section ShaderPair
---@return ShaderPair pair `of_section`, unless a shader got worse, and by at least as much
function shader_pairs.worst(base, new, metric, of_section)
  local before = grouped(base, metric)
  local after, keys = grouped(new, metric)
  local worst = of_section
  for _, key in ipairs(keys) do
    local olds, news = before[key] or {}, after[key]
    local removed = math.max(0, #olds - #news)
    for rank = 1, #olds - removed do
      local pair = {
        base = olds[removed + rank].figures[metric.name],
        new = news[rank].figures[metric.name],
        shader = shader_statistics.title(news[rank]),
      }
      local got_worse = metrics.is_worse(metric, pair.new, pair.base)
      if got_worse and not metrics.is_worse(metric, ratio(worst), ratio(pair)) then
        worst = pair
      end
    end
  end
  return worst
end

return shader_pairs
