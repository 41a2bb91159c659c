-- What goes wrong around a program is said in plain words.

local against = require "tests.cli.against_support"
local cli = require "tests.cli.support"
local support = require "tests.programs.support"

local GAME = support.games .. "/egl_game"

describe("the cause", function()
  it("is named when a launcher resets LD_PRELOAD or the environment", function()
    local folder <close> = cli.folder {}
    local command = "$FG profile -- timeout 1 env %s " .. GAME .. " frames=100000000"
    folder:expect(
      command:format "LD_PRELOAD=libm.so.6",
      3,
      'reset LD_PRELOAD to "libm.so.6" for egl_game'
    )
    folder:expect(command:format "-u FRAMEGATE_SOCKET", 3, "cleared the environment of egl_game")
  end)

  it("is given for a column that is left out", function()
    local folder <close> = cli.folder {}
    local command = "$FG profile --frames 3 --warmup 1 -- " .. GAME .. " extra=3"
    folder:expect(command, 0, "upload_bytes: unavailable: the program writes through a persistent")
  end)

  it("is given for an option that does not apply", function()
    local folder <close> = support.tests {
      program = [[fg.program { "game", frames = 3 }]],
      scene = [[fg.run(fg.scenes.overdraw, { clock = "60fps" })]],
      size = [[fg.compare(game "", game "", { frames = 8, warmup = 1, size = { 9, 9 } })]],
    }
    local results = support.results(folder, 2)
    assert.matches("frames is an option of the run", results.program.stop.message)
    assert.matches("clock is for programs alone", results.scene.stop.message)
    local warnings = table.concat(results.size.comparisons[1].warnings, "\n")
    assert.matches("a program chooses its own size", warnings)
    assert.matches("both sides are the same executable", warnings)
  end)

  it("comes with the program's output in plain lines, also from a base", function()
    local test = support.PRELUDE
      .. [[fg.test("t", function() fg.run(fg.program { "./game" }, few) end)]]
    local folder <close> = cli.folder {
      ["base/a_test.lua"] = test,
      ["base/game"] = "#!/bin/sh\nprintf '\\033[1;31mfirst\\033[0m line\\nsecond line\\n'; exit 1",
      ["new/a_test.lua"] = test,
    }
    folder:expect(("chmod +x base/game && cp %s new/game"):format(GAME), 0)
    local output = folder:expect("cd new && $FG test . --against ../base", 3)
    assert.matches("\n +first line\n +second line\n", output)
    assert.not_matches("\\x", output)
  end)
end)

describe("a program", function()
  it("may take as long for a frame as --timeout allows", function()
    local folder <close> = support.tests {
      slow = [[fg.run(fg.program { "sh", "-c", 'sleep 0.5; exec "$0"', GAMES .. "/egl_game", timeout = "0.2s" }, few)]],
    }
    folder:expect("$FG test", 3, "no frame for 0.2 s")
    folder:expect("$FG test --timeout 30", 0)
  end)

  it("has its own data if it has its own cwd", function()
    local folder <close> = against.sides(
      [[fg.test("t", function() fg.run(game("", { cwd = "." }), few) end)]],
      support.PRELUDE
    )
    assert.same({}, against.compare(folder, against.ANY_TIME, 0).t.comparisons[1].doubts or {})
  end)

  it("is not covered by the other side of a comparison, even on a small screen", function()
    local folder <close> = support.tests {
      covered = [[local pausing = fg.program { GAMES .. "/pausing", timeout = "20s" }
        fg.compare(pausing, pausing, { frames = 2, warmup = 1 })]],
    }
    folder:expect([[xvfb-run -a -s "-noreset -screen 0 64x64x24" $FG test]], 0)
  end)

  it("that stops beside the other side is said to", function()
    local folder <close> = support.tests {
      covered = [[local pausing = fg.program { "env", "-u", "FRAMEGATE_CORNER", GAMES .. "/pausing", timeout = "3s" }
        fg.compare(pausing, pausing, { frames = 2, warmup = 1 })]],
    }
    folder:expect(cli.XVFB .. " $FG test", 3, "window is covered")
  end)
end)
