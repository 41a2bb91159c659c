-- Real programs on the fixed clock, under Xvfb and under a headless Weston.

local cli = require "tests.cli.support"
local support = require "tests.programs.support"

local QT_EXAMPLE = cli.root .. "/scripts/examples/qt"

-- Frame 40 must be the same in two runs, and frame 39 another picture.
local function repeats(name, words)
  return ([[local program = fg.program { %s, clock = "60fps" }
    for file, frames in pairs { a = 30, b = 30, earlier = 29 } do
      fg.run(program, { frames = frames, timer = "async" }):save_image("%s-" .. file .. ".png")
    end]]):format(words, name)
end

local function expect_repeats(folder, name)
  local picture = assert(folder:read(name .. "-a.png"))
  assert(picture == folder:read(name .. "-b.png"), name .. " drew two pictures")
  assert(picture ~= assert(folder:read(name .. "-earlier.png")), name .. " stands still")
end

local GODOT = {
  ["project.godot"] = [[
config_version=4
[application]
run/main_scene="res://main.tscn"
[display]
window/size/width=96
window/size/height=96
]],
  ["main.tscn"] = [[
[gd_scene load_steps=2 format=2]
[ext_resource path="res://main.gd" type="Script" id=1]
[node name="Main" type="Node2D"]
script = ExtResource( 1 )
]],
  ["main.gd"] = [[
extends Node2D
func _ready():
  randomize()
  position = Vector2(48, 48)
func _process(delta):
  rotate(delta * 3)
func _draw():
  draw_rect(Rect2(0, 0, 40, 20), Color(randf(), randf(), 1))
]],
}

describe("on the fixed clock", function()
  it("frame 40 of glxgears, glmark2, a Godot project and a Qt Quick list repeats", function()
    local programs = {
      glxgears = '"glxgears"',
      glmark2 = '"glmark2", "-s", "96x96", "-b", "build"',
      godot = '"godot3", "--path", "godot", "--audio-driver", "Dummy", env = { HOME = fg.file "." }',
      qt = ('"/usr/lib/qt6/bin/qml", %q'):format(QT_EXAMPLE .. "/list.qml"),
    }
    local bodies = {}
    for name, words in pairs(programs) do
      bodies[name] = repeats(name, words)
    end
    local folder <close> = support.tests(bodies)
    for name, content in pairs(GODOT) do
      folder:write("godot/" .. name, content)
    end
    support.results(folder, 0, cli.LLVMPIPE .. " " .. cli.XVFB)
    for name in pairs(programs) do
      expect_repeats(folder, name)
    end
  end)

  it("the Qt example passes, fails when each row clips, and skips without Qt", function()
    local folder <close> = cli.folder()
    folder:expect("cp " .. cli.quote(QT_EXAMPLE) .. "/* . && $FG test --frames 10 .", 0, "1 passed")
    folder:expect("sed -i 's/height: 56/&; clip: true/' list.qml", 0)
    folder:expect("$FG test --frames 10 .", 1, "draw_calls")
    assert.matches("/absent is not installed", (folder:shell "QML=/absent $FG test ."), 1, true)
  end)
end)

-- Weston draws 40 frames a second with no display, so a program that waits for it takes 25 ms.
local WESTON = [[
export XDG_RUNTIME_DIR=$PWD WAYLAND_DISPLAY=wayland
weston --backend=headless-backend.so --use-pixman --shell=kiosk-shell.so --no-config \
  --width=128 --height=128 --socket=wayland > weston.log 2>&1 &
trap "kill $!; wait" EXIT
while [ ! -S wayland ]; do kill -0 $! || { cat weston.log; exit 9; }; sleep 0.02; done
"$@"
]]

describe("under Wayland", function()
  it("a program runs without vsync, takes turns, and repeats its pictures", function()
    local glmark = '"glmark2-wayland", "-s", "128x128", "-b", "build"'
    local folder <close> = support.tests {
      glmark2 = repeats("glmark2", glmark),
      -- It asks for vsync.
      unsynced = [[fg.run(fg.program { "weston-simple-egl" }, { frames = 40 })
        :budget { frame = { frame_time = { median = "20ms" }, draw_calls = exactly(1), gpu = fg.at_least "1us" } }]],
      turns = ([[local comparison = fg.compare(fg.program { %s, clock = "60fps" },
          fg.program { "glmark2-wayland", "-s", "128x128", "-b", "shadow", clock = "60fps" }, { frames = 8, warmup = 2 })
        assert(comparison:ratio("frame", "draw_calls") == 3)]]):format(glmark),
    }
    folder:write("weston.sh", WESTON)
    support.results(folder, 0, cli.LLVMPIPE .. " sh weston.sh")
    expect_repeats(folder, "glmark2")
  end)
end)
