-- The Vulkan layer: its accuracy, its cost, and a small regression under --against. It runs on the
-- Vulkan driver that the environment gives.

local fg = require "framegate"
local files = require "framegate.util.files"
local format = require "framegate.util.format"
local shell = require "support.shell"
local slowdown = require "support.slowdown"
local stats = require "framegate.util.stats"

local ROUNDS = tonumber(os.getenv "ROUNDS") or 7
local TRIALS = tonumber(os.getenv "TRIALS") or 3
local LEAST_UNIT_MS = 0.5
local SECTIONS = { "one", "four", "two" }

local function program(name)
  return shell.own_program("tests/vulkan/" .. name) or fg.skip "it needs a build with the tests"
end

--- Each section's work alone, on the CPU's clock.
local function fenced_times(form, ...)
  local times = { one = {}, four = {}, two = {} }
  local command = { shell.quote(program "labelled"), form, 0, "reference", ... }
  local output = shell.run(table.concat(command, " "))
  for name, ms in output:gmatch "(%a+) (%S+)" do
    table.insert(times[name], tonumber(ms))
  end
  return times
end

local unit_options = {}

--- The option, such as "draws=16", with which a unit of work takes at least LEAST_UNIT_MS.
local function unit_option(name, form)
  local calls = 1
  while not unit_options[name] do
    local option = ("%s=%d"):format(name, calls)
    if stats.median(fenced_times(form, option).one) >= LEAST_UNIT_MS then
      unit_options[name] = option
    end
    calls = 2 * calls
  end
  return unit_options[name]
end

for _, form in ipairs(dofile(shell.beside "../vulkan/forms.lua")) do
  fg.test("accuracy: " .. form, { timeout = "10 min" }, function()
    local delimiter = form == "reused" and "submit" or "wait"
    local draws, dispatches =
      unit_option("draws", "passes"), unit_option("dispatches", "dispatches")
    local measured =
      fg.program { program "labelled", form, 12, draws, dispatches, delimiter = delimiter }
    local ratios, timer = { one = {}, four = {}, two = {} }, nil
    for _ = 1, ROUNDS do
      local fenced, run =
        fenced_times(form, draws, dispatches), fg.run(measured, { frames = 9, warmup = 1 })
      for _, name in ipairs(SECTIONS) do
        local once = run:stat(name) / (form == "twice" and 2 or 1)
        table.insert(ratios[name], once / stats.median(fenced[name]))
      end
      timer = run.timer
    end
    local worst, shown = 0, {}
    for _, name in ipairs(SECTIONS) do
      local percent = 100 * (stats.median(ratios[name]) - 1)
      worst = math.max(worst, math.abs(percent))
      table.insert(shown, ("%s %s"):format(name, format.change(percent)))
    end
    print(("%s: %s"):format(timer, table.concat(shown, ", ")))
    fg.record("worst error, percent", worst, { limit = 10 })
  end)
end

fg.test("--against: +10% in one pass", { timeout = "30 min" }, function()
  local scratch <close> = shell.scratch()
  local test = [[local fg = require "framegate"
    fg.test("a", function()
      fg.run(fg.program { %q, "passes", 99, "plain", %q, "extra=%d", delimiter = "wait" }, { frames = 20 })
    end)]]
  for side, extra in pairs { base = 0, same = 0, new = 10 } do
    scratch:run("mkdir " .. side)
    scratch:write(
      side .. "/a_test.lua",
      test:format(program "labelled", unit_option("draws", "passes"), extra)
    )
  end
  local wrong = 0
  for side, wanted in pairs { same = "exit 0", new = "the regression is in pass 2.*exit 1" } do
    for _ = 1, TRIALS do
      local command = "%s test %s --against base 2>&1; echo exit $?"
      local output, seconds = scratch:run(command:format(shell.framegate, side))
      print(("%s: %s, in %.0f s"):format(side, output:match("exit %d+\n$"):sub(1, -2), seconds))
      wrong = wrong + (output:find(wanted) and 0 or 1)
    end
  end
  fg.record("wrong verdicts", wrong, { limit = 0 })
end)

fg.test("recording a draw", function()
  local scratch <close> = shell.scratch()
  local path = scratch.path .. "/times"
  local command =
    { "sh", "-c", 'exec "$0" > "$1"', program "draw_cost", path, delimiter = "submit" }
  fg.run(fg.program(command), { frames = "all", warmup = 0 })
  local added, bare = {}, {}
  for with, without in assert(files.read(path, 1 << 20)):gmatch "(%S+) (%S+)" do
    table.insert(added, with - without)
    table.insert(bare, tonumber(without))
  end
  print(("without the layer: %.1f ns"):format(stats.median(bare)))
  fg.record("nanoseconds added", stats.median(added), { limit = 50 })
end)

-- Its own size, and one whose frames are nearer to a game's.
for _, side in ipairs { 500, 1000 } do
  fg.test("vkcube's slowdown at " .. side, { timeout = "60 min" }, function()
    shell.need("Xvfb", "vkcube")
    slowdown.measure {
      command = ("vkcube --c 100 --present_mode 1 --width %d --height %d"):format(side, side),
      frames = 100,
      polls_with = "xcb_poll_for_event",
      is_timed = function(frame)
        return frame >= 5
      end,
      tool = "overlay",
      prefix = "VK_INSTANCE_LAYERS=VK_LAYER_MESA_overlay "
        .. "VK_LAYER_MESA_OVERLAY_CONFIG=no_display,gpu_timing,fps_sampling_period=20,output_file=times",
      check_tool = function(folder)
        local said = assert(files.read(folder .. "/times", 1 << 20))
        assert(said:find "gpu_timing.*\n.*%d", "the overlay did not time the frames")
        os.remove(folder .. "/times")
      end,
    }
  end)
end
