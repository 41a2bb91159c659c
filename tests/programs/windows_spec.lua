-- Programs with real windows, under Xvfb.

local cli = require "tests.cli.support"
local support = require "tests.programs.support"

local XVFB = cli.LLVMPIPE .. " " .. cli.XVFB

describe("under Xvfb", function()
  it("gates Debian's programs, and SDL2 and GLFW ones on GLX and EGL", function()
    -- A higher lower limit is in doubt once the timer's error is as long as the shortest frame.
    local glmark =
      [[local run = fg.run(fg.program { %q, "-s", "96x96", "-b", "build:nframes=5", "-b", "shadow:nframes=5", "-b", "desktop:nframes=5" }, all)
      assert(run.frames == 12)
      assert(run.dropped == 0)
      assert(table.concat(run:samples("frame", "draw_calls"), " ") == "1 1 1 1 3 3 3 3 14 14 14 14")
      run:budget { frame = { max = "5s", min = fg.at_least "1us", triangles = 14346 }, ["pass *"] = "5s" }]]
    local own = [[fg.run(game(%q, { GAMES .. "/%s_game", env = { %s } }), few):budget(KNOWN)]]
    local folder <close> = support.tests {
      glmark2 = glmark:format "glmark2",
      ["glmark2-es2"] = support.with_gles(glmark:format "glmark2-es2"),
      ["off screen"] = [[fg.run(fg.program { "glmark2", "--off-screen", "-s", "96x96", "-b", "build", delimiter = "glFinish" }, few)
        :budget { ["pass 1"] = { draw_calls = exactly(1) } }]],
      glxgears = [[fg.run(fg.program { "glxgears" }, few):budget { ["pass 1"] = { gpu = "5s", draw_calls = exactly(3) } }]],
      ["over budget"] = [[fg.run(fg.program { "glxgears" }, few):budget { frame = "1us" }]],
      glfw = own:format("", "glfw", ""),
      ["glfw on egl"] = support.with_gles(own:format("egl es", "glfw", "")),
      ["gles on glx"] = support.with_gles(own:format("es", "glfw", "")),
      sdl = own:format("", "sdl", ""),
      ["sdl on egl"] = own:format("", "sdl", "SDL_VIDEO_X11_FORCE_EGL = 1"),
      ["sdl with part of GLVND"] = own:format(
        "",
        "sdl",
        "LD_LIBRARY_PATH = 'own:' .. (os.getenv 'LD_LIBRARY_PATH' or '')"
      ),
    }
    folder:expect("mkdir own && cp /usr/lib/*/libGLX.so.0 /usr/lib/*/libGLdispatch.so.0 own", 0)
    local results, output = support.results(folder, 1, XVFB)
    for name, test in pairs(results) do
      assert.equal(name == "over budget" and "failed" or "passed", test.status, output)
    end
  end)

  it("counts the draw calls that apitrace sees in each frame", function()
    local commands = {
      glmark2 = "glmark2 -s 96x96 -b refract:nframes=4 -b desktop:nframes=4 -b ideas:nframes=4:duration=1000000",
      glfw = cli.quote(support.games .. "/glfw_game") .. " frames=10",
    }
    local folder <close> = cli.folder()
    for name, command in pairs(commands) do
      folder:write(
        "both",
        ("apitrace trace -o %s.trace %s && $FG profile --frames all --warmup 0 --json r.json -- %s"):format(
          name,
          command,
          command
        )
      )
      folder:expect(XVFB .. " sh both", 0)

      -- A context's first frame is not measured.
      local traced, draws, is_first = {}, 0, true
      for call in
        folder:expect("apitrace dump --multiline=no " .. name .. ".trace", 0):gmatch "\n%d+ (%w+)%("
      do
        draws = draws + (call:find "^glDraw[AER]" and 1 or 0)
        if call == "glXSwapBuffers" then
          traced[#traced + 1] = not is_first and draws or nil
          draws, is_first = 0, false
        end
        is_first = is_first or call:find "^glXCreate.*Context" ~= nil
      end
      assert.is_true(#traced >= 9)
      assert.same(
        traced,
        folder:json("r.json").tests[1].runs[1].sections[1].metrics.draw_calls.samples
      )
    end
  end)
end)
