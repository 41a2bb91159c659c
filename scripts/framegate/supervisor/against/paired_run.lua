-- A run that both sides have: what is asked of it, its rounds so far, and its verdict.

local acceptance = require "framegate.analysis.compare.acceptance"
local describe = require "framegate.analysis.compare.describe"
local format = require "framegate.util.format"
local gate_demands = require "framegate.analysis.compare.gate_demands"
local judge = require "framegate.analysis.compare.judge"
local pictures = require "framegate.analysis.compare.pictures"
local rounds = require "framegate.analysis.compare.rounds"
local section_paths = require "framegate.results.section_paths"
local tables = require "framegate.util.tables"
local verdict = require "framegate.analysis.compare.verdict"
local voided_round = require "framegate.analysis.compare.voided_round"
local wording = require "framegate.results.wording"

local paired_run = {}

-- Turns keep the GPU less busy than a run alone does, which explains this much of a difference.
local FAR_FROM_SOLO, FAR_FROM_SOLO_MS = 2, 0.1
-- The median of fewer frames is not safe from noise.
local LEAST_SOLO_FRAMES = 10
-- With frames = "all", a program is taken never to exit once it is this far beyond the run alone.
local ENDLESS_RATIO, ENDLESS_FRAMES = 10, 1000

---@class PairedRun
---@field listed { base: ListedRun, new: ListedRun }
---@field solo RunDocument the new side's run on its own
---@field wanted { base: WantedRun, new: WantedRun }
---@field most_frames integer of a round
---@field base_position integer among the runs of the base's test
---@field gate Gate
---@field base_limits ChangeLimit[]? with --strict, which a change cannot loosen by itself
---@field accepted Acceptance?
---@field rounds Rounds
---@field fault Fault?
---@field problem string? why its rounds say nothing, though both sides ran
local PairedRun = {}
PairedRun.__index = PairedRun

---@param gate Gate
---@param own ChangeLimit[]
---@param of_base ChangeLimit[]?
---@return string[]
local function metrics_needed(gate, own, of_base)
  local needed = {}
  for _, name in ipairs(describe.METRICS) do
    needed[name] = true
  end
  for _, list in ipairs { gate.metrics or {}, own, of_base } do
    for _, entry in ipairs(list) do
      needed[entry.metric] = true
    end
  end
  return tables.keys(needed)
end

---@param all ListedRun[]
---@param listed ListedRun
---@return integer
local function occurrence_in(all, listed)
  return tables.find(
    tables.filter(all, function(other)
      return other.key == listed.key
    end),
    listed
  ) --[[@as integer]]
end

---@param lists { base: ListedRun[], new: ListedRun[] } all the runs of each side's test
---@param listed { base: ListedRun, new: ListedRun }
---@param solo RunDocument
---@param gate Gate
---@param accepted Acceptance?
---@return PairedRun
function paired_run.new(lists, listed, solo, gate, accepted)
  local limits, base_limits = listed.new.limits or {}, nil
  if gate.strict and not (listed.base.left_out or listed.base.lacks_device) then
    base_limits = listed.base.limits or {}
  end
  local wanted, frames = {}, listed.new.frames
  if frames == "all" and listed.base.frames ~= "all" then
    frames = solo.frames -- the base may have no end
  end
  for side, own in pairs(listed) do
    -- Both sides play the very frames that the new side measured alone.
    wanted[side] = {
      key = own.key,
      occurrence = occurrence_in(lists[side], own),
      frames = frames,
      warmup = solo.warmup,
      mode = solo.timer,
      picture_at = solo.frames,
      compile_for = solo.shader_statistics and solo.shader_statistics.chip,
      metrics = metrics_needed(gate, limits, base_limits),
    }
  end
  local all = rounds.new(frames == "all")
  function all.is_unjudged(path)
    return gate_demands.is_unjudged(limits, path)
      and gate_demands.is_unjudged(base_limits or limits, path)
  end
  return setmetatable({
    listed = listed,
    solo = solo,
    wanted = wanted,
    most_frames = frames == "all" and ENDLESS_RATIO * solo.frames + ENDLESS_FRAMES or frames,
    base_position = tables.find(lists.base, listed.base),
    gate = gate,
    base_limits = base_limits,
    accepted = accepted,
    rounds = all,
  }, PairedRun)
end

---@param base TurnSamples
---@param new TurnSamples
function PairedRun:add_round(base, new)
  self.rounds:add(base, new)
  for _, wanted in pairs(self.wanted) do
    wanted.compile_for = nil -- the figures would be the same again
    if pictures.are_wanted(self.rounds) then
      wanted.picture_at = math.min(wanted.picture_at, base.frames, new.frames)
    else
      wanted.picture_at = nil
    end
  end
  local frames = self.wanted.new.frames
  if self.rounds.unavailable.gpu then
    self.problem = self.rounds.unavailable.gpu
  elseif frames == "all" and math.max(base.frames, new.frames) == self.most_frames then
    local problem = 'the %s program has not exited after %d frames, and the run has frames = "all"'
    self.problem = problem:format(base.frames > new.frames and "base's" or "new", self.most_frames)
  elseif frames ~= "all" and math.min(base.frames, new.frames) < frames then
    local problem = "the %s program ends after %d of the run's %d frames"
    local whose = base.frames < new.frames and "base's" or "new"
    self.problem = problem:format(whose, math.min(base.frames, new.frames), frames)
  else
    self.problem = voided_round.problem(self.rounds)
  end
end

---@return ChangeDemand[]
function PairedRun:demands()
  return gate_demands.of_run(self.rounds, self.gate, self.listed.new.limits or {}, self.base_limits)
end

---@return boolean
function PairedRun:wants_round()
  if self.fault or self.problem then
    return false
  end
  local demands = acceptance.relax(self:demands(), self.accepted)
  return judge.wants_round(self.rounds, demands, self.gate.seconds or judge.DEFAULT_SECONDS)
end

---@param document ComparisonDocument
function PairedRun:warn_if_unlike_solo(document)
  local alone = self.solo.sections[1].metrics.gpu
  local in_turns = self.rounds:estimate("frame", "gpu")
  if not (alone and in_turns) or self.solo.frames < LEAST_SOLO_FRAMES then
    return
  end
  -- The solo run is one run, with whatever noise it met; its median is safe from that, its mean is not.
  local least, most = math.min(alone.median, alone.mean), math.max(alone.median, alone.mean)
  local too_fast = in_turns.new * FAR_FROM_SOLO + FAR_FROM_SOLO_MS < least
  local too_slow = in_turns.new > most * FAR_FROM_SOLO + FAR_FROM_SOLO_MS
  if too_fast or too_slow then
    local warning = "a frame took %s in turns and %s alone, so the turns may not show the same work"
    if not self.rounds:has_fixed_clock() then
      warning = warning
        .. '; is the machine busy, or does it follow the wall clock? clock = "60fps" fixes that of a program'
    end
    local shown = warning:format(format.value(in_turns.new, "ms"), format.value(alone.mean, "ms"))
    table.insert(document.warnings, shown)
  end
end

---Otherwise the report would show a limit that the test's file no longer has.
---@param document ComparisonDocument
---@param demands ChangeDemand[]
---@param checks Check[] one for each
local function warn_of_base_limits(document, demands, checks)
  local subjects = tables.filter_map(demands, function(demand, at)
    if demand.is_of_base and checks[at].status ~= "passed" then
      return section_paths.short(demand.path) .. " " .. demand.metric
    end
  end)
  if subjects[1] then
    local warning = "with --strict, the base's tighter limit holds for %s; "
      .. "to loosen it, accept the test with --accept or a Framegate-Accept trailer"
    table.insert(document.warnings, warning:format(wording.list(subjects)))
  end
end

---Fills in the document of a run that has had its rounds.
---@param document ComparisonDocument
---@return Check[]
function PairedRun:conclude(document)
  local demands = self:demands()
  local checks = judge.checks(self.rounds, demands).checks
  describe.rounds(document, self.rounds, checks)
  verdict.warn_of_speedups(document)
  describe.pictures(document, self.rounds, not self.accepted)
  if not self.listed.new.fitted then -- a fit may be compared at the base's answer
    self:warn_if_unlike_solo(document)
  end
  if self.accepted then
    checks = judge.checks(self.rounds, acceptance.relax(demands, self.accepted)).checks
    acceptance.mark(document, checks, self.accepted)
  else
    warn_of_base_limits(document, demands, checks)
  end
  tables.append(checks, acceptance.check_removals(document, self.gate, self.accepted))
  return checks
end

return paired_run
