-- The rounds of fg.compare, whose two sides this worker sets up itself, afresh for each round.

local context = require "framegate.measure.context"
local errors = require "framegate.util.errors"
local judge = require "framegate.analysis.compare.judge"
local native = require "framegate.native"
local pictures = require "framegate.analysis.compare.pictures"
local rounds = require "framegate.analysis.compare.rounds"
local run_options = require "framegate.measure.run_options"
local tables = require "framegate.util.tables"
local timing = require "framegate.measure.timing"
local turns = require "framegate.analysis.compare.turns"
local voided_round = require "framegate.analysis.compare.voided_round"

local now = native.system.now

local local_turns = {}

-- How many of the test's time-outs two programs get to reach their exits, one frame after the other.
local TIMEOUTS_TO_EXIT = 3

---@class LocalTurns
---@field workloads table<string, Workload> base and new
---@field plan RunPlan
---@field most_seconds number for more rounds while a verdict is open
---@field rounds Rounds
local LocalTurns = {}
LocalTurns.__index = LocalTurns

---@param workloads table<string, Workload> base and new
---@param plan RunPlan
---@param seconds number
---@return LocalTurns
function local_turns.new(workloads, plan, seconds)
  plan = tables.merge(plan, { mode = timing.common_mode({ workloads.base, workloads.new }, plan) })
  if plan.to_exit and not (workloads.base.has_end and workloads.new.has_end) then
    plan.to_exit = false -- a scene never ends, so both play the default number of frames
  end
  if context.server then -- it only stands between the test's start and a run that --against wants
    plan, seconds = context.server:shorten(plan), 0
  end
  local self = { workloads = workloads, plan = plan, most_seconds = seconds }
  self.rounds = rounds.new(plan.to_exit)
  return setmetatable(self, LocalTurns)
end

---@param work Workload
---@return boolean
function LocalTurns:starts_alone(work)
  return not errors.catch(function()
    local side <close> = work:open_turns(self.plan)
    side:start()
  end)
end

---@param sides Side[]
function LocalTurns:start(sides)
  local stop = errors.catch(function()
    for _, side in ipairs(sides) do
      side:start()
    end
  end)
  if not stop then
    return
  end
  for _, side in ipairs(sides) do
    side:__close()
  end
  local is_first = self.rounds.count == 0
  if
    is_first
    and self:starts_alone(self.workloads.base)
    and self:starts_alone(self.workloads.new)
  then
    stop.message = turns.blame_one_instance(stop.message)
  end
  errors.rethrow(stop)
end

---Both sides get the same number of frames, in every round. The default is a least time, so the first
---round finds the number.
---@param sides Side[]
---@param clock StoppedClock
function LocalTurns:warm_up(sides, clock)
  local function warm_up_to(frames)
    for _, side in ipairs(sides) do
      clock:renew()
      side:warm_up(frames)
    end
  end
  local frames = self.plan.warmup or run_options.WARMUP
  warm_up_to(frames)
  if not self.plan.warmup and not self.plan.to_exit then
    local ends = now() + run_options.WARMUP_SECONDS
    while now() < ends do
      frames = frames + 1
      warm_up_to(frames)
    end
  end
  self.plan.warmup = frames
end

---The last frame that both sides will have, if this round is to give their pictures.
---@return integer?
function LocalTurns:frame_for_pictures()
  if not pictures.are_wanted(self.rounds) then
    return nil
  end
  local frame = not self.plan.to_exit and self.plan.frames or nil
  for _, round in ipairs(self.rounds.list) do
    frame = math.min(frame or math.maxinteger, round.base.frames, round.new.frames)
  end
  return frame
end

---@param clock StoppedClock
function LocalTurns:play_round(clock)
  self.plan.picture_at = self:frame_for_pictures()
  local order = turns.order()
  local first <close> = self.workloads[order[1]]:open_turns(self.plan)
  clock:renew()
  local second <close> = self.workloads[order[2]]:open_turns(self.plan)
  local sides = { [order[1]] = first, [order[2]] = second }
  self:start { first, second }
  self:warm_up({ first, second }, clock)
  if self.plan.to_exit then
    clock:renew() -- only once: a program that never exits is a hang, however many frames it draws
    turns.play(sides, math.huge)
  else
    turns.play(sides, self.plan.frames, function()
      clock:renew()
    end)
  end
  local samples = {}
  for _, name in ipairs(order) do
    local measured
    samples[name], measured = sides[name]:finish()
    samples[name].picture = self.plan.picture_at and pictures.pack(measured)
  end
  self.rounds:add(samples.base, samples.new)
  local problem = voided_round.problem(self.rounds)
  if problem then
    errors.unmeasured(problem)
  end
end

---The rounds are kept off the test's time-out.
---@param wants_round fun(): boolean
function LocalTurns:play_while(wants_round)
  local clock <close> =
    context.stop_clock(self.plan.to_exit and TIMEOUTS_TO_EXIT * context.timeout or nil)
  local name, all = self.plan.name, self.rounds
  native.breadcrumbs.mark("comparing " .. name)
  while wants_round() do
    context.progress(name, math.min(all.count, judge.LEAST_ROUNDS), judge.LEAST_ROUNDS)
    local began = now()
    self:play_round(clock)
    all.seconds = all.seconds + (now() - began)
    local forecast = all.count == 1 and judge.forecast(name, now() - began)
    if forecast then
      context.emit("notice", forecast)
    end
  end
  native.breadcrumbs.mark()
end

---Adds the rounds that these demands need.
---@param demands ChangeDemand[]
function LocalTurns:measure(demands)
  self:play_while(function()
    return judge.wants_round(self.rounds, demands, self.most_seconds)
  end)
end

---@param count integer
function LocalTurns:add_rounds(count)
  local wanted = self.rounds.count + count
  self:play_while(function()
    return self.rounds.count < wanted
  end)
end

return local_turns
