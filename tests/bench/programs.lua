-- How much glmark2 slows down under framegate, in each boundary mode, and under `apitrace trace`.
-- One copy runs in each way. All but one are stopped at any time, in slices so short that the
-- machine's changing speed hits them alike. The figure is the time that each gets for the same frames.

local fg = require "framegate"
local files = require "framegate.util.files"
local format = require "framegate.util.format"
local interval = require "framegate.analysis.compare.interval"
local native = require "framegate.native"
local proc = require "framegate.measure.memory.proc"
local shell = require "support.shell"
local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"
local turns = require "framegate.analysis.compare.turns"

local ROUNDS = tonumber(os.getenv "ROUNDS") or 15
local SCENES = { "build", "shadow", "desktop" }
local FRAMES = 40
local SLICE_SECONDS = 0.008
local GLMARK2 = "glmark2 -s 400x300"
  .. (" -b %s:duration=1000:nframes=" .. FRAMES):rep(#SCENES):format(table.unpack(SCENES))
local PROFILE = shell.framegate .. " profile --frames all --warmup 0 --timer %s --"
local WAYS = {
  alone = "",
  async = PROFILE:format "async",
  serial = PROFILE:format "serial",
  apitrace = "apitrace trace -o trace",
}

-- It stops itself just before glmark2 starts.
local function start(bench, way)
  local log = ("%s/%s.log"):format(bench.folder, way)
  local command =
    "cd %s && %s vblank_mode=0 %s sh -c 'exec > %s.log; echo $$; kill -STOP $$; exec %s' 2>&1"
  os.remove(log)
  local job = assert(
    io.popen(command:format(shell.quote(bench.folder), bench.display, WAYS[way], way, GLMARK2))
  )
  local deadline = native.system.now() + 60
  local pid
  repeat
    assert(native.system.now() < deadline, way .. " did not start")
    native.system.sleep(0.01)
    pid = tonumber((files.read(log, 1 << 20) or ""):match "^(%d+)\n")
  until pid and (proc.read(pid, "stat") or ""):find "%) T"
  return { way = way, job = job, log = log, pid = pid, seconds = 0 }
end

-- glmark2 begins a scene's line once that is set up, and ends it after the last frame.
local function is_drawing(copy)
  return assert(files.read(copy.log, 1 << 20)):find "\n%[[^\n]*$" ~= nil
end

--- Lets one copy run for a slice. Gives whether it is still alive.
local function run_slice(bench, copy)
  local was_drawing = is_drawing(copy)
  local began = native.system.now()
  bench.signals:write(("kill -CONT %d\n"):format(copy.pid))
  native.system.sleep(SLICE_SECONDS)
  bench.signals:write(("kill -STOP %d\n"):format(copy.pid))
  local seconds = native.system.now() - began
  -- A slice in which the drawing starts or stops counts half.
  local share = (was_drawing and 0.5 or 0) + (is_drawing(copy) and 0.5 or 0)
  copy.seconds = copy.seconds + seconds * share
  local status = proc.status(copy.pid)
  return status and not status.exited
end

local function run_round(bench)
  local running = tables.map(tables.keys(WAYS), function(way)
    return start(bench, way)
  end)
  local seconds = {}
  while running[1] do
    for last = #running, 1, -1 do
      local chosen = turns.random(last)
      running[last], running[chosen] = running[chosen], running[last]
      if not run_slice(bench, running[last]) then
        local copy = table.remove(running, last)
        local output = copy.job:read "a"
        -- On zink, a stopped glmark2 sometimes presents to the window that it has just destroyed.
        if not copy.job:close() then
          print(copy.way .. " failed" .. (output:match "BadDrawable" and " with BadDrawable" or ""))
        end
        local log = assert(files.read(copy.log, 1 << 20))
        assert(log:find "Score", "glmark2 did not finish:\n" .. output)
        assert(copy.seconds > 0, "glmark2 was never seen drawing:\n" .. output)
        local measured = tonumber(output:match "(%d+) frames") or 0
        assert(not WAYS[copy.way]:find "profile" or measured > 0.9 * FRAMES * #SCENES, output)
        seconds[copy.way] = copy.seconds
      end
    end
  end
  return seconds
end

fg.test("glmark2's slowdown", { timeout = "60 min" }, function()
  shell.need("Xvfb", "glmark2", "apitrace")
  local scratch <close> = shell.scratch()
  local display <close> = shell.display()
  -- One shell sends the signals, since starting a process for each would take too long.
  local signals <close> = assert(io.popen("sh 2>/dev/null", "w"))
  signals:setvbuf "no"
  local bench = { folder = scratch.path, display = display.setting, signals = signals }
  local rounds = {}
  for round = 1, ROUNDS do
    rounds[round] = run_round(bench)
  end
  local function over_alone(way)
    return tables.map(rounds, function(seconds)
      return seconds[way] / seconds.alone
    end)
  end
  local alone = stats.median(tables.map(rounds, function(seconds)
    return 1000 * seconds.alone / (FRAMES * #SCENES)
  end))
  print(("alone: %.2f ms a frame, over %d rounds"):format(alone, ROUNDS))
  for _, way in ipairs { "async", "serial", "apitrace" } do
    local shown = tables.map({ interval.of_median(over_alone(way), 1) }, function(ratio)
      return format.change(100 * (ratio - 1))
    end)
    print(("%s: %s (%s to %s)"):format(way, shown[1], shown[2] or "?", shown[3] or "?"))
  end
  fg.record("time in async, over that alone", stats.median(over_alone "async"), { limit = 1.03 })
end)
