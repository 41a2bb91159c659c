-- A scrolling list of 1,000 items.

local fg = require "framegate"

fg.test("a 1,000-item list scrolls within its budget", function()
  local run = fg.run(fg.scenes.list { items = 1000 }, { frames = 60, size = { 720, 1280 } })
  run:budget {
    list = { p95 = fg.per_device { llvmpipe = "2s", default = "8ms" } },
    ["list/icons"] = "50%", -- of the frame, on any device
  }
end)
