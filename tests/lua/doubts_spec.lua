-- What a doubt does to a test that could not measure.

package.loaded["framegate.native"] = {}

local strict = require "framegate.results.strict"

describe("--strict", function()
  local function status(doubts, stop)
    local test = { status = "unmeasured", stop = stop, runs = {} }
    test.checks = { { status = "unmeasured" } }
    test.comparisons = { { name = "game", doubts = doubts } }
    strict.review(test, true)
    return test.status
  end

  it(
    "fails on a doubt although a row is inconclusive, but not in a test that was cut short",
    function()
      assert.equal("failed", status { "blank" })
      assert.equal("unmeasured", status {})
      assert.equal(
        "unmeasured",
        status({ "blank" }, { status = "unmeasured", message = "device lost" })
      )
    end
  )
end)
