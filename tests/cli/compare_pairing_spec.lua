-- --against accounts for every run of either side, and passes only those that it compared or that are new.

local against = require "tests.cli.against_support"
local support = require "tests.cli.support"

local draws, expect_uncompared = against.draws, against.expect_uncompared

describe("--against pairs", function()
  it("runs that changed their parameters, their size or their order", function()
    local folder <close> = against.sides [[
      fg.test("t", function()
        local units = scene("units", function(f) return f.params.n end, { params = { n = pick(1, 10) } })
        local file = scene("file", 1, { params = { source = fg.file "a_test.lua" } })
        local in_order = { units, scene("other", 2) }
        run(in_order[pick(1, 2)])
        run(in_order[pick(2, 1)])
        run(scene("resized", 3), { size = pick({ 64, 64 }, { 32, 32 }), frames = pick(2, 3) })
        run(file)
        if NEW then run(scene("added", 1)) end
      end)]]
    local test = against.compare(folder, against.ANY_TIME, 1, "n 1 to 10").t
    local compared = test.compared
    assert.equal("regressed 1 to 10", draws(compared["units n=10"]))
    assert.same({ "n 1 to 10" }, compared["units n=10"].changes)
    assert.equal("within 2 to 2", draws(compared.other))
    assert.same({ "frames 2 to 3", "size 64x64 to 32x32" }, compared.resized.changes)
    assert.equal(3, compared.resized.frames)
    local with_file = test.comparisons[4]
    assert.equal("within 1 to 1", draws(with_file))
    assert.is_nil(with_file.changes)
    expect_uncompared(compared.added, "new", "the run is new")
  end)

  it("runs from outside the test, the value that fg.fit found, and a run before a skip", function()
    local folder <close> = against.sides [[
      local unused = run(scene("early", 7))
      local early = run(scene("early", pick(1, 2)))
      fg.test("t", function()
        local costly = scene("fit", function(f) return f.params.n * pick(1, 2) end, { params = { n = 1 } })
        fg.fit(costly, { n = { max = 8 } }, { frame = { draw_calls = 6 } }, with())
        early:budget { frame = "10s" }
        if NEW then fg.skip "no more" end
        run(scene("late", 1))
      end)]]
    local compared = against.compare(folder, against.ANY_TIME, 1).t.compared
    assert.equal("regressed 1 to 2", draws(compared.early))
    assert.equal("regressed 6 to 12", draws(compared["fit n=3"])) -- at the base's answer
    assert.same({ "the most n that fits, 6 to 3" }, compared["fit n=3"].changes)
    expect_uncompared(compared.late, "removed", "the test now skips it")
  end)

  it("runs whose limits or frames changed, and says so", function()
    local folder <close> = against.sides [[
      fg.test("t", function()
        run(scene("loosened", 1), { against = { work = pick("+100000%", "+900000%") } })
        run(scene("shortened", 1), { frames = pick(3, 2) })
        run(scene("off", 1), pick({}, { against = false }))
      end)]]
    local compared = against.compare(folder, against.ANY_TIME .. "--strict", 1).t.compared
    assert.same({ "limit on work gpu +100000% to +900000%" }, compared.loosened.changes)
    assert.same(
      { "only the first 2 of the base's frames were compared; if that is meant, accept the test" },
      compared.shortened.doubts
    )
    expect_uncompared(compared.off, "left_out", "it now has against = false")
  end)

  it("runs whose work was changed, which --strict fails unless the test is accepted", function()
    local folder <close> = against.sides [[
      local function sized(n) return scene("s", 1, { params = n }) end
      fg.test("lighter", function() run(sized { n = pick(4, 2) }) end)
      fg.test("later", function() run(scene("s", 1), { warmup = pick(1, 3) }) end)
      fg.test("one more parameter", function() run(sized(pick({}, { n = 1 }))) end)
      fg.test("accepted", function() run(sized { n = pick(4, 2) }) end)]]
    local tests = against.compare(folder, against.ANY_TIME .. "--strict --accept accepted", 1)
    assert.matches("its `n` changed", tests.lighter.stop.message)
    assert.matches("its `warmup` is longer", tests.later.stop.message)
    assert.equal("passed", tests["one more parameter"].status)
    assert.equal("passed", tests.accepted.status)
  end)

  it("a test whose file has moved", function()
    local folder <close> =
      against.sides [[fg.test("t", function() run(scene("s", pick(1, 2))) end)]]
    folder:expect("mv new/a_test.lua new/moved_test.lua", 0)
    local tests, output = against.compare(folder, against.ANY_TIME .. "--strict", 1)
    assert.equal("regressed 1 to 2", draws(tests.t.compared.s))
    assert.not_matches("removed", output)
  end)

  it("nothing if the only test was renamed, which passes once the old name is accepted", function()
    local folder <close> = against.sides [[fg.test(pick("old", "new"), function() run(tiny) end)]]
    local _, output = against.compare(folder, "--strict", 1, "Framegate-Accept: old")
    assert.not_matches("Accept: new", output)
    against.compare(folder, "--strict --accept old=+1%", 0, "whose +1.0% was not checked")
    folder:expect("rm base/a_test.lua", 0)
    against.compare(folder, "", 3, "nothing could be compared", "Framegate-Accept: new")
  end)

  it("by the base's limits too with --strict, unless the test is accepted", function()
    local folder <close> = against.sides [[
      local function calls(limit) return { frame = { draw_calls = limit } } end
      for name, limits in pairs { wider = calls "+500%", dropped = {}, unjudged = calls(false), off = false } do
        fg.test(name, function() run(scene("s", pick(1, 2)), { against = pick(calls "+0%", limits) }) end)
      end
      fg.test("new device", function()
        run(scene("s", 1), { against = calls(pick(fg.per_device { none = "+0%" }, "+0%")) })
      end)]]
    local function statuses(options, status, ...)
      local found = {}
      for name, test in pairs((against.compare(folder, against.ANY_TIME .. options, status, ...))) do
        found[name] = test.status
      end
      return found
    end
    assert.same(
      {
        wider = "failed",
        dropped = "failed",
        unjudged = "failed",
        off = "failed",
        ["new device"] = "passed",
      },
      statuses(
        "--strict",
        1,
        "the base's tighter limit holds for frame draw_calls",
        "newly left out"
      )
    )
    local accepts = "--accept wider=+50% --accept dropped=+100% --accept unjudged --accept off"
    assert.same({
      wider = "failed",
      dropped = "passed",
      unjudged = "passed",
      off = "passed",
      ["new device"] = "passed",
    }, statuses("--strict " .. accepts, 1))
    statuses("--filter wider --filter off", 0)
  end)

  it("the CPU time of a frame whose GPU time is not judged", function()
    local folder <close> = against.sides [[
      local function think() local ends = os.clock() + pick(0, 0.01) repeat until os.clock() >= ends return 1 end
      fg.test("t", function() run(scene("s", think), { against = { frame = false } }) end)]]
    local compared = against.compare(folder, against.ANY_TIME .. "--gate cpu=+1000%", 1).t.compared
    assert.equal("regressed", against.row(compared.s, "frame", "script").verdict)
  end)

  it("runs whose scripts need every frame", function()
    local folder <close> = against.sides [[
      local function complete(name, count)
        local last
        local function finish() assert(last == 5, "cut short") end
        return scene(name, function(f) last = f.index; return count end, { finish = finish })
      end
      fg.test("t", function()
        run(complete("left out", 1), { frames = 5, against = false })
        run(complete("slower", pick(1, 5)), { frames = 5 })
      end)]]
    local compared = against.compare(folder, against.ANY_TIME, 1).t.compared
    expect_uncompared(compared["left out"], "left_out", "against = false")
    assert.equal("regressed 1 to 5", draws(compared.slower))
  end)
end)

describe("--against does not pass", function()
  it("a run that the base has and that was not compared, though others were", function()
    local folder <close> = against.sides [[
      fg.test("error", function()
        run(scene("good", 1))
        assert(NEW, "an untracked file is missing")
        run(scene("unreached", 1))
      end)
      fg.test("skip", function()
        if not NEW then fg.skip "not built" end
        run(scene("s", 1))
      end)
      fg.test("both skip", function()
        if NEW then run(scene("s", 1)) end
        fg.skip "no such device"
      end)
      fg.test("ambiguous", function()
        for _, n in ipairs(pick({ 1, 2 }, { 3 })) do run(tiny { n = n }) end
      end)
      fg.test("sweep", function()
        local function setup(params) if NEW and params.n == 2 then gfx.shader { fragment = "broken" } end return tiny.setup() end
        fg.sweep(scene("s", 1, { params = { n = 1 }, setup = setup }), { n = { 1, 2 } }, with())
      end)
      fg.test("capture", function() fg.load(os.getenv "PWD" .. "/a.fgcap") end)
      fg.test("capture left out", function() fg.load("a.fgcap", { against = false }) end)]]
    local capture = support.quote(support.root .. "/tests/fixtures/capture-v1.fgcap")
    folder:expect(("cp %s base/a.fgcap && cp base/a.fgcap new"):format(capture), 0)
    local tests, output = against.compare(folder, against.ANY_TIME, 3)
    assert.not_matches("passed[^\n]*\n$", output)
    assert.equal("within 1 to 1", draws(tests.error.compared.good))
    expect_uncompared(tests.error.compared.unreached, "problem", "an untracked file is missing")
    expect_uncompared(tests.skip.compared.s, "problem", "the test skips: not built")
    expect_uncompared(tests["both skip"].compared.s, "new", "the run is new")
    expect_uncompared(tests.ambiguous.compared["tiny n=3"], "problem", "several runs of its name")
    assert.equal("within 1 to 1", draws(tests.sweep.compared["s n=1"]))
    expect_uncompared(tests.sweep.compared["s n=2"], "problem", "does not compile: fragment source")
    expect_uncompared(tests.capture.compared.a, "problem", "give fg.load against = false")
    for _, name in ipairs { "error", "skip", "ambiguous", "sweep", "capture" } do
      assert.equal("unmeasured", tests[name].status, name)
    end
    assert.equal("passed", tests["capture left out"].status)
  end)

  it("a lost run or file with --fail-on-removed, even if the base's is broken", function()
    local folder <close> = against.sides [[
      fg.test("t", function()
        if NEW then return end
        run(scene("gone", 1))
        run(scene("broken", 1, { setup = error }))
      end)]]
    folder:write("base/b_test.lua", "this is not Lua")
    local lost = "of b_test.lua was removed"
    local test = against.compare(folder, "--fail-on-removed", 1, lost).t
    assert.equal("failed", test.status)
    expect_uncompared(test.compared.gone, "removed", "the run is gone")
    expect_uncompared(test.compared.broken, "removed", "the run is gone")
  end)

  it("a run that needs a submodule whose commit is missing", function()
    local folder <close> = against.sides [[
      fg.test("t", function() run(scene("s", tonumber(fg.file("sub/draws"):read()))) end)]]
    folder:write("new/sub/draws", "1")
    folder:expect(
      [[cd new && export GIT_AUTHOR_NAME=n GIT_COMMITTER_NAME=n EMAIL=n@example.org &&
      git init -q && git add a_test.lua &&
      git update-index --add --cacheinfo 160000,1234567890123456789012345678901234567890,sub &&
      git commit -qm 1 && cd sub && git init -q && git add . && git commit -qm 1]],
      0
    )
    folder:expect("cd new && $FG test --against HEAD", 3, "submodule sub needs commit 1234567890")
  end)
end)
