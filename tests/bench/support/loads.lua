-- The loads of the benchmark of comparisons. Each writes a test file whose run has 120 frames, with
-- the width that is asked for, and the amount of work of each frame; 1 is the usual amount.

local device = require "framegate.measure.device"
local shell = require "support.shell"
local tables = require "framegate.util.tables"

-- A frame is 20 passes. A fraction of a pass is drawn to that part of the target.
local SCENE = [==[
local fg = require "framegate"
local AMOUNTS = { %s }
local scene = fg.scene {
  setup = function()
    local texels, row = %d, {}
    for x = 1, texels do row[x] = x * 0.6180339 %% 1 end
    local data = fg.gfx.pack("f32", row):rep(texels)
    return { noise = fg.gfx.texture { size = { texels, texels }, format = "r32f", data = data }, shader = fg.gfx.shader { fragment = [[
      uniform sampler2D noise; uniform float seed; in vec2 uv; out vec4 color;
      void main() { float x = uv.x + uv.y * 0.37 + seed; %s color = vec4(x * 0.01); }]] } }
  end,
  frame = function(state, frame)
    local _ <close> = fg.section "work"
    local passes = 20 * AMOUNTS[frame.index]
    for pass = 1, math.ceil(passes) do
      local rows = math.max(1, math.floor(64 * math.min(1, passes - pass + 1) + 0.5))
      fg.gfx.draw { shader = state.shader, blend = "add", scissor = { 0, 0, frame.width, rows },
        uniforms = { noise = state.noise, seed = pass * 0.173 } }
    end
  end,
}
fg.test("load", function() fg.run(scene, { size = { %d, 64 } }) end)
]==]

local function scene(texels, body)
  return function(width, amounts)
    return SCENE:format(table.concat(amounts, ", "), texels, body, width)
  end
end

local WARMUP, STEPS = 20, 200
local PROGRAM = [[
local fg = require "framegate"
local game = fg.program { %q, %d, %d, %s, delimiter = "glFinish", start = { section = "pass 1" } }
fg.test("load", function() fg.run(game, { warmup = %d }) end)
]]

local function program(width, amounts)
  local steps = tables.map(amounts, function(amount)
    return math.floor(STEPS * amount + 0.5)
  end)
  local all = (STEPS .. ", "):rep(WARMUP) .. table.concat(steps, ", ") .. (", " .. STEPS):rep(10)
  return PROGRAM:format(shell.own_program "bench_game", device.get().index, width, all, WARMUP)
end

return {
  {
    name = "shader-bound",
    test_file = scene(1, "for (int i = 0; i < 24; i++) x = fract(x * x * 3.7 + 0.13);"),
    has_tight_limits = true,
  },
  {
    name = "memory-bound", -- each read takes the next cache line of a 16 MiB texture
    test_file = scene(
      2048,
      [[ivec2 at = ivec2(gl_FragCoord);
      int line = (int(seed / 0.173 + 0.5) * 12483 + at.x * 64 + at.y) * 4;
      for (int i = line; i < line + 4; i++) x += texelFetch(noise, ivec2(i * 16, i / 128) & 2047, 0).r;]]
    ),
  },
  { name = "program", test_file = program, is_slow = true },
}
