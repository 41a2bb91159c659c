-- What if the list drew every row, or made a draw call for each thing in it?

local fg = require "framegate"

local list = fg.scenes.list { items = 300 }
local options = { frames = 30, size = { 180, 320 } }

fg.test("virtualising saves most of the script's time", function()
  local comparison = fg.compare(list { virtualize = false }, list, options)
  comparison:budget { frame = { script = "-50%" } }
end)

fg.test("batching saves most of the draw calls", function()
  local comparison = fg.compare(list { batch = false }, list, options)
  comparison:budget { list = { draw_calls = "-50%" } }
  local ratio, low, high = comparison:ratio("list", "cpu")
  print(("batched, submitting takes %.2f times as long (%.2f to %.2f)"):format(ratio, low, high))
end)
