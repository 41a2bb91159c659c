-- Two stored runs, and what their frames say about each section. It is to `report --against` what
-- rounds.lua is to a comparison in turns.

local interval = require "framegate.analysis.compare.interval"
local metrics = require "framegate.results.metrics"
local overlapping = require "framegate.analysis.compare.overlapping"
local pass_pairing = require "framegate.analysis.compare.pass_pairing"
local passes = require "framegate.results.passes"
local series = require "framegate.analysis.compare.series"
local shader_pairs = require "framegate.analysis.compare.shader_pairs"
local shader_statistics = require "framegate.results.shader_statistics"
local tables = require "framegate.util.tables"
local timer_error = require "framegate.results.timer_error"

local stored_pair = {}

---@class StoredPair: Compared
---@field runs { base: RunDocument, new: RunDocument }
---@field shader_changes ShaderChanges?
---@field shader_problem string? why the two sides' shader statistics cannot be compared
---@field package sections table<"base"|"new", table<string, SectionDocument>> by the common path
---@field package common string[]
---@field package added string[]
---@field package removed string[]
local StoredPair = {}
StoredPair.__index = StoredPair

---@param side "base"|"new"
---@return string[] paths of its sections, as both sides' passes share them
function StoredPair:index(side)
  local sections, paths, described = self.runs[side].sections, {}, {}
  for at, section in ipairs(sections) do
    paths[at], described[section.path] = section.path, section.passes
  end
  local common = self.pairing:paths(side, paths, described)
  return tables.map(sections, function(section)
    self.sections[side][common[section.path]] = section
    return common[section.path]
  end)
end

---@param side "base"|"new"
---@param path string
---@param metric string
---@return number? mean over all frames, with 0 for those in which the section did not run
function StoredPair:mean(side, path, metric)
  local section = self.sections[side][path]
  local summary = section.metrics[metric]
  if summary and section.frames and metric ~= "entries" then -- `entries` has those zeros already
    return summary.mean * #section.frames / self.runs[side].frames
  end
  return summary and summary.mean
end

---What the added passes cost beyond the removed ones, less any gain of a pass that they may have split.
---@param added_passes string[]
---@param metric string
---@return number
function StoredPair:cost_of_added(added_passes, metric)
  local function mean(side, path)
    return self:mean(side, path, metric) or 0
  end
  local cost = 0
  for _, path in ipairs(added_passes) do
    cost = cost + mean("new", path)
  end
  for _, path in ipairs(self.pairing:outermost("base", self.removed)) do
    cost = cost - mean("base", path)
  end
  for _, path in ipairs(self.pairing:perhaps_split(added_passes, self.common)) do
    cost = cost + math.min(0, mean("new", path) - mean("base", path))
  end
  return cost
end

---@param summary Summary
---@param amount number
---@return Summary with that much more in each frame
local function raised(summary, amount)
  local function add(value)
    return math.max(0, value + amount)
  end
  return {
    min = add(summary.min),
    median = add(summary.median),
    mean = add(summary.mean),
    p95 = add(summary.p95),
    max = add(summary.max),
    samples = summary.samples and tables.map(summary.samples, add),
  }
end

---Compares the base's frame with itself plus the added passes, so that no gain elsewhere pays for them.
function StoredPair:add_row_of_added_passes()
  local added_passes = self.pairing:outermost("new", self.added)
  local before, after = self.sections.base.frame.metrics, {}
  if not (added_passes[1] and before.gpu) then
    return
  end
  for metric, summary in pairs(before) do
    after[metric] = raised(summary, self:cost_of_added(added_passes, metric))
  end
  self.sections.base[passes.ADDED] = { path = passes.ADDED, name = "", depth = 1, metrics = before }
  self.sections.new[passes.ADDED] = { path = passes.ADDED, name = "", depth = 1, metrics = after }
  table.insert(self.common, passes.ADDED)
end

---@param base RunDocument
---@param new RunDocument
---@return StoredPair
function stored_pair.new(base, new)
  local self = setmetatable({
    runs = { base = base, new = new },
    sections = { base = {}, new = {} },
    common = {},
    added = {},
    moved = {},
    overlaps = {},
    pairing = pass_pairing.new(),
  }, StoredPair)
  local new_paths = self:index "new"
  self.removed = tables.filter(self:index "base", function(path)
    return not self.sections.new[path]
  end)
  for _, path in ipairs(new_paths) do
    local before, after = self.sections.base[path], self.sections.new[path]
    table.insert(before and self.common or self.added, path)
    self.overlaps[path] = before and overlapping.of(before.timer_doubt, after.timer_doubt)
  end
  self:add_row_of_added_passes()
  self.shader_changes, self.shader_problem =
    shader_statistics.changes(base.shader_statistics, new.shader_statistics)
  return self
end

function StoredPair:partition()
  return self.common, self.added, self.removed
end

function StoredPair:is_of_scene()
  return not self.runs.new.origin
end

function StoredPair:timer_floor()
  local base, new = self.runs.base, self.runs.new
  return math.max(
    timer_error.floor(base.timer_error_ms, base.timer),
    timer_error.floor(new.timer_error_ms, new.timer)
  )
end

function StoredPair:timer_doubt(path)
  return self.sections.new[path].timer_doubt
end

function StoredPair:shader_figures(path, metric)
  local base, new =
    self.sections.base[path].metrics[metric], self.sections.new[path].metrics[metric]
  return base and base.max, new and new.max
end

---Results hold nothing of the shaders' code, so only their names pair them.
function StoredPair:new_shader_names()
  return {}
end

function StoredPair:shader_rows(side, path)
  return shader_statistics.of_section(
    self.runs[side].shader_statistics,
    self.sections[side][path].path
  )
end

function StoredPair:why_missing(metric)
  local reason = self.runs.new.unavailable[metric] or self.runs.base.unavailable[metric]
  return reason or (metrics.is_compiled(metric) and self.shader_problem or nil)
end

---@param side "base"|"new"
---@param path string
---@param metric string
---@return number median
---@return number? low nil if it has too few frames
---@return number? high
function StoredPair:median(side, path, metric)
  local section = self.sections[side][path]
  local summary = section.metrics[metric]
  if summary.samples then
    local _, low, high = interval.of_median(summary.samples, #self.common)
    return summary.median, low, high
  end
  local frames = section.frames and #section.frames or self.runs[side].frames
  if interval.rank(frames, interval.RISK / #self.common) > 0 then
    return summary.median, summary.min, summary.min
  end
  return summary.median
end

---Like `median`. GPU time that earlier work hides is added, and is taken to vary as the frame's does.
---@param side "base"|"new"
---@param path string
---@param metric string
---@return number median
---@return number? low
---@return number? high
function StoredPair:median_alone(side, path, metric)
  local median, low, high = self:median(side, path, metric)
  local alone = (self.sections[side][path].timer_doubt or {}).alone_ms
  if metric ~= "gpu" or not alone then
    return median, low, high
  end
  local frame, frame_low, frame_high = self:median(side, "frame", metric)
  if frame == 0 then
    return median, low, high
  elseif not (low and frame_low) then
    return alone
  end
  local share = (alone - median) / frame
  return alone, low + share * frame_low, high + share * frame_high
end

---@param over number?
---@param under number?
---@return number?
local function ratio_of_times(over, under)
  return over and under and (over + series.TINY_MS) / (under + series.TINY_MS)
end

---@param base number
---@param new number
---@return Estimate
local function without_noise(base, new)
  local ratio = new == base and 1 or new / base
  return { base = base, new = new, ratio = ratio, low = ratio, high = ratio }
end

---Times go by their medians, and counts and bytes by their means.
function StoredPair:estimate(path, metric)
  local known = metrics.find(metric)
  local base, new = self:mean("base", path, metric), self:mean("new", path, metric)
  if not (base and new) then
    return nil
  elseif known and known.compiled then
    local pair = not self.shader_problem and shader_pairs.of_section(self, path, known)
    return pair and without_noise(pair.base, pair.new) or nil
  elseif known and metrics.is_exact(known) then
    return without_noise(base, new)
  end
  local base_ms, base_low, base_high = self:median_alone("base", path, metric)
  local new_ms, new_low, new_high = self:median_alone("new", path, metric)
  local low, high = ratio_of_times(new_low, base_high), ratio_of_times(new_high, base_low)
  return {
    base = base_ms,
    new = new_ms,
    ratio = ratio_of_times(new_ms, base_ms),
    low = low,
    high = high,
  }
end

return stored_pair
