-- The judging of whole runs, stopping rule included, on seeded simulations of a noisy machine.

local added_time = require "framegate.analysis.compare.added_time"
local interval = require "framegate.analysis.compare.interval"
local judge = require "framegate.analysis.compare.judge"
local normal = require "tests.lua.normal"
local rounds = require "framegate.analysis.compare.rounds"

local FRAMES = 40

before_each(function()
  math.randomseed(5)
end)

--- One side's round. `columns` has each section's values, in the order of `paths`.
local function samples(paths, columns, metric, voided)
  local values = {}
  for at, path in ipairs(paths) do
    values[path] = { [metric or "gpu"] = columns[at] }
  end
  return {
    frames = #columns[1],
    paths = paths,
    values = values,
    voided = voided or {},
    unavailable = {},
  }
end

--- Each process has a bias, a few are twice as slow, and bursts hit stretches and single frames.
local function noisy_round(base_cost, new_cost)
  local function bias()
    return math.exp(0.008 * normal()) * (math.random() < 0.02 and 2 or 1)
  end
  local function jitter()
    return math.exp(0.02 * normal()) * (math.random() < 0.05 and 1 + 2 * math.random() or 1)
  end
  local base, new, base_bias, new_bias, pace = {}, {}, bias(), bias(), 3
  for frame = 1, FRAMES do
    if math.random() < 0.05 then
      pace = 7 - pace
    end
    base[frame] = pace * base_cost(frame) * base_bias * jitter()
    new[frame] = pace * new_cost(frame) * new_bias * jitter()
  end
  return samples({ "frame" }, { base }), samples({ "frame" }, { new })
end

--- Compares as --against does, with a second for each round, and counts the statuses.
local function trials(count, percent, base_cost, new_cost)
  local tally = { passed = 0, failed = 0, unmeasured = 0 }
  local demands = { { path = "frame", metric = "gpu", percent = percent } }
  for _ = 1, count do
    local all = rounds.new()
    while judge.wants_round(all, demands, 50) do
      all:add(noisy_round(base_cost, new_cost))
      all.seconds = all.count
    end
    local status = judge.checks(all, demands).checks[1].status
    tally[status] = tally[status] + 1
  end
  return tally
end

local function evenly(cost)
  return function()
    return cost
  end
end

local function every_tenth(phase, cost)
  return function(frame)
    return frame % 10 == phase and cost or 1
  end
end

describe("a sequential interval", function()
  it("needs 9 rounds, and then allows for more outliers as rounds come in", function()
    local ranks = {}
    for at, count in ipairs { 8, 9, 20, 100 } do
      ranks[at] = interval.sequential_rank(count, 0.005)
    end
    assert.same({ 0, 1, 3, 32 }, ranks)
    assert.equal(9, judge.LEAST_ROUNDS)
  end)

  it("keeps its risk under a look after every round, which a fixed one does not", function()
    -- Exactly: the chance that a fair coin ever shows fewer heads than the rank, in 500 tosses.
    local function risk_of_looks(rank_of)
      local alive, missed = { [0] = 1 }, 0
      for n = 1, 500 do
        local after, rank = {}, rank_of(n, 0.005)
        for heads = 0, n do
          after[heads] = ((alive[heads] or 0) + (alive[heads - 1] or 0)) / 2
          if heads < rank then
            missed, after[heads] = missed + after[heads], 0
          end
        end
        alive = after
      end
      return missed
    end
    assert.near(0.004, risk_of_looks(interval.sequential_rank), 0.001)
    assert.is_true(risk_of_looks(interval.rank) > 0.03)
  end)
end)

describe("at a limit of +3%", function()
  for name, costs in pairs {
    ["equal work"] = { evenly(1), evenly(1) },
    ["periodic work that has shifted"] = { every_tenth(4, 2), every_tenth(5, 2) },
  } do
    it(name .. " passes", function()
      local tally = trials(100, 3, costs[1], costs[2])
      assert.equal(0, tally.failed)
      assert.is_true(tally.passed >= 97)
    end)
  end

  for name, cost in pairs {
    ["+5% evenly"] = evenly(1.05),
    ["every tenth frame doubled"] = every_tenth(5, 2),
    ["one frame of five times the cost"] = function(frame)
      return frame == 17 and 5 or 1
    end,
    ["+40% in the last quarter"] = function(frame)
      return frame > 0.75 * FRAMES and 1.4 or 1
    end,
    ["+14% in 45% of the frames"] = function(frame)
      return frame % 20 < 9 and 1.14 or 1
    end,
  } do
    it(name .. " fails", function()
      local tally = trials(100, 3, evenly(1), cost)
      assert.equal(0, tally.passed)
      assert.is_true(tally.failed >= 95)
    end)
  end

  it("hitches that come at other frames in each round fail", function()
    local tally = trials(100, 3, evenly(1), function()
      return math.random() < 0.1 and 4 or 1
    end)
    assert.is_true(tally.passed <= 1)
    assert.is_true(tally.failed >= 95)
  end)

  it("large hitches that most rounds lack hold a pass back", function()
    local tally = trials(50, 3, evenly(1), function()
      return math.random() < 0.01 and 30 or 1
    end)
    assert.is_true(tally.passed <= 2, "passed: " .. tally.passed)
  end)

  -- At the limit either verdict is wrong. Each has a chance of 1% at most: 4 of 400, give or take.
  for name, cost in pairs { evenly = evenly(1.03), ["by hitches"] = every_tenth(5, 1.3) } do
    it("a change at the very limit, " .. name .. ", rarely gets a verdict", function()
      local tally = trials(400, 3, evenly(1), cost)
      assert.is_true(tally.passed <= 8, "passed: " .. tally.passed)
      assert.is_true(tally.failed <= 8, "failed: " .. tally.failed)
    end)
  end
end)

describe("rounds", function()
  local function repeated(count, base, new, to_exit)
    local all = rounds.new(to_exit)
    for _ = 1, count do
      all:add(base, new)
    end
    return all
  end

  it("compare counts exactly, leaving out voided frames on both sides", function()
    local base = samples({ "frame" }, { { 10, 0, 30 } }, "draw_calls", { 2 })
    local new = samples({ "frame" }, { { 11, 99, 33 } }, "draw_calls")
    local estimate = repeated(9, base, new):estimate("frame", "draw_calls")
    assert.same(
      { 20, 1.1, 1.1, 1.1 },
      { estimate.base, estimate.ratio, estimate.low, estimate.high }
    )
    assert.near(22, estimate.new, 1e-9)
  end)

  it("compare a section that the two sides never run in the same frame", function()
    local base, new =
      samples({ "frame" }, { { 4, 0, 0, 0 } }), samples({ "frame" }, { { 0, 4, 4, 0 } })
    local estimate = repeated(9, base, new):estimate("frame", "gpu")
    assert.near(1, estimate.base, 1e-9)
    assert.near(2, estimate.low, 1e-5)
  end)

  it("see a small change in a few frames where there is little noise", function()
    local base, new = {}, {}
    for frame = 1, FRAMES do
      base[frame], new[frame] = 1, frame % 5 < 2 and 1.04 or 1
    end
    local estimate =
      repeated(9, samples({ "frame" }, { base }), samples({ "frame" }, { new })):estimate(
        "frame",
        "gpu"
      )
    assert.near(1.016, estimate.ratio, 1e-5)
    assert.is_nil(estimate.irregular)
  end)

  it(
    "count the frames that a replay has gained, unless its length is a matter of chance",
    function()
      local two, three = samples({ "frame" }, { { 1, 1 } }), samples({ "frame" }, { { 1, 1, 1 } })
      local all = repeated(9, two, three, true)
      assert.near(1.5, all:estimate("frame", "gpu").ratio, 1e-5)
      all:add(three, two)
      assert.near(1, all:estimate("frame", "gpu").ratio, 1e-5)
    end
  )

  it("give a plain regression its verdict among 200 sections, though the time is up", function()
    local paths, before, after, demands = { "frame" }, {}, {}, {}
    for at = 1, 200 do
      paths[at] = paths[at] or ("frame/" .. at)
      before[at], after[at] = { 1, 1 }, at == 7 and { 9, 9 } or { 1, 1 }
      demands[at] = { path = paths[at], metric = "gpu", percent = 3 }
    end
    local all = rounds.new()
    while judge.wants_round(all, demands, 0) do
      all:add(samples(paths, before), samples(paths, after))
    end
    local checks = judge.checks(all, demands).checks
    assert.same({ "passed", "failed" }, { checks[1].status, checks[7].status })
    assert.is_true(all.count <= 20)
  end)
end)

describe("added time", function()
  for phrase, added_in in pairs {
    ["throughout the run"] = evenly(1),
    ["in frame 17"] = function(frame)
      return frame == 17 and 9 or 0
    end,
    ["in frames 31 to 40"] = function(frame)
      return frame > 30 and 1 or 0
    end,
    ["in one frame of every 10, from frame 5"] = function(frame)
      return frame % 10 == 5 and 1 or 0
    end,
    ["in 26 of 40 frames: 2 to 3, 5 to 6, 8 to 9, 11 to 12, ..."] = function(frame)
      return frame % 3 == 1 and 0 or 1
    end,
  } do
    it("is " .. phrase, function()
      local added = {}
      for frame = 1, FRAMES do
        added[frame] = added_in(frame) + 0.02 * normal()
      end
      assert.equal(phrase, added_time.describe(added))
    end)
  end

  --- A neighbour makes four frames in ten up to four times as slow. `runs_in` is 1 or 0.
  local function share_said(phrase, added_in, runs_in)
    local function noise()
      return math.exp(0.05 * normal()) * (math.random() < 0.4 and 1 + 3 * math.random() or 1)
    end
    local said = 0
    for _ = 1, 100 do
      local played = {}
      for round = 1, 11 do
        played[round] = { base = {}, new = {} }
        for frame = 1, FRAMES do
          local runs = runs_in and runs_in(frame) or 1
          played[round].base[frame] = runs * noise()
          played[round].new[frame] = runs * (1 + added_in(frame)) * noise()
        end
      end
      said = said + (added_time.describe(added_time.by_frame(played)) == phrase and 1 or 0)
    end
    return said / 100
  end

  it("is not put in frames that only noise sets apart", function()
    assert.is_true(share_said("throughout the run", evenly(0.05)) > 0.95)
  end)

  it("is put in a hitch that stands out from the noise", function()
    assert.is_true(share_said("in frame 17", function(frame)
      return frame == 17 and 5 or 0
    end) > 0.9)
  end)

  it("is put in a stretch of the run, and only where the section runs", function()
    assert.is_true(share_said("in frames 1 to 20", function(frame)
      return frame <= 20 and 0.7 or 0
    end) > 0.9)
    assert.is_true(share_said("in one frame of every 10, from frame 5", evenly(0.3), function(frame)
      return frame % 10 == 5 and 1 or 0
    end) > 0.9)
  end)
end)
