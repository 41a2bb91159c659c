-- Runs program.c on today's library. Its capture shows which timer the library understood.

local cli = require "tests.cli.support"
local release = require "tests.release.support"

local BUILDS = {
  static = "built on its headers, with the static library,",
  shared = "built on its headers, with the shared library,",
  recompiled = "built on today's headers",
}
-- llvmpipe draws late, as a tile-based GPU does, so "auto" must choose "serial".
local TIMERS = { auto = "serial", async = "async", serial = "serial", vulkan = "async" }

for build, description in pairs(BUILDS) do
  describe("a C program of 0.1.0 " .. description, function()
    for argument, timer in pairs(TIMERS) do
      it("runs with " .. argument, function()
        local folder <close> = cli.with_test [[fg.test("capture", function()
          local run = fg.load "a.fgcap"
          print(("%d frames, timer %s"):format(run.frames, run.timer))
        end)]]
        local program = cli.quote(release.programs .. "/" .. build)
        local command = "%s XDG_RUNTIME_DIR=$PWD FRAMEGATE_CAPTURE=a.fgcap %s %s"
        folder:expect(command:format(cli.LLVMPIPE, program, argument), 0, "shadows")
        folder:expect("$FG test", 0, "66 frames, timer " .. timer)
      end)
    end
  end)
end
