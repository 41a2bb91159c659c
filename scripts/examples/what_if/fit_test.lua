-- What if: how many shadow lights fit a budget, and what does one more cost?

local fg = require "framegate"

local options = { frames = 8, warmup = 2, size = { 320, 180 } }

fg.test("at least 2 shadow lights fit the budget", function()
  local budget = { shadows = fg.per_device { llvmpipe = "12ms", default = "4ms" } }
  local lights =
    fg.fit(fg.scenes.shadow_lights, { lights = { min = 1, max = 64 } }, budget, options)
  fg.record("lights that fit", lights or 0, { limit = fg.at_least(2) })
end)

fg.test("each light adds to the shadows' time", function()
  local runs = fg.sweep(fg.scenes.shadow_lights, { lights = { 1, 4, 16, 32 } }, options)
  assert(runs[4]:stat "shadows" > runs[1]:stat "shadows", "32 lights should cost more than 1")
end)
