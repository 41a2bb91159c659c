local normal = require "tests.lua.normal"
local steps = require "framegate.output.store.steps"

local NOISES = {
  normal = function()
    return 1 + 0.05 * normal()
  end,
  skewed = function()
    return 1 - 0.1 * math.log(1 - math.random())
  end,
  spiky = function()
    return (1 + 0.02 * normal()) * (math.random() < 0.05 and 2 or 1)
  end,
  two_clocks = function()
    return (1 + 0.01 * normal()) * math.random(2)
  end,
}

local function series(length, value)
  local values = {}
  for at = 1, length do
    values[at] = value(at)
  end
  return values
end

local function places(values, exact)
  local list = {}
  for number, step in ipairs(steps.find(values, exact)) do
    list[number] = step.at
  end
  return list
end

describe("steps", function()
  before_each(function()
    math.randomseed(7)
  end)

  it("are preceded by a jump, which noise and drift seldom make", function()
    local function jump_in(values)
      return steps.jump(values, steps.find(values))
    end
    assert.same({ at = 7, before = 2, after = 4 }, jump_in { 2, 2, 2, 2, 2, 2, 3.9, 4 })
    assert.is_nil(jump_in { 2, 2, 2, 2, 2, 2, 4, 2 })
    assert.is_nil(jump_in { 2, 2, 2, 2, 2, 4, 4, 4 })
    assert.is_nil(jump_in { 10, 11, 12, 13, 14, 15, 16, 17 })
    for _, length in ipairs { 6, 12, 60 } do
      local alarms = 0
      for _ = 1, 200 do
        alarms = alarms + (jump_in(series(length, NOISES.normal)) and 1 or 0)
      end
      assert.is_true(alarms <= 4, ("%d in series of %d"):format(alarms, length))
    end
  end)

  for name, noise in pairs(NOISES) do
    it("are seldom seen in noise that is " .. name, function()
      for _, length in ipairs { 6, 12, 30, 60 } do
        local alarms = 0
        for _ = 1, 500 do
          alarms = alarms + math.min(1, #places(series(length, noise)))
        end
        -- Three slow runs in a row are a step by any measure, and two clocks often give that.
        local allowed = name == "two_clocks" and 25 or 5
        assert.is_true(alarms <= allowed, ("%d of 500 at length %d"):format(alarms, length))
      end
    end)
  end

  it("are found at their commit, up and down", function()
    local right = 0
    for _ = 1, 200 do
      local values = series(60, function(at)
        return (at >= 21 and at < 45 and 1.2 or 1) * (1 + 0.02 * normal())
      end)
      right = right + (table.concat(places(values), " ") == "21 45" and 1 or 0)
    end
    assert.is_true(right >= 190, right .. " of 200")
  end)

  it("give the levels on both sides", function()
    assert.same({ { at = 4, before = 2, after = 3 } }, steps.find { 2, 2, 2, 3, 3, 3 })
    assert.same({ { at = 5, before = 0, after = 3 } }, steps.find { 0, 0, 0, 0, 3, 3, 3 })
  end)

  it("are not outliers, drift or trifles", function()
    assert.same({}, places { 2, 2, 2, 2, 9, 2, 2, 2, 2, 9 })
    assert.same({}, places { 2, 2, 2, 2, 2.02, 2.02, 2.02, 2.02 })
    assert.same({}, places { 0, 0, 0, 0, 0, 0 })
    assert.same({}, places { 1 })
    assert.same(
      {},
      places(series(60, function(at)
        return 10 + at / 20
      end))
    )
  end)

  it("are every change of an exact figure", function()
    assert.same({ 3, 4 }, places({ 1000, 1000, 1001, 1000 }, true))
  end)
end)
