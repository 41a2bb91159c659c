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
end)

describe("a test that records without end", function()
  it("could not measure, and the next test runs", function()
    local folder <close> = cli.with_test(
      'fg.test("loops", function() while true do pcall(fg.record, "x", 1) end end)\n' .. PASS
    )
    folder:expect(
      "$FG test --timeout 30s >log; echo status $?; tail log",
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
