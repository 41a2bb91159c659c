-- What a run measured: its tree of sections over the columns of samples. Budgets and the
-- run's document read their figures here. Scripts see it only through api/run_result.lua.

local errors = require "framegate.util.errors"
local metrics = require "framegate.results.metrics"
local pass_rules = require "framegate.results.pass_rules"
local section_paths = require "framegate.results.section_paths"
local shader_statistics = require "framegate.results.shader_statistics"
local tables = require "framegate.util.tables"

local run_data = {}

---@class Section
---@field id integer its path number in the samples
---@field name string
---@field path string
---@field depth integer
---@field parent Section?
---@field children Section[]
---@field picture Picture? of a pass
---@field passes Pass[]? of a program: one for each target, the most frequent first

---@class TimeAlone What a section takes with no earlier work beside it.
---@field ms number[] for each frame in which it ran
---@field overlaps boolean that is clearly longer than it reads

---@class RunData
---@field samples native.Samples
---@field frames integer
---@field sections Section[] in tree order, those that ran in a measured frame
---@field by_id table<integer, Section>
---@field by_path table<string, Section>
---@field pipeline native.Samples? the untimed frames that counted shader runs
---@field shaders table<Section, SectionShaders>? with compile_for
---@field readings table<string, number[]> the frame's metrics that are not among the samples
---@field metric_count integer how many metrics there were; later groups were not timed
---@field unavailable table<string, string?> why, for each metric that was not measured
---@field gaps table<string, string> why, for each metric that some sections lack
---@field pass_rules PassRule[]?
---@field why_passes_end string? if later frames have work, but no passes
---@field mode string? the boundary mode
---@field timer_error_ms number? what it adds to, or cannot tell of, one entry; nil if it is unchecked
---@field may_overlap boolean? its device overlaps small draws, and no section was timed alone
---@field alone table<string, TimeAlone>? by path
---@field left_out integer? a program's frames that were dropped for what they held
---@field why_left_out string? if not for their sections
---@field rounding table<string, number>? by metric: how far a loaded figure may be from the true one
local RunData = {}
RunData.__index = RunData

---@param section Section
---@param list Section[]
---@return Section[]
local function flatten(section, list)
  list[#list + 1] = section
  for _, child in ipairs(section.children) do
    flatten(child, list)
  end
  return list
end

---@param samples native.Samples with at least one frame
---@param names { name: string, parent: integer? }[] parents come before their children
---@return RunData
function run_data.new(samples, names)
  local by_id, by_path = {}, {}
  for id, node in ipairs(names) do
    if #samples:frames(id) > 0 then
      local parent = by_id[node.parent]
      local section =
        { id = id, name = node.name, path = node.name, depth = 0, parent = parent, children = {} }
      if parent then
        section.path = parent.path .. "/" .. section_paths.escape(node.name)
        section.depth = parent.depth + 1
        table.insert(parent.children, section)
      end
      by_id[id] = section
      by_path[section.path] = section
    end
  end
  local unavailable = {}
  for _, metric in ipairs(shader_statistics.METRICS) do
    unavailable[metric.name] = shader_statistics.NOT_ASKED
  end
  return setmetatable({
    samples = samples,
    frames = samples:count(),
    sections = flatten(by_id[1], {}),
    by_id = by_id,
    by_path = by_path,
    readings = {},
    metric_count = #metrics.all,
    unavailable = unavailable,
    gaps = {},
  }, RunData)
end

---Makes the metrics unavailable that mean nothing when frames take turns with another workload's.
function RunData:mark_measured_in_turns()
  for _, metric in ipairs(metrics.all) do
    if metric.not_in_turns then
      self.unavailable[metric.name] = "the frames were measured in turns with others"
    elseif metric.pipeline then
      self.unavailable[metric.name] = "shader runs are not counted in turns"
    end
  end
end

---@param pattern string
---@return Section[]
function RunData:matches(pattern)
  local exact = self.by_path[section_paths.full(pattern)]
  if exact then
    return { exact }
  end
  local matches = section_paths.matcher(pattern)
  return tables.filter(self.sections, function(section)
    return matches(section.path)
  end)
end

---@return string[] paths in tree order
function RunData:paths()
  return tables.map(self.sections, function(section)
    return section.path
  end)
end

---@param pattern string
---@return Section[] sections at least one
function RunData:require_matches(pattern)
  local sections = self:matches(pattern)
  if #sections == 0 then
    for _, rule in ipairs(self.pass_rules or {}) do
      local name = section_paths.escape(rule.name)
      if ("/" .. pattern):sub(-#name - 1) == "/" .. name and not self:matches("**/" .. name)[1] then
        errors.raise(pass_rules.explain_no_match(rule, self.sections))
      end
    end
    errors.raise(section_paths.explain_no_match(pattern, self:paths()))
  end
  return sections
end

---The measured frames, from 1, in which the section ran.
---@param section Section
---@return integer[]
function RunData:positions(section)
  return self.samples:frames(section.id)
end

-- Samples hold times in nanoseconds. With no divisor, a column stays in whole numbers.
local DIVISORS = { ms = 1e6, ["%"] = 1 }

---A fresh copy of the stored values, whether or not the metric is available. See `values`.
---@param section Section
---@param metric Metric
---@return number[]?
---@return string? reason why this section has none, if that is known
function RunData:column(section, metric)
  if metric.compiled then
    local figure, reason = shader_statistics.figure(self, section, metric)
    local column = figure
      and tables.map(self:positions(section), function()
        return figure
      end)
    return column, reason
  end
  local readings = self.readings[metric.name]
  if readings then
    return tables.merge(readings)
  end
  local samples = metric.pipeline and self.pipeline or self.samples
  return samples:column(section.id, metric.column or metric.name, DIVISORS[metric.unit])
end

---Takes the untimed frames' counts for the measured frames', if they issued the very same work.
---@param pipeline native.Samples
---@return boolean same
function RunData:adopt_pipeline(pipeline)
  ---@param samples native.Samples
  ---@param id integer
  ---@return string
  local function work(samples, id)
    local columns = { table.concat(samples:frames(id), " ") }
    for _, name in ipairs { "draw_calls", "dispatches", "triangles" } do
      columns[#columns + 1] = table.concat(samples:column(id, name) or {}, " ")
    end
    return table.concat(columns, ";")
  end
  for _, section in ipairs(self.sections) do
    if work(pipeline, section.id) ~= work(self.samples, section.id) then
      return false
    end
  end
  self.pipeline = pipeline
  return true
end

---A value for each frame in which the section ran; for `entries`, for every frame.
---@param section Section
---@param metric Metric
---@return number[]? values
---@return string? reason
function RunData:values(section, metric)
  local reason = self.unavailable[metric.name]
  if tables.find(metrics.all, metric) > self.metric_count then
    reason = "the group was defined after this run"
  end
  local values
  if not reason then
    values, reason = self:column(section, metric)
  end
  if not values then
    reason = reason or self.gaps[metric.name] or "some frames have no figure"
    return nil, ("%s is unavailable: %s"):format(metric.name, reason)
  elseif metric.name ~= "entries" or #values == self.frames then
    return values
  end
  local every = {}
  for position = 1, self.frames do
    every[position] = 0
  end
  for row, position in ipairs(self:positions(section)) do
    every[position] = values[row]
  end
  return every
end

---One frame's entries into sections, in order. Times are in milliseconds since the frame began.
---@param position integer
---@return native.Span[] spans each with its section's path number
---@return integer index
---@return number began since the run's first frame
function RunData:timeline(position)
  local spans, index, began = self.samples:timeline(position)
  if self.unavailable.gpu then
    for _, span in ipairs(spans) do
      span.gpu_start, span.gpu_end = nil, nil
    end
  end
  return spans, index, began
end

return run_data
