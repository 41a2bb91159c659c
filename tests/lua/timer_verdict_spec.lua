local timer_verdict = require "framegate.results.timer_verdict"

local DRAWS = { { name = "draw 1 unit" }, { name = "draw 3 units" } }
local ALL = { DRAWS[1], DRAWS[2], { name = "compute 2 units", compute = true } }

--- The attempt at which the check ends, if each gives these times in both modes.
local function last_attempt(loads, reference, timed)
  local check =
    timer_verdict.judge(loads, { { reference = reference, async = timed, serial = timed } })
  for attempts = 1, 100 do
    if timer_verdict.is_final(check, loads, attempts) then
      return attempts
    end
  end
end

describe("the timer check", function()
  it("ends as soon as a mode agrees", function()
    assert.equal(1, last_attempt(ALL, { 0.5, 1.5, 1 }, { 0.6, 1.5, 1 }))
    assert.equal(1, last_attempt(DRAWS, { 0.5, 1.5 }, { 0.6, 1.5 }))
  end)

  it("refuses a timer that is wrong about long work", function()
    assert.equal(3, last_attempt(ALL, { 8, 24, 16 }, { 16, 48, 32 }))
    assert.equal(3, last_attempt(ALL, { 2, 6, 16 }, { 2, 6, 0.1 }))
  end)

  it("goes on, up to a bound, while the work in doubt is short", function()
    assert.equal(5, last_attempt(ALL, { 2.3, 9.3, 5.4 }, { 4.1, 9.4, 5.7 }))
    assert.equal(5, last_attempt(ALL, { 8, 24, 2 }, { 8, 24, 4 }))
    assert.equal(5, last_attempt(DRAWS, { 2, 9 }, {}))
  end)
end)
