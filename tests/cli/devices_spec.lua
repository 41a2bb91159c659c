local support = require "tests.cli.support"

local TEST = 'fg.test("t", function() print("ran", fg.run(tiny, quick).timer) end)'

describe("devices", function()
  it("get the boundary mode that suits them", function()
    local folder <close> = support.with_test(TEST)
    folder:expect(support.LLVMPIPE .. " $FG test", 0, "ran\tserial")
    -- On later lavapipes, timestamps no longer follow draws.
    local in_order = folder:expect(support.ZINK .. " $FG test", 0, "zink"):find "Mesa 22%."
    -- On a busy machine the check may fall back on `serial`, which is right on any device.
    local thrice = ("for try in 1 2 3; do %s $FG test | grep async && break; done"):format(
      support.ZINK
    )
    if in_order then
      folder:expect(thrice, 0, "ran\tasync")
    end
  end)

  it("warn when a forced mode is known to be wrong", function()
    local folder <close> = support.with_test(TEST)
    folder:expect(
      support.LLVMPIPE .. " $FG test --timer async",
      0,
      "ran\tasync",
      "async timestamps disagree"
    )
  end)

  it("are listed, and chosen by number or name", function()
    local folder <close> = support.with_test(TEST)
    local number = folder:expect("$FG devices", 0):match "(%d+)  llvmpipe"
    folder:expect("$FG test --device " .. number, 0, "device: llvmpipe")
    folder:expect("$FG test --device LLVM", 0, "device: llvmpipe")
    folder:expect("$FG test --device voodoo", 3, "matches none of", "llvmpipe")
  end)

  it("in software stop --require-gpu before any test", function()
    local folder <close> = support.with_test('print "loaded"\n' .. TEST)
    assert.not_matches(
      "loaded",
      folder:expect("$FG test --device llvmpipe --require-gpu", 3, "software renderer")
    )
  end)

  it("skip tests whose needs they do not meet", function()
    local folder <close> = support.with_test(
      TEST
        .. 'fg.test("c", { requires = "compute" }, error) fg.test("g", { requires = { "gpu" } }, error)'
    )
    folder:expect(
      "MESA_GL_VERSION_OVERRIDE=3.3 $FG test --device llvmpipe",
      0,
      "needs compute",
      "needs a GPU",
      "2 skipped"
    )
  end)

  it("when missing mean that nothing was measured", function()
    local folder <close> = support.with_test(TEST)
    folder:expect(support.NO_DRIVER .. " $FG test", 3, "no device")
    folder:expect(support.NO_DRIVER .. " $FG devices", 3, "no device")
    folder:expect(support.NO_DRIVER .. " $FG doctor", 3, "apt-get install libegl1")
    folder:expect("$FG test --platform glfw", 3, "DISPLAY")
  end)

  it("cannot pass for in-order by having a thread for each tile", function()
    -- Bare timestamps see one tile for each thread, so one thread's share must be far too little.
    local folder <close> = support.folder()
    local output = folder:expect("LP_NUM_THREADS=1 $FG doctor --device llvmpipe", 0)
    assert.is_true(tonumber(output:match "draw 3 units [^x]*x([%d.]+)") < 0.15, output)
  end)

  it("are examined by the doctor", function()
    local folder <close> = support.folder()
    local output = folder:expect(
      "$FG doctor --device llvmpipe",
      0,
      "cost of a boundary",
      "draw: auto uses serial"
    )
    output = output:gsub(" ms to [%d.]+ ms", " ms") -- on a busy machine, the true time is a range
    assert.matches("draw 3 units +[%d.]+ ms +[%d.]+ ms  x[%d.]+ +[%d.]+ ms  x[%d.]+", output)
  end)
end)

describe("the examples", function()
  local examples = " $FG test --frames 3 --warmup 1 "
    .. support.quote(support.root)
    .. "/scripts/examples/*_test.lua"
  local ways = {
    ["on llvmpipe"] = { support.LLVMPIPE .. examples, "timer serial" },
    ["on zink"] = { support.ZINK .. examples, "device: zink" },
    ["through GLFW"] = { support.XVFB .. examples .. " --platform glfw", "through glfw" },
    ["through SDL"] = { support.XVFB .. examples .. " --platform sdl", "through sdl" },
    ["through SDL with no display"] = { examples .. " --platform sdl", "through sdl" },
  }
  for name, way in pairs(ways) do
    it("pass " .. name, function()
      local folder <close> = support.folder()
      folder:expect(way[1], 0, way[2], " 0 failed")
    end)
  end

  it("each fail with a tightened budget", function()
    local folder <close> = support.folder()
    folder:expect(
      "cp -r "
        .. support.quote(support.root)
        .. [[/scripts/examples/* . && sed -Ei 's/"[0-9]+m?s"/"1ns"/g' *.lua]],
      0
    )
    for _, name in ipairs { "list", "shadows", "compute", "bloom" } do
      folder:expect(("$FG test --frames 2 --warmup 1 %s_test.lua"):format(name), 1, "0 passed")
    end
  end)
end)
