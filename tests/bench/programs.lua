-- How much glmark2 slows down under framegate, in each boundary mode, and under `apitrace trace`.
-- One copy runs in each way. They take turns frame by frame, so the machine's changing speed hits
-- them alike, and every round starts them afresh, since a process keeps the luck of its layout.
-- Rounds go on until the interval of `async` is narrow enough, or SECONDS_TO_RUN are over.

local fg = require "framegate"
local files = require "framegate.util.files"
local format = require "framegate.util.format"
local interval = require "framegate.analysis.compare.interval"
local native = require "framegate.native"
local shell = require "support.shell"
local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"
local turns = require "framegate.analysis.compare.turns"

local SECONDS = tonumber(os.getenv "SECONDS_TO_RUN") or 170
local WIDTH = tonumber(os.getenv "WIDTH") or 0.01
-- `serial` has no target, so it runs in these alone.
local LEAST_ROUNDS = 15
local SCENES = { "build", "shadow", "desktop" }
-- Of each scene. The first frames compile shaders, and the last one loads the next scene.
local FRAMES, WARMUP = 36, 3
local TIMED_FRAMES = #SCENES * (FRAMES - WARMUP - 1)
local GLMARK2 = "glmark2 -s 400x300"
  .. (" -b %s:duration=1000:nframes=" .. FRAMES):rep(#SCENES):format(table.unpack(SCENES))
local PROFILE = shell.framegate .. " profile --frames all --warmup 0 --timer %s --"
local WAYS = {
  alone = "",
  async = PROFILE:format "async",
  serial = PROFILE:format "serial",
  apitrace = "apitrace trace -o trace",
}

local function start(bench, way)
  local pipes = ("%s/%s"):format(bench.folder, way)
  local script = [['LD_PRELOAD="$LD_PRELOAD:$0" exec ]] .. GLMARK2 .. "'"
  local command = ("cd %s && %s TURNS=%s vblank_mode=0 %s sh -c %s %s 2>&1; echo over > %s.took"):format(
    shell.quote(bench.folder),
    bench.display,
    way,
    WAYS[way],
    script,
    shell.quote(shell.own_program "bench_frame_turns.so"),
    way
  )
  -- Opened for both directions, a pipe waits for nobody.
  local go, took = assert(io.open(pipes .. ".go", "r+")), assert(io.open(pipes .. ".took", "r+"))
  go:setvbuf "no"
  return { way = way, job = assert(io.popen(command)), go = go, took = took, ms = 0 }
end

--- The milliseconds of the frame that a copy has just drawn.
local function await_frame(copy)
  local nanoseconds = tonumber(copy.took:read "l")
  if not nanoseconds then
    error(("glmark2 ended early, %s:\n%s"):format(copy.way, copy.job:read "a"))
  end
  return nanoseconds / 1e6
end

local function finish(copy)
  local output = copy.job:read "a"
  assert(copy.took:read "l" == "over", "glmark2 drew more frames than it was asked for")
  copy.job:close()
  copy.go:close()
  copy.took:close()
  local measured = tonumber(output:match "(%d+) frames") or 0
  assert(not WAYS[copy.way]:find "profile" or measured > 0.9 * FRAMES * #SCENES, output)
end

--- Gives each way's milliseconds for a frame.
local function run_round(bench, ways)
  local copies = tables.map(ways, function(way)
    return start(bench, way)
  end)
  tables.map(copies, await_frame)
  for frame = 0, FRAMES * #SCENES - 2 do
    local is_timed = frame % FRAMES >= WARMUP and frame % FRAMES < FRAMES - 1
    for last = #copies, 1, -1 do
      local chosen = turns.random(last)
      copies[last], copies[chosen] = copies[chosen], copies[last]
      local copy = copies[last]
      copy.go:write "!"
      local ms = await_frame(copy)
      copy.ms = copy.ms + (is_timed and ms / TIMED_FRAMES or 0)
    end
  end
  local ms = {}
  for _, copy in ipairs(copies) do
    copy.go:write "!"
    ms[copy.way] = copy.ms
  end
  for _, copy in ipairs(copies) do
    finish(copy)
  end
  local trace = bench.folder .. "/trace"
  assert(#assert(files.read(trace, 1 << 28)) > 100000, "apitrace did not see the frames")
  os.remove(trace)
  return ms
end

--- The median over the rounds of one way's time over another's, and its interval.
local function ratio(rounds, way, other)
  local ratios = tables.filter_map(rounds, function(ms)
    return ms[way] and ms[way] / ms[other]
  end)
  return interval.of_median(ratios, 1)
end

local function print_ratio(rounds, way, other)
  local shown = tables.map({ ratio(rounds, way, other) }, function(value)
    return format.change(100 * (value - 1))
  end)
  print(
    ("%s over %s: %s (%s to %s)"):format(way, other, shown[1], shown[2] or "?", shown[3] or "?")
  )
end

fg.test("glmark2's slowdown", { timeout = "60 min" }, function()
  shell.need("Xvfb", "glmark2", "apitrace")
  local scratch <close> = shell.scratch()
  local display <close> = shell.display()
  for way in pairs(WAYS) do
    scratch:run(("mkfifo %s.go %s.took"):format(way, way))
  end
  local bench = { folder = scratch.path, display = display.setting }
  local rounds, deadline = {}, native.system.now() + SECONDS
  repeat
    local ways = { "alone", "async", "apitrace", #rounds < LEAST_ROUNDS and "serial" or nil }
    table.insert(rounds, run_round(bench, ways))
    local _, low, high = ratio(rounds, "async", "alone")
    local is_narrow = #rounds >= LEAST_ROUNDS and high - low < WIDTH
  until is_narrow or native.system.now() > deadline
  local alone = stats.median(tables.map(rounds, function(ms)
    return ms.alone
  end))
  print(("alone: %.2f ms a frame, over %d rounds"):format(alone, #rounds))
  for _, way in ipairs { "async", "serial", "apitrace" } do
    print_ratio(rounds, way, "alone")
  end
  print_ratio(rounds, "async", "apitrace")
  fg.record("time in async, over that alone", (ratio(rounds, "async", "alone")), { limit = 1.03 })
end)
