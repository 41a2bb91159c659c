-- What AMD's compiler made of a run's shaders: the figures of each section, and what changed
-- between two runs.

local metrics = require "framegate.results.metrics"
local section_paths = require "framegate.results.section_paths"
local tables = require "framegate.util.tables"

local shader_statistics = {}

---@type Metric[]
shader_statistics.METRICS = tables.filter(metrics.all, function(metric)
  return metric.compiled
end)
shader_statistics.NOT_ASKED = "the run needs compile_for"
shader_statistics.NO_SHADER = "the section uses no shader"

---@class ShaderRow One stage of a shader, as the compiler built it for one state.
---@field shader string
---@field stage string? such as "fragment"; stages that the chip runs as one are joined by "+"
---@field sections string[] that use it themselves
---@field figures table<string, integer>? by metric
---@field problem string? why it has no figures

---@class ShaderStatistics
---@field chip string
---@field compiler string? its version
---@field problem string? why nothing was compiled
---@field rows ShaderRow[]

---@class SectionShaders
---@field worst table<string, ShaderRow> by metric; empty if it uses no shader
---@field problem string?

---@param row { shader: string, stage: string? }
---@return string
function shader_statistics.title(row)
  return row.stage and ("%s (%s)"):format(row.shader, row.stage) or row.shader
end

---Figures can be compared only if this is the same.
---@param statistics { chip: string, compiler: string? }
---@return string
function shader_statistics.origin(statistics)
  return statistics.compiler and ("%s by %s"):format(statistics.chip, statistics.compiler)
    or statistics.chip
end

---@param worst table<string, ShaderRow> by metric
---@param row ShaderRow with figures
local function keep_worst(worst, row)
  for _, metric in ipairs(shader_statistics.METRICS) do
    local name, other = metric.name, worst[metric.name]
    if not other or metrics.is_worse(metric, row.figures[name], other.figures[name]) then
      worst[name] = row
    end
  end
end

---Gives a run's sections their figures. A section has those of its parts too.
---@param data RunData
---@param statistics ShaderStatistics
function shader_statistics.apply(data, statistics)
  data.shaders = {}
  for _, metric in ipairs(shader_statistics.METRICS) do
    data.unavailable[metric.name] = statistics.problem
  end
  for _, section in ipairs(data.sections) do
    data.shaders[section] = { worst = {} }
  end
  for _, row in ipairs(statistics.rows) do
    local problem = row.problem and ("%s was not compiled: %s"):format(row.shader, row.problem)
    for _, path in ipairs(row.sections) do
      local section = data.by_path[path]
      while section do
        local own = data.shaders[section]
        own.problem = own.problem or problem
        if row.figures then
          keep_worst(own.worst, row)
        end
        section = section.parent
      end
    end
  end
  for _, metric in ipairs(shader_statistics.METRICS) do
    data.gaps[metric.name] = data.shaders[data.sections[1]].problem
  end
end

---@param data RunData
---@param section Section
---@param metric Metric
---@return integer? figure
---@return string? reason
function shader_statistics.figure(data, section, metric)
  local own = data.shaders and data.shaders[section]
  if not own or own.problem then
    return nil, own and own.problem or shader_statistics.NOT_ASKED
  elseif own.worst[metric.name] then
    return own.worst[metric.name].figures[metric.name]
  elseif metric.more_is_better then
    return nil, shader_statistics.NO_SHADER
  end
  return 0
end

---@class FigureChange
---@field shader string
---@field stage string
---@field base table<string, integer>? nil if it is new
---@field new table<string, integer>

---@class ShaderChanges
---@field chip string
---@field compiler string
---@field rows FigureChange[] those that lost the most waves first

---@param rows ShaderRow[]
---@return ShaderRow[] rows one for each stage of each shader, with the worst of its states
local function by_stage(rows)
  local firsts, worst = {}, {}
  for _, row in ipairs(rows) do
    local title = shader_statistics.title(row)
    if row.figures then
      firsts[#firsts + 1] = not worst[title] and row or nil
      worst[title] = worst[title] or {}
      keep_worst(worst[title], row)
    end
  end
  return tables.map(firsts, function(first)
    local figures = {}
    for name, row in pairs(worst[shader_statistics.title(first)]) do
      figures[name] = row.figures[name]
    end
    return tables.merge(first, { figures = figures })
  end)
end

---@param statistics ShaderStatistics?
---@param path string
---@return ShaderRow[] rows one for each stage of each shader that the section or its parts use
function shader_statistics.of_section(statistics, path)
  return by_stage(tables.filter(statistics and statistics.rows or {}, function(row)
    for _, user in ipairs(row.sections) do
      if section_paths.is_within(user, path) then
        return true
      end
    end
    return false
  end))
end

---@param change FigureChange
---@param name string
---@return number
local function ratio(change, name)
  return change.base and change.new[name] / math.max(1, change.base[name]) or 1
end

---@param a FigureChange
---@param b FigureChange
---@return boolean
local function matters_more(a, b)
  if ratio(a, "shader_waves") ~= ratio(b, "shader_waves") then
    return ratio(a, "shader_waves") < ratio(b, "shader_waves")
  elseif ratio(a, "shader_instructions") ~= ratio(b, "shader_instructions") then
    return ratio(a, "shader_instructions") > ratio(b, "shader_instructions")
  end
  return shader_statistics.title(a) < shader_statistics.title(b)
end

---The shaders that are new, or whose figures differ.
---@param base ShaderStatistics?
---@param new ShaderStatistics?
---@return ShaderChanges? changes nil if there are none
---@return string? problem why the two cannot be compared
function shader_statistics.changes(base, new)
  if not (base and new and base.compiler and new.compiler) then
    return nil
  end
  local origins = { shader_statistics.origin(base), shader_statistics.origin(new) }
  if origins[1] ~= origins[2] then
    return nil,
      ("shaders were not compared: the base's are for %s, and the new ones for %s"):format(
        table.unpack(origins)
      )
  end
  local before = {}
  for _, row in ipairs(by_stage(base.rows)) do
    before[shader_statistics.title(row)] = row.figures
  end
  local rows = tables.filter_map(by_stage(new.rows), function(row)
    local old = before[shader_statistics.title(row)]
    for name, value in pairs(row.figures) do
      if not old or old[name] ~= value then
        return { shader = row.shader, stage = row.stage, base = old, new = row.figures }
      end
    end
  end)
  table.sort(rows, matters_more)
  return rows[1] and { chip = new.chip, compiler = new.compiler, rows = rows }
end

return shader_statistics
