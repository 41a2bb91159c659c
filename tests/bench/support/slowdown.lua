-- How much a program slows down under framegate and under other tools. One copy runs in each way.
-- They take turns frame by frame, so the machine's changing speed hits them alike, and every round
-- starts them afresh, since a process keeps the luck of its layout. Rounds go on until the interval
-- of `async` is narrow enough, or SECONDS_TO_RUN are over.

local fg = require "framegate"
local format = require "framegate.util.format"
local interval = require "framegate.analysis.compare.interval"
local native = require "framegate.native"
local shell = require "support.shell"
local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"
local turns = require "framegate.analysis.compare.turns"

local slowdown = {}

local SECONDS = tonumber(os.getenv "SECONDS_TO_RUN") or 170
local WIDTH = tonumber(os.getenv "WIDTH") or 0.01
-- `serial` has no target, so it runs in these alone.
local LEAST_ROUNDS = 15
local PROFILE = shell.framegate .. " profile --frames all --warmup 0 --timer %s --"

local function start(bench, way)
  local pipes = ("%s/%s"):format(bench.folder, way)
  local script = [['LD_PRELOAD="$LD_PRELOAD:$0" exec ]] .. bench.command .. "'"
  local command = ("cd %s && %s TURNS=%s TURNS_AT=%s vblank_mode=0 %s sh -c %s %s 2>&1; echo over > %s.took"):format(
    shell.quote(bench.folder),
    bench.display,
    way,
    bench.polls_with,
    bench.ways[way],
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
    error(("the program ended early, %s:\n%s"):format(copy.way, copy.job:read "a"))
  end
  return nanoseconds / 1e6
end

local function finish(bench, copy)
  local output = copy.job:read "a"
  assert(copy.took:read "l" == "over", "the program drew more frames than it was asked for")
  copy.job:close()
  copy.go:close()
  copy.took:close()
  local measured = tonumber(output:match "(%d+) frames") or 0
  assert(not bench.ways[copy.way]:find "profile" or measured > 0.9 * bench.frames, output)
end

--- Gives each way's milliseconds for a frame.
local function run_round(bench, ways)
  local copies = tables.map(ways, function(way)
    return start(bench, way)
  end)
  tables.map(copies, await_frame)
  local timed = 0
  for frame = 0, bench.frames - 2 do
    local is_timed = bench.is_timed(frame)
    timed = timed + (is_timed and 1 or 0)
    for last = #copies, 1, -1 do
      local chosen = turns.random(last)
      copies[last], copies[chosen] = copies[chosen], copies[last]
      local copy = copies[last]
      copy.go:write "!"
      local ms = await_frame(copy)
      copy.ms = copy.ms + (is_timed and ms or 0)
    end
  end
  local ms = {}
  for _, copy in ipairs(copies) do
    copy.go:write "!"
    ms[copy.way] = copy.ms / timed
  end
  for _, copy in ipairs(copies) do
    finish(bench, copy)
  end
  bench.check_tool(bench.folder)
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

--- `subject` has the program's `command`, its number of `frames`, the call that it `polls_with` once a
--- frame, and `is_timed(frame)`; and the other `tool`'s name, its `prefix` for the command, and
--- `check_tool(folder)`, which asserts that it saw the frames.
function slowdown.measure(subject)
  local scratch <close> = shell.scratch()
  local display <close> = shell.display()
  local tool = subject.tool
  local bench = tables.merge(subject, { folder = scratch.path, display = display.setting })
  bench.ways = {
    alone = "",
    async = PROFILE:format "async",
    serial = PROFILE:format "serial",
    [tool] = subject.prefix,
  }
  for way in pairs(bench.ways) do
    scratch:run(("mkfifo %s.go %s.took"):format(way, way))
  end
  local rounds, deadline = {}, native.system.now() + SECONDS
  repeat
    local ways = { "alone", "async", tool, #rounds < LEAST_ROUNDS and "serial" or nil }
    table.insert(rounds, run_round(bench, ways))
    local _, low, high = ratio(rounds, "async", "alone")
    local is_narrow = #rounds >= LEAST_ROUNDS and high - low < WIDTH
  until is_narrow or native.system.now() > deadline
  local alone = stats.median(tables.map(rounds, function(ms)
    return ms.alone
  end))
  print(("alone: %.2f ms a frame, over %d rounds"):format(alone, #rounds))
  for _, way in ipairs { "async", "serial", tool } do
    print_ratio(rounds, way, "alone")
  end
  print_ratio(rounds, "async", tool)
  fg.record("time in async, over that alone", (ratio(rounds, "async", "alone")), { limit = 1.03 })
end

return slowdown
