-- The statistics of intervals, fits and suggestions, on seeded synthetic data.

local interval = require "framegate.analysis.compare.interval"
local normal = require "tests.lua.normal"
local search = require "framegate.analysis.whatif.search"
local suggested_budget = require "framegate.analysis.whatif.suggested_budget"
local unit_costs = require "framegate.analysis.whatif.unit_costs"

before_each(function()
  math.randomseed(5)
end)

describe("the interval of a median", function()
  it("takes the ranks of the binomial distribution", function()
    assert.same({ 0, 1, 1, 2, 5, 38 }, {
      interval.rank(6, 0.01),
      interval.rank(7, 0.01),
      interval.rank(9, 0.01),
      interval.rank(9, 0.025),
      interval.rank(20, 0.01),
      interval.rank(100, 0.01),
    })
  end)

  it("is withheld until there are enough rounds for the number of sections", function()
    local nine = { 1, 2, 3, 4, 5, 6, 7, 8, 9 }
    assert.same({ 5, 1, 9 }, { interval.of_median(nine, 5) })
    assert.same({ 5 }, { interval.of_median(nine, 6) })
  end)

  local with_median_zero = {
    normal = normal,
    skewed = function()
      return math.exp(normal()) - 1
    end,
    ["heavy-tailed"] = function()
      return normal() / normal()
    end,
  }
  for name, draw in pairs(with_median_zero) do
    for count, risk in pairs { [9] = 0.00195, [20] = 0.00591, [40] = 0.00829 } do
      it(("covers a %s median with %d rounds, and is no wider"):format(name, count), function()
        local trials, misses = 4000, 0
        for _ = 1, trials do
          local values = {}
          for at = 1, count do
            values[at] = draw()
          end
          local _, low, high = interval.of_median(values, 1)
          misses = misses + ((low > 0 or high < 0) and 1 or 0)
        end
        local expected = 2 * risk * trials
        assert.near(expected, misses, 3.5 * math.sqrt(expected))
      end)
    end
  end
end)

describe("the search of a fit", function()
  it("finds every edge, and tries nothing over twice the answer", function()
    for edge = 0, 70 do
      local found = search.largest(1, 64, function(value)
        assert.is_true(value <= math.max(1, 2 * edge))
        return value <= edge, true
      end)
      assert.equal(edge > 0 and math.min(edge, 64) or nil, found)
    end
  end)

  it("outvotes one spike at each value, and one lucky run near the edge", function()
    local seen = {}
    local found = search.largest(1, 64, function(value)
      local first = not seen[value]
      seen[value] = true
      return (value <= 37) ~= first, value <= 37
    end)
    assert.equal(37, found)
  end)
end)

describe("the cost per unit", function()
  it("ignores one wild point", function()
    local sweep = { axes = { "lights" }, paths = { "frame" }, points = {} }
    for at, lights in ipairs { 1, 2, 4, 8, 16 } do
      sweep.points[at] = { values = { lights }, ms = { frame = at == 3 and 99 or 2 + lights / 4 } }
    end
    assert.same(
      { { axis = "lights", path = "frame", unit = "light", ms = 0.25, fixed = "" } },
      unit_costs.of(sweep)
    )
  end)
end)

describe("a suggested limit", function()
  it("grows with the noise, and has floors", function()
    assert.near(4.5, suggested_budget.limit({ 4.01, 4.02 }, 0.002), 1e-9)
    assert.near(7.4, suggested_budget.limit({ 4, 5.11 }, 0.002), 1e-9)
    assert.near(0.022, suggested_budget.limit({ 0.0015, 0.0015 }, 0.02), 1e-9)
  end)
end)
