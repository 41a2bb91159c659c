-- The Vulkan layer, on other people's programs.

local cli = require "tests.cli.support"
local support = require "tests.vulkan.support"

local CUBE = [[local run = fg.run(fg.program { "vkcube", %s }, few)
  assert(run.size[1] == 500)
  run:budget { frame = { draw_calls = exactly(1), triangles = exactly(12), gpu = "5s" } }; assert(run:stat "frame" > 0.01)
  ]]

describe("the layer gates", function()
  it("vkcube, with its picture, its labels, and no word from the validation layers", function()
    local folder <close> = support.tests {
      passes = CUBE:format ""
        .. [[assert(run:stat("pass 1", "gpu", "max") > 0.3 * run:stat("frame", "gpu", "min"))
        run:save_image "cube.png"]],
      labels = CUBE:format '"--validate"'
        .. [[run:budget { ["DrawBegin/InsideRenderPass/ActualDraw"] = { draw_calls = exactly(1) } }]],
      validated = [[fg.run(fg.program { "sh", "-c", "exec vkcube >> said 2>&1" }, few):expect_image "cube.png"]],
    }
    support.results(folder, 0, support.VALIDATION .. " " .. support.WINDOW)
    assert.not_matches("Validation", folder:read "said")
    local colours = [[from PIL import Image; print(len(set(Image.open("cube.png").getdata())))]]
    assert.is_true(tonumber(folder:expect("/usr/bin/python3 -c " .. cli.quote(colours), 0)) > 100)
  end)

  it("mpv, vkd3d-gears and an OpenGL program on zink, each counted once", function()
    local folder <close> = support.tests {
      mpv = [[local name = io.popen("vulkaninfo --summary 2>/dev/null"):read("a"):match "deviceName += ([^\n]*)"
        local run = fg.run(fg.program { "mpv", "--no-config", "--vo=gpu", "--gpu-api=vulkan", "--vulkan-device=" .. name,
          "--untimed", "--ao=null", "av://lavfi:testsrc2=size=320x180" }, few)
        run:budget { frame = { draw_calls = fg.at_least(1), gpu = "5s" } }; assert(run:stat "frame" > 0.01)]],
      gears = [[fg.run(fg.program { "vkd3d-gears" }, few):budget { frame = { draw_calls = exactly(6), gpu = "1s" } }]],
      zink = [[local env = { LIBGL_ALWAYS_SOFTWARE = 1, MESA_LOADER_DRIVER_OVERRIDE = "zink", GALLIUM_DRIVER = "zink" }
        fg.run(game("", { env = env }), few):budget { shadows = { draw_calls = exactly(6) } }]],
    }
    local results = support.results(folder, 0, support.WINDOW)
    assert.equal("vulkan", results.mpv.runs[1].origin.api)
    assert.equal("gl", results.zink.runs[1].origin.api)
  end)

  -- AddressSanitizer reserves the addresses at which Windows programs are loaded.
  local it_unless_sanitized = cli.is_sanitized and pending or it
  it_unless_sanitized("a Direct3D 11 program under Wine, with its picture", function()
    local folder <close> = support.tests {
      wine = [[local run = fg.run(fg.program { "wine64", "a.exe" }, few)
        assert(run.size[1] == 200)
        run:budget { frame = { draw_calls = exactly(2), gpu = "5s" } }; assert(run:stat "frame" > 0.01)
        run:save_image "a.png"]],
    }
    local build = "x86_64-w64-mingw32-gcc -Wall -Wextra -Werror -I%s/examples %s/tests/vulkan/d3d11_program.c "
      .. "-ld3d11 -ld3dcompiler -ldxguid -o a.exe"
    folder:expect(build:format(cli.quote(cli.root), cli.quote(cli.root)), 0)
    folder:write("wine.sh", support.WINE .. "exec $FG test --strict")
    folder:expect(support.WINDOW .. " sh wine.sh", 0)
    local corners =
      [[from PIL import Image; a = Image.open("a.png"); print(a.getpixel((9, 9)), a.getpixel((190, 190)))]]
    folder:expect("/usr/bin/python3 -c " .. cli.quote(corners), 0, "(255, 0, 0) (0, 0, 255)")
  end)

  it("vkd3d-gears on the fixed clock, from a `start`, and vkcube in turns", function()
    local folder <close> = support.tests {
      clock = [[local gears = fg.program { "vkd3d-gears", clock = "60fps" }
        fg.run(gears, { frames = 20, warmup = 0 }):save_image "gears.png"
        fg.run(gears, { frames = 20, warmup = 0 }):expect_image("gears.png", { tolerance = 0 })
        fg.run(gears, { frames = 25, warmup = 0 }):save_image "later.png"]],
      start = [[local cube = fg.program { "vkcube", "--validate", start = { section = "ActualDraw" } }
        fg.run(cube, few):budget { frame = { draw_calls = exactly(1) } }]],
      turns = [[local large = fg.program { "vkcube", "--width", 900, "--height", 900 }
        assert(fg.compare(fg.program { "vkcube", "--width", 200, "--height", 200 }, large, few):ratio "frame" > 1.5)]],
    }
    support.results(folder, 0, support.WINDOW)
    assert.not_equal(folder:read "gears.png", folder:read "later.png")
  end)

  it("a gfxreconstruct replay, whose draws it counts as gfxreconstruct does", function()
    local folder <close> = support.tests {
      replay = [[local run = fg.run(fg.program { "gfxrecon-replay", "a.gfxr", delimiter = "wait" }, all)
        local recorded = io.popen("gfxrecon-convert --output stdout a.gfxr"):read "a"
        local _, draws = recorded:gsub('"vkCmdDraw"', "")
        -- The first frame is loading.
        assert(run.frames == 5 and run:stat("frame", "draw_calls", "sum") == draws * 5 // 6, draws)
        run:budget { ["pass 2"] = { draw_calls = exactly(4) } }]],
      cube = [[fg.run(fg.program { "gfxrecon-replay", "cube.gfxr" }, few):budget { frame = { draw_calls = exactly(1) } }]],
    }
    local capture = "VK_INSTANCE_LAYERS=VK_LAYER_LUNARG_gfxreconstruct GFXRECON_CAPTURE_FILE_TIMESTAMP=false "
      .. "GFXRECON_CAPTURE_FILE=%s "
      .. support.WINDOW
      .. " %s"
    folder:expect(capture:format("a.gfxr", support.programs .. "/labelled passes 6 plain"), 0)
    folder:expect(capture:format("cube.gfxr", "vkcube --c 20"), 0)
    support.results(folder, 0, support.WINDOW)
  end)

  it("a program from an executable that is alone, beside the program's own layer path", function()
    local folder <close> = support.tests { alone = CUBE:format "" }
    folder:expect("mkdir tmp && cp $FG alone", 0)
    folder:expect("TMPDIR=$PWD/tmp VK_LAYER_PATH=/nowhere " .. support.WINDOW .. " ./alone test", 0)
    assert.equal("", folder:expect("ls tmp", 0))
  end)
end)
