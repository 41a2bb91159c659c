local support = require "tests.cli.support"

local PASS =
  'fg.test("passes", { tags = { "fast" } }, function() fg.run(tiny, quick):budget { shadows = "10s" } end)\n'
local FAIL =
  'fg.test("fails", function() fg.run(tiny { n = 4 }, quick):budget { shadows = "1ns" } end)\n'
local ERROR = 'fg.test("errs", function() local x = nil; return x.y end)\n'
local UNMEASURED =
  'fg.test("unmeasured", function() fg.run(tiny, { frames = 1, size = { 8, 8 } }):stat("frame", "gpu", "stddev") end)\n'
local SKIP = 'fg.test("skips", function() fg.skip "not today" end)\n'

describe("the exit status", function()
  local cases = {
    { "0 for passes and skips", PASS .. SKIP, 0, "1 passed, 0 failed, 1 skipped" },
    { "1 for a budget", PASS .. FAIL, 1, "1 passed, 1 failed" },
    {
      "1 for an assertion",
      'fg.test("t", function() assert(1 > 2, "no") end)',
      1,
      "a_test.lua:4: no",
    },
    {
      "2 for an error, over 1 and 3",
      ERROR .. FAIL .. UNMEASURED .. PASS,
      2,
      "1 passed, 1 failed, 1 error",
    },
    { "1 over 3", UNMEASURED .. FAIL, 1, "1 could not be measured" },
    { "3 for what was not measured", UNMEASURED .. PASS, 3, "needs at least two frames" },
    {
      "3 even if the script catches that",
      'fg.test("t", function() local r = fg.run(tiny, { frames = 1 }); pcall(r.stat, r, "frame", "gpu", "growth") end)',
      3,
      "UNMEASURED",
    },
    { "2 if all were skipped", SKIP, 2, "no test ran" },
    { "2 for a file with no test", "", 2, "declares no test" },
    { "2 for a syntax error", "fg.test(", 2, "a_test.lua:4: unexpected symbol" },
    {
      "2 for os.exit",
      'fg.test("t", function() os.exit(0) end)\n' .. PASS,
      2,
      "a_test.lua:4: os.exit is not allowed",
    },
    { "2 for two tests of one name", PASS .. PASS, 2, "already has a test" },
  }
  for _, case in ipairs(cases) do
    it("is " .. case[1], function()
      local folder <close> = support.with_test(case[2])
      folder:expect("$FG test", case[3], case[4])
    end)
  end
end)

describe("a failure", function()
  it("names the place, the figure, the limit, the gap and the largest parts", function()
    local folder <close> = support.with_test(FAIL)
    local output = folder:expect(
      support.LLVMPIPE .. " $FG test",
      1,
      "FAIL  a_test.lua:4  fails\n",
      "a software renderer"
    )
    assert.matches("\n      shadows  gpu median  [%d.]+ ms  >  0.000001 ms  %(%+%d+%%%)\n", output)
    assert.matches(
      "\n      largest parts: light %d  [%d.]+ ms, light %d  [%d.]+ ms, light %d  [%d.]+ ms\n",
      output
    )
    assert.not_matches("[\27\r]", output)
  end)
end)

describe("bad input", function()
  local function in_frame(code)
    return "fg.run(fg.scene { setup = function() return gfx.buffer { size = 4 } end, frame = function(b) "
      .. code
      .. " end }, quick)"
  end
  local cases = {
    ['fg.run(tiny, quick):budget { shadow = "4ms" }'] = 'no section matches "shadow"; did you mean "shadows"?',
    ["fg.run(tiny, { frame = 3 })"] = 'unknown key "frame"; did you mean "frames"?',
    ["fg.run(tiny, { frames = 0 })"] = "frames must be a whole number",
    ["fg.run(tiny, { size = { 100000, 8 } })"] = "past this device's limit",
    ["fg.run(tiny { m = 1 })"] = 'unknown parameter "m"',
    ['fg.run(tiny { n = "2" })'] = "n must be a finite number",
    ["fg.run(fg.scenes.lsit)"] = 'did you mean "list"?',
    ["fg.run(fg.scenes.list { items = -1 }, quick)"] = "parameter items must be",
    ['fg.record("x", 30, { unit = "fps", limit = "60fps" })'] = "two readings",
    ['fg.run(tiny, quick):save_image "a.jpg"'] = "must end in .png",
    ['fg.run(fg.scene { setup = function() gfx.shader { fragment = "a.frag" } end, frame = print })'] = "write fg.file",
    ["fg.secton()"] = 'did you mean "section"?',
    ["gfx.buffer { size = 4 }"] = "only inside a scene",
    ["error { 1 }"] = "table",
    ["local function f() return 1 + f() end; f()"] = "stack overflow",
    [in_frame 'fg.section "open"'] = 'section "open" is never closed',
    [in_frame 'b:release(); b:update "1234"'] = "buffer was released",
    [in_frame 'b:update "12345"'] = "out of range",
    [in_frame "fg.run(tiny)"] = "cannot start inside",
    ['fg.run(fg.scene { setup = function() gfx.shader { fragment = "void main() { 100%s }" } end, frame = print })'] = "fragment source, line 1",
  }
  it("names its file and line, and the next test still runs", function()
    local lines, expected = {}, {}
    for code, words in pairs(cases) do
      lines[#lines + 1] = ('fg.test("bad %d", function() %s end)'):format(#lines, code)
      expected[#lines] = words
    end
    local folder <close> = support.with_test(table.concat(lines, "\n") .. "\n" .. PASS)
    folder:expect("$FG test --json r.json", 2)
    local tests = folder:json("r.json").tests
    for index, words in ipairs(expected) do
      assert.same(
        { "error", "a_test.lua:" .. index + 3 },
        { tests[index].status, tests[index].stop.place },
        words
      )
      assert.matches(words, tests[index].stop.message, 1, true)
    end
    assert.equal("passed", tests[#expected + 1].status)
  end)

  it("on the command line is refused with 2", function()
    local folder <close> = support.with_test(PASS)
    local mistakes = {
      ["test --frames 0"] = "--frames must be",
      ["test --json a_test.lua"] = "would overwrite",
      ["test --size 12"] = "1920x1080",
      ["test --timer seria"] = '"serial"',
      ["test --fitler x"] = "--filter",
      ["profile list items=2"] = "a parameter goes after --set",
      ["tset"] = "unknown command",
      ["test nowhere"] = "No such file",
      ["test --filter nothing"] = "no test ran",
      ["test --set lights=2"] = "no scene that ran has",
      ["test --set n=many"] = "must be a finite number",
      ["test --json /dev/null/r.json"] = "cannot write",
      ["profile lsit"] = '"list"',
      ["profile a_test.lua"] = "`framegate test` runs a test file",
      ["profile list --set item=2"] = '"items"',
    }
    for arguments, words in pairs(mistakes) do
      folder:expect("$FG " .. arguments, 2, words)
    end
  end)
end)

describe("the runner", function()
  it("chooses tests by name and tag, and lists them", function()
    local folder <close> = support.with_test(PASS .. FAIL .. SKIP)
    folder:expect("$FG test --filter PASS", 0, "1 passed, 0 failed\n")
    folder:expect("$FG test --tag fast", 0, "1 passed, 0 failed\n")
    folder:expect("$FG test --filter pass --filter skip --fail-on-skip", 1, "not today")
    local listed = folder:expect(support.NO_DRIVER .. " $FG test --list", 0)
    assert.equal("a_test.lua:4  passes  [fast]\na_test.lua:5  fails\na_test.lua:6  skips\n", listed)
  end)

  it("lets the command line beat the script, and writes it all as JSON", function()
    local folder <close> = support.with_test(PASS)
    folder:expect(
      "$FG test --frames 7 --warmup 2 --size 32x16 --set n=2 --timer serial --json out/r.json",
      0
    )
    local test = folder:json("out/r.json").tests[1]
    local run = test.runs[1]
    assert.same(
      { 7, 2, { 32, 16 }, { n = 2 }, "serial" },
      { run.frames, run.warmup, run.size, run.params, run.timer }
    )
    assert.equal("frame/shadows/light 2", run.sections[4].path)
    assert.equal(7, #run.sections[2].metrics.gpu.samples)
    assert.same(
      { 10000, run.sections[2].metrics.gpu.median },
      { test.checks[1].high, test.checks[1].value }
    )
  end)

  it("keeps files apart, finds modules beside them, and passes print on", function()
    local test =
      'local fg = require "framegate"; fg.test("t", function() assert(not SEEN); SEEN = true; print(require "helper".word) end)'
    local folder <close> = support.folder {
      ["x y/é_test.lua"] = "\xEF\xBB\xBF-- saved on Windows\r\n" .. test,
      ["x y/helper.lua"] = 'return { word = "one" }',
      ["z/b_test.lua"] = test,
      ["z/helper.lua"] = 'return { word = "two" }',
    }
    folder:expect("$FG test", 0, "one\nPASS  x y/é_test.lua:2", "two\nPASS  z/b_test.lua:1")
  end)

  it("uses colour and a progress bar on a terminal alone", function()
    local folder <close> = support.with_test(PASS)
    local on_terminal = [[TERM=xterm script -qec '$FG test' /dev/null]]
    folder:expect("NO_COLOR= " .. on_terminal, 0, "\27[32mPASS", "] 0/4")
    assert.not_matches("\27", folder:expect("NO_COLOR=1 " .. on_terminal, 0, "PASS"))
  end)

  it("profiles a scene file as a tree, and saves its picture", function()
    local folder <close> = support.folder { ["s.lua"] = support.PRELUDE .. "return tiny" }
    local output = folder:expect(
      "$FG profile s.lua --set n=2 --frames 5 --size 40x30 --image p.png",
      0,
      "(in no section)"
    )
    assert.matches("\nframe +[%d.]+ ms +[%d.]+ ms +100.0%%  ████", output)
    assert.matches("\n    light 2 ", output)
    assert.same(
      { "\137PNG", 40, 30, 25 },
      { string.unpack(">c4" .. ("x"):rep(12) .. "I4I4", (folder:read "p.png")) }
    )
  end)

  it("has a version, help and a list of scenes", function()
    local folder <close> = support.folder()
    assert.matches("^framegate %d+%.%d+%.%d+\n$", folder:expect("$FG --version", 0))
    folder:expect("$FG --help", 0, "profile", "could not measure")
    folder:expect(
      "$FG scenes",
      0,
      "items=1000",
      "lights=8",
      "overdraw",
      "particles",
      "culling",
      "draw_calls",
      "uploads"
    )
  end)
end)
