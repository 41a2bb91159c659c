-- Measures two workloads frame against frame, so that noise and clock ramps hit both alike.

local metrics = require "framegate.results.metrics"
local native = require "framegate.native"
local rounds = require "framegate.analysis.compare.rounds"

local now = native.system.now

local turns = {}

turns.PAIRS, turns.LEAST_ROUNDS, turns.DEFAULT_SECONDS = 40, 9, 60
local WARMUP, MOST_ROUNDS = 5, 500

---@class Side One workload, freshly set up. Closing it frees it.
---@field turn fun(self: Side, index: integer, measured: boolean) returns when the GPU has finished
---@field collect fun(self: Side, metrics: string[]?): TurnSamples of all metrics by default

---@class Turns
---@field open fun(side: "base"|"new"): Side
---@field frames integer of the run, over which the pairs are spread
---@field warmup integer
---@field seconds number the time after which no further round starts
---@field spent number
---@field rounds Rounds
---@field progress fun(done: integer, total: integer)
local Turns = {}
Turns.__index = Turns

---@param open fun(side: "base"|"new"): Side
---@param plan { frames: integer, warmup: integer?, seconds: number? }
---@param progress fun(done: integer, total: integer)
---@return Turns
function turns.new(open, plan, progress)
  return setmetatable({
    open = open,
    progress = progress,
    frames = plan.frames,
    warmup = plan.warmup or WARMUP,
    seconds = plan.seconds or turns.DEFAULT_SECONDS,
    spent = 0,
    rounds = rounds.new(),
  }, Turns)
end

---Its own generator: a script may have seeded Lua's, and must not find it moved on.
local state = math.tointeger(now() * 1e9 // 1) or 1

---@param count integer
---@return integer from 1 to count
function turns.random(count)
  state = state * 6364136223846793005 + 1442695040888963407
  return (state >> 33) % count + 1
end

---@param metric string
---@return boolean
local function is_exact(metric)
  return metrics.is_exact(metrics.find(metric) --[[@as Metric]])
end

function Turns:round()
  local began, names = now(), turns.random(2) == 1 and { "base", "new" } or { "new", "base" }
  local first <close> = self.open(names[1])
  local second <close> = self.open(names[2])
  local sides = { first, second }
  for pair = 1 - self.warmup, turns.PAIRS do
    local index, leader = 1 + math.max(0, pair - 1) * self.frames // turns.PAIRS, turns.random(2)
    sides[leader]:turn(index, pair > 0)
    sides[3 - leader]:turn(index, pair > 0)
  end
  local samples = { [names[1]] = first:collect(), [names[2]] = second:collect() }
  self.rounds:add(samples.base, samples.new, is_exact)
  self.spent = self.spent + now() - began
end

---Measures the least number of rounds, then more for as long as `is_open` and the time allow.
---@param is_open fun(): boolean
function Turns:measure(is_open)
  while
    self.rounds.count < turns.LEAST_ROUNDS
    or (self.spent < self.seconds and self.rounds.count < MOST_ROUNDS and is_open())
  do
    self.progress(math.min(self.rounds.count, turns.LEAST_ROUNDS), turns.LEAST_ROUNDS)
    self:round()
  end
end

return turns
