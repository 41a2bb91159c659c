local support = require "tests.cli.support"

-- In frame i, "a" is entered i times, and "rare" in the second frame alone.
local SCENE = [[
local counted = fg.scene { setup = tiny.setup, frame = function(s, f)
  for _ = 1, f.index do fg.section("a", function() paint(s) end) end
  fg.section("b/c", function() fg.section("d", function() paint(s) end) end)
  fg.section("idle", function() end)
  if f.index == 2 then fg.section("rare", function() paint(s) end) end
end }
local run = fg.run(counted, quick)
]]

local CASES = {
  { "{ a = { entries = 4 } }", "passed", { statistic = "max", value = 4 } },
  { "{ a = { entries = 3 } }", "failed" },
  {
    "{ a = { entries = { median = 2.5, sum = 10, growth = 3, ['p99.9'] = 4 } } }",
    "passed",
    { statistic = "growth", value = 3 },
  },
  { "{ a = { entries = fg.between(1, 4) } }", "passed" },
  { "{ a = { entries = fg.between(2, 4) } }", "failed", { statistic = "min", value = 1 } },
  { "{ a = { entries = fg.exactly(4) } }", "failed" },
  { "{ rare = { entries = fg.at_least(1) } }", "failed", { value = 0 } },
  { "{ ['b\\\\/c/d'] = { entries = fg.exactly(1) } }", "passed", { path = "frame/b\\/c/d" } },
  { "{ ['*'] = { entries = 1 } }", "failed", { path = "frame/a" } },
  { "{ ['**/d'] = '10s', frame = { p95 = 10000, cpu = { max = '10 s' } } }", "passed" },
  { "{ a = '100%' }", "passed", { unit = "%", statistic = "median" } },
  { "{ a = '0.001%' }", "failed" },
  { "{ a = { entries = '300%' } }", "failed", { value = 400 } },
  { "{ a = fg.at_least '10s' }", "failed" },
  { "{ frame = { frame_time = { p99 = '0.1fps' } } }", "passed", { high = 10000 } },
  {
    "{ a = fg.per_device { LLVM = '1ns', llvmPIPE = '10s', default = '1ns' } }",
    "passed",
    { key = "llvmPIPE" },
  },
  {
    "{ a = fg.per_device { voodoo = '10s', default = { p95 = '1ns' } } }",
    "failed",
    { key = "default" },
  },
  { "{ a = fg.per_device { llvmpipe = '1s', bits = '2s' } }", "both match" },
  { "{ a = fg.per_device { voodoo = '1s' } }", "no entry for" },
  { "{}", "the table is empty" },
  { "{ a = {} }", "the table is empty" },
  { "{ a = { gpu = {} } }", "the table is empty" },
  { "{ '4ms' }", "a section's path" },
  { "{ d = '4ms' }", 'did you mean "b\\/c/d"' },
  { "{ ['x*'] = '4ms' }", "no section matches" },
  { "{ a = { gup = 1 } }", 'did you mean "gpu"' },
  { "{ a = { gpu = { cpu = 1 } } }", "unknown statistic" },
  { "{ a = { p95 = { gpu = 1 } } }", "the metric goes first" },
  { "{ a = '4MiB' }", "does not fit gpu" },
  { "{ a = { entries = '4ms' } }", "does not fit entries" },
  { "{ a = '60fps' }", "frame_time alone" },
  { "{ a = { frame_time = 1 } }", 'of "frame" alone' },
  { "{ a = -1 }", "is negative" },
  { "{ a = false }", "is not a number" },
  { "{ a = '1,000ms' }", "two readings" },
  { "{ a = fg.between(2, 1) }", "above the high" },
  { "{ a = { sum = '50%' } }", "cannot be summed" },
  { "{ frame = { frame_time = { min = '60fps' } } }", "is no frame rate" },
  { "{ frame = { frame_time = fg.at_least '60fps' } }", "two readings" },
  { "{ a = fg.per_device { llvmpipe = '1s', default = '4 mss' } }", "unknown unit" },
  { "{ a = fg.per_device { llvmpipe = '1s', default = { p9x = 1 } } }", "unknown metric" },
  { "{ a = fg.at_least(fg.per_device { llvmpipe = 0, default = '4MB' }) }", "does not fit" },
  { "fg.per_device { llvmpipe = { a = '1s' }, default = { a = -1 } }", "is negative" },
  { "{ idle = '1ms' }", "passed", { note = "it gave the GPU no work" } },
}

describe("a budget", function()
  local tests
  setup(function()
    local lines = {}
    for index, case in ipairs(CASES) do
      lines[index] = ('fg.test("%d", function() run:budget(%s) end)'):format(index, case[1])
    end
    local folder <close> = support.with_test(SCENE .. table.concat(lines, "\n"))
    folder:expect("$FG test --device llvmpipe --json r.json", 2)
    tests = folder:json("r.json").tests
  end)

  for index, case in ipairs(CASES) do
    it(case[1] .. " gives " .. case[2], function()
      local test = tests[index]
      if case[2] == "passed" or case[2] == "failed" then
        assert.equal(case[2], test.status, test.stop and test.stop.message)
      else
        assert.same({ "error", {} }, { test.status, test.checks })
        assert.matches(case[2], test.stop.message, 1, true)
      end
      for key, value in pairs(case[3] or {}) do
        assert.equal(value, test.checks[1][key])
      end
    end)
  end

  it("takes the entry that --device-key names, and no other", function()
    local folder <close> =
      support.with_test 'fg.test("t", function() fg.record("x", 5, { limit = fg.per_device { Farm = 4, default = 6 } }) end)'
    folder:expect("$FG test", 0, "[default]")
    folder:expect("$FG test --device-key farm", 1, "[Farm]")
    folder:expect("$FG test --device-key frm", 2, '"Farm"')
  end)

  it("can be put on a recorded figure", function()
    local folder <close> = support.with_test [[
      fg.test("t", function()
        fg.record("plain", 3)
        fg.record("load", 0.75, { unit = "s", limit = "500ms" })
        fg.record("speed", 12.5, { unit = "GB/s", limit = fg.at_least "20 GB/s" })
      end)]]
    folder:expect("$FG test", 1, "plain  3", "12.5 GB/s  <  20 GB/s  (-38%)", "0.75 s  >    0.5 s")
  end)
end)
