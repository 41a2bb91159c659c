local cli = require "tests.cli.support"
local support = require "tests.programs.support"

-- It ignores SIGTERM, and so does a child in a session of its own. A third notes the signal.
local STUBBORN = [[
sh -c 'trap "echo asked > polite; exit" TERM; while :; do sleep 0.05; done' &
trap "" TERM
(setsid sh -c 'echo $$ > child; exec sleep 60' &)
echo $$ > game
exec "$@"
]]

local function expect_gone(folder)
  folder:expect_gone "child"
  folder:expect_gone "game"
end

describe("a program that gives too few frames", function()
  it("is exit 3, with the cause and the end of its output", function()
    local cases = {
      crash = {
        [[fg.run(game "crash=4", few)]],
        "crashed (signal 11, Segmentation fault), after ",
        "last words",
      },
      ["crash to the exit"] = { [[fg.run(game "crash=9", all)]], "crashed (signal 11" },
      early = {
        [[fg.run(game "frames=4", few)]],
        "exited with status 0, after 3 frames (2 of 6 measured)",
        'frames = "all"',
      },
      ["warm-up"] = { [[fg.run(game "frames=4")]], "the warm-up took all its frames" },
      status = {
        [[fg.run(fg.program { "sh", "-c", '"$0" frames=4; exit 7', GAMES .. "/egl_game" }, all)]],
        "exited with status 7",
      },
      hang = {
        [[fg.run(game("hang=1", { timeout = "300ms" }), few)]],
        "timed out: no frame for 0.3 s",
      },
      ["never swaps"] = {
        [[fg.run(game "finish frames=3", few)]],
        'never swaps; try delimiter = "glFinish"',
      },
      ["hidden crash"] = {
        [[fg.run(fg.program { "sh", "-c", '"$0" crash=4 | cat', GAMES .. "/egl_game" }, few)]],
        "did a wrapper script hide a crash?",
      },
      ["one frame"] = { [[fg.run(game "frames=1", all)]], "only one frame" },
      ["no start"] = {
        [[fg.run(game("frames=4", { start = { section = "wrold" } }), few)]],
        '"wrold" never appeared; did you mean "world"',
      },
      ["no display"] = {
        [[fg.run(fg.program { "glxgears" })]],
        "no display",
        "couldn't open display",
      },
      ["not OpenGL"] = {
        [[fg.run(fg.program { "seq", 100000, env = { DISPLAY = ":none" } })]],
        "not an OpenGL or Vulkan program",
        "  99999\n  100000",
      },
      missing = { [[fg.run(fg.program { "glxgears -info" })]], "No such file", "no shell splits" },
      ["no folder"] = {
        [[fg.run(game("", { cwd = "nowhere" }))]],
        "nowhere: No such file",
        "its cwd",
      },
      garbage = {
        [[fg.run(fg.program { "sh", "-c", 'echo rubbish > "$FRAMEGATE_PIPE"' })]],
        "cannot be read",
      },
      unavailable = { [[fg.run(game "", few):stat("frame", "script")]], "for scenes alone" },
    }
    local bodies = {}
    for name, case in pairs(cases) do
      bodies[name] = case[1]
    end
    local folder <close> = support.tests(bodies)
    local results = support.results(folder, 3)
    for name, case in pairs(cases) do
      assert.equal("unmeasured", results[name].status, name)
      assert.not_matches("vblank_mode", results[name].stop.message)
      for at = 2, #case do
        assert.matches(case[at], results[name].stop.message, 1, true)
      end
    end
  end)

  it("is explained before the test's own time runs out", function()
    local folder <close> =
      support.tests { slow = [[fg.run(fg.program { "sh", "-c", "echo loading; exec sleep 60" })]] }
    -- With no device there is no timer check to use up the time.
    folder:expect(cli.NO_DRIVER .. " $FG test --timeout 1.5 a_test.lua", 3, "timed out", "loading")
  end)

  it("gives a warning if it ends with no last word", function()
    local folder <close> = support.tests { quits = [[fg.run(game "quit=9", all)]] }
    assert.matches("ended abruptly", support.warnings(support.results(folder, 0).quits))
    folder:expect("$FG test --strict", 1, "with --strict: egl_game: a process ended abruptly")
  end)
end)

describe("a program that has given its frames", function()
  it("is ended politely, then by force, with all its children", function()
    local folder <close> = support.tests {
      ends = [[fg.run(fg.program { "sh", "stubborn", GAMES .. "/egl_game" }, few)
        local pid = assert(io.open "game"):read "n"
        assert(io.open "/proc/self/stat")
        assert(not io.open("/proc/" .. pid .. "/stat"), "the game outlived its run")]],
    }
    folder:write("stubborn", STUBBORN)
    support.results(folder, 0)
    assert.equal("asked\n", folder:read "polite")
    expect_gone(folder)
  end)

  it("is ended when its worker is killed", function()
    local folder <close> = support.tests {
      dies = [[fg.run(fg.program { "sh", "stubborn", "sh", "-c", 'until [ -s child ]; do sleep 0.05; done; kill -9 $0; exec sleep 60', io.open "/proc/self/stat":read "n" })]],
    }
    folder:write("stubborn", STUBBORN)
    folder:expect("$FG test a_test.lua", 3, "crashed (signal 9")
    expect_gone(folder)
  end)
end)

describe("fg.program", function()
  it("works in the test's folder, or in cwd, with env", function()
    local folder <close> = cli.folder {
      ["perf/data/level"] = "",
      ["perf/a_test.lua"] = support.PRELUDE
        .. [[fg.test("t", function()
        local script = 'test -f "$1" && test -f "$2" && test "$A" = "b c" && exec "$0"'
        for cwd, level in pairs { ["."] = "data/level", data = "level" } do
          fg.run(fg.program { "sh", "-c", script, GAMES .. "/egl_game", level, fg.file "data/level", cwd = cwd, env = { A = "b c" } }, few)
        end
      end)]],
    }
    folder:expect("$FG test perf", 0)
  end)

  it("names a mistake, as a script error", function()
    local mistakes = {
      ['fg.program "game"'] = "must be a table",
      ["fg.program {}"] = "the command is missing",
      ['fg.program { "a", true }'] = "argument 2 must be",
      ['fg.program { "a\\0b" }'] = "without zero bytes",
      ['fg.program { "a", nil, "b" }'] = "unknown key",
      ['fg.program { "a", evn = {} }'] = 'did you mean "env"',
      ['fg.program { "a", env = { "A=b" } }'] = "each key of env",
      ['fg.program { "a", start = { sectoin = "x" } }'] = 'did you mean "section"',
      ['fg.program { "a", delimiter = "finish" }'] = "glFinish",
    }
    local bodies = {}
    for body in pairs(mistakes) do
      bodies[body] = body
    end
    local folder <close> = support.tests(bodies)
    for body, test in pairs((support.results(folder, 2))) do
      assert.equal("error", test.status, body)
      assert.matches(mistakes[body], test.stop.message, 1, true)
    end
  end)
end)

describe("a mistake in naming a program", function()
  it("is an error if a parameter fills nothing in", function()
    local folder <close> = support.tests { typo = [[game("load={m}", { params = { n = 4 } })]] }
    folder:expect("$FG test", 2, 'no string argument or env value has "{n}"')
  end)

  it("points to the missing --", function()
    local folder <close> = cli.folder {}
    folder:expect("$FG profile glxgears", 2, "framegate profile -- glxgears")
  end)
end)
