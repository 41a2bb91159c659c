local format = require "framegate.util.format"
local text = require "framegate.util.text"

describe("figures", function()
  it("read well in each unit", function()
    assert.equal("5.31 ms", format.value(5.312, "ms"))
    assert.equal("0.042 ms", format.value(0.0421, "ms"))
    assert.equal("1.50 MiB", format.value(3 << 19, "bytes"))
    assert.equal("1,234,567", format.value(1234567, "count"))
    assert.equal("-100", format.value(-100, "count"))
    assert.equal("12.35 GB/s", format.value(12.3456, "GB/s"))
  end)

  it("get more digits when a limit is only just missed", function()
    assert.same({ "4.001 ms", "4.000 ms" }, { format.apart(4.001, 4, "ms") })
    assert.same({ "1,048,577 B", "1,048,576 B" }, { format.apart((1 << 20) + 1, 1 << 20, "bytes") })
  end)
end)

describe("text", function()
  it("loses broken bytes and control characters, and nothing else", function()
    assert.equal("é\u{FFFD}\\x1B[0m\\x0A", text.line "é\xFF\27[0m\n")
  end)

  it("reads the same however it was saved", function()
    assert.equal("a\né\n", text.decode "\xEF\xBB\xBFa\r\né\r")
    assert.equal("a\n😀", text.decode "\xFF\xFEa\0\r\0\n\0\x3D\xD8\x00\xDE")
    assert.equal("é", text.decode "\xFE\xFF\0\xE9")
  end)
end)
