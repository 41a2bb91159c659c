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
    assert.matches("both sides are the same executable", output)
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
end)
