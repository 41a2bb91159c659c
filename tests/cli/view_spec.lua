-- framegate view, in a real window: keys and mouse come from xdotool, and pixels from the X server.

local background = require "tests.cli.background"
local support = require "tests.cli.support"
local vulkan = require "tests.vulkan.support"

local SCENE = [[
local fg = require "framegate"
local shade = require "shade"
return fg.scene {
  name = "swatch",
  params = { passes = 1, dim = false, label = "none", yaw = 0, pitch = 0, zoom = 1 },
  setup = function(params)
    assert(params.passes >= 1, "passes must be positive")
    return fg.gfx.shader { fragment = fg.file "swatch.frag" }
  end,
  frame = function(shader, frame)
    local gain = frame.params.dim and 0.5 or shade.gain(frame)
    for _ = 1, frame.params.passes do
      fg.section("paint", function()
        fg.gfx.draw { shader = shader, uniforms = { gain = gain, yaw = frame.params.yaw } }
      end)
    end
  end,
}
]]
-- The lower half is grey, which also shows that the picture is upright and its gamma untouched.
local SHADER = [[
#include "tint.glsl"
uniform float gain, yaw; in vec2 uv; out vec4 color;
void main() { color = vec4(uv.y < 0.5 ? vec3(yaw == 0.0 ? 0.5 : 1.0) : TINT * gain, 0.0); }
]]

local function swatch()
  return support.folder {
    ["swatch.lua"] = SCENE,
    ["shade.lua"] = "return { gain = function() return 1 end }",
    ["swatch.frag"] = SHADER,
    ["tint.glsl"] = "#define TINT vec3(0, 0, 1)",
  }
end

local BLUE, DIM_BLUE, GREEN, DIM_GREEN = { 0, 0, 255 }, { 0, 0, 128 }, { 0, 255, 0 }, { 0, 128, 0 }
local GREY, WHITE, ALARM, CALM =
  { 128, 128, 128 }, { 255, 255, 255 }, { 255, 93, 93 }, { 95, 211, 141 }
local FRAME_BAR = { 151, 161, 178 }
-- As x, y, width and height. The scene lies between the panels.
local UPPER, LOWER = { 580, 230, 4, 4 }, { 580, 360, 4, 4 }
local GRAPH, CHANGES, ERROR = { 24, 80, 428, 104 }, { 346, 208, 54, 40 }, { 14, 440, 10, 110 }
local FIRST_ROW, FAR_LEFT = { 160, 212, 100, 8 }, { 0, 200, 4, 4 }

describe("framegate view", function()
  local screen

  lazy_setup(function()
    screen = background.screen()
  end)

  lazy_teardown(function()
    screen:close()
  end)

  local function view(folder, arguments, title, driver)
    screen:xdotool "mousemove 600 20"
    local command = ("%s %s $FG view %s"):format(
      screen.display,
      driver or support.LLVMPIPE,
      arguments
    )
    local job = background.start(folder, command)
    local shown, problem = pcall(screen.expect_title, screen, title)
    local _ <close> = not shown and job
    assert(shown, ("%s\n%s"):format(problem, job:log()))
    return job
  end

  for _, platform in ipairs { "glfw", "sdl" } do
    it("shows a scene on Vulkan, through a resize and a reload: " .. platform, function()
      local folder <close> = swatch()
      local arguments = "swatch.lua --size 240x240 --api vulkan --platform " .. platform
      local driver = ("%s %s XDG_RUNTIME_DIR=$PWD"):format(support.NO_DRIVER, vulkan.VALIDATION)
      local job <close> = view(folder, arguments, "swatch", driver)
      job:expect "Vulkan 1."
      screen:expect_color(BLUE, UPPER, 16)
      screen:expect_color(GREY, LOWER, 16)
      screen:expect_color(FRAME_BAR, FIRST_ROW, 16)
      folder:write("tint.glsl", "#define TINT vec3(0, 1, 0)")
      screen:expect_color(GREEN, UPPER, 16)
      screen:xdotool "key Tab search --name framegate windowsize 400 500"
      screen:expect_color(GREEN, FAR_LEFT, 16)
      screen:xdotool "key f Escape"
      assert.equal("framegate view swatch.lua --size 400x500 --api vulkan", job:finish(0))
      assert.not_matches("Validation", job:log())
    end)

    local plain = "swatch.lua --size 240x240 --platform " .. platform

    it("changes parameters by key, and prints flags that bring them back: " .. platform, function()
      local folder <close> = swatch()
      local job <close> = view(folder, plain, "swatch")
      job:expect("through " .. platform)
      screen:expect_color(BLUE, UPPER, 16)
      screen:expect_color(GREY, LOWER, 16)
      screen:xdotool "key Right"
      screen:expect_color(DIM_BLUE, UPPER, 16)
      screen:xdotool "key Down Down Left"
      job:expect "passes=0 was refused: passes must be positive"
      screen:xdotool "key Right Right shift+Right"
      screen:expect_title "swatch dim=true passes=6"
      screen:xdotool "key Up Return q space apostrophe x BackSpace s Return"
      screen:expect_title "swatch dim=true label=q 's passes=6"
      screen:xdotool "key s q"
      local line = job:finish(0)
      assert.equal(
        [[framegate view swatch.lua --size 240x240 --set dim=true --set 'label=q '\''s' --set passes=6]],
        line
      )
      folder:expect(
        line:gsub("^framegate view", "$FG profile") .. " --frames 2 --image again.png",
        0,
        "x6"
      )
      assert.equal(folder:read "again.png", (assert(folder:read "swatch-001.png")))
    end)

    it("orbits, pauses, steps and resizes: " .. platform, function()
      local folder <close> = swatch()
      local job <close> = view(folder, plain, "swatch")
      screen:xdotool "key space Home period period period comma"
      screen:expect_title "swatch (paused at frame 3)"
      screen:xdotool "mousemove 600 300 mousedown 1 mousemove 540 330 mouseup 1 mousemove 600 100 click 4"
      screen:expect_title "swatch pitch=10 yaw=20 zoom=1.12 (paused at frame 3)"
      screen:expect_color(WHITE, LOWER, 16)
      -- Over a parameter, the wheel changes that and not the zoom.
      screen:xdotool "mousemove 850 85 click 4 mousemove 600 20"
      screen:expect_title "swatch passes=2 pitch=10 yaw=20 zoom=1.12 (paused at frame 3)"
      screen:xdotool "key BackSpace Tab search --name framegate windowsize 400 500"
      screen:expect_color(BLUE, FAR_LEFT, 16)
      screen:xdotool "key f Escape"
      assert.equal(
        "framegate view swatch.lua --size 400x500 --set pitch=10 --set yaw=20 --set zoom=1.12",
        job:finish(0)
      )
    end)

    it("reloads an include, a shader and a module, and outlasts errors: " .. platform, function()
      local folder <close> = swatch()
      local job <close> = view(folder, plain .. " --set passes=2", "swatch passes=2")
      folder:write("draft", "#define TINT vec3(0, 1, 0)")
      folder:expect("mv draft tint.glsl", 0)
      job:expect "reloaded tint.glsl"
      screen:expect_color(GREEN, UPPER, 16)
      screen:expect_color(ALARM, ERROR, 0)

      folder:write("swatch.frag", SHADER .. "void broken() { nonsense; }")
      job:expect "swatch.frag:4"
      screen:expect_title "swatch passes=2 (error)"
      screen:expect_color(ALARM, ERROR, 40)
      screen:xdotool "key space Home period"
      screen:expect_title "swatch passes=2 (paused at frame 2) (error)"
      screen:expect_color(GREEN, UPPER, 16)

      folder:write("swatch.frag", SHADER)
      job:expect "reloaded swatch.frag"
      screen:expect_color(ALARM, ERROR, 0)
      folder:write("shade.lua", "return { gain = function() return 0.5 end }")
      screen:expect_color(DIM_GREEN, UPPER, 16)
      job:signal "INT"
      assert.equal("framegate view swatch.lua --size 240x240 --set passes=2", job:finish(0))
    end)
  end

  it("turns a budget's line red, and shows changes against a pin", function()
    local folder <close> = swatch()
    local job <close> =
      view(folder, "swatch.lua --size 240x240 --budget frame:draw_calls=2", "swatch")
    screen:xdotool "key m m m"
    screen:expect_color(CALM, GRAPH, 150)
    screen:expect_color(ALARM, GRAPH, 0)
    screen:xdotool "key Down Down Right Right"
    screen:expect_color(ALARM, GRAPH, 150)
    screen:expect_color(CALM, CHANGES, 0)
    screen:xdotool "key p Left Left"
    screen:expect_color(CALM, CHANGES, 5)
    screen:xdotool "key p Return 9 Return"
    screen:expect_color(ALARM, GRAPH, 150)
    screen:xdotool "key q"
    job:finish(0)
    -- The overlay's own draws are not among them.
    job:expect "frame  draw_calls max  9  >  2"
  end)

  it("shows help, takes clicks on the tree and the graph, and saves the window", function()
    local folder <close> = swatch()
    folder:write("shots/swatch-001.png", "mine")
    local job <close> = view(folder, "swatch.lua --size 240x240 --out shots", "swatch")
    screen:expect_color(BLUE, UPPER, 16)
    screen:xdotool "key question"
    screen:expect_color(BLUE, UPPER, 0)
    screen:xdotool "key Escape"
    screen:expect_color(BLUE, UPPER, 16)
    screen:expect_color(FRAME_BAR, FIRST_ROW, 100)
    -- With "paint" in focus the frame has no bar, and the graph's last column is the latest frame.
    screen:xdotool "mousemove 80 237 click 1"
    screen:expect_color(FRAME_BAR, FIRST_ROW, 0)
    screen:xdotool "click 1 key space Home period period"
    screen:expect_color(FRAME_BAR, FIRST_ROW, 100)
    screen:expect_title "swatch (paused at frame 3)"
    screen:xdotool "mousemove 449 150 click 1"
    screen:expect_title "swatch (paused at frame 2)"
    screen:xdotool "key Tab shift+s"
    screen:expect_color(FRAME_BAR, FIRST_ROW, 0)
    job:expect "saved shots/swatch-002.png"
    assert.same(
      { 1000, 600, 25 },
      { string.unpack(">I4I4", folder:read "shots/swatch-002.png", 17) }
    )
    assert.equal("mine", folder:read "shots/swatch-001.png")
  end)

  it("survives a late error, an endless loop and a missing file, but not a crash", function()
    local folder <close> = swatch()
    local job <close> = view(folder, "swatch.lua --size 240x240 --timeout 3", "swatch")
    screen:xdotool "key space Home"
    screen:expect_title "swatch (paused at frame 1)"
    folder:write(
      "shade.lua",
      "return { gain = function(f) return f.index < 2 and 0.5 or f.a.b end }"
    )
    screen:expect_color(DIM_BLUE, UPPER, 16)
    screen:xdotool "key period"
    job:expect "shade.lua:1: attempt to index a nil value"
    screen:expect_color(BLUE, UPPER, 16)

    folder:write("shade.lua", "while true do end")
    job:expect "shade.lua:1: the scene did not start within 3 s"
    folder:write("shade.lua", "return require 'later'")
    job:expect "module 'later' not found"
    folder:write("later.lua", "return { gain = function() return 0.5 end }")
    screen:expect_color(DIM_BLUE, UPPER, 16)

    screen:xdotool "key Down Down Right"
    screen:expect_title "swatch passes=2 (paused at frame 2)"
    folder:write("later.lua", "os.execute 'kill -SEGV $PPID'")
    assert.equal("framegate view swatch.lua --size 240x240 --set passes=2", job:finish(3))
    job:expect "crashed (signal 11"
  end)

  it("orbits a scene that reads its camera in setup, and restarts one that stopped", function()
    local folder <close> = swatch()
    local source = SCENE:gsub("frame%.params%.yaw", "YAW")
      :gsub("    assert", "YAW = params.yaw; assert")
    folder:write("swatch.lua", source)
    folder:write(
      "shade.lua",
      "return { gain = function(f) return f.params.passes < f.index and f.a.b or 1 end }"
    )
    local job <close> = view(folder, "swatch.lua --size 240x240", "swatch (error)")
    screen:xdotool "key space Down Down Right"
    screen:expect_title "swatch passes=2 (paused at frame 2)"
    screen:expect_color(GREY, LOWER, 16)
    screen:xdotool "mousemove 600 300 mousedown 1 mousemove 570 300 mouseup 1"
    screen:expect_color(WHITE, LOWER, 16)
    screen:xdotool "key period"
    screen:expect_title "swatch passes=2 yaw=10 (paused at frame 3) (error)"
    screen:xdotool "key q"
    job:finish(2)
  end)

  it("gives a Shadertoy shader the mouse", function()
    local folder <close> = support.folder {
      ["toy.glsl"] = "void mainImage(out vec4 c, vec2 p) { c = vec4(0, 0, iMouse.y > 170.0, 1); }",
    }
    local job <close> = view(folder, "toy.glsl --size 240x240", "shadertoy")
    screen:xdotool "mousemove 570 240 click 1"
    screen:expect_color(BLUE, UPPER, 16)
    screen:xdotool "key q"
    assert.matches("--set mouse_x=100 --set mouse_y=180", job:finish(0), 1, true)
  end)

  it("closes by itself with --frames, and calls no figure that it lacks a pass", function()
    local folder <close> = swatch()
    local run = screen.display .. " $FG view swatch.lua --frames 3 --size 64x64 "
    folder:expect(
      run .. "--image last.png --budget frame:frame_time=1s",
      3,
      "the viewer does not measure it"
    )
    assert.matches("^\x89PNG", folder:read "last.png")
    folder:expect(run .. "--budget paint:draw_calls=1", 0, "paint  draw_calls max  1  <=  1")
    folder:expect(run .. "--budget paint=1ns", 1, "paint  gpu median")
    folder:expect(run .. "--budget pant=1s", 2, 'did you mean "paint"?')
  end)

  it("judges all of --frames, and not only those on screen", function()
    local folder <close> = swatch()
    folder:write("swatch.lua", (SCENE:gsub("frame.params.passes", "frame.index == 2 and 2 or 1")))
    local run = " $FG view swatch.lua --frames 125 --size 16x16 --budget paint:draw_calls=1"
    folder:expect(screen.display .. run, 1, "draw_calls max  2  >  1")
  end)

  it("does not pass if it is closed before the last of --frames", function()
    local folder <close> = swatch()
    for _, signal in ipairs { false, "TERM" } do
      local job <close> =
        view(folder, "swatch.lua --size 64x64 --frames 99999 --budget paint=9s", "swatch")
      if signal then
        job:signal(signal)
      else
        screen:xdotool "key q"
      end
      job:finish(3)
      job:expect(signal and "interrupted by" or "closed before")
    end
  end)

  it("refuses what it cannot start, without opening a window", function()
    local folder <close> = swatch()
    local run = screen.display .. " $FG view "
    folder:expect("$FG view swatch.lua", 3, "no display")
    folder:expect("SDL_VIDEODRIVER=offscreen $FG view swatch.lua --platform sdl", 3, "no display")
    folder:expect(run .. "swatch.lua --platform egl", 2, "glfw")
    folder:expect(run .. "swatch.lua --budget paint=4MiB", 2, "does not fit gpu")
    folder:expect(run .. "shadow_light", 2, 'did you mean "shadow_lights"?')
    folder:expect(run .. "swatch.lua --set pases=2", 2, 'did you mean "passes"?')
    folder:expect(run .. "swatch.lua --set passes=0", 2, "swatch.lua:7: passes must be positive")
  end)
end)
