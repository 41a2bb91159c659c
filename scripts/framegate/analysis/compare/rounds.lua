-- What rounds of paired frames say about each section. It knows nothing of where they came from.

local interval = require "framegate.analysis.compare.interval"
local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"

local rounds = {}

-- A nanosecond on both sides gives a ratio to times that may be zero.
local TINY_MS = 1e-6
rounds.TINY_MS = TINY_MS

---@class TurnSamples One side's frames in one round.
---@field paths string[] in tree order
---@field values table<string, table<string, (number|false)[]>> by path, metric and turn; false where it did not run
---@field files string[]? that a worker read to get there
---@field dropped integer[] turns that the timer voided
---@field unavailable table<string, string>
---@field origin Origin? of a program
---@field mode string

---@class RoundFigure
---@field base number
---@field new number
---@field log_ratio number?

---@class Rounds
---@field count integer
---@field files { base: string[]?, new: string[]? }
---@field paths string[] of both sides, in the new side's order
---@field seen { base: table<string, boolean>, new: table<string, boolean> }
---@field figures table<string, table<string, RoundFigure[]>> by path and metric
---@field unavailable table<string, string>
---@field origins { base: Origin?, new: Origin? }
local Rounds = {}
Rounds.__index = Rounds

---@return Rounds
function rounds.new()
  return setmetatable({
    count = 0,
    files = {},
    origins = {},
    paths = {},
    seen = { base = {}, new = {} },
    figures = {},
    unavailable = {},
  }, Rounds)
end

---@param base (number|false)[]
---@param new (number|false)[]
---@return RoundFigure?
local function pair_times(base, new)
  local bases, news, logs = {}, {}, {}
  for turn, before in ipairs(base) do
    if before and new[turn] then
      bases[#logs + 1], news[#logs + 1] = before, new[turn]
      logs[#logs + 1] = math.log((new[turn] + TINY_MS) / (before + TINY_MS))
    end
  end
  return logs[1]
    and { base = stats.median(bases), new = stats.median(news), log_ratio = stats.median(logs) }
end

---Exact figures are compared by their means over the very same frames.
---@param base (number|false)[]
---@param new (number|false)[]
---@param void table<integer, boolean>
---@return RoundFigure?
local function pair_counts(base, new, void)
  local before, after, turns = 0, 0, 0
  for turn = 1, #base do
    if not void[turn] then
      before, after, turns = before + (base[turn] or 0), after + (new[turn] or 0), turns + 1
    end
  end
  return turns > 0 and { base = before / turns, new = after / turns } or nil
end

---@param base TurnSamples
---@param new TurnSamples
---@param is_exact fun(metric: string): boolean
function Rounds:add(base, new, is_exact)
  self.count = self.count + 1
  self.unavailable = tables.merge(self.unavailable, base.unavailable, new.unavailable)
  self.origins = { base = base.origin, new = new.origin }
  if base.mode ~= new.mode then
    self.unavailable.gpu = ("one side's timer is %s, and the other's %s"):format(
      base.mode,
      new.mode
    )
    self.unavailable.gpu_self = self.unavailable.gpu
  end
  local void = {}
  for _, side in ipairs { "new", "base" } do
    local samples = side == "new" and new or base
    self.files[side] = samples.files
    for _, turn in ipairs(samples.dropped) do
      void[turn] = true
    end
    for _, path in ipairs(samples.paths) do
      if not self.figures[path] then
        table.insert(self.paths, path)
        self.figures[path] = {}
      end
      self.seen[side][path] = true
    end
  end
  for path, by_metric in pairs(new.values) do
    for metric, after in pairs(by_metric) do
      local before = (base.values[path] or {})[metric]
      local list = self.figures[path][metric] or {}
      list[#list + 1] = before
        and (is_exact(metric) and pair_counts or pair_times)(before, after, void)
      self.figures[path][metric] = list
    end
  end
end

---What to know about programs that were compared.
---@return string[]
function Rounds:remarks()
  local base, new, remarks = self.origins.base, self.origins.new, {}
  if base and new and base.executable and base.executable == new.executable then
    remarks[1] = "both sides are the same executable, " .. new.executable
  end
  if (base and not base.timer_checked) or (new and not new.timer_checked) then
    remarks[#remarks + 1] =
      "timer unchecked: a program's timestamps were not compared with known work"
  end
  return remarks
end

---The paths that are on both sides, on the new side alone, and on the base alone.
---@return string[] common
---@return string[] added
---@return string[] removed
function Rounds:partition()
  local common, added, removed = {}, {}, {}
  for _, path in ipairs(self.paths) do
    if not self.seen.base[path] then
      table.insert(added, path)
    elseif not self.seen.new[path] then
      table.insert(removed, path)
    else
      table.insert(common, path)
    end
  end
  return common, added, removed
end

---@return string[]
function Rounds:shared_files()
  return tables.filter(self.files.base or {}, function(path)
    return tables.find(self.files.new or {}, path)
  end)
end

---@class Estimate
---@field base number
---@field new number
---@field ratio number new over base; infinite if only the base is zero
---@field low number? nil while there are too few rounds
---@field high number?

---@param list RoundFigure[]
---@param key string
---@return number[]
local function column(list, key)
  return tables.filter_map(list, function(figure)
    return figure[key]
  end)
end

---@param path string
---@param metric string
---@param tested integer how many estimates are judged together
---@return Estimate? estimate nil if the two sides never ran it in the same frame
function Rounds:estimate(path, metric, tested)
  local list = self.figures[path][metric] or {}
  if not list[1] or self.unavailable[metric] then
    return nil
  end
  local estimate =
    { base = stats.median(column(list, "base")), new = stats.median(column(list, "new")) }
  if list[1].log_ratio then
    local median, low, high = interval.of_median(column(list, "log_ratio"), tested)
    estimate.ratio, estimate.low, estimate.high =
      math.exp(median), low and math.exp(low), high and math.exp(high)
    -- Under noise the two sides' own medians can be far apart though each pair agrees.
    estimate.new = math.max(0, (estimate.base + TINY_MS) * estimate.ratio - TINY_MS)
  else
    local ratios = stats.sorted(tables.map(list, function(figure)
      return figure.new == figure.base and 1 or figure.new / figure.base
    end))
    estimate.ratio, estimate.low, estimate.high =
      ratios[(#ratios + 1) // 2], ratios[1], ratios[#ratios]
  end
  return estimate
end

return rounds
