-- From start to exit for one test of 3 frames, timer check included, beside a bare program that makes
-- a context and draws once.

local fg = require "framegate"
local shell = require "support.shell"
local stats = require "framegate.util.stats"

local ROUNDS = 15

local TEST = [[
local fg = require "framegate"
local scene = fg.scene {
  setup = function() return fg.gfx.shader { fragment = "out vec4 c; void main() { c = vec4(1); }" } end,
  frame = function(shader) fg.gfx.draw { shader = shader } end,
}
fg.test("t", function() fg.run(scene, { frames = 3, size = { 64, 64 } }):budget { frame = "1s" } end)
]]

local function time_of(command)
  local _, seconds = shell.run(command)
  return seconds
end

fg.test("a test starts and ends quickly", function()
  local scratch <close> = shell.scratch()
  local test = shell.framegate .. " test " .. scratch:write("a_test.lua", TEST)
  -- With --device, the supervisor would start one more worker to check it.
  if not shell.run(test):find(fg.device().renderer, 1, true) then
    test = test .. shell.same_device()
  end
  local bare, short, usual = {}, {}, {}
  for round = 1, ROUNDS do
    bare[round] = time_of(shell.bare(1, 1))
    short[round] = time_of(test .. " --warmup 1") / bare[round]
    usual[round] = time_of(test) / bare[round]
  end
  fg.record("the bare program", 1000 * stats.median(bare), { unit = "ms" })
  fg.record("with one frame of warm-up, over that", stats.median(short), { limit = 5 })
  fg.record("with the default 200 ms of warm-up, over that", stats.median(usual))
end)
