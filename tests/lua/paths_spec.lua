local section_paths = require "framegate.results.section_paths"

describe("a pattern", function()
  local all = {
    "frame",
    "frame/a",
    "frame/a/light 1",
    "frame/a/b",
    "frame/a/b/light 2",
    "frame/x\\/y",
    "frame/\\*",
    "frame/100%.",
  }
  local cases = {
    frame = { "frame" },
    a = { "frame/a" },
    ["frame/a/light *"] = { "frame/a/light 1" },
    ["*"] = { "frame/a", "frame/x\\/y", "frame/\\*", "frame/100%." },
    ["a/**"] = { "frame/a/light 1", "frame/a/b", "frame/a/b/light 2" },
    ["a/**/light *"] = { "frame/a/light 1", "frame/a/b/light 2" },
    ["**/a"] = { "frame/a" },
    ["x\\/y"] = { "frame/x\\/y" },
    ["x/y"] = {},
    ["\\*"] = { "frame/\\*" },
    ["100%."] = { "frame/100%." },
    ["."] = {},
  }
  for pattern, expected in pairs(cases) do
    it(pattern .. " matches what it should", function()
      local found, matches = {}, section_paths.matcher(pattern)
      for _, path in ipairs(all) do
        if matches(path) then
          found[#found + 1] = path
        end
      end
      assert.same(expected, found)
    end)
  end

  it("does not backtrack for ever", function()
    assert.is_false(section_paths.matcher(("*a"):rep(50) .. "b")("frame/" .. ("a"):rep(200)))
  end)

  it("in its short form still names the same section", function()
    for _, path in ipairs { "frame", "frame/a", "frame/frame", "frame/frame/b" } do
      assert.equal(path, section_paths.full(section_paths.short(path)))
    end
  end)
end)
