-- What a shader needs on a Steam Deck, checked with no GPU.
-- Grow its local array, and the budget fails: `--set window=63` halves its waves, and 95 spills.

local fg = require "framegate"
local gfx = fg.gfx

local despeckle = fg.scene {
  name = "despeckle",
  params = { window = 5 },
  setup = function(params, view)
    local size = { view.width, view.height }
    return {
      median = gfx.shader { compute = fg.file "median.comp", defines = { WINDOW = params.window } },
      noisy = gfx.texture { size = size, format = "r32f" },
      clean = gfx.texture { size = size, format = "r32f" },
    }
  end,
  frame = function(state, frame)
    local _ <close> = fg.section "median"
    gfx.dispatch {
      shader = state.median,
      groups = { (frame.width + 7) // 8, (frame.height + 7) // 8 },
      uniforms = { source = state.noisy, result = state.clean, rank = frame.params.window // 2 },
    }
  end,
}

fg.test("the median filter keeps its occupancy", { requires = "compute" }, function()
  local run = fg.run(despeckle, { frames = 2, size = { 64, 64 }, compile_for = "vangogh" })
  -- Leave this out of a real gate, so that a runner without the compiler cannot pass it.
  local is_compiled, reason = run:has("median", "shader_waves")
  if not is_compiled then
    fg.skip(reason or "")
  end
  run:budget { median = { shader_registers = 32, shader_scratch = 0, shader_waves = 16 } }
end)
