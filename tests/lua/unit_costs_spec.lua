-- The intervals of a sweep's costs per unit, on seeded synthetic frames.

local normal = require "tests.lua.normal"
local stats = require "framegate.util.stats"
local unit_costs = require "framegate.analysis.whatif.unit_costs"

local TRIALS = 400

--- 5 ms and `slope` for each light. Frames vary by 5% and spike; each point is off by `bias` for life.
local function simulate(case, slope)
  local sweep = { axes = { "lights" }, paths = { "frame" }, points = {} }
  for number, lights in ipairs(case.lights) do
    local level, frames = (5 + slope * lights) * math.exp(case.bias * normal()), {}
    for frame = 1, case.frames do
      local spike = math.random() < 0.05 and 3 or 1
      frames[frame] = level * math.exp(0.05 * normal()) * spike
    end
    sweep.points[number] = {
      values = { lights },
      ms = { frame = stats.median(frames) },
      margin_ms = { frame = unit_costs.margin(frames) },
    }
  end
  return unit_costs.of(sweep)[1]
end

local function share(case, slope, holds)
  local count = 0
  for _ = 1, TRIALS do
    count = count + (holds(simulate(case, slope)) and 1 or 0)
  end
  return count / TRIALS
end

describe("a cost's interval", function()
  before_each(function()
    math.randomseed(14)
  end)

  for _, case in ipairs {
    { lights = { 1, 8 }, frames = 3, bias = 0.005 },
    { lights = { 1, 8 }, frames = 9, bias = 0.005 },
    { lights = { 1, 8 }, frames = 60, bias = 0.01 },
    { lights = { 1, 4, 8 }, frames = 30, bias = 0.05 },
    { lights = { 1, 2, 4, 8 }, frames = 8, bias = 0 },
    { lights = { 1, 2, 4, 8, 16, 32 }, frames = 30, bias = 0.05 },
    { lights = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12 }, frames = 10, bias = 0.05 },
  } do
    it(("holds the truth with %d points of %d frames"):format(#case.lights, case.frames), function()
      -- 93% is two standard errors of this many trials below 95%.
      assert.is_true(share(case, 0, unit_costs.is_noise) >= 0.93)
      assert.is_true(share(case, 1, function(cost)
        return cost.low <= 1 and 1 <= cost.high
      end) >= 0.93)
    end)
  end

  it("is narrow enough to tell a real cost", function()
    local case = { lights = { 1, 2, 4, 8 }, frames = 30, bias = 0.01 }
    assert.is_true(share(case, 0.2, unit_costs.is_noise) <= 0.02)
  end)

  it("gives one frame no say", function()
    assert.is_true(unit_costs.is_noise(simulate({ lights = { 1, 2 }, frames = 1, bias = 0 }, 1)))
  end)
end)
