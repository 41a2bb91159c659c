-- Runs program.c on today's library. Its capture shows which timer the library understood.

local cli = require "tests.cli.support"
local release = require "tests.release.support"

-- lavapipe's bare timestamps land after the next work, so "auto" must choose "serial".
local TIMERS = { auto = "serial", async = "async", serial = "serial" }

describe("a Vulkan engine of 0.2.0", function()
  for _, build in ipairs { "static", "shared", "recompiled" } do
    for argument, timer in pairs(TIMERS) do
      it(("runs %s with %s"):format(build, argument), function()
        local folder <close> = cli.with_test [[fg.test("capture", function()
          local run = fg.load("a.fgcap", { warmup = 0 })
          print(("%d frames, timer %s."):format(run.frames, run.timer))
        end)]]
        local program = cli.quote(release.programs .. "/" .. build)
        local command = "XDG_RUNTIME_DIR=$PWD FRAMEGATE_CAPTURE=a.fgcap %s %s"
        folder:expect(command:format(program, argument), 0)
        folder:expect("$FG test", 0, ("3 frames, timer %s."):format(timer))
      end)
    end
  end
end)
