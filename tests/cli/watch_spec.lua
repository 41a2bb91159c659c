-- framegate test --watch

local background = require "tests.cli.background"
local support = require "tests.cli.support"

local WAITING = "watching for changes"
local A_TEST = support.PRELUDE
  .. [[
fg.test("draws", function()
  local setup = function() return gfx.shader { fragment = fg.file "a.frag" } end
  fg.run(fg.scene { setup = setup, frame = paint }, quick):budget { frame = { draw_calls = 1 } }
end)
fg.test("requires", function() assert(require "limit" == 1, "the limit moved") end)
]]
local B_TEST = support.PRELUDE
  .. 'fg.test("reads", function() assert(fg.file("é.txt"):read() == "ok") end)'

--- The tests of the next round, each with its verdict.
local function next_round(job)
  local output, ran = job:expect(WAITING), {}
  for verdict, name in output:gmatch "%f[%u](%u+)  %S+  ([^\n]+)" do
    ran[#ran + 1] = verdict .. " " .. name
  end
  return table.concat(ran, ", "), output
end

describe("framegate test --watch", function()
  it("reruns only the tests whose files changed, and keeps the others' results", function()
    local folder <close> = support.folder {
      ["a_test.lua"] = A_TEST,
      ["a.frag"] = '#include "lib/tint.glsl"\nout vec4 c; void main() { c = TINT; }',
      ["lib/tint.glsl"] = "#define TINT vec4(1)",
      ["limit.lua"] = "return 1",
      ["b_test.lua"] = B_TEST,
      ["é.txt"] = "ok",
    }
    local job <close> = background.start(folder, "$FG test --watch --json results.json")
    assert.equal("PASS draws, PASS requires, PASS reads", (next_round(job)))

    folder:write("unrelated.txt", "")
    folder:write("lib/tint.glsl", '#include "new.glsl"')
    local ran, output = next_round(job)
    assert.equal("ERROR draws", ran)
    assert.matches("changed: lib/tint.glsl\n.*2 passed, 0 failed, 1 error", output)
    folder:write("lib/new.glsl", "#define TINT vec4(0.5)")
    assert.equal("PASS draws", (next_round(job)))

    folder:write("limit.lua", "return 2")
    assert.equal("PASS draws, FAIL requires", (next_round(job)))
    folder:write("é.txt", "no")
    assert.equal("FAIL reads", (next_round(job)))
    local statuses = {}
    for at, test in ipairs(folder:json("results.json").tests) do
      statuses[at] = test.status
    end
    assert.same({ "passed", "failed", "failed" }, statuses)
    job:signal "INT"
    job:finish(1)
  end)

  it("follows test files that come, break and go", function()
    local folder <close> = support.with_test 'fg.test("stays", function() end)'
    local job <close> = background.start(folder, "$FG test --watch")
    assert.equal("PASS stays", (next_round(job)))
    folder:write("deep/b_test.lua", "this is not Lua")
    assert.equal("ERROR (loading the file)", (next_round(job)))
    folder:write(
      "deep/b_test.lua",
      support.PRELUDE .. 'fg.test("new", function() assert(false) end)'
    )
    local ran, output = next_round(job)
    assert.equal("FAIL new", ran)
    assert.matches("1 passed, 1 failed\n", output)
    os.remove(folder.path .. "/deep/b_test.lua")
    assert.matches("1 passed, 0 failed\n", select(2, next_round(job)))
    job:signal "TERM"
    job:finish(0)
  end)

  it("does not go round for ever on files that a test writes itself", function()
    local folder <close> = support.with_test [[
      fg.test("counts", function()
        local count = fg.file("count"):read()
        io.open("count", "w"):write(count .. "x"):close()
      end)]]
    folder:write("count", "")
    local job <close> = background.start(folder, "$FG test --watch")
    job:expect "count changes whenever the tests run"
    job:expect(WAITING)
    folder:write("b_test.lua", support.PRELUDE .. 'fg.test("other", function() end)')
    assert.equal("PASS other", (next_round(job)))
    assert.equal("xxx", folder:read "count")
  end)

  it("writes as it goes, and keeps no old pass of a test that is running again", function()
    local folder <close> = support.with_test 'fg.test("stays", function() fg.run(tiny, quick) end)'
    local draws = support.PRELUDE .. 'fg.test("draws", function() fg.run(tiny, quick) end)'
    folder:write("b_test.lua", draws)
    local job <close> = background.start(folder, "$FG test --watch --out out")
    job:expect(WAITING)
    folder:write("b_test.lua", support.PRELUDE .. [[
      fg.test("fails", function() assert(false) end)
      fg.test("errs", function() error "no" end)
      fg.test("hangs", function() print "hanging"; os.execute "sleep 100" end)]])
    job:expect "hanging"
    assert.same(
      { "stays passed", "fails failed", "errs error" },
      support.outcomes(folder:json "out/results.json")
    )
    folder:expect("$FG report out/results.json", 2, "incomplete")
    assert.matches("^a%-test%-lua%-4%-stays%S+\n$", folder:expect("ls out/images", 0))
    job:signal "TERM"
    job:finish(3)
    folder:expect("ls out/*.tmp", 2)
  end)

  it("refuses options that suit only a single run", function()
    local folder <close> = support.with_test 'fg.test("a", function() end)'
    folder:expect("$FG test --watch --record runs.db", 2, "--watch cannot be used with --record")
    folder:expect("$FG test --watch --update-images", 2, "with --update-images")
  end)
end)
