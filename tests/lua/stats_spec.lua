local stats = require "framegate.util.stats"

describe("statistics", function()
  it("have their textbook values", function()
    local values = { 4, 2, 9, 4, 5, 7, 4, 5 }
    local expected = {
      min = 2,
      max = 9,
      median = 4.5,
      mean = 5,
      sum = 40,
      stddev = math.sqrt(32 / 7),
      p25 = 4,
      p95 = 8.3,
      ["p99.9"] = 8.986,
      p0 = 2,
      p100 = 9,
    }
    for name, value in pairs(expected) do
      assert.near(value, stats.compute(name, values), 1e-9, name)
    end
  end)

  it("take growth between the medians of the first and last tenths", function()
    local values = {}
    for index = 1, 30 do
      values[index] = 10 * index
    end
    values[30] = 1e9
    assert.equal(290 - 20, stats.compute("growth", values))
  end)

  it("give no spread or trend for one value", function()
    assert.is_nil(stats.compute("growth", { 1 }))
    assert.is_nil(stats.compute("stddev", { 1 }))
    assert.equal(1, stats.compute("p99", { 1 }))
  end)

  it("know only real percentiles", function()
    for _, name in ipairs { "p101", "p", "p9.", "p-1", "average", 95 } do
      assert.is_false(stats.exists(name))
    end
  end)

  it("never fall as the percentile rises", function()
    math.randomseed(1)
    for _ = 1, 100 do
      local values, last = {}, 0
      for index = 1, math.random(40) do
        values[index] = math.random() ^ 4
      end
      for percent = 0, 100, 5 do
        local value = stats.compute("p" .. percent, values)
        assert.is_true(value >= last)
        last = value
      end
    end
  end)
end)
