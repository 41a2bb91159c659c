-- The rounds of one comparison, and what they say about each section. It knows nothing of where they
-- came from.

local metrics = require "framegate.results.metrics"
local moved_sections = require "framegate.analysis.compare.moved_sections"
local overlapping = require "framegate.analysis.compare.overlapping"
local pass_pairing = require "framegate.analysis.compare.pass_pairing"
local passes = require "framegate.results.passes"
local series = require "framegate.analysis.compare.series"
local shader_pairs = require "framegate.analysis.compare.shader_pairs"
local shader_statistics = require "framegate.results.shader_statistics"
local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"
local timer_error = require "framegate.results.timer_error"

local rounds = {}

---@class Compared Two sides' figures: rounds in turns, or two stored runs. Paths are the new side's.
---@field moved table<string, string> the base's path, by the new side's
---@field overlaps table<string, Overlap?> by path
---@field pairing PassPairing
---@field partition fun(self: Compared): string[], string[], string[] common, added and removed paths
---@field estimate fun(self: Compared, path: string, metric: string): Estimate?
---@field why_missing fun(self: Compared, metric: string): string? if there is no estimate
---@field is_of_scene fun(self: Compared): boolean
---@field timer_floor fun(self: Compared): number the least change in GPU time that the timer can show
---@field timer_doubt fun(self: Compared, path: string): TimerDoubt? the new side's
---@field shader_figures fun(self: Compared, path: string, metric: string): number?, number? of each side
---@field new_shader_names fun(self: Compared): table<string, string> by the base's, where they differ
---@field shader_rows fun(self: Compared, side: "base"|"new", path: string): ShaderRow[]

---@class Round
---@field base TurnSamples
---@field new TurnSamples

---@class Rounds: Compared
---@field count integer
---@field seconds number that they took; whoever plays them adds to it
---@field list Round[]
---@field to_exit boolean both sides are programs that play to their ends
---@field paths string[] of both sides, in the new side's order
---@field seen { base: table<string, boolean>, new: table<string, boolean> }
---@field is_unjudged (fun(path: string): boolean)? such an added pass is not held against the run
---@field package split_passes string[]
---@field package one_sided_passes { base: string[], new: string[] }
---@field unavailable table<string, string>
---@field gaps table<string, string>
---@field package shader_names table<string, string>? the new side's, by the base's
---@field package cache table<string, Series>
local Rounds = {}
Rounds.__index = Rounds

---@param to_exit boolean?
---@return Rounds
function rounds.new(to_exit)
  return setmetatable({
    count = 0,
    seconds = 0,
    list = {},
    to_exit = to_exit or false,
    paths = {},
    seen = { base = {}, new = {} },
    moved = {},
    overlaps = {},
    pairing = pass_pairing.new(),
    split_passes = {},
    one_sided_passes = { base = {}, new = {} },
    unavailable = {},
    gaps = {},
    cache = {},
  }, Rounds)
end

---@return string[] added
---@return string[] removed
function Rounds:one_sided_paths()
  local function lacking_in(side)
    return tables.filter(self.paths, function(path)
      return not self.seen[side][path]
    end)
  end
  return lacking_in "base", lacking_in "new"
end

---@param base TurnSamples
---@param new TurnSamples
function Rounds:add(base, new)
  new = self.pairing:rename("new", new)
  base = self.pairing:rename("base", base)
  local round, was_steady = { base = base, new = new }, self:has_steady_length()
  self.count = self.count + 1
  self.list[self.count] = round
  self.unavailable = tables.merge(self.unavailable, base.unavailable, new.unavailable)
  self.gaps = tables.merge(self.gaps, base.gaps or {}, new.gaps or {})
  local first = self.list[1] -- later rounds need not compile the shaders again
  for _, metric in ipairs(shader_statistics.METRICS) do
    local name = metric.name
    self.unavailable[name] = first.new.unavailable[name] or first.base.unavailable[name]
  end
  if base.mode ~= new.mode then
    local problem = "one side's timer is %s, and the other's %s"
    self.unavailable.gpu = problem:format(base.mode, new.mode)
    self.unavailable.gpu_self = self.unavailable.gpu
  end
  local changed = was_steady ~= self:has_steady_length()
  for _, side in ipairs { "new", "base" } do
    for _, path in ipairs(round[side].paths) do
      if not (self.seen.new[path] or self.seen.base[path]) then
        table.insert(self.paths, path)
      end
      changed = changed or not self.seen[side][path]
      self.seen[side][path] = true
    end
  end
  if changed then
    self.moved, self.cache = moved_sections.find(self:one_sided_paths()), {}
    local common, added, removed = self:partition()
    added = tables.filter(self.pairing:outermost("new", added), function(path)
      return not (self.is_unjudged and self.is_unjudged(path))
    end)
    self.one_sided_passes = { new = added, base = self.pairing:outermost("base", removed) }
    self.split_passes = self.pairing:perhaps_split(added, common)
  end
  for _, path in ipairs(self.paths) do
    local overlap = overlapping.in_rounds(self, path)
    if overlap ~= self.overlaps[path] then
      self.overlaps[path], self.cache = overlap, {}
    end
  end
end

---Whether each side has drawn the same number of frames in every round.
---@return boolean
function Rounds:has_steady_length()
  local first = self.list[1]
  for _, round in ipairs(self.list) do
    if round.base.frames ~= first.base.frames or round.new.frames ~= first.new.frames then
      return false
    end
  end
  return true
end

---A replay that has become longer costs more, so the frames that it gained count. A program that
---stops by the wall clock has more or fewer frames by chance, and those do not.
---@param round Round
---@return integer
function Rounds:frames_compared(round)
  if self.to_exit and self:has_steady_length() then
    return round.new.frames
  end
  return math.min(round.base.frames, round.new.frames)
end

---The paths that are on both sides, on the new side alone, and on the base alone.
---@return string[] common by the new side's names
---@return string[] added
---@return string[] removed
function Rounds:partition()
  local common, added, removed, moved_away = {}, {}, {}, {}
  for _, path in pairs(self.moved) do
    moved_away[path] = true
  end
  for _, path in ipairs(self.paths) do
    if self.moved[path] or (self.seen.base[path] and self.seen.new[path]) then
      table.insert(common, path)
    elseif self.seen.new[path] then
      table.insert(added, path)
    elseif not moved_away[path] then
      table.insert(removed, path)
    end
  end
  if self.one_sided_passes.new[1] then
    table.insert(common, passes.ADDED)
  end
  return common, added, removed
end

---@param samples TurnSamples
---@param path string
---@param metric string
---@param alone boolean? the time alone, where the side has one
---@return number[]? values nil if the section ran, but has no figure for the metric
local function values_of(samples, path, metric, alone)
  if not samples.values[path] then
    return {}
  end
  local times = alone and (samples.alone or {})[path] or {}
  return times[metric] or samples.values[path][metric]
end

---The base's frames with the added passes in place of the removed ones, and no other change. So a
---gain elsewhere cannot pay for them, unless it is in a pass that one of them may have split.
---@param round Round
---@param metric string
---@return number[]?
function Rounds:with_added_passes(round, metric)
  local sums = tables.merge(round.base.values.frame[metric] or {})
  for side, sign in pairs { new = 1, base = -1 } do
    for _, path in ipairs(self.one_sided_passes[side]) do
      local values = values_of(round[side], path, metric)
      if not values then
        return nil
      end
      for frame, value in ipairs(values) do
        sums[frame] = (sums[frame] or 0) + sign * value
      end
    end
  end
  for _, path in ipairs(self.split_passes) do
    local new = values_of(round.new, path, metric) or {}
    for frame, base in ipairs(values_of(round.base, self.moved[path] or path, metric) or {}) do
      sums[frame] = (sums[frame] or 0) + math.min(0, (new[frame] or 0) - base)
    end
  end
  return tables.map(sums, function(sum)
    return math.max(0, sum)
  end)
end

---A section's shaders have one figure for the whole run, however many frames use them.
---@param path string
---@param metric string a compiled one
---@return number? base
---@return number? new
function Rounds:shader_figures(path, metric)
  local function figure(side, own_path)
    local values = (self.list[1][side].values[own_path] or {})[metric]
    return values and (values[1] and stats.compute("max", values) or 0)
  end
  return figure("base", self.moved[path] or path), figure("new", path)
end

function Rounds:new_shader_names()
  self.shader_names = self.shader_names or shader_pairs.new_names(self.list[1])
  return self.shader_names
end

function Rounds:shader_rows(side, path)
  path = side == "base" and self.moved[path] or path
  local own_path = self.pairing.own_paths[side][path] or path
  return shader_statistics.of_section(self.list[1][side].shader_statistics, own_path)
end

---@param round Round
---@param path string
---@param metric string
---@return FrameValues?
function Rounds:frame_values(round, path, metric)
  local known = metrics.find(metric)
  if known and known.compiled then
    local pair = shader_pairs.of_section(self, path, known)
    return pair and { base = { pair.base }, new = { pair.new } }
  end
  local alone = self.overlaps[path] == "alone"
  local base = values_of(round.base, self.moved[path] or path, metric, alone)
  local new = values_of(round.new, path, metric, alone)
  if path == passes.ADDED then
    base, new = values_of(round.base, "frame", metric), self:with_added_passes(round, metric)
  end
  if not (base and new) then
    return nil
  end
  local values, frames = { base = {}, new = {} }, self:frames_compared(round)
  for frame = 1, frames do
    values.base[frame], values.new[frame] = base[frame] or 0, new[frame] or 0
  end
  for _, samples in pairs(round) do
    for _, frame in ipairs(samples.voided) do
      if frame <= frames then
        values.base[frame], values.new[frame] = false, false
      end
    end
  end
  return values
end

---Brought up to date only when it is asked for, since most metrics never are.
---@param path string
---@param metric string
---@return Series? series nil if a round has no figure
function Rounds:series(path, metric)
  local known = metrics.find(metric)
  if self.unavailable[metric] or not self.list[1] then
    return nil
  end
  local key = metric .. " " .. path
  self.cache[key] = self.cache[key] or series.new(known ~= nil and metrics.is_exact(known))
  local found = self.cache[key]
  for number = #found.rounds + 1, self.count do
    local values = self:frame_values(self.list[number], path, metric)
    if not values then
      return nil
    end
    found:add(values)
  end
  return found
end

---@param path string
---@param metric string
---@param risk_share number? its part of the risk of a wrong failure; all of it by default
---@return Estimate?
function Rounds:estimate(path, metric, risk_share)
  local found = self:series(path, metric)
  return found and found:estimate(risk_share or 1)
end

---The least change in GPU time that the sides' timer can show. A program may check its timer anew
---in each round, and one check that was disturbed must not widen the limits.
---@return number ms
function Rounds:timer_floor()
  local floors = {}
  for _, round in ipairs(self.list) do
    for _, samples in pairs(round) do
      table.insert(floors, timer_error.floor(samples.timer_error_ms, samples.mode))
    end
  end
  return floors[1] and stats.median(floors) or timer_error.floor()
end

function Rounds:timer_doubt(path)
  return (self.list[1].new.timer_doubts or {})[path]
end

function Rounds:is_of_scene()
  return not self.list[1].new.origin
end

---@return integer? frames that the new side usually drops for what they hold; nil if none
function Rounds:left_out()
  local counts = tables.filter_map(self.list, function(round)
    return round.new.left_out
  end)
  return #counts > self.count / 2 and math.floor(stats.median(counts)) or nil
end

---@param metric string
---@return string reason why there is no estimate
function Rounds:why_missing(metric)
  return ("%s is unavailable: %s"):format(
    metric,
    self.unavailable[metric] or self.gaps[metric] or "some frames have no figure"
  )
end

---@return boolean
function Rounds:has_fixed_clock()
  local first = self.list[1]
  return (first.base.program or {}).has_clock == true
    and (first.new.program or {}).has_clock == true
end

return rounds
