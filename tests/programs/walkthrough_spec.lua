-- The engine of docs/walkthrough.md, from the red check to its shader line.

local cli = require "tests.cli.support"

-- With many more waves than the page has, so that no noise can hide them.
local COMMAND = [[export XDG_CACHE_HOME=$PWD/cache
%s lake && cd lake && sed -i 's/WAVES = 24/WAVES = 60/' shaders/water.frag && make &&
$FG test perf --against main --build make --frames 4 --warmup 1 --timer serial \
  --max-regression 100%% --min-delta 1ms --json ../r.json]]

local COMMIT = "git -c user.name=lake -c user.email=lake@example.org commit --no-gpg-sign -qam Link"

local STRICT = [[cd lake && XDG_CACHE_HOME=$PWD/../cache $FG test perf --against main --strict \
  --build make --frames 1 --warmup 1 --timer serial --min-delta 1s]]

describe("a regression in a compiled engine", function()
  it("is followed to its draw, and to the line of a file that only the engine opens", function()
    local folder <close> = cli.folder()
    local script = cli.quote(cli.root .. "/tests/programs/lake/make_history.sh")
    folder:expect(
      COMMAND:format(script),
      1,
      "at shaders/water.frag:5",
      "+    5  const int WAVES = 60;"
    )
    local found = folder:json("r.json").tests[1].comparisons[1].draws
    assert.same({ "frame/opaque" }, found.sections)
    assert.equal(1, #found.changes)
    local change = found.changes[1]
    assert.same({ "grew", "lake", "water" }, { change.change, change.name, change.shader })
    assert.equal(1, #found.shaders) -- the sky's has changed too, outside the section
  end)

  local BUILDS = {
    -- With its folder's path in it, so that the sides' files differ.
    {
      "an executable",
      "build/engine",
      "$(CC) -g $(CURDIR)/engine.c -Wl,-rpath,$(CURDIR) -o $@ -lEGL -lOpenGL",
    },
    { "a stripped executable", "build/engine", "$(CC) -s engine.c -o $@ -lEGL -lOpenGL" },
    {
      "a shared library",
      "build/libengine.so",
      "$(CC) -shared -fPIC engine.c -o build/libengine.so -lEGL -lOpenGL && "
        .. "$(CC) -Lbuild -lengine '-Wl,-rpath,$$ORIGIN' -o $@",
    },
  }
  for _, build in ipairs(BUILDS) do
    local kind, binary, recipe = table.unpack(build)
    it("does not pass --strict because " .. kind .. " of the new side was not built", function()
      local folder <close> = cli.folder()
      local script = cli.quote(cli.root .. "/tests/programs/lake/make_history.sh")
      folder:expect(script .. " lake && cd lake && git switch -q main", 0)
      folder:write(
        "lake/Makefile",
        "build/engine: engine.c\n\tmkdir -p build\n\t" .. recipe .. "\n"
      )
      folder:expect("cd lake && " .. COMMIT .. " && make", 0)
      folder:expect("echo '// costly' >> lake/engine.c", 0)
      folder:expect(STRICT, 1, binary .. " looks the same as the base's", "source engine.c")
      folder:expect("make -C lake", 0) -- which makes the same file again
      assert.not_matches("same as the base's", (folder:shell(STRICT)))
    end)
  end

  it("does not pass --strict because a header's change was not built", function()
    local folder <close> = cli.folder()
    local script = cli.quote(cli.root .. "/tests/programs/lake/make_history.sh")
    folder:expect(script .. " lake && cd lake && git switch -q main", 0)
    folder:expect("cd lake && touch lake.h other.c && git add . && " .. COMMIT .. " && make", 0)
    folder:expect("echo '// of another target' >> lake/other.c", 0)
    assert.not_matches("same as the base's", (folder:shell(STRICT)))
    folder:expect("echo '// costly' >> lake/lake.h", 0)
    folder:expect(STRICT, 1, "older than the changed source lake.h")
  end)

  it("is looked for in the one frame that has it", function()
    local folder <close> = cli.folder()
    local script = cli.quote(cli.root .. "/tests/programs/lake/make_history.sh")
    local hitch = "s/draw_quad(lake.*/for (int i = 0; i < (frame == 4 ? 30 : 1); i++) &/' engine.c"
    local command = COMMAND:format(script):gsub("s/WAVES.*water.frag", hitch)
    folder:expect(command, 1, "the draws of opaque at frame 3,")
    local added = 0
    for _, change in ipairs(folder:json("r.json").tests[1].comparisons[1].draws.changes) do
      added = added + (change.change == "added" and change.shader == "water" and 1 or 0)
    end
    assert.equal(29, added)
  end)
end)
