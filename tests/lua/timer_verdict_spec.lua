-- What a result of the timer check means for a run. tests/unit/timer_check_test.c tests the check.

local why_untrusted = require("framegate.results.timer_verdict").why_untrusted

-- A device that needs serial boundaries, and times compute wrongly even with those.
local CHECK = {
  loads = { { name = "draw 1 unit", reference_ms = 0.5 } },
  modes = { async = { draw = false, compute = false }, serial = { draw = true, compute = false } },
  draw = "serial",
}

describe("the reason not to trust GPU time", function()
  it("is absent for a mode that agrees on the run's kind of work", function()
    assert.is_nil(why_untrusted(CHECK, "serial", false))
  end)

  it("names the run's mode if another would do", function()
    assert.equal(
      "async timestamps disagree with known draw work on this device",
      why_untrusted(CHECK, "async", false)
    )
  end)

  it("names the kind of work if no mode would do", function()
    assert.equal(
      "in neither boundary mode do this device's timestamps agree with known compute work",
      why_untrusted(CHECK, "serial", true)
    )
  end)

  it("says that a device has no timestamps", function()
    assert.equal("this device has no timestamps", why_untrusted({ loads = {} }, "async", false))
  end)
end)
