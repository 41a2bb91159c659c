-- Counts and bytes have no noise, so even a runner without a GPU can gate on them tightly.

local fg = require "framegate"

fg.test(
  "the list draws only what is visible, in a few batches",
  { requires = "pipeline_statistics" },
  function()
    local list = fg.scenes.list { items = 100000 }
    local run = fg.run(list, { frames = 20, warmup = 2, size = { 360, 640 }, pipeline = true })
    run:budget {
      list = { draw_calls = 8, triangles = fg.between(100, 1500), upload_bytes = "256KiB" },
      ["list/text"] = { draw_calls = fg.exactly(1) },
      frame = { fragments = 3 * 360 * 640, memory = { max = "8MiB", growth = 0 } },
    }
  end
)
