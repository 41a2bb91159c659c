-- A scratch folder with the files that the docs' examples name.

local support = require "tests.cli.support"
local traces = require "tests.files.traces"

local BUILD = os.getenv "FRAMEGATE_BUILD" or support.framegate:match "(.*)/"

-- The unmodified program of programs.md. It plays until it is stopped.
local GAME = [[
#include "setup/gl_setup.h"

int main(void) {
  open_context(false);
  do {
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "gameplay");
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "shadows");
    draw(1);
    glPopDebugGroup();
    glPopDebugGroup();
  } while (eglSwapBuffers(eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW)));
  return 0;
}
]]

local PRESENTMON = [[
Application,ProcessID,SwapChainAddress,TimeInMs,MsBetweenPresents,MsGPUBusy
game.exe,70,0xA0,16.6001,16.6001,9.2501
game.exe,70,0xA0,33.3002,16.7001,9.5001
game.exe,70,0xA0,49.8003,16.5001,9.1001
]]

local FILES = {
  ["game.csv"] = PRESENTMON,
  ["perf/game.csv"] = PRESENTMON,
  ["game.etl"] = traces.file(traces.GAME),
  ["perf/game.etl"] = traces.file(traces.GAME),
  ["game.c"] = GAME,
  -- An engine that links the C library. The variable spares it the timer check.
  game = ("#!/bin/sh\nFRAMEGATE_TIMER=serial exec %s 5"):format(
    support.quote(BUILD .. "/tests/library/gl_example")
  ),
  ["perf/a_test.lua"] = support.PRELUDE .. [[
    fg.test("draws", function() fg.run(tiny):budget { shadows = "1min" } end)
    fg.test("fills the second shard", function() end)]],
  ["blur.frag"] = "uniform float radius; out vec4 color; void main() { color = vec4(radius); }",
  ["perf/blur.hlsl"] = "[numthreads(RADIUS, 1, 1)] void CSMain() {}",
  ["clouds.glsl"] = "void mainImage(out vec4 color, vec2 at) { color = vec4(at, iTime, 1); }",
}

local SETUP = [[
set -e
chmod +x game
cp /usr/share/assimp/models/glTF2/BoxTextured-glTF-Binary/BoxTextured.glb ship.glb
cp "$root/docs/images/view.png" bricks.png
mkdir build
cc -o build/game game.c "-I$root/examples" -lEGL -lOpenGL
FRAMEGATE_CAPTURE=level1.fgcap ./game
git init -q
git add perf
git -c user.name=test -c user.email=test@example.org commit -q --no-gpg-sign -m Base
git update-ref refs/remotes/origin/main HEAD
"$FG" test perf --frames 15 --warmup 1 --size 64x64 --timer serial --json old.json --record runs.db
cp old.json new.json
cp old.json shard-1.json]]

return function()
  local folder = support.folder(FILES)
  folder:expect(("root=%s\n%s"):format(support.quote(support.root), SETUP), 0)
  return folder
end
