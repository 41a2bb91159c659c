-- One metric of one section over the rounds of a comparison, and what they say of its change.
--
-- Each round gives the ratio of the two sides' totals in two ways: by groups of frames, which is
-- precise, and by plain sums, which is noisy but also sees work that comes at other frames each time.

local frame_groups = require "framegate.analysis.compare.frame_groups"
local interval = require "framegate.analysis.compare.interval"
local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"

local series = {}

-- A nanosecond on both sides gives a ratio to times that may be zero.
local TINY_MS = 1e-6
series.TINY_MS = TINY_MS

-- The groups are made at the first look, and once more, from more pilots, if that was not the last.
local GROUPING_AT = { [9] = true, [18] = true }
-- The chances of a wrong pass and of a wrong failure are 1% each, and the two ways get half each.
local PASS_RISK, FAIL_RISK = 0.005, 0.005
-- The two ways disagree if their intervals are this far apart, which rounding cannot explain.
local APART = 1.001

---@class Estimate
---@field base number for a frame, on average
---@field new number
---@field ratio number new over base; infinite if only the base is zero
---@field low number? nil while there are too few rounds
---@field high number?
---@field failing_low number? in turns: the stricter bound that a failure needs; 0 while there is none
---@field suspect number? a ratio that the plain sums make likely enough to measure on
---@field pooled number? by the plain sums of all rounds together
---@field pooled_low number? that, less two standard errors
---@field active number? the share of the frames in which it runs
---@field irregular boolean? the change is not at the same frames in every round

---@class RoundFigures For each round.
---@field ratios number[]
---@field bases number[] for a frame, on average

---@class Series
---@field exact boolean it is a count or in bytes
---@field rounds FrameValues[]
---@field summed RoundFigures
---@field grouped RoundFigures
---@field groups FrameGroup[]? for the rounds after the pilots
---@field active number[]
---@field sums { base: number, new: number }[] of each round, for a frame
local Series = {}
Series.__index = Series

---@param exact boolean
---@return Series
function series.new(exact)
  return setmetatable({
    exact = exact,
    rounds = {},
    summed = { ratios = {}, bases = {} },
    grouped = { ratios = {}, bases = {} },
    active = {},
    sums = {},
  }, Series)
end

---@param round FrameValues
---@return integer
local function measured_frames(round)
  local count = 0
  for _, value in ipairs(round.base) do
    if value then
      count = count + 1
    end
  end
  return count
end

---@param figures RoundFigures
---@param round FrameValues
---@param base number its total
---@param new number
function Series:add_figure(figures, round, base, new)
  local frames, ratio = math.max(1, measured_frames(round)), 1
  if not self.exact then
    ratio = (new / frames + TINY_MS) / (base / frames + TINY_MS)
  elseif new ~= base then
    ratio = new / base
  end
  table.insert(figures.ratios, ratio)
  table.insert(figures.bases, base / frames)
end

---@param round FrameValues
---@param groups FrameGroup[]
function Series:add_grouped(round, groups)
  self:add_figure(self.grouped, round, frame_groups.totals(groups, round))
end

---A round that was judged by groups which it had helped to make would give too narrow an interval.
---So each of the rounds so far has all the others as its pilots, and none is spent on that alone.
function Series:regroup()
  self.grouped = { ratios = {}, bases = {} }
  for _, judged in ipairs(self.rounds) do
    self.groups = frame_groups.from_pilots(tables.filter(self.rounds, function(other)
      return other ~= judged
    end))
    self:add_grouped(judged, self.groups)
  end
end

---@param round FrameValues
function Series:add(round)
  table.insert(self.rounds, round)
  local base, new, active = 0, 0, 0
  for frame, before in ipairs(round.base) do
    if before and before + round.new[frame] > 0 then
      base, new, active = base + before, new + round.new[frame], active + 1
    end
  end
  self:add_figure(self.summed, round, base, new)
  local frames = math.max(1, measured_frames(round))
  table.insert(self.active, active / frames)
  table.insert(self.sums, { base = base / frames, new = new / frames })
  if self.exact then
    return
  elseif GROUPING_AT[#self.rounds] then
    self:regroup()
  elseif self.groups then
    self:add_grouped(round, self.groups)
  end
end

---@param figures RoundFigures
---@param risk_share number
---@return Estimate
local function estimate_from(figures, risk_share)
  local sorted = stats.sorted(figures.ratios)
  local estimate = { base = stats.median(figures.bases), ratio = sorted[#sorted // 2 + 1] }
  estimate.low, estimate.high = interval.sequential(sorted, PASS_RISK)
  estimate.failing_low = interval.sequential(sorted, FAIL_RISK * risk_share) or 0
  return estimate
end

---How many rounds it takes before a failure is possible at all.
---@param risk_share number
---@return integer
function series.rounds_to_fail(risk_share)
  local rounds = 1
  while interval.sequential_rank(rounds, FAIL_RISK * risk_share) == 0 do
    rounds = rounds + 1
  end
  return rounds
end

---A median over rounds cannot see a spike that comes in fewer than half of them, however large it is.
---The sum over all rounds can. Its error is only roughly known, so it fails nothing, but it holds
---a pass back.
---@param estimate Estimate
---@param usual_ratio number by the plain sums
function Series:add_pooled(estimate, usual_ratio)
  local base, added = 0, {}
  for at, sums in ipairs(self.sums) do
    base, added[at] = base + sums.base, sums.new - sums.base
  end
  base = math.max(base, TINY_MS)
  local standard_error = (stats.compute("stddev", added) or 0) * math.sqrt(#added)
  local sum = stats.sum(added)
  estimate.suspect = math.max(usual_ratio, 1 + (sum + standard_error) / base)
  estimate.pooled, estimate.pooled_low = 1 + sum / base, 1 + (sum - 2 * standard_error) / base
end

---Passing needs no allowance for many checks, since a test passes only if all of them do. Any one
---check can fail it, so they share the risk of that.
---@param risk_share number this check's part of the risk of a wrong failure
---@return Estimate
function Series:estimate(risk_share)
  local summed = estimate_from(self.summed, risk_share)
  if self.exact then
    summed.new = summed.ratio < math.huge and summed.base * summed.ratio
      or self.sums[#self.sums].new
    if summed.low and summed.low == summed.high then
      summed.failing_low = summed.low -- it has no noise
    end
    self:add_pooled(summed, summed.ratio)
    return summed
  end
  local estimate = self.groups and estimate_from(self.grouped, risk_share) or summed
  if
    estimate.low and (summed.low > estimate.high * APART or summed.high * APART < estimate.low)
  then
    estimate = summed
    estimate.irregular = true
  end
  estimate.failing_low = math.max(estimate.failing_low, summed.failing_low)
  if estimate.low and summed.low > estimate.low then -- both bounds hold, so the closer one does
    estimate.low = math.min(summed.low, estimate.high)
    estimate.ratio = math.max(estimate.ratio, estimate.low)
  end
  estimate.active = stats.median(self.active)
  self:add_pooled(estimate, summed.ratio)
  -- Under noise the two sides' own medians can be far apart though each pair agrees.
  estimate.new = math.max(0, (estimate.base + TINY_MS) * estimate.ratio - TINY_MS)
  return estimate
end

return series
