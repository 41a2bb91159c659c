local against = require "tests.cli.against_support"
local cli = require "tests.cli.support"
local support = require "tests.programs.support"

local GAME = cli.quote(support.games .. "/egl_game")

describe("two programs", function()
  it("take turns in fg.compare, after their loading screens and up to their exits", function()
    local folder <close> = support.tests {
      turns = [[local start = { section = "world" }
        local comparison = fg.compare(game("load=1 frames=18", { start = start }),
          game("load=30 loading=6 frames=26", { start = start }), { frames = 40, warmup = 2 })
        assert(comparison:ratio("world", "triangles") == 30)
        assert(comparison:ratio("shadows", "draw_calls") == 1)
        assert(comparison:ratio "world" > 2)
        comparison:budget { world = "+50%" }]],
    }
    local results, output = support.results(folder, 1)
    assert.is_nil(results.turns.stop)
    assert.same({}, results.turns.comparisons[1].added)
    assert.not_matches("same executable", output) -- their arguments differ
  end)

  it("take turns with --against, each from its own folder", function()
    local test = support.PRELUDE
      .. [[fg.test("t", function() fg.run(fg.program { "./start" }, few) end)]]
    local folder <close> = cli.folder {
      ["base/a_test.lua"] = test,
      ["base/start"] = "#!/bin/sh\nexec ./game load=1 frames=16",
      ["new/a_test.lua"] = test,
      ["new/start"] = "#!/bin/sh\nexec ./game load=30 frames=16",
    }
    folder:expect(("cp %s base/game && cp %s new/game && chmod +x */start"):format(GAME, GAME), 0)
    local command =
      "cd new && $FG test . --against ../base --max-regression 100% --min-delta 200us --warmup 1"
    local output = folder:expect(command, 1, "rounds in turns", "the regression is in world")
    assert.not_matches("same executable", output)
  end)

  it("are named by what differs, and take limits by their own renderer", function()
    local folder <close> = support.tests {
      t = [[local function copy(path, n)
          local env = { force_gl_renderer = "Other GPU" }
          return game("load={n}", { path, env = env, params = { n = n } })
        end
        local a, b = copy(GAMES .. "/egl_game", 1), copy(GAMES .. "/./egl_game", 2)
        local function other(limit) return fg.per_device { other = { world = { triangles = limit } } } end
        fg.compare(a, b, { frames = 1, warmup = 0 }):budget(other "+100%")
        assert(fg.fit(a, { n = { max = 1 } }, other(1000), few) == 1)
        assert(not pcall(fg.program, { fg.file "{n}", params = { n = 1 } }))]],
    }
    local comparison = support.results(folder, 0).t.comparisons[1]
    assert.same(
      { support.games .. "/egl_game n=1", support.games .. "/./egl_game n=2" },
      { comparison.base, comparison.name }
    )
  end)

  it("cannot be compared if one crashes", function()
    local folder <close> = support.tests { crashes = [[fg.compare(game "", game "crash=12")]] }
    folder:expect("$FG test a_test.lua", 3, "crashed (signal 11", "last words")
  end)

  it("are compared to their exits in fg.compare, but not with a scene", function()
    local folder <close> = support.tests {
      grew = [[local comparison = fg.compare(game "frames=4", game "frames=7", all)
        assert(comparison:ratio("shadows", "draw_calls") == 2)]],
      scene = [[local scene = fg.scene { frame = function() end }
        local options = { frames = "all", warmup = 0, size = { 8, 8 }, timer = "serial" }
        fg.compare(game "frames=9 loading=9", scene, options)]],
    }
    local comparisons = support.results(folder, 0).scene.comparisons
    assert.matches("the base has 8 frames and the new side 120", comparisons[1].doubts[1])
  end)
end)

describe("a program under --against", function()
  -- Each side has a copy of the game, `own`.
  local function sides(body)
    local prelude = support.PRELUDE
      .. [[local function pick(base, new) if NEW then return new end return base end
      local function own(words, given) given = given or {}; given[1] = "./game"; return game(words, given) end
      local function run(name, program, frames, warmup)
        fg.run(program, { name = name, frames = frames or 3, warmup = warmup or 0, against = { frame = { draw_calls = "+0%" } } })
      end
      ]]
    local folder = against.sides(body, prelude)
    folder:expect(("cp %s base/game && cp %s new/game"):format(GAME, GAME), 0)
    return folder
  end

  it("plays its warm-up, its `start`, and all of a replay that grew", function()
    local folder <close> = sides [[fg.test("t", function()
      run("warm-up", own(pick("loading=18", "loading=18 load=5")), 3, 18)
      run("start", own(pick("", "loading=6"), { start = { section = "world" } }))
      run("replay", own(pick("frames=4", "frames=7")), "all")
    end)]]
    local compared = against.compare(folder, against.ANY_TIME, 1).t.compared
    assert.equal("regressed 8 to 12", against.draws(compared["warm-up"]))
    assert.equal("within 8 to 8", against.draws(compared.start))
    assert.same({}, compared.start.added)
    assert.equal("regressed 4 to 8", against.draws(compared.replay))
    assert.matches("the base has 3 frames and the new side 6", compared.replay.doubts[1])
  end)

  it("fails --gate cpu for logic that comes before its first GL call", function()
    local folder <close> =
      sides [[fg.test("t", function() run("s", own(pick("", "pace=15")), 2, 1) end)]]
    local compared = against.compare(folder, against.ANY_TIME .. "--gate cpu=100%", 1).t.compared
    assert.equal("regressed", against.row(compared.s, "frame", "cpu").verdict)
  end)

  it("does not pass --gate cpu with a frame limiter that the other side's turn hides", function()
    -- In turns the base is as slow as if it waited out the new side's limiter; alone it is not.
    local folder <close> = sides [[fg.test("t", function() run("s", own "", 10, 1) end)]]
    for side, script in pairs {
      base = 'if [ -n "$FRAMEGATE_TURNS" ]; then set -- pace=60; fi',
      new = "set -- pace=60",
    } do
      folder:expect(("mv %s/game %s/real"):format(side, side), 0)
      folder:write(side .. "/game", ('#!/bin/sh\n%s\nexec ./real "$@"\n'):format(script))
    end
    folder:expect("chmod +x */game", 0)
    local compared = against.compare(
      folder,
      against.ANY_TIME .. "--gate cpu=50%",
      3,
      "the turns hide a wait"
    ).t.compared
    assert.matches("as a frame limiter does", compared.s.doubts[1])
  end)

  it("warns of a library of the new side's that the base loads too", function()
    local folder <close> = sides [[fg.test("t", function() run("s", own "") end)]]
    folder:expect("echo 'int unused;' | cc -shared -fPIC -x c - -o new/libfx.so", 0)
    for _, side in ipairs { "base", "new" } do
      folder:expect(("mv %s/game %s/real"):format(side, side), 0)
      folder:write(
        side .. "/game",
        '#!/bin/sh\nLD_PRELOAD="$LD_PRELOAD:$PWD/../new/libfx.so" exec ./real "$@"\n'
      )
    end
    folder:expect("chmod +x */game", 0)
    local compared = against.compare(folder, against.ANY_TIME, 0).t.compared
    assert.matches("both sides read .*/new/libfx.so", compared.s.doubts[1])
    -- In a container, that names the host's /proc, where the program has another pid.
    local in_container = "cd new && mkdir ../proc && FRAMEGATE_PROC=$PWD/../proc "
    folder:expect(in_container .. against.COMMAND .. against.ANY_TIME, 0, "/new/libfx.so")
  end)

  it("shows a change of its arguments, its env and its start", function()
    local folder <close> = sides [[fg.test("t", function()
      run("s", own(pick("load=1", "load=1 loading=1"), pick({}, { env = { LOW = 1 }, start = { section = "world" } })))
    end)]]
    local compared = against.compare(folder, against.ANY_TIME, 0).t.compared
    assert.same({
      'command "./game load=1" to "./game load=1 loading=1"',
      "env.LOW none to 1",
      "start none to world",
    }, compared.s.changes)
    assert.matches("its `start` changed", compared.s.doubts[1])
  end)

  it("fails --strict if the test may have lightened its work", function()
    local folder <close> = sides [[
      fg.test("arguments", function() run("s", own(pick("load=2", "load=1"))) end)
      fg.test("env", function() run("s", own("load=1", pick({}, { env = { LOW = 1 } }))) end)
      fg.test("clock", function() run("s", own("load=1", { clock = pick("60fps", "120fps") })) end)
      fg.test("temporary file", function()
        run("s", own("load=1", { env = pick({ LOG = "/tmp/a", FLAGS = "--log=/tmp/a" }, { LOG = "/tmp/b", FLAGS = "--log=/tmp/b" }) }))
      end)]]
    local tests = against.compare(folder, against.ANY_TIME .. "--strict", 1)
    assert.matches("its `command` changed", tests.arguments.stop.message)
    assert.matches("its `env.LOW` changed", tests.env.stop.message)
    assert.matches("its `clock` changed", tests.clock.stop.message)
    assert.equal("passed", tests["temporary file"].status)
  end)

  it("is in doubt if both sides are one executable, unless each gives it its own data", function()
    local folder <close> = sides [[
      fg.test("same", function() run("s", game "") end)
      fg.test("engine", function() run("s", game "a_test.lua") end)]]
    local tests = against.compare(folder, against.ANY_TIME .. "--strict", 1)
    assert.matches(
      "with %-%-strict: s: both sides are the same executable",
      tests.same.stop.message
    )
    assert.equal("passed", tests.engine.status)
  end)

  it(
    "is not compared if it allows one instance, never exits, or is given an LFS pointer",
    function()
      local folder <close> = sides [[
      local locked = fg.program { "flock", "-n", "../lock", "./game" }
      fg.test("locked", function() run("s", locked) end)
      fg.test("locked in fg.compare", function() fg.compare(locked, locked, few) end)
      fg.test("endless", function() run("s", own(pick("loading=9999", "frames=2")), "all") end)
      fg.test("pointer", function() run("s", own "--level=level") end)]]
      folder:write("new/level", "data")
      local pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize 4\n"
      folder:write("base/level", pointer:format(("0"):rep(64)))
      local tests = against.compare(folder, against.ANY_TIME, 3)
      against.expect_uncompared(tests.locked.compared.s, "problem", "only one instance at a time")
      assert.matches("only one instance at a time", tests["locked in fg.compare"].stop.message)
      against.expect_uncompared(
        tests.endless.compared.s,
        "problem",
        "base's program has not exited"
      )
      against.expect_uncompared(tests.pointer.compared.s, "problem", "level is a Git LFS pointer")
    end
  )

  it("that the revision lacks asks for --build", function()
    local folder <close> = sides [[fg.test("t", function() run("s", own "") end)]]
    local commit = "git -c user.name=n -c user.email=n@example.org commit -qm 1"
    folder:expect("cd new && git init -q && git add a_test.lua && " .. commit, 0)
    folder:expect(
      "cd new && $FG test --against HEAD",
      3,
      "could not start",
      "build it with --build"
    )
  end)
end)
