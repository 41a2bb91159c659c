-- The timer check for Vulkan engines. On lavapipe a bare timestamp lands after the next work, so that
-- sections of 1, 4 and 2 units read about 5, 2 and 0.

local cli = require "tests.cli.support"
local library = require "tests.library.support"

local LAVAPIPE = "XDG_RUNTIME_DIR=$PWD LP_NUM_THREADS=1 "
-- A busy machine only adds time, so the smaller side of each relation is a least time.
local SHARES = [[
  local VULKAN = PROGRAMS .. "/vulkan_engine"
  local function expect_shares(run)
    assert(run:stat "four" > 2 * run:stat("one", "gpu", "min"), "four")
    assert(run:stat "two" > 0.15 * run:stat("four", "gpu", "min"), "two")
  end
]]

describe("a Vulkan engine", function()
  it("gets the runner's verdict, and is clean under the validation layers", function()
    local folder <close> = library.with_body(SHARES .. [[
      local env = {
        VK_INSTANCE_LAYERS = "VK_LAYER_KHRONOS_validation",
        VK_LAYER_ENABLES = "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT",
      }
      for _, form in ipairs { "one-pass", "dispatches" } do
        local program = fg.program { "sh", "-c", '"$0" 11 $1 >> said 2>&1', VULKAN, form, env = env }
        local run = fg.run(program, { frames = "all", warmup = 2 })
        assert(run.timer == "serial", run.timer)
        expect_shares(run)
      end]])
    assert.not_matches("unchecked", folder:expect(LAVAPIPE .. "$FG test --strict --json r.json", 0))
    assert.equal("", folder:expect("cat said", 0))
    local results = folder:json "r.json"
    assert.equal(1, #results.invocations[1].vulkan_devices)
    assert.is_true(results.tests[1].runs[1].origin.timer_checked)
  end)

  it("gets it for the driver that its own environment names", function()
    local folder <close> = library.with_body(SHARES .. [[
      local swiftshader = "VK_ICD_FILENAMES=/usr/lib/chromium/vk_swiftshader_icd.json"
      local program = fg.program { "env", swiftshader, VULKAN, 9, "passes" }
      expect_shares(fg.run(program, { frames = "all", warmup = 2 }))]])
    folder:expect(LAVAPIPE .. "$FG test --strict --json r.json", 0)
    assert.matches("SwiftShader", folder:json("r.json").invocations[1].vulkan_devices[1].renderer)
  end)

  it("takes a forced mode, with a warning where it is wrong", function()
    local folder <close> = library.with_body(
      SHARES
        .. [[
      fg.run(fg.program { VULKAN, 3, "one-pass" }, { frames = "all", warmup = 0 }):budget { one = "1 min" }]]
    )
    folder:expect(LAVAPIPE .. "$FG test --timer async", 0, "timer async was forced, but")
  end)

  it("has wrong times refused if it cannot ask, as one of an earlier release cannot", function()
    local folder <close> = library.with_body(SHARES .. [[
      local program = fg.program { "env", "AS_FIRST_RELEASE=1", VULKAN, 3, "one-pass" }
      fg.run(program, { frames = "all", warmup = 0 }):budget { two = "1 min" }]])
    folder:expect(LAVAPIPE .. "$FG test", 3, "async timestamps disagree", "a queue")
  end)

  it("of an earlier release has each frame counted once, although the layer sees it too", function()
    local folder <close> = library.with_body(SHARES .. [[
      local program = fg.program { "env", "AS_FIRST_RELEASE=1", VULKAN, 6, "passes", delimiter = "wait" }
      local run = fg.run(program, { frames = "all", warmup = 0 })
      assert(run.frames == 6, run.frames)
      run:budget { two = { entries = fg.between(1, 1) } }]])
    folder:expect(LAVAPIPE .. "$FG test", 0)
  end)

  it("checks by itself on its own queue, and a capture says so", function()
    local folder <close> = library.with_body(SHARES .. [[
      local run = fg.load("a.fgcap", { warmup = 2 })
      assert(run.timer == "serial", run.timer)
      expect_shares(run)]])
    local capture = ("FRAMEGATE_CAPTURE=a.fgcap %s/vulkan_engine 11 "):format(
      cli.quote(library.programs)
    )
    folder:expect(LAVAPIPE .. capture .. "one-pass queue", 0)
    folder:expect("VK_ICD_FILENAMES=none $FG test --strict", 0)

    -- Without the queue, a runner that has the same device can tell that the times are wrong.
    folder:expect(LAVAPIPE .. capture .. "one-pass", 0)
    folder:write(
      "a_test.lua",
      [[local fg = require "framegate"
      fg.test("a", function() fg.load("a.fgcap"):budget { two = "1 min" } end)]]
    )
    folder:expect(LAVAPIPE .. "$FG test a_test.lua", 3, "async timestamps disagree")
    folder:expect("VK_ICD_FILENAMES=none $FG test a_test.lua", 0, "timer unchecked", "a queue")
  end)
end)
