local support = require "tests.cli.support"

-- The work lies in a file outside the tests' folder, as a shader would. The other section is fixed.
local SCENE = [[
local function heavy(passes, name)
  return fg.scene { name = "heavy", params = { k = 1 },
    setup = function() return gfx.shader { fragment = "out vec4 c; void main() { c = gl_FragCoord; for (int i = 0; i < 8; i++) c = sin(c); }" } end,
    frame = function(s, f)
      fg.section("fixed", function() paint(s) end)
      fg.section("post", function() fg.section(name or "blur", function() for _ = 1, passes * f.params.k do paint(s) end end) end)
    end }
end
local PASSES = tonumber(fg.file("../assets/passes.txt"):read())
]]
local ONE = [[fg.test("t", function() fg.run(heavy(PASSES), quick) end)]]
local WIDE = " --max-regression 100% --min-delta 100us "
local GIT = "git -c user.name=n -c user.email=n@example.org "

local function sides(base, base_passes, new, new_passes)
  return support.folder {
    ["base/perf/a_test.lua"] = support.PRELUDE .. SCENE .. base,
    ["base/assets/passes.txt"] = base_passes,
    ["new/perf/a_test.lua"] = support.PRELUDE .. SCENE .. new,
    ["new/assets/passes.txt"] = new_passes,
  }
end
local AGAINST = "cd new && $FG test perf --against ../base" .. WIDE

describe("--against a revision", function()
  it("finds a regression outside the tests' folder, and only reads the repository", function()
    local folder <close> = sides("", "", ONE, "1")
    folder:expect("mkdir tmp && cd new && git init -q && git add . && " .. GIT .. "commit -qm 1", 0)
    folder:write("new/assets/passes.txt", "12")
    local snapshot = "find new -type f | sort | xargs md5sum"
    local before = folder:expect(snapshot, 0, "new/assets/passes.txt", "new/.git/HEAD")
    local output = folder:expect(
      "cd new && GITHUB_ACTIONS=true TMPDIR=$PWD/../tmp $FG test perf --against HEAD --out ../out --record ../s.db"
        .. WIDE,
      1,
      "rounds in turns",
      "draw_calls 1 to 12",
      "the regression is in post/blur"
    )
    assert.equal(before, folder:expect(snapshot, 0))
    assert.equal("", folder:expect("ls -A tmp", 0))

    assert.matches("::error [^\n]*the regression is in post/blur[^\n]*gpu change", output)
    for _, file in ipairs { "junit.xml", "summary.md", "report.html", "trace.json" } do
      for _, part in ipairs { "the regression is in post/blur", "regressed", "within", "%%, %+" } do
        assert.matches(part, (folder:read("out/" .. file):gsub("`", "")))
      end
    end
    local blur = folder:json("out/results.json").tests[1].comparisons[1].sections[4]
    assert.same({ "frame/post/blur", "regressed" }, { blur.path, blur.verdict })
    assert.matches("%] regressed", folder:read "out/google-benchmark.json")
    assert.matches("%] regressed", folder:read "out/action-benchmark.json")
    local tracked
    for name, measures in pairs(folder:json "out/bencher.json") do
      tracked = name:match "frame/post/blur / change$" and measures["record (%)"] or tracked
    end
    assert.same(
      { value = blur.change, lower_value = blur.interval[1], upper_value = blur.interval[2] },
      tracked
    )
    folder:expect_valid "out/results.json"
    folder:expect("$FG report s.db --json again.json", 1, "the regression is in post/blur")
    assert.same(folder:json("out/results.json").tests, folder:json("again.json").tests)
  end)

  it("says what to fetch", function()
    local folder <close> = sides("", "", ONE, "1")
    local commit = " && " .. GIT .. "commit -q --allow-empty -m m"
    folder:expect("cd new && git init -q && git add ." .. commit .. commit, 0)
    folder:expect('git clone -q --depth 1 "file://$PWD/new" shallow', 0)
    folder:expect("cd shallow && $FG test --against HEAD~1", 2, "git fetch --unshallow")
    folder:expect(
      "cd shallow && $FG test --against origin/dev",
      2,
      "git fetch origin dev:refs/remotes/origin/dev"
    )
    folder:expect("cd base && $FG test --against main", 2, "no repository")
    folder:expect("cd new && $FG test --max-regression 3%", 2, "need --against")
    folder:expect("cd new && $FG test --against HEAD --min-delta 20", 2, "with its unit")
    folder:expect("cd new && $FG test --against HEAD --max-regression 0.05", 2, "like 3%")
    folder:expect("cd new && $FG test --against assets/passes.txt", 2, "framegate report NEW")
    assert.not_matches("fetch", folder:expect("cd new && $FG test --against a...b", 2))
  end)
end)

describe("--against a folder", function()
  it("pairs runs by their parameters, and ignores the base's budgets", function()
    local folder <close> = sides(
      [[fg.test("t", function() fg.run(heavy(1) { k = 9 }, quick):budget { frame = "1ns" }; fg.run(heavy(1), quick) end)]],
      "",
      [[fg.test("t", function() fg.run(heavy(1), quick); fg.run(heavy(1) { k = 2 }, quick) end)]],
      ""
    )
    folder:expect(AGAINST .. "--json ../r.json", 0, "2 runs against ../base")
    assert.same({ "k 9 to 2" }, folder:json("r.json").tests[1].comparisons[2].changes)
    local compared = folder:json("r.json").tests[1].comparisons[1]
    assert.same(
      { "heavy k=1", "within", {} },
      { compared.name, compared.sections[1].verdict, compared.sections[1].counts }
    )
  end)

  it("shows a change of size, and leaves a shard of new tests to the merge", function()
    local resized =
      [[fg.test("t", function() quick.size = { 32, 32 }; fg.run(heavy(1), quick) end)]]
    local folder <close> = sides(ONE, "1", resized .. ONE:gsub('"t"', '"u"'), "1")
    folder:expect(AGAINST .. "--shard 1/2", 0, "size 64x64 to 32x32")
    folder:expect(AGAINST .. "--shard 2/2", 0, "the test is new")
    folder:write("base/perf/a_test.lua", support.PRELUDE .. [[fg.test("other", function() end)]])
    folder:expect(AGAINST .. "--shard 1/2 --json ../1.json", 0)
    folder:expect(AGAINST .. "--shard 2/2 --json ../2.json", 0)
    folder:expect("$FG report 1.json 2.json", 3, "nothing could be compared")
  end)

  it("compares a run from outside the tests for each test that uses it", function()
    local body = [[local early = fg.run(tiny, quick)
      for n = 1, 2 do fg.test("t" .. n, function() early:budget { frame = "10s" } end) end]]
    local folder <close> = sides(body, "", body, "")
    folder:expect(AGAINST .. "--json ../r.json", 0, "2 passed", "2 runs against ../base: 2 within")
  end)

  it("points the base's PWD into it, and warns of a file that both sides read", function()
    local body = [[fg.test("t", function()
      fg.file(os.getenv "SHARED"):read()
      fg.run(heavy(io.open(os.getenv "PWD" .. "/assets/passes.txt"):read "n"), quick)
    end)]]
    local folder <close> = sides(body, "1", body, "12")
    folder:write("shared.txt", "")
    folder:expect(
      "export SHARED=$PWD/shared.txt; " .. AGAINST,
      1,
      "draw_calls 1 to 12",
      "shared.txt, so a change"
    )
  end)

  it("flags a speed-up, and fails on what is gone when asked to", function()
    local folder <close> = sides(
      ONE .. [[ fg.test("old", function() end)]],
      "20",
      [[fg.test("t", function() fg.run(heavy(1, "sharpen"), quick) end)]],
      ""
    )
    folder:expect(
      AGAINST .. "--fail-on-removed --json ../r.json",
      1,
      "check that it still draws",
      "added sections: post/sharpen",
      "removed sections: post/blur",
      'test "old" of perf/a_test.lua was removed'
    )
    local failed = {}
    for _, check in ipairs(folder:json("r.json").tests[1].checks) do
      failed[#failed + 1] = check.status ~= "passed" and check.path or nil
    end
    assert.same({ "frame/post/blur" }, failed)
    folder:expect("$FG report r.json --junit j --markdown m --html h", 1)
    for _, file in ipairs { "j", "m", "h" } do
      assert.matches("removed since ../base: perf/a_test.lua  old", folder:read(file), 1, true)
    end
  end)

  for fate, body in pairs {
    ["boom"] = [[fg.test("t", function() error "boom" end)]],
    ["timed out"] = [[fg.test("t", function() while true do end end)]],
    ["does not load"] = "this is not Lua",
  } do
    it("compares nothing with a base that says: " .. fate, function()
      local new = [[fg.test("t", { timeout = "4s" }, function() fg.run(heavy(1), quick) end)]]
      local folder <close> = sides(body, "", new, "")
      folder:expect(AGAINST, 3, "not compared", fate, "nothing could be compared")
    end)
  end
end)

describe("fg.compare", function()
  it("gives ratios, and passes, fails or refuses by the interval", function()
    local folder <close> = sides(
      "",
      "",
      [[
      fg.test("t", function()
        local c = fg.compare(heavy(1), heavy(1) { k = 12 }, { size = { 64, 64 }, time = "1ms" })
        local ratio, low, high = c:ratio "post/blur"
        assert(2 < low)
        assert(low <= ratio)
        assert(ratio <= high)
        assert(c:ratio("post", "draw_calls") == 12)
        c:budget { fixed = { draw_calls = "+0%" } }
        c:budget { post = { draw_calls = "+1099%" } }
        c:budget { post = "+50%" }
        c:budget { ["post/blur"] = ("%+f%%"):format(100 * ratio - 100) }
        c:budget { frame = { frame_time = "+3%" } }
        c:budget { ["post/blur"] = "+100000%" }
        local typo = fg.per_device { voodoo = { post = { gpu = "3" } }, default = { post = "+3%" } }
        assert(select(2, pcall(c.budget, c, typo)):find "must be a change")
        assert(select(2, pcall(c.ratio, c, "blur")):find 'did you mean "post/blur"')
        c:budget { pots = "+3%" }
      end)]],
      ""
    )
    folder:expect(
      "$FG test new --set k=3 --json r.json",
      2,
      'did you mean "post"',
      "inconclusive",
      "measured in turns"
    )
    local statuses = {}
    for at, check in ipairs(folder:json("r.json").tests[1].checks) do
      statuses[at] = check.status
    end
    assert.same({ "passed", "failed", "failed", "unmeasured", "unmeasured", "passed" }, statuses)
    assert.equal("inconclusive", folder:json("r.json").tests[1].comparisons[1].sections[4].verdict)
    folder:expect_valid "r.json"
  end)
end)

describe("stored results", function()
  it("are compared with a warning, but not across devices or modes", function()
    local folder <close> = sides(ONE, "1", ONE, "300")
    folder:expect(
      "for side in base new; do $FG test $side --frames 30 --timer serial --json $side.json || exit; done",
      0
    )
    folder:expect(
      "$FG report new.json --against base.json" .. WIDE,
      1,
      "not measured in turns",
      "the regression is in post/blur"
    )
    folder:write(
      "mode.json",
      folder:read("base.json"):gsub('"timer": ?"serial"', '"timer":"async"')
    )
    folder:expect("$FG report new.json --against mode.json", 2, "different boundary modes")
    folder:write("device.json", folder:read("base.json"):gsub('"renderer": ?"', "%0other "))
    folder:expect("$FG report new.json --against device.json", 2, "different devices")
  end)

  it("give no verdict on one frame, and tell files of one name apart", function()
    local function test(passes)
      return support.PRELUDE .. SCENE:gsub("local PASSES.*", "") .. ONE:gsub("PASSES", passes)
    end
    local folder <close> =
      support.folder { ["a/x_test.lua"] = test "1", ["b/x_test.lua"] = test "2" }
    folder:expect("$FG test --frames 1 --json r.json", 0)
    folder:expect("$FG report r.json --against r.json --json c.json", 3, "too few")
    for _, result in ipairs(folder:json("c.json").tests) do
      assert.same({}, result.comparisons[1].sections[1].counts)
    end
  end)
end)
