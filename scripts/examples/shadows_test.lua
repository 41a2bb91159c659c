-- Many lights, each with a shadow map and a section of its own.

local fg = require "framegate"

fg.test("8 shadow lights fit a frame", function()
  local run =
    fg.run(fg.scenes.shadow_lights { lights = 8 }, { frames = 20, warmup = 3, size = { 960, 540 } })
  run:budget {
    frame = { p95 = fg.per_device { llvmpipe = "10s", default = "16ms" } },
    shadows = fg.per_device { llvmpipe = "4s", default = "8ms" },
    ["shadows/light *"] = "25%", -- no light takes a quarter of the frame
  }
end)
