-- The viewer's parts that need no window.

local fg = require "framegate"
local figures = require "framegate.worker.view.figures"
local parameters = require "framegate.worker.view.parameters"

fg.test("a key steps each kind of parameter as people would", function()
  for _, case in ipairs {
    -- name, default, value, then down, up, and the two with Shift
    { "lights", 8, "8", "7 9 4 16" },
    { "lights", 8, "0", "-1 1 -1 1" },
    { "offset", 8, "-3", "-4 -2 -6 -1" },
    { "items", 1000, "1000", "990 1100 500 2000" },
    { "shadow_size", 512, "512", "256 1024 256 1024" },
    { "gain", 0.35, "0.35", "0.34 0.36 0.175 0.7" },
    { "gain", 1.0, "0.1", "0 0.2 0.05 0.2" },
    { "pitch", 0, "87", "82 89 43.5 89" },
    { "zoom", 1, "1", "0.909 1.1 0.5 2" },
    { "batch", true, "true", "false false false false" },
    { "blend", "add", "add", "nil nil nil nil" },
  } do
    local name, default, typed, wanted = table.unpack(case)
    local steps = {}
    for at, direction in ipairs { -1, 1, -1, 1 } do
      steps[at] = tostring(parameters.step(name, typed, default, direction, at > 2))
    end
    assert(table.concat(steps, " ") == wanted, name .. ": " .. table.concat(steps, " "))
  end
end)

fg.test("a change is coloured only when it is clear of the noise", function()
  local pinned = { value = 10, low = 9, high = 11, firm = true }
  local percent, clear = figures.change({ value = 15, low = 14, high = 16, firm = true }, pinned)
  assert(percent == 50)
  assert(clear)
  assert(not select(2, figures.change({ value = 12, low = 10, high = 13, firm = true }, pinned)))
  assert(not select(2, figures.change({ value = 15, low = 15, high = 15, firm = false }, pinned)))
end)
