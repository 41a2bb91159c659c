local rounds = require "framegate.analysis.compare.rounds"
local voided_round = require "framegate.analysis.compare.voided_round"

local function side(voided)
  return {
    frames = 4,
    paths = { "frame" },
    values = { frame = { gpu = { 1, 1, 1, 1 } } },
    voided = voided,
    unavailable = {},
    mode = "serial",
  }
end

describe("a round", function()
  it("is a problem if no frame has figures on both sides", function()
    local all = rounds.new()
    all:add(side { 1, 3 }, side { 2 })
    assert.is_nil(voided_round.problem(all))
    all:add(side { 1, 3 }, side { 2, 4 })
    assert.matches("voided every frame", voided_round.problem(all))
  end)
end)
