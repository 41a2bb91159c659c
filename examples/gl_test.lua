local fg = require "framegate"

local example = (os.getenv "EXAMPLES" or "build") .. "/gl_example"

fg.test("the OpenGL example keeps its budgets", function()
  -- The example sizes its work to the device at each start, so two starts cannot be compared.
  local run = fg.run(fg.program { example, "100000" }, { frames = 30, warmup = 5, against = false })
  run:budget {
    frame = { p95 = fg.per_device { llvmpipe = "2s", default = "16ms" } },
    shadows = { gpu = "33%", draw_calls = fg.exactly(1) },
    lighting = { gpu = fg.at_least "55%", draw_calls = fg.exactly(4) },
  }
end)
