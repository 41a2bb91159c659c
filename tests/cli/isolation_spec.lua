local support = require "tests.cli.support"

local PASS = 'fg.test("passes", function() fg.run(tiny, quick):budget { shadows = "10s" } end)\n'

local outcomes = support.outcomes

describe("a worker's fault", function()
  it("costs one test, and is reported at its line", function()
    local folder <close> = support.with_test(support.FOUR_FATES)
    folder:expect(
      "$FG test --json r.json",
      1,
      "a_test.lua:4: timed out after 1 s",
      "a_test.lua:5: crashed ("
    )
    assert.same(
      { "hangs unmeasured", "crashes unmeasured", "fails failed", "passes passed" },
      outcomes(folder:json "r.json")
    )
  end)

  it("in the GPU names the section that was open", function()
    local folder <close> = support.with_test([[
      local endless = fg.scene {
        setup = function() return gfx.shader { fragment = "out vec4 c; void main() { c = gl_FragCoord; for (int i = 0; i < 60000; i++) c = sin(c); }" } end,
        frame = function(s) fg.section("post", function() fg.section("blur", function() gfx.draw { shader = s, blend = "add", instances = 1000 } end) end) end,
      }
      fg.test("hangs", { timeout = "3s" }, function() fg.run(endless) end)
    ]] .. PASS)
    folder:expect(
      support.LLVMPIPE .. " $FG test",
      3,
      'a_test.lua:8: timed out after 3 s in section "post/blur"',
      "1 passed"
    )
  end)

  it("in a sweep is not blamed on the timer check that came before it", function()
    local folder <close> = support.with_test [[
      local endless = fg.scene { name = "s", params = { n = 1 }, frame = function() while true do end end }
      fg.test("t", { timeout = "2s" }, function() fg.sweep(endless, { n = { 1, 2 } }) end)]]
    folder:expect("$FG test", 3, "while sweeping s")
  end)

  it("is not a slow timer check, which is on no test's time", function()
    local folder <close> = support.with_test [[
      local native = require "framegate.native"
      local mark = native.breadcrumbs.mark
      function native.breadcrumbs.mark(activity)
        if activity == "checking the timer" then assert(os.execute "echo slow; sleep 4") end
        mark(activity)
      end
      fg.device()
      fg.test("quick", { timeout = "4s" }, function() fg.run(tiny, quick) end)]]
    folder:expect("$FG test", 0, "slow", "1 passed")
  end)

  it("is caught in a coroutine, under pcall, by SIGKILL, and while loading", function()
    local folder <close> = support.with_test [[
      fg.test("pcall", function() while true do pcall(function() while true do end end) end end)
      fg.test("coroutine", function() coroutine.wrap(function() while true do end end)() end)
      fg.test("killed", function() print "last words"; os.execute "kill -KILL $PPID" end)
      fg.test("quick", function() end)]]
    folder:write("b_test.lua", "while true do end")
    folder:expect("$FG test --timeout 0.7 --json r.json", 3, "b_test.lua:1: timed out", "signal 9")
    local document = folder:json "r.json"
    local expected = {
      "pcall unmeasured",
      "coroutine unmeasured",
      "killed unmeasured",
      "quick passed",
      "(loading the file) unmeasured",
    }
    assert.same(expected, outcomes(document))
    assert.equal("last words\n", document.tests[3].output)
  end)

  it("keeps the checks from before it, and a failure among them still counts", function()
    local folder <close> =
      support.with_test 'fg.test("t", function() fg.run(tiny, quick):budget { shadows = "1ns" }; os.execute "kill -ABRT $PPID" end)'
    folder:expect("$FG test", 1, "FAIL", "gpu median", "crashed")
  end)
end)

describe("an interruption", function()
  for _, signal in ipairs { "INT", "TERM" } do
    it("by SIG" .. signal .. " writes what has finished, and leaves no child", function()
      local folder <close> = support.with_test(PASS .. [[
        fg.test("waits", function() os.execute "echo $PPID $$ > pids.tmp; mv pids.tmp pids; exec sleep 100" end)
        fg.test("never", error)]])
      local command =
        "$FG test --json r.json & for i in $(seq 600); do [ -e pids ] && break; sleep 0.05; done; kill -%s $!; wait $!"
      folder:expect(command:format(signal), 3, "interrupted by SIG" .. signal)
      assert.same({ "passes passed", "waits unmeasured" }, outcomes(folder:json "r.json"))
      folder:expect_gone("pids", true)
    end)
  end
end)

describe("an output", function()
  it("that cannot be written stops the run before it starts", function()
    local folder <close> = support.with_test('print "loaded"\n' .. PASS)
    for _, option in ipairs {
      "--junit a_test.lua/x.xml",
      "--out a_test.lua",
      "--html .",
      "--json x --junit x",
    } do
      assert.not_matches("loaded", folder:expect("$FG test " .. option, 2, "error: "))
    end
  end)

  it("that runs out of room is an error, and leaves a whole file that is no pass", function()
    local folder <close> = support.with_test(PASS)
    folder:expect("$FG test --json /dev/full", 2, "No space left")
    folder:expect("$FG test --json r.json", 0)
    folder:expect("cp r.json old.json", 0)
    folder:expect(
      "ulimit -f 2; trap '' XFSZ; $FG report r.json --json old.json",
      2,
      "cannot write old.json"
    )
    folder:expect("$FG report old.json", 3, "incomplete")
    assert.equal("a_test.lua\nold.json\nr.json\n", folder:expect("ls", 0))
  end)
end)
