-- The JSON that framegate writes, and a long run's way from the worker into it.

local cli = require "tests.cli.support"
local json = require "dkjson"

---What native.json.encode gives for a Lua expression, or its error.
local function encoded(expression)
  local folder <close> = cli.with_test(([[
    local json = require("framegate.native").json
    local _, text = pcall(json.encode, %s)
    assert(io.open("text", "w")):write(text):close()
    fg.test("t", function() end)]]):format(expression))
  folder:expect("$FG test --list", 0)
  return folder:read "text"
end

describe("JSON", function()
  it("keeps integers and floats apart, with 15 digits", function()
    assert.equal(
      "[0,-9223372036854775808,1.0,-0.0,0.1,12345.678901,0.333333333333333,1e-7,1.5e300,1e15]",
      encoded "{ 0, math.mininteger, 1.0, -0.0, 0.1, 12345.678901, 1 / 3, 1e-7, 1.5e300, 1e15 }"
    )
  end)

  it("sorts keys, writes each once, and tells an empty object from an empty array", function()
    assert.equal(
      '{"2":true,"B":false,"a":{"x":[],"y":{}},"ab":[{"k":1}]}',
      encoded "{ ab = { { k = 1 } }, a = { y = json.object {}, x = {} }, B = false, [2] = true, ['2'] = true }"
    )
  end)

  it("escapes controls and quotes, and mends broken UTF-8, in keys too", function()
    assert.equal(
      '{"\u{FFFD}\\"":"\\u0000\\u001F\\b\\f\\n\\r\\t\\\\/\u{E9}\u{FFFD}"}',
      encoded [[{ ['\xFF"'] = '\0\31\b\f\n\r\t\\/\u{E9}\xC3' }]]
    )
  end)

  it("refuses what it cannot hold", function()
    assert.matches("JSON has no inf", encoded "{ math.huge }")
    assert.matches("JSON has no function", encoded "{ a = print }")
    assert.matches("no key that is a boolean", encoded "{ [true] = 1 }")
    assert.matches("nests too deeply", encoded "(function(t) t[1] = t return t end) {}")
  end)
end)

describe("the result document", function()
  it("has every sample of long runs, each under its own run, section and metric", function()
    local folder <close> = cli.with_test [[
      fg.test("t", function()
        local expected = {}
        for number, frames in ipairs { 1200, 50, 1000 } do
          local scene = fg.scene { frame = function() fg.section("a", function() string.rep("x", 999) end) end }
          local run = fg.run(scene, { name = "r" .. number, frames = frames, warmup = 1, size = { 8, 8 }, timer = "async" })
          expected[number] = { run:samples("frame", "script"), run:samples("frame", "frame_time"), run:samples("a", "script") }
        end
        assert(io.open("expected", "w")):write(require("framegate.native").json.encode(expected)):close()
      end)]]
    folder:expect("$FG test --json r.json", 0)
    local found = {}
    for number, run in ipairs(folder:json("r.json").tests[1].runs) do
      local frame, section = run.sections[1].metrics, run.sections[2].metrics
      found[number] = { frame.script.samples, frame.frame_time.samples, section.script.samples }
    end
    assert.equal(1200, #found[1][1])
    assert(json.encode(found) == json.encode((json.decode(folder:read "expected"))), "they differ")
  end)
end)
