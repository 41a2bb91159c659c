local cli = require "tests.cli.support"
local library = require "tests.library.support"

describe("an engine that links the library, started by fg.program,", function()
  it("has each frame counted once, with its own sections and the driver's counters", function()
    local folder <close> = library.with_body [[
      for habit in os.getenv("HABITS"):gmatch "%S+" do
        local run = fg.run(fg.program { ENGINE, 9, habit }, { frames = "all", warmup = 0 })
        assert(run.frames == 9, habit .. ": " .. run.frames)
        assert(run.dropped == 0, habit .. ": " .. run.frames)
        assert(table.concat(run:sections(), " ") == "frame frame/loading frame/world")
        run:budget {
          frame = { draw_calls = fg.exactly(2), wait_render = 0 },
          world = { gpu = fg.at_least "1us", draw_api = fg.at_least "1ns", triangles = fg.exactly(2) },
        }
      end]]
    local habits = "HABITS='swap noswap" .. (cli.has_gles() and " es'" or "'")
    assert.not_matches("unchecked", folder:expect(habits .. " $FG test", 0))
  end)

  it("streams by itself where nothing is preloaded", function()
    local folder <close> = library.with_body [[
      local program = fg.program { "env", "-u", "LD_PRELOAD", ENGINE, 9 }
      local run = fg.run(program, { frames = "all", warmup = 0 })
      assert(run.frames == 9)
      assert(run:stat "world" > 0)
      assert(not run:has("world", "draw_calls"))]]
    folder:expect("$FG test", 0)
  end)

  it("keeps real time in its own figures when the program has a fixed clock", function()
    local folder <close> = library.with_body [[
      local program = fg.program { ENGINE, 9, clock = "10s", env = { FRAMEGATE_CAPTURE = "a.fgcap" } }
      for _, run in ipairs { fg.run(program, { frames = "all", warmup = 0 }), fg.load "a.fgcap" } do
        assert(run.frames == 9)
        run:budget { frame = { frame_time = "5s" }, world = { cpu = fg.at_least "1ns" } }
      end]]
    folder:expect("$FG test", 0)
    local alone <close> =
      library.with_body [[fg.run(fg.program { "env", "-u", "LD_PRELOAD", ENGINE, 9, clock = "10s" })]]
    alone:expect("$FG test", 3, "cannot have a fixed clock")
  end)

  it("has a misused frame dropped, and can write a capture as well", function()
    local folder <close> = library.with_body [[
      local program = fg.program { ENGINE, 9, "misuse", env = { FRAMEGATE_CAPTURE = "a.fgcap" } }
      for _, run in ipairs { fg.run(program, { frames = "all", warmup = 0 }), fg.load "a.fgcap" } do
        assert(run.frames == 8)
        assert(run.dropped == 1)
      end]]
    folder:expect("$FG test", 0)
  end)

  it("has a disjoint frame dropped, though its own profiler reads the flag first", function()
    if not cli.has_gles() then
      pending "the driver has no OpenGL ES"
    end
    local folder <close> = library.with_body [[
      local faulty = PROGRAMS .. "/../programs/libfaulty_gles.so"
      for _, fault in ipairs { "DISJOINT_AT", "DISJOINT_AFTER" } do
        local env = { LD_PRELOAD = faulty, [fault] = 4, FRAMEGATE_CAPTURE = "a.fgcap" }
        local program = fg.program { ENGINE, 9, "es", env = env }
        local run = fg.run(program, { frames = "all", warmup = 0, timer = "serial" })
        local own = fg.load "a.fgcap"
        assert(run.dropped == 1, fault .. " " .. run.dropped .. " " .. own.dropped)
        assert(own.dropped == 1, fault .. " " .. run.dropped .. " " .. own.dropped)
      end]]
    folder:expect("$FG test", 0)
  end)

  it("has its misuse named when no frame is left to measure", function()
    for habit, cause in pairs { open = '"left open" is still open', unmarked = "marked no frame" } do
      local body = [[fg.run(fg.program { ENGINE, 9, %q }, { frames = "all", warmup = 0 })]]
      local folder <close> = library.with_body(body:format(habit))
      assert.matches("likely cause: [^\n]*" .. cause, folder:expect("$FG test", 3))
    end
  end)

  it("passes no budget that its incomplete frames could break, and none with --strict", function()
    local folder <close> = library.with_body [[
      local run = fg.run(fg.program { ENGINE, 9, "seldom_open" }, { frames = "all", warmup = 0 })
      run:budget { frame = { [os.getenv "STATISTIC"] = "1 min" } }]]
    folder:expect("STATISTIC=max $FG test", 3, "leave out 2 frames")
    folder:expect("STATISTIC=median $FG test", 0)
    folder:expect("STATISTIC=median $FG test --strict", 1, "leave out 2 frames")
  end)

  it("says so when a budgeted section seldom ran", function()
    local folder <close> = library.with_body [[
      fg.run(fg.program { ENGINE, 9 }, { frames = "all", warmup = 0 }):budget { loading = "1 min" }]]
    folder:expect("$FG test", 0, "it ran in 2 of 9 frames")
  end)

  it("keeps its sections on Vulkan, and gains the counters", function()
    local folder <close> = library.with_body [[
      local run = fg.run(fg.program { PROGRAMS .. "/vulkan_example", 9999 }, { frames = 3, warmup = 1 })
      run:budget { cull = { draw_calls = 0, dispatches = fg.at_least(1) } }]]
    folder:expect("XDG_RUNTIME_DIR=$PWD $FG test", 0)
  end)

  it("takes turns with another", function()
    local folder <close> = library.with_body [[
      local example = fg.program { PROGRAMS .. "/vulkan_example", 99999 }
      local ratio = fg.compare(example, example, { frames = 4, warmup = 1 }):ratio "particles"
      assert(ratio > 0.4, ratio)
      assert(ratio < 2.5, ratio)]]
    folder:expect("XDG_RUNTIME_DIR=$PWD $FG test", 0)
  end)
end)
