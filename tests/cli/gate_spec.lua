-- The options that make a gate of `test` and `report`: --gate, --accept, --build and --strict.

local gate_support = require "tests.cli.gate_support"
local support = require "tests.cli.support"

local GIT = "git -c user.name=n -c user.email=n@example.org "
local NOTHING = "the test checked nothing"

describe("the gate's options", function()
  it("are refused with advice when they cannot work", function()
    local folder <close> = support.with_test 'fg.test("t", print)'
    for options, advice in pairs {
      ["--against . --gate cpuu"] = 'did you mean "cpu"',
      ["--against . --gate frame_time"] = "use --gate cpu",
      ["--against . --gate fragments"] = "limit it in run:budget",
      ["--against . --gate gpu"] = "--max-regression",
      ["--against . --gate cpu=0.05"] = "like +5%",
      ["--against . --accept =+5%"] = "a test's name",
      ["--against . --build ' '"] = "needs a command",
      ["--gate memory_driver"] = "--gate needs --against",
      ["--accept t"] = "--accept needs --against",
      ["--build make"] = "--build needs --against",
    } do
      folder:expect("$FG test " .. options, 2, advice)
    end
  end)

  it("leave no stale pass when the base does not build", function()
    local folder <close> = support.with_test 'fg.test("t", print)'
    folder:expect("git init -q && git add . && " .. GIT .. "commit -qm 1", 0)
    folder:expect("$FG test --markdown m --json r.json", 0)
    local output = folder:expect(
      "XDG_CACHE_HOME=$PWD/.cache $FG test --against HEAD --build 'expr 6 \\* 7; false' --markdown m --json r.json",
      3
    )
    assert.equal("result: could not measure (exit status 3)", gate_support.last_line(output))
    assert.matches("^### ⚠️ Could not measure.*\n%s*42\n", folder:read "m")
    folder:expect("$FG report r.json", 3)
  end)

  it("count a test that lost its tag as removed, and say how to accept that", function()
    local tests = 'fg.test("a", { tags = "slow" }, print); fg.test("b", { tags = "%s" }, print)'
    local folder <close> = support.folder {
      ["base/a_test.lua"] = support.PRELUDE .. tests:format "slow",
      ["new/a_test.lua"] = support.PRELUDE .. tests:format "quick",
    }
    local output = folder:expect(
      "cd new && $FG test --against ../base --tag slow --fail-on-removed",
      1,
      'test "b" of a_test.lua is no longer selected',
      "b (no longer selected by --tag)",
      "Framegate-Accept: b"
    )
    assert.not_matches('test "a"', output)
  end)

  it("are seen to be removed although the base has a test file that cannot be read", function()
    local kept = support.PRELUDE .. 'fg.test("kept", function() fg.run(tiny, quick) end)'
    local folder <close> = support.folder {
      ["new/b_test.lua"] = kept,
      ["base/b_test.lua"] = kept .. 'fg.test("lost", print)',
    }
    folder:expect(
      "ln -s nowhere base/a_test.lua && cd new && $FG test --against ../base --fail-on-removed",
      1,
      "of a_test.lua was removed",
      'test "lost" of b_test.lua was removed'
    )
  end)

  it("take trailers as accepts, and warn once of those that do nothing", function()
    local kept = 'fg.test("kept", { tags = "x" }, function() fg.run(tiny, quick) end)'
    local folder <close> = support.with_test 'fg.test("old", print); fg.test("lost", print)'
    folder:expect("git init -q && git add . && " .. GIT .. "commit -qm 1", 0)
    folder:write("a_test.lua", support.PRELUDE .. kept .. 'fg.test("other", print)')
    local trailers = { "old", "kept", "a_test.lua:other", "=+5%", "keptt" }
    folder:write(
      ".message",
      "2\n\nFramegate-Accept: " .. table.concat(trailers, "\nFramegate-Accept: ")
    )
    folder:expect(GIT .. "commit -qaF .message", 0)

    local command = "$FG test --against HEAD~1 --fail-on-removed "
    local output = folder:expect(command, 1, 'test "lost" of a_test.lua was removed')
    assert.matches("old %(accepted by commit %x+%)", output)
    assert.matches('Framegate%-Accept in commit %x+ is ignored: "=%+5%%"', output)
    assert.matches('no test here is named "keptt"; did you mean "kept"', output)
    assert.not_matches('named "[^k]', output)

    command = command .. "--accept lost "
    assert.not_matches('named "[^k]', folder:expect(command .. "--shard 1/2 --json 1.json", 0))
    assert.not_matches("keptt", folder:expect(command .. "--shard 2/2 --json 2.json", 0))
    folder:expect("$FG report 1.json 2.json", 0, "keptt", "accepted by commit")
    assert.not_matches('named "[^k]', folder:expect(command .. "--filter kept", 0))
  end)
end)

describe("stored results", function()
  local function results(ms, without)
    local tests = {
      { name = "lights=8", runs = { gate_support.run("a", ms) } },
      { name = "scale=50%", runs = { gate_support.run("a", 1), gate_support.run("b", 1) } },
    }
    if without then
      table.remove(tests[2].runs)
    end
    return gate_support.results(tests)
  end
  local REPORT = "$FG report new.json --against old.json "

  it("may regress as far as the widest accept allows", function()
    local folder <close> = support.folder { ["old.json"] = results(1), ["new.json"] = results(1.2) }
    folder:expect(REPORT, 1, "regressed")
    folder:expect(REPORT .. "--accept lights=8", 0, "accepted by --accept", "1 accepted")
    folder:expect(REPORT .. "--accept lights=8=+10%", 1, ">  +10%")
    folder:expect(
      REPORT .. "--accept lights=8=25% --accept lights=8=+10%",
      0,
      "accepted up to +25%"
    )
    folder:expect(REPORT .. "--accept a_test.lua:lights=8", 0)
    folder:expect(REPORT .. "--accept ./perf/a_test.lua:lights=8=+30%", 0)
    folder:expect(REPORT .. "--accept _test.lua:lights=8", 1, "no test here")
    folder:expect(REPORT .. "--accept lights", 1, "no test here")
    folder:expect(REPORT .. "--accept lights=8=30", 1, 'as in "lights=8=+10%"')
  end)

  it("count a run that is gone as removed", function()
    local folder <close> =
      support.folder { ["old.json"] = results(1), ["new.json"] = results(1, "b") }
    folder:expect(REPORT, 0, "b against old.json: not compared", "1 removed")
    folder:expect(REPORT .. "--fail-on-removed", 1, "removed, with --fail-on-removed")
    folder:expect(REPORT .. "--fail-on-removed --accept scale=50%", 0, "accepted by --accept")
  end)

  it("must compare something, unless all that is uncompared was accepted", function()
    local tests = { { name = "lights=8", runs = { gate_support.run("z", 1) } } }
    local folder <close> =
      support.folder { ["old.json"] = results(1), ["new.json"] = gate_support.results(tests) }
    folder:expect(REPORT, 3, "nothing could be compared")
    folder:expect(REPORT .. "--accept lights=8", 0)
    for index = 1, 2 do
      local shard = { id = "shard " .. index, shard = { index = index, count = 2 } }
      folder:write(index .. ".json", gate_support.results(tests, shard))
    end
    folder:expect("$FG report 1.json 2.json", 0)
    folder:expect("$FG report 1.json 2.json --against old.json", 3, "nothing could be compared")
  end)

  it("count as removed a test that now skips, and one whose namesake is left", function()
    local function test(file, skip)
      local runs = { not skip and gate_support.run("a", 1) or nil }
      local stop = skip and { status = "skipped", message = skip }
      return { name = "t", file = file, runs = runs, stop = stop, status = skip and "skipped" }
    end
    local folder <close> = support.folder {
      ["old.json"] = gate_support.results { test "a/x_test.lua", test "b/x_test.lua" },
    }
    for _, second in ipairs { test("b/x_test.lua", "not today"), false } do
      folder:write("new.json", gate_support.results { test "a/x_test.lua", second or nil })
      folder:expect(REPORT, 0)
      folder:expect(REPORT .. "--fail-on-removed", 1, "removed, with --fail-on-removed")
    end
  end)
end)

describe("a test that checked nothing", function()
  local BODY = [[
    fg.test("empty", function() end)
    fg.test("no budget", function() fg.run(tiny, quick) end)
    fg.test("swallowed", function()
      local run = fg.run(tiny, quick)
      pcall(run.budget, run, { frame = "1ns", typo = "1ms" })
      pcall(run.stat, run, "typo")
    end)
    fg.test("no limit", function() fg.record("x", 1) end)
    fg.test("budget", function() fg.run(tiny, quick):budget { frame = "9s" } end)
    fg.test("limit", function() fg.record("x", 1, { limit = 2 }) end)
    fg.test("stat", function() assert(fg.run(tiny, quick):stat "frame" > 0) end)
    fg.test("set-up", function() assert(fg.run(tiny, quick).setup_time > 0) end)
    fg.test("skips", function() fg.skip "not here" end)
  ]]
  local EMPTY = { empty = true, ["no budget"] = true, swallowed = true, ["no limit"] = true }

  it("gets a warning, which `profile` does not", function()
    local folder <close> = support.with_test(BODY)
    folder:expect("$FG test --json r.json --markdown m --junit j --html h", 0, NOTHING)
    for _, test in ipairs(folder:json("r.json").tests) do
      assert.equal(EMPTY[test.name], test.warnings and true, test.name)
    end
    for _, file in ipairs { "m", "j", "h" } do
      assert.matches(NOTHING, folder:read(file))
    end
    local profile = "$FG profile overdraw --frames 3 --warmup 1 --size 32x32"
    assert.not_matches(NOTHING, folder:expect(profile, 0))
  end)

  it("fails with --strict, as a skip does, also after a merge", function()
    local folder <close> = support.with_test(BODY)
    folder:expect("$FG test --strict --shard 1/2 --json 1.json", 1)
    folder:expect("$FG test --strict --shard 2/2 --json 2.json", 1)
    folder:expect(
      "$FG report 1.json 2.json --json r.json",
      1,
      "with --strict: " .. NOTHING,
      "skipped, with --strict: not here"
    )
    for _, test in ipairs(folder:json("r.json").tests) do
      local fails = EMPTY[test.name] or test.name == "skips"
      assert.equal(fails and "failed" or "passed", test.status, test.name)
    end
  end)
end)

describe("--strict", function()
  it("fails a forced timer that the check rejects", function()
    local folder <close> =
      support.with_test 'fg.test("t", function() fg.run(tiny, quick):budget { frame = "9s" } end)'
    local command = support.LLVMPIPE .. " $FG test --timer async"
    folder:expect(command, 0)
    folder:expect(command .. " --strict", 1, "with --strict: tiny n=1: timer async was forced, but")
  end)

  it("fails a comparison that is in doubt", function()
    local folder <close> = support.with_test 'fg.test("t", function() fg.run(tiny, quick) end)'
    local command = "$FG test --strict --against . --min-delta 1s"
    assert.not_matches(NOTHING, folder:expect(command, 1, "with --strict: tiny n=1: both sides"))
  end)
end)

describe("a comparison with a base", function()
  it("may leave every run out on purpose, in shards too", function()
    local folder <close> = support.with_test [[quick.against = false
      for _, name in ipairs { "a", "b" } do
        fg.test(name, function() fg.run(tiny, quick):budget { frame = "9s" } end)
      end]]
    folder:expect("$FG test --strict --against . --shard 1/2 --json 1.json", 0)
    folder:expect("$FG test --strict --against . --shard 2/2 --json 2.json", 0)
    folder:expect("$FG report 1.json 2.json", 0, "2 left out")
  end)
end)

describe('"+3%" in run:budget', function()
  it("is a share, with a warning whether it holds or not", function()
    local folder <close> = support.with_test [[
      fg.test("holds", function() fg.run(tiny, quick):budget { shadows = "+100%" } end)
      fg.test("fails", function() fg.run(tiny, quick):budget { frame = "+3%" } end)
      fg.test("plain", function() fg.run(tiny, quick):budget { shadows = "100%" } end)]]
    local output = folder:expect("$FG test --markdown m", 1, "2 passed", "100.0%  >  3.0%")
    for _, report in ipairs { output, folder:read "m" } do
      assert.matches('"shadows": "+100%" is a share of the frame', report, 1, true)
      assert.matches('"%+3%%" is a share of the frame[^\n]*%-%-against', report)
      assert.not_matches('"100%"', report, 1, true)
    end
  end)
end)
