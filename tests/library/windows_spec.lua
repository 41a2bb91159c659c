local cli = require "tests.cli.support"
local vulkan = require "tests.vulkan.support"

local WINE = vulkan.WINE
  .. [[
wine64 tree/bin/d3d11_test.exe > test.log 2>&1
FRAMEGATE_CAPTURE='é 雪.fgcap' wine64 build/d3d11_example.exe 32 > example.log 2>&1
$FG test a_test.lua > runner.log 2>&1
WINE_D3D_CONFIG=renderer=gl $FG test a_test.lua > runner-gl.log 2>&1
wineserver -k; wineserver -w
]]

describe("the library, built for Windows and run under Wine,", function()
  local folder
  setup(function()
    folder = cli.with_test [[
      fg.test("streams", function()
        local program = fg.program { "wine64", "build/d3d11_example.exe", 8 }
        local run = fg.run(program, { frames = "all", warmup = 0 })
        assert(run.frames == 8)
        assert(run:stat "frame/*" > 0)
        assert(run:stat("frame", "memory_budget") > 0)
      end)]]
    folder:write("wine.sh", WINE)
    local root = cli.quote(cli.root)
    local configure = "cmake -G Ninja -DCMAKE_BUILD_TYPE=Debug --toolchain "
      .. root
      .. "/cmake/MinGW.cmake "
    folder:expect(configure .. "-DFG_WERROR=ON -B library -S " .. root, 0)
    folder:expect("cmake --build library && cmake --install library --prefix tree", 0)
    folder:expect("cp -r " .. root .. "/examples .", 0)
    folder:expect(configure .. "-DCMAKE_PREFIX_PATH=$PWD/tree -B build -S examples", 0)
    folder:expect("cmake --build build", 0)
    folder:expect(
      "x86_64-w64-mingw32-gcc -Wall -Wextra -Werror -Iexamples -Itree/include -Ltree/lib "
        .. root
        .. "/tests/library/d3d11_test.c -lframegate -ld3d11 -ld3dcompiler -o tree/bin/d3d11_test.exe",
      0
    )
    folder:shell("LC_ALL=C.UTF-8 " .. cli.XVFB .. " sh wine.sh")
  end)
  teardown(function()
    local _ <close> = folder
  end)

  it("is a DLL that exports fg_ names alone, and needs no other of ours or DirectX's", function()
    local headers = folder:expect("x86_64-w64-mingw32-objdump -p tree/bin/libframegate.dll", 0)
    local exported = headers:match "Name Pointer%] Table\n(.-)\n\n"
    assert.matches("fg_d3d11_create", exported)
    assert.equal("", (exported:gsub("%s*%[ *%d+%] fg_[%w_]+", "")))
    assert.matches("DLL Name: KERNEL32.dll", headers, 1, true)
    for needed in headers:gmatch "DLL Name: (%S+)" do
      assert(needed == "KERNEL32.dll" or needed == "msvcrt.dll", needed)
    end
  end)

  it("converts ticks, drops disjoint frames, never spins, and reads memory", function()
    assert.matches("all checks passed", folder:read "test.log")
  end)

  it("times a dispatch, and reads longer for 4 times the work", function()
    local log = folder:read "test.log"
    local light, heavy = log:match "a dispatch took (%S+) ms, and 4 times the work (%S+) ms"
    assert(light and tonumber(heavy) > 1.5 * tonumber(light), log)
  end)

  it("has its example gated through a capture", function()
    assert.matches("frame 32 .*local memory: .*non%-local memory", folder:read "example.log")
    local output = folder:expect("CAPTURE='../é 雪.fgcap' $FG test examples/d3d11_test.lua", 0)
    assert.matches("timer unchecked", output)
    print(output:match "The example timed a copy[^\n]*" or "The example timed a dispatch.")
  end)

  it("streams to the runner", function()
    assert.matches("1 passed", folder:read "runner.log")
    assert.matches("1 passed", folder:read "runner-gl.log")
  end)
end)
