-- What a comparison costs in processes, and how it gets on with time-outs and signals.

local against = require "tests.cli.against_support"
local support = require "tests.cli.support"

describe("--against", function()
  it("starts one pair of workers a round for all of a test's runs", function()
    local folder <close> = against.sides [[
      io.open("starts", "a"):write("x"):close()
      fg.test("t", function() for n = 1, 6 do run(tiny { n = n }) end end)]]
    local comparisons = against.compare(folder, against.ANY_TIME, 0).t.comparisons
    assert.equal(6, #comparisons)
    local rounds = comparisons[6].rounds
    -- Besides, the new side runs alone; and the base lists its tests, and then its runs.
    assert.equal(rounds + 1, #folder:read "new/starts")
    assert.equal(rounds + 2, #folder:read "base/starts")
  end)

  it(
    "says how long it will take, and when interrupted passes nothing and leaves no worker",
    function()
      local folder <close> = against.sides [[
      fg.test("t", function()
        os.execute "echo $PPID >> ../pids"
        if not NEW then os.execute "sleep 2.6" end
        run(tiny)
      end)]]
      local until_notice =
        "for i in $(seq 1200); do grep -q 'more for' ../log && break; sleep 0.05; done"
      local command = "cd new; %s > ../log 2>&1 & %s; kill -TERM $!; wait $!"
      folder:expect(command:format(against.COMMAND, until_notice), 3)
      assert.matches("comparing t with the base: about %d+ %a+ more", folder:read "log")
      assert.matches("interrupted by SIGTERM", folder:read "log")
      local test = folder:json("r.json").tests[1]
      assert.equal("unmeasured", test.status)
      against.expect_uncompared(test.comparisons[1], "problem", "interrupted")
      folder:expect_gone("pids", true)
    end
  )
end)

describe("a test's time-out", function()
  it("does not cover the rounds of --against, but catches a hang in one", function()
    local folder <close> = against.sides [[
      local function slow() os.execute "sleep 0.4"; return tiny.setup() end
      local function hangs(f) while not NEW and f.index == 3 do os.execute "sleep 0.1" end return 1 end
      fg.test("long", { timeout = "3s" }, function() run(scene("s", 1, { setup = slow })) end)
      fg.test("hangs", { timeout = "3s" }, function() run(scene("s", hangs), { frames = 3 }) end)]]
    local tests = against.compare(folder, against.ANY_TIME, 3)
    assert.equal("passed", tests.long.status)
    assert.is_true(tests.long.seconds > 3)
    against.expect_uncompared(tests.hangs.compared.s, "problem", "timed out after 3 s")
  end)

  it("does not cover the rounds of fg.compare, but catches a hang in one", function()
    local folder <close> = support.with_test [[
      local slow = fg.scene { frame = tiny.frame, params = tiny.params, setup = function() os.execute "sleep 0.2"; return tiny.setup() end }
      local hangs = fg.scene { frame = function() while true do os.execute "sleep 0.1" end end }
      fg.test("long", { timeout = "3s" }, function() fg.compare(slow, slow, quick):ratio "frame" end)
      fg.test("hangs", { timeout = "3s" }, function() fg.compare(tiny, hangs, quick) end)]]
    folder:expect("$FG test --timer serial --json r.json", 3, "timed out after 3 s", "1 passed")
    local long = folder:json("r.json").tests[1]
    assert.equal("passed", long.status)
    assert.is_true(long.seconds > 3)
  end)
end)
