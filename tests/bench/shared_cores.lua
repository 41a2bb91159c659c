-- Two equal sections after 13 ms of script, on llvmpipe. With a thread for every core, the script
-- must leave their times alone, or the run must warn. With the warning's remedy, it must leave them
-- alone.

local fg = require "framegate"
local shell = require "support.shell"
local stats = require "framegate.util.stats"

local ROUNDS, TARGET_PERCENT = 3, 5
local LOOPS = { 20, 100, 200 } -- for sections of about 0.4 to 4 ms

local TEST = [[
package.path = %q
local fg, mixed = require "framegate", require "support.mixed"
local now = require("framegate.native").system.now
local scene = fg.scene {
  params = { script_ms = 0 },
  setup = mixed.setup,
  frame = function(state, frame)
    local ends = now() + frame.params.script_ms / 1000
    repeat until now() >= ends
    for _, name in ipairs { "first", "second" } do
      local _ <close> = fg.section(name)
      mixed.work(state, {}, %d)
    end
  end,
}
fg.test("t", function()
  local options = { frames = 20, warmup = 3, size = { mixed.SIZE, mixed.SIZE } }
  local plain, busy = fg.run(scene, options), fg.run(scene { script_ms = 13 }, options)
  print("times", busy:stat("first", "gpu"), busy:stat("second", "gpu"), plain:stat("first", "gpu"))
end)
]]

--- Records how far the first section is from the second, and from its time with no script.
---@return string? remedy
local function measure(loops, setting)
  local scratch <close> = shell.scratch()
  local test = scratch:write("a_test.lua", TEST:format(shell.beside "?.lua", loops))
  local command = ("env -u LP_NUM_THREADS %s %s test %s%s 2>&1"):format(
    setting or "",
    shell.framegate,
    test,
    shell.same_device()
  )
  local over = { ["the second"] = {}, ["its time with no script"] = {} }
  local remedy
  for round = 1, ROUNDS do
    local output = shell.run(command)
    local first, second, plain = output:match "times%s+(%S+)%s+(%S+)%s+(%S+)"
    over["the second"][round] = 100 * (first / second - 1)
    over["its time with no script"][round] = 100 * (first / plain - 1)
    remedy = output:match "set (LP_NUM_THREADS=%d+)"
  end
  assert(not (setting and remedy), "the remedy should end the warning")
  for _, base in ipairs { "the second", "its time with no script" } do
    local name = ("%s%s: the first against %s, in %%"):format(
      setting or "every core",
      remedy and ", with a warning" or "",
      base
    )
    fg.record(
      name,
      math.abs(stats.median(over[base])),
      { limit = not remedy and TARGET_PERCENT or nil }
    )
  end
  return remedy
end

for _, loops in ipairs(LOOPS) do
  fg.test(("sections of %d loop turns after 13 ms of script"):format(loops), function()
    if not fg.device().renderer:find "llvmpipe" then
      fg.skip "it is about llvmpipe"
    end
    local remedy = measure(loops)
    if remedy then
      measure(loops, remedy)
    end
  end)
end
