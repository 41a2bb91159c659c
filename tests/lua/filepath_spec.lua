local filepath = require "framegate.util.filepath"

describe("filepath", function()
  local cases = {
    folder = { ["a/b/c.lua"] = "a/b", ["c.lua"] = ".", ["/c"] = "/", ["/"] = "/", ["a/"] = "a" },
    name = { ["a/b.lua"] = "b.lua", ["b"] = "b", ["a/"] = "" },
    extension = { ["a/b.tar.GZ"] = "gz", ["a.d/b"] = "", ["b."] = "" },
    without_extension = { ["a/b.tar.gz"] = "a/b.tar", ["a.d/b"] = "a.d/b" },
    stem = { ["a/b.tar.gz"] = "b.tar", ["a.d/b"] = "b", ["a/.hidden"] = ".hidden" },
    is_absolute = { ["/a"] = true, ["a/b"] = false, [""] = false },
    without_leading_dot = { ["./a"] = "a", [".//a"] = "a", ["../a"] = "../a", [".a"] = ".a" },
    with_forward_slashes = { ["a\\\\b\\/c"] = "a/b/c" },
    is_kernel_file = { ["/proc/1"] = true, ["/sys/a"] = true, ["/system/a"] = false },
  }
  for name, answers in pairs(cases) do
    it(name, function()
      for path, expected in pairs(answers) do
        assert.are.equal(expected, filepath[name](path), path)
      end
    end)
  end

  it("join", function()
    assert.are.equal("a/b", filepath.join("a//", "b"))
    assert.are.equal("/b", filepath.join("/", "b"))
    assert.are.equal("b", filepath.join(".", "b"))
    assert.are.equal("/b", filepath.join("a", "/b"))
  end)

  it("relative_to", function()
    assert.are.equal("b/c", filepath.relative_to("/a", "/a/b/c"))
    assert.are.equal("a", filepath.relative_to("/", "/a"))
    assert.are.equal("", filepath.relative_to("/a", "/a"))
    assert.is_nil(filepath.relative_to("/a", "/ab/c"))
  end)
end)
