-- How much glmark2 slows down under framegate, in each boundary mode, and under `apitrace trace`.

local fg = require "framegate"
local files = require "framegate.util.files"
local shell = require "support.shell"
local slowdown = require "support.slowdown"

local SCENES = { "build", "shadow", "desktop" }
-- Of each scene. The first frames compile shaders, and the last one loads the next scene.
local FRAMES, WARMUP = 36, 3

fg.test("glmark2's slowdown", { timeout = "60 min" }, function()
  shell.need("Xvfb", "glmark2", "apitrace")
  slowdown.measure {
    command = "glmark2 -s 400x300"
      .. (" -b %s:duration=1000:nframes=" .. FRAMES):rep(#SCENES):format(table.unpack(SCENES)),
    frames = FRAMES * #SCENES,
    polls_with = "XPending",
    is_timed = function(frame)
      return frame % FRAMES >= WARMUP and frame % FRAMES < FRAMES - 1
    end,
    tool = "apitrace",
    prefix = "apitrace trace -o trace",
    check_tool = function(folder)
      local trace = folder .. "/trace"
      assert(#assert(files.read(trace, 1 << 28)) > 100000, "apitrace did not see the frames")
      os.remove(trace)
    end,
  }
end)
