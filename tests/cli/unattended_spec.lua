-- What is left of a run that is killed, that runs away, or whose output nobody reads.

local cli = require "tests.cli.support"

local PASS = 'fg.test("passes", function() fg.record("x", 1, { limit = 2 }) end)\n'

local outcomes = cli.outcomes

describe("a run that is killed", function()
  local KILL = 'if os.getenv "KILL" then os.execute "kill -KILL $(cat pid)" end'
  local KILLED = [[KILL=1 sh -c 'echo $$ >pid; exec "$FG" test --out out']]

  it("leaves every finished test, marked incomplete", function()
    local folder <close> = cli.with_test(PASS .. ([[
      fg.test("second", function() end)
      fg.test("fails", function() fg.record("x", 3, { limit = 2 }) end)
      fg.test("kills", function() %s end)]]):format(KILL))
    folder:expect(KILLED, 137)
    assert.same(
      { "passes passed", "second passed", "fails failed" },
      outcomes(folder:json "out/results.json")
    )
    folder:expect("$FG report out/results.json", 1, "incomplete")
    assert.matches('name="passes"', folder:read "out/junit.xml")
  end)

  it("leaves nothing of the last run's pass, even before its first test", function()
    local folder <close> = cli.with_test(KILL .. "\n" .. PASS)
    folder:expect("$FG test --out out", 0)
    folder:expect("grep -r incomplete out", 1)
    folder:expect(KILLED, 137)
    folder:expect("$FG report out/results.json", 3, "incomplete")
    folder:expect("grep passes out/*.json out/*.xml out/*.md", 1)
    for _, name in ipairs { "junit.xml", "summary.md", "report.html" } do
      assert.matches("incomplete", folder:read("out/" .. name))
    end
  end)

  it("leaves whole JSON, even in the middle of adding a test", function()
    -- Past the limit on a file's size a write is cut short, as it can be by a kill.
    local folder <close> = cli.with_test(PASS .. ([[
      fg.test("second", function() end)
      fg.test("large", function() for i = 1, 5000 do fg.record("figure " .. i, i) end end)
      fg.test("kills", function() %s end)]]):format(KILL))
    folder:expect("(ulimit -f 100; " .. KILLED .. "; echo status $?) | tail -n 2", 0, "status 137")
    assert.same({ "passes passed", "second passed" }, outcomes(folder:json "out/results.json"))
    folder:expect("$FG test --out out >/dev/null && ! ls out/*.tmp", 0)
  end)

  it("is no whole baseline, as a file or in a store", function()
    local run =
      'fg.test("%s", function() %s fg.run(tiny, { frames = 30, size = { 16, 16 } }) end)\n'
    local folder <close> = cli.with_test(run:format("first", "") .. run:format("second", KILL))
    local compare = "$FG report new.json --max-regression 10000000% --against "
    folder:expect("$FG test --json new.json && $FG test --filter first --json whole.json", 0)
    folder:expect(compare .. "whole.json", 0)
    folder:expect(KILLED, 137)
    folder:expect("$FG report out/results.json --record runs.db", 3)
    for _, base in ipairs { "out/results.json", "runs.db" } do
      folder:expect(compare .. base, 3, "the base lacks this run", "incomplete")
    end
    folder:expect(compare .. "runs.db --accept second", 0)
  end)
end)

describe("the last run's outputs", function()
  local AGAIN = "$FG test --out out --junit j.xml >/dev/null && $FG "

  it("do not outlast a usage error", function()
    local folder <close> = cli.with_test(PASS)
    for _, mistake in ipairs {
      "test --frmes 3",
      "test missing_test.lua",
      "test --against nowhere",
      "report missing.json",
      "bisect nowhere",
    } do
      folder:expect(AGAIN .. mistake .. " --out=out --junit j.xml", 2)
      folder:expect("$FG report out/results.json", 2)
      folder:expect("grep passes j.xml out/*.*", 1)
      assert.matches('<error[^>]*type="error"', folder:read "j.xml")
    end
    folder:expect(AGAIN .. "profile lsit --json out/results.json", 2)
    folder:expect("$FG report out/results.json", 2, "lsit")
  end)

  it("stay where they may be the command's input, and none is made", function()
    local folder <close> = cli.with_test(PASS)
    folder:expect("$FG test --out out && echo shader >a.frag", 0)
    local state = "find . -type f -exec cksum {} + | sort"
    local before = folder:expect(state, 0)
    for _, mistake in ipairs {
      "report --json out/results.json",
      "report out/results.json missing.json --json ./out/results.json",
      "profile --trace a.frag",
      "test --frmes 3 --junit a_test.lua --html new.html",
      "test --list --frmes 3 --out out",
    } do
      folder:expect("$FG " .. mistake, 2)
      assert.equal(before, folder:expect(state, 0), mistake)
    end
  end)

  it("lose their pictures, but not the user's own files or another shard's", function()
    local draw = 'fg.test("%s", function() fg.run(tiny, quick) end)\n'
    local folder <close> = cli.with_test(draw:format "one" .. draw:format "two")
    folder:write("out/images/mine-1.png", "")
    folder:write("out/images/old-0123ab-1.difference.png.99999999.tmp", "")
    local pictures = " --out out >/dev/null; ls out/images | sed 's/-[0-9a-f]*-1//'"
    folder:expect("$FG test --out out", 0)
    assert.equal(
      "a-test-lua-5-two.png\nmine-1.png\n",
      folder:expect("$FG test --filter two" .. pictures, 0)
    )
    folder:expect("$FG test --shard 1/2" .. pictures, 0, "one.png", "two.png")
  end)
end)

describe("a test that records without end", function()
  it("is also stopped by the size of its records", function()
    local folder <close> =
      cli.with_test 'fg.test("loops", function() while true do fg.record(("x"):rep(12 << 20), 1) end end)\n'
    folder:expect("$FG test --timeout 60s | cut -c -200", 0, "the limit of 32 MiB of records")
  end)

  it("could not measure, and the next test runs", function()
    local folder <close> = cli.with_test(
      'fg.test("loops", function() while true do pcall(fg.record, "x", 1) end end)\n' .. PASS
    )
    folder:expect(
      "$FG test --timeout 120s >log; echo status $?; tail log",
      0,
      "status 3",
      "stopped at the limit of 50000 records",
      "1 passed"
    )
  end)
end)

describe("a stalled reader of the output", function()
  local AWAIT = "for i in $(seq 400); do %s && break; sleep 0.05; done"

  it("holds up neither a time-out nor a signal", function()
    local folder <close> = cli.with_test [[
      fg.test("chatty", { timeout = "0.5s" }, function() while true do print(("x"):rep(999)) end end)
      fg.test("signals", function() os.execute "kill -TERM $(cat pid); exec sleep 100" end)]]
    local run = [[sh -c 'echo $$ >pid; exec "$FG" test --json r.json' 2>&1; echo $? >status]]
    folder:expect(
      ("{ %s; } | { %s; cat status; }"):format(run, AWAIT:format "[ -s status ]"),
      0,
      "3"
    )
    local tests = folder:json("r.json").tests
    assert.matches("timed out", tests[1].stop.message)
    assert.matches("SIGTERM", tests[2].stop.message)
  end)

  it("gets the verdict once it reads again, and is told what was left out", function()
    local folder <close> = cli.with_test [[
      fg.test("chatty", function() for _ = 1, 8000 do print(("x"):rep(999)) end end)
      fg.test("last", function() os.execute "touch done" end)]]
    local reader = AWAIT:format "[ -e done ]" .. "; grep -v xxx"
    folder:expect("$FG test | { " .. reader .. "; }", 0, "output is left out", "2 passed")
  end)
end)
