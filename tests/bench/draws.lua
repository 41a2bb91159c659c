-- What 10,000 draws with a new uniform each cost to record and to submit, beside a hand-written C loop.

local fg = require "framegate"
local shell = require "support.shell"
local stats = require "framegate.util.stats"
local gfx = fg.gfx

local DRAWS, ROUNDS, FRAMES, WARMUP = 10000, 15, 12, 3

local function scene_of(draw_all)
  return fg.scene {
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
        draw_all(shader)
      end)
      gfx.wait() -- as the C loop does, so that neither shares a core with the last frame
    end,
  }
end

-- As the manual writes a draw. The collector runs inside the section, so its time counts.
local fresh_tables = scene_of(function(shader)
  for draw = 0, DRAWS - 1 do
    gfx.draw { shader = shader, uniforms = { at = { draw % 100 / 50 - 1, draw / 5000 - 1 } } }
  end
end)

local reused_tables = scene_of(function(shader)
  local at = { 0, 0 }
  local options = { shader = shader, uniforms = { at = at } }
  for draw = 0, DRAWS - 1 do
    at[1], at[2] = draw % 100 / 50 - 1, draw / 5000 - 1
    gfx.draw(options)
  end
end)

local function time_by_hand()
  local times = {}
  for line in shell.run(shell.bare(DRAWS, WARMUP + FRAMES)):gmatch "[^\n]+" do
    times[#times + 1] = tonumber(line)
  end
  return stats.median { table.unpack(times, WARMUP + 1) }
end

local function run(scene)
  return fg.run(scene, { frames = FRAMES, warmup = WARMUP, size = { 64, 64 }, timer = "async" })
end

-- Measured outside the test, which would report each of the many runs.
local by_hand, submitting, fresh, reused = {}, {}, {}, {}
for round = 1, ROUNDS do
  by_hand[round] = time_by_hand()
  local with_fresh, with_reused = run(fresh_tables), run(reused_tables)
  submitting[round] = with_fresh:stat("draws", "cpu") / by_hand[round]
  -- The mean, since a median would leave out a collection that comes only in some frames.
  fresh[round] = with_fresh:stat("draws", "script", "mean") / by_hand[round]
  reused[round] = with_reused:stat("draws", "script", "mean") / by_hand[round]
end

fg.test("10,000 draws cost little more than by hand", function()
  fg.record("the C loop", stats.median(by_hand), { unit = "ms" })
  fg.record("submitting, over the C loop", stats.median(submitting), { limit = 1.15 })
  -- Recording is the same on both APIs, so its targets are in OpenGL's loops.
  local on_opengl = fg.device().api ~= "vulkan"
  local function record(name, ratios, limit)
    fg.record(name, stats.median(ratios), { limit = on_opengl and limit or nil })
  end
  record("recording with fresh tables, over the C loop", fresh, 1.1)
  record("recording with reused tables, over the C loop", reused, 1)
end)
