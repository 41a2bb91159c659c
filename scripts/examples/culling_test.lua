-- GPU-driven rendering. The CPU never learns how many triangles an indirect draw has, so the budget
-- is on the vertices that the GPU shaded. It fails if the culling stops working.

local fg = require "framegate"

fg.test("culling spares most of the field", { requires = { "compute", "indirect" } }, function()
  local field = fg.scenes.culling { objects = 10000 }
  local run = fg.run(field, { frames = 5, warmup = 1, size = { 320, 180 }, pipeline = true })
  if not run:has("draw", "vertices") then
    fg.skip "this device has no pipeline statistics"
  end
  run:budget {
    cull = { dispatches = fg.exactly(1), upload_bytes = 80 },
    draw = { draw_calls = fg.exactly(1), vertices = fg.between(20000, 100000) }, -- of 325,000 in all
  }
end)
