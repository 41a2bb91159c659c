-- What reports say where the timer, and not the limit alone, had a say.

local gate_support = require "tests.cli.gate_support"
local support = require "tests.cli.support"

local REPORTS = "--junit r.xml --markdown r.md --html r.html --json r.json"

local function expect_in_reports(folder, text)
  for _, name in ipairs { "r.xml", "r.md", "r.html" } do
    assert.matches(text, folder:read(name), 1, true)
  end
  folder:expect_valid "r.json"
end

describe("stored results", function()
  local REPORT = "$FG report new.json --against old.json "
  local function both(timer, error_ms, base_ms, new_ms)
    local function results(ms)
      local run = gate_support.run("a", ms)
      run.timer, run.timer_error_ms = timer, error_ms
      return gate_support.results { { name = "t", runs = { run } } }
    end
    return support.folder { ["old.json"] = results(base_ms), ["new.json"] = results(new_ms) }
  end

  it("fail +10% of 50 us in async mode, unless --min-delta allows it", function()
    local folder <close> = both("async", 0.001, 0.05, 0.055)
    folder:expect(REPORT, 1, "regressed")
    folder:expect(REPORT .. "--min-delta 20us", 0, "only within --min-delta 0.020 ms")
  end)

  it("say in every report what only the timer's floor let through", function()
    local folder <close> = both("serial", 0.06, 0.07, 0.12)
    local said = "only within --min-delta 0.060 ms: "
    folder:expect("GITHUB_ACTIONS=true " .. REPORT .. REPORTS, 0, said, "::notice", "paint (+71%)")
    expect_in_reports(folder, said)
    assert.matches("--min-delta", folder:json("r.json").tests[1].checks[2].note, 1, true)
  end)

  it("that lack the timer's error have a floor for their mode", function()
    local serial <close> = both("serial", nil, 0.05, 0.06)
    serial:expect(REPORT, 0, "only within --min-delta 0.020 ms")
    local async <close> = both("async", nil, 0.05, 0.06)
    async:expect(REPORT, 1, "regressed")
  end)

  it("that are over their allowance say so", function()
    local folder <close> = both("async", 0.001, 1, 1.2)
    folder:expect(REPORT .. "--accept t=+10%", 1, "beyond the +10% that --accept allows")
  end)
end)

describe("on a real timer", function()
  -- With no threads, a boundary waits for no wake-up, which a busy machine would make far longer
  -- than the timer check found it.
  local NO_THREADS = support.LLVMPIPE .. " LP_NUM_THREADS=0"
  local SHORT = "too short for the timer to resolve to 5%: "

  it("a budget on 64 tiny sections says so once, in every report", function()
    local folder <close> = support.with_test [[fg.test("t", function()
      fg.run(tiny { n = 64 }, { frames = 9, warmup = 2, size = { 2, 2 } }):budget { ["shadows/*"] = fg.between("1ns", "10s") }
    end)]]
    local output =
      folder:expect(NO_THREADS .. " $FG test --timer serial " .. REPORTS, 0, SHORT, "use fewer")
    assert.equal(1, select(2, output:gsub("too short", "")))
    expect_in_reports(folder, SHORT)
  end)

  it("profile marks such sections", function()
    local folder <close> = support.folder { ["s.lua"] = support.PRELUDE .. "return tiny" }
    local command = NO_THREADS
      .. " $FG profile s.lua --timer serial --frames 9 --warmup 2 --size 2x2"
    assert.matches("light 1 [^\n]* ~\n", folder:expect(command, 0, SHORT, "serial boundaries add"))
  end)

  for name, driver in pairs { llvmpipe = support.LLVMPIPE, zink = support.ZINK } do
    it("the starter test gives no warning on " .. name, function()
      local folder <close> = support.folder()
      assert.not_matches("warning", folder:expect("$FG init && " .. driver .. " $FG test", 0))
    end)
  end
end)
