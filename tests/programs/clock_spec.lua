-- The fixed clock, on a program that prints the time of each frame.

local cli = require "tests.cli.support"
local support = require "tests.programs.support"

local TIMED = cli.quote(support.games .. "/timed")

--- Gives what the program printed, and its run.
local function profile(options, arguments)
  local folder <close> = cli.folder()
  local command = "$FG profile --timer async --frames all --warmup 0 --json r.json %s -- "
    .. [[sh -c 'exec "$0" %s > printed' %s]]
  folder:expect(command:format(options, arguments, TIMED), 0)
  return folder:read "printed", folder:json("r.json").tests[1].runs[1]
end

local function frame_time(run)
  return run.sections[1].metrics.frame_time.median
end

describe("a fixed clock", function()
  it("starts every clock at a fixed time, and moves it by one step in a frame", function()
    local lines = {}
    for frame = 0, 3 do
      local ms = 400 * frame
      local wall, monotonic = 1735732800000 + ms .. " ", 10000 + ms .. " "
      local rest = ("%d %d\n"):format(1735732800 + ms // 1000, ms)
      lines[frame + 1] = wall:rep(3) .. monotonic:rep(4) .. wall .. rest
    end
    local printed, run = profile("--clock 400ms", "clocks 4")
    assert.equal(table.concat(lines), printed)
    assert.is_true(frame_time(run) < 200)
  end)

  local WAYS = "nanosleep usleep SDL_Delay clock_nanosleep poll ppoll select epoll futex futex_until "
    .. "cond_timedwait cond_clockwait sem_timedwait timerfd timerfd_unread woken spin"
  it("lets a limiter wait in any way, within the step and beyond it", function()
    local folder <close> = support.tests {
      ways = ([[
for way in (%q):gmatch "%%S+" do
  local command = ('exec "$0" %%s 4 6 > %%s'):format(way, way)
  local timed = fg.program { "sh", "-c", command, GAMES .. "/timed", clock = "100fps", timeout = "10s" }
  local run = fg.run(timed, { frames = "all", warmup = 0, timer = "async" })
  if way ~= "spin" and way ~= "woken" then run:budget { frame = { frame_time = { median = fg.at_least "5ms" } } } end
end]]):format(WAYS),
    }
    assert.not_matches("real one", select(2, support.results(folder, 0)))
    for way in WAYS:gmatch "%S+" do
      assert.equal("0 10000 20000 30000 ", folder:read(way), way)
    end
    assert.equal("0 25000 50000 75000 ", (profile("--clock 100fps", "nanosleep 4 25")))
  end)

  it("ends a polling loop in about its real time, and at the same fixed time", function()
    for way in ("usleep_0 nanosleep_1 select_1 sched_yield"):gmatch "%S+" do
      local printed, run = profile("--clock 40fps", way .. " 4 20")
      assert.equal("0 25000 50000 75000 ", printed, way)
      -- With every call made, a frame takes over a second.
      assert.is_true(frame_time(run) > 15 and frame_time(run) < 200, way .. " " .. frame_time(run))
    end
  end)

  it("follows the real clock, with a warning, rather than hang", function()
    local folder <close> = support.tests {
      unseen = 'fg.run(fg.program { GAMES .. "/timed", "unseen", 3, 5, clock = "60fps", timeout = "3s" }, all)',
    }
    assert.matches(
      "had to follow the real one",
      support.warnings(support.results(folder, 0).unseen)
    )
  end)

  it("leaves processes that do not draw, and programs without it, on the real clock", function()
    local folder <close> = cli.folder()
    local script = [[sh -c 'date +%s > date; echo $LD_PRELOAD > preloaded; "$0" clocks 99999' ]]
    local command = "$FG profile --timer async --frames 3 %s -- %s" .. TIMED
    local began = os.time()
    folder:expect(command:format("--clock 60fps", script), 0)
    assert.is_true(tonumber(folder:read "date") >= began)
    assert.matches("clock.so", folder:read "preloaded", 1, true)
    folder:expect(command:format("", script), 0)
    assert.not_matches("clock.so", folder:read "preloaded", 1, true)
  end)

  it("warms up for a number of frames, however quick they are", function()
    local folder <close> = cli.folder()
    folder:expect(
      "$FG profile --frames 3 --json r.json --clock 60fps -- " .. TIMED .. " spin 15",
      0
    )
    assert.equal(10, folder:json("r.json").tests[1].runs[1].warmup)
  end)

  it("is named as the cause when a program draws only without it", function()
    local folder <close> = cli.folder()
    local command = "$FG profile --timer async --clock 60fps -- " .. TIMED .. " calibrate 9"
    folder:expect(command, 3, "likely cause: it drew on the real clock")
  end)

  it("makes a limiter wait in its own turn of a comparison", function()
    local folder <close> = support.tests {
      t = [[local function limited(ms) return fg.program { GAMES .. "/timed", "nanosleep", 99, ms, clock = "60fps" } end
        assert(fg.compare(limited(0), limited(12), { frames = 4, warmup = 1 }):ratio("frame", "cpu") > 2)]],
    }
    support.results(folder, 0)
  end)

  it("refuses what is no rate, and a scene", function()
    local folder <close> = support.tests { bad = 'fg.program { "game", clock = 60 }' }
    folder:expect("$FG test a_test.lua", 2, 'such as "60fps"')
    folder:expect("$FG profile --clock 0ms -- game", 2, "--clock must be a rate")
    folder:expect("$FG profile --clock 60fps list", 2, "--clock is for a program")
  end)
end)
