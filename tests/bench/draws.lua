-- What 10,000 draws with a new uniform each cost to record and to submit, beside a hand-written C loop.

local fg = require "framegate"
local shell = require "support.shell"
local stats = require "framegate.util.stats"
local gfx = fg.gfx

local DRAWS, ROUNDS, FRAMES, WARMUP = 10000, 15, 12, 3

local scene = fg.scene {
  name = "draws",
  setup = function()
    return gfx.shader {
      vertex = [[
        uniform vec2 at;
        void main() {
          vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
          gl_Position = vec4(at + corner / 16.0, 0.0, 1.0);
        }]],
      fragment = "out vec4 color; void main() { color = vec4(1.0); }",
    }
  end,
  frame = function(shader)
    fg.section("draws", function()
      local at = { 0, 0 }
      local options = { shader = shader, uniforms = { at = at } }
      for draw = 0, DRAWS - 1 do
        at[1], at[2] = draw % 100 / 50 - 1, draw / 5000 - 1
        gfx.draw(options)
      end
    end)
    gfx.wait() -- as the C loop does, so that neither shares a core with the last frame
  end,
}

local function time_by_hand()
  local times = {}
  for line in shell.run(shell.bare(DRAWS, WARMUP + FRAMES)):gmatch "[^\n]+" do
    times[#times + 1] = tonumber(line)
  end
  return stats.median { table.unpack(times, WARMUP + 1) }
end

-- Measured outside the test, which would report each of the many runs.
local by_hand, submitting, recording = {}, {}, {}
for round = 1, ROUNDS do
  by_hand[round] = time_by_hand()
  local run =
    fg.run(scene, { frames = FRAMES, warmup = WARMUP, size = { 64, 64 }, timer = "async" })
  submitting[round] = run:stat("draws", "cpu") / by_hand[round]
  recording[round] = run:stat("draws", "script") / by_hand[round]
end

fg.test("10,000 draws cost little more than by hand", function()
  fg.record("the C loop", stats.median(by_hand), { unit = "ms" })
  fg.record("submitting, over the C loop", stats.median(submitting), { limit = 1.15 })
  -- Recording is the same on both APIs, so its target is in OpenGL's loops.
  local limit = fg.device().api ~= "vulkan" and 1 or nil
  fg.record("recording in Lua, over the C loop", stats.median(recording), { limit = limit })
end)
