-- All of a program's work is in its frames, whichever context, window or thread it is drawn in.

local cli = require "tests.cli.support"
local support = require "tests.programs.support"

local XVFB = cli.XVFB
local RUN =
  [[local run = fg.run(fg.program { GAMES .. "/contexts", %q }, { frames = 8, warmup = 4 }); ]]

--- A test that the frame has all 41 draws, and that the 40 heavy ones and their time are in `section`.
local function all_work(habit, section)
  local budget = [[run:budget { frame = { draw_calls = exactly(41) } }
    run:budget { [%q] = { gpu = fg.at_least "50%%", draw_calls = fg.between(40, 41) } }]]
  return RUN:format(habit) .. budget:format(section)
end

describe("a program's frame", function()
  it("has the work of other contexts, windows and threads, in sections of their own", function()
    local folder <close> = support.tests {
      hidden = all_work("hidden", "context 2/pass 1"),
      ["hidden first"] = all_work("hidden-first", "context 2/pass 1"),
      thread = all_work("thread", "context 2/pass 1"),
      windows = all_work("windows", "window 2/pass 1"),
      released = all_work("released", "pass 1"),
      ["the largest is the main window"] = RUN:format "small-first"
        .. [[assert(run.size[1] == 128)
        run:budget { frame = { draw_calls = exactly(41) }, ["pass 1"] = { draw_calls = exactly(1) } }]],
      once = [[local run = fg.run(fg.program { GAMES .. "/contexts", "thread-once", 12 }, all)
        assert(table.concat(run:samples("frame", "draw_calls"), " "):find "^1 1 1 1 41 1 ")
        assert(run:stat("context 2", "gpu") > 0)]],
    }
    for name, test in pairs(support.results(folder, 0, XVFB)) do
      assert.not_matches("alternate", support.warnings(test), name)
    end
  end)

  it("has it on a driver that works in order, too", function()
    local folder <close> = support.tests { hidden = all_work("hidden", "context 2") }
    folder:expect(cli.ZINK .. " " .. XVFB .. " $FG test --timer async", 0)
  end)

  it("has the vertices that the driver holds back", function()
    local folder <close> = support.tests {
      immediate = RUN:format "immediate"
        .. [[local held = run:stat("frame", "gpu", "min"); ]]
        .. RUN:format "released"
        .. [[
        assert(held > 0.3 * run:stat("frame", "gpu", "min"), held)]],
    }
    support.results(folder, 0, XVFB)
  end)

  it("has all that in turns", function()
    local folder <close> = support.tests {
      turns = [[local function with(habit) return fg.program { GAMES .. "/contexts", habit, name = habit } end
        for _, habit in ipairs { "thread", "released" } do
          local ratio = fg.compare(with "plain", with(habit), { frames = 8, warmup = 2 }):ratio("frame", "draw_calls")
          assert(math.abs(ratio - 41) < 0.01, ratio)
        end]],
    }
    support.results(folder, 0, XVFB)
  end)

  it("is not measured while another process draws too", function()
    local both =
      [[fg.run(fg.program { "sh", "-c", '%s & exec "$1" idle', GAMES .. "/egl_game", GAMES .. "/contexts" },
      { frames = 40, warmup = 10 }):budget { frame = "1 min" }]]
    local folder <close> = support.tests {
      swaps = both:format '"$1" idle',
      ["never swaps"] = both:format '"$0" frames=1000000 finish',
    }
    local results = support.results(folder, 3, XVFB)
    assert.matches("processes alternate", results.swaps.stop.message)
    assert.matches("egl_game draws too", results["never swaps"].checks[1].reason)
    folder:expect(
      "$FG report r.json --out reports --record runs.db; $FG summary runs.db",
      0,
      "frame"
    )
  end)

  it("is drawn on an X server that has not reset since the last program ended", function()
    local folder <close> = support.tests {
      -- A reset clears the root window's properties.
      twice = [[local function after(command)
          fg.run(fg.program { "sh", "-c", command .. ' && exec "$0" plain', GAMES .. "/contexts" }, few)
        end
        after "xprop -root -f MARK 8s -set MARK kept"
        after "xprop -root MARK | grep kept"]],
    }
    -- Not the status, which xvfb-run may spoil when the server does reset at the end.
    assert.matches("1 passed, 0 failed\n", (folder:shell "xvfb-run -a $FG test"))
  end)

  it("says when it takes far longer than what was measured in it", function()
    local folder <close> = support.tests { idle = RUN:format "idle", plain = RUN:format "hidden" }
    local results = support.results(folder, 0, XVFB)
    assert.matches("explain only", support.warnings(results.idle))
    assert.not_matches("explain only", support.warnings(results.plain))
  end)
end)
