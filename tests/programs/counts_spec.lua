local cli = require "tests.cli.support"
local support = require "tests.programs.support"

local MEASURES = {
  core = [[local run = fg.run(game "", few); run:budget(KNOWN)
    assert(run.frames == 6)
    assert(run.size[1] == 64)
    assert(table.concat(run:sections(), ",") == "frame,frame/shadows,frame/shadows/light 1,frame/shadows/light 2,frame/world")
    run:budget { frame = { wait_api = fg.at_least "1ns", frame_time = fg.at_least "1us", cpu_load = { mean = fg.at_least(0.1) } },
      world = { wait_api = 0, draw_api = fg.at_least "1ns", upload_api = fg.at_least "1ns", texture_api = fg.at_least "1ns" } }]],
  es = support.with_gles [[fg.run(game "es", few):budget(KNOWN)]],
  ["es 2"] = support.with_gles [[fg.run(game("es", { env = { MESA_GLES_VERSION_OVERRIDE = "2.0" } }), few):budget(KNOWN)]],
  ["gl 2.1 with no fences"] = [[fg.run(game("old", { env = { MESA_GL_VERSION_OVERRIDE = "2.1", MESA_EXTENSION_OVERRIDE = "-GL_ARB_sync" } }), few):budget(KNOWN)]],
  passes = [[local run = fg.run(game "groups=0", few)
    assert(#run:sections() == 3)
    run:budget { ["pass 1"] = { draw_calls = exactly(6) }, ["pass 2"] = { upload_bytes = exactly(112) } }]],
  ["more work"] = [[local function world(load) return fg.run(game(load), few):stat("world", "gpu", "min") end
    assert(world "load=30" > 3 * world "load=1")]],
  ["every frame"] = [[for _, how in ipairs { "", "leak" } do
      local draws = fg.run(game("frames=8 " .. how), all):samples("frame", "draw_calls")
      assert(table.concat(draws, " ") == "9 7 8 9 7 8 9", table.concat(draws, " "))
    end]],
}

describe("a program's frames", function()
  for driver, environment in pairs { llvmpipe = cli.LLVMPIPE, zink = cli.ZINK } do
    it("have the known counts and sections on " .. driver, function()
      local folder <close> = support.tests(MEASURES)
      local results = support.results(folder, 0, environment)
      assert.equal(driver == "zink" and "async" or "serial", results.core.runs[1].timer)
      assert.equal("gl", results.core.runs[1].origin.api)
      if results.es then
        assert.equal("gles", results.es.runs[1].origin.api)
        assert.is_true(results.es.runs[1].origin.timer_checked)
      end
    end)
  end

  it("count every kind of call, or say that they cannot", function()
    local folder <close> = support.tests {
      draws = [[local run = fg.run(game "extra=1", few)
        run:budget { instanced = { draw_calls = exactly(2), triangles = exactly(11) },
          multi = { draw_calls = exactly(2), triangles = exactly(3) }, frame = { draw_calls = exactly(6) } }
        for _, path in ipairs { "frame", "indirect", "restart" } do
          assert(select(2, run:has(path, "triangles")):find "the program draws")
        end]],
      uploads = [[fg.run(game "extra=2", few):budget { empty = { upload_bytes = 0 }, ["from a buffer"] = { upload_bytes = 0 },
        mapped = { upload_bytes = exactly(123) }, packed = { upload_bytes = exactly(16) } }]],
      persistent = [[assert(select(2, fg.run(game "extra=3", few):has("frame", "upload_bytes")):find "persistent")]],
      lists = [[local run = fg.run(game "old extra=4", few)
        run:budget { frame = { draw_calls = exactly(2) }, called = { draw_calls = exactly(2) } }
        assert(run.dropped == 0)
        assert(not run:has "compiled")
        assert(not run:has("called", "triangles"))]],
      groups = [[local run = fg.run(game "extra=5", few)
        run:budget { ["over the swap"] = { entries = exactly(1), draw_calls = exactly(1) } }
        for _, name in ipairs { ("x"):rep(255), "a\\/b", "unnamed" } do assert(run:has("over the swap/" .. name)) end]],
      deep = [[fg.run(game "extra=6", few):budget { ["**"] = { draw_calls = exactly(1) } }]],
      times = [[local some = fg.at_least "1ns"
        fg.run(game "extra=7", few):budget { compile = { shader_api = some }, compute = { dispatches = exactly(1), shader_api = 0 },
          wait = { wait_render = some, wait_api = some, wait_transfer = 0 }, read = { wait_transfer = some, wait_render = 0 } }]],
      ["z own group"] = [[fg.counter_group("binds", { "glBindFramebuffer" }); fg.counter_group("uniforms", { "glUniform1f", "glUniform2f" })
        fg.run(game "", few):budget { frame = { uniforms = fg.at_least "1ns" }, world = { binds = fg.at_least "1ns", uniforms = 0 } }]],
    }
    local results = support.results(folder, 0)
    assert.matches("nest deeper", support.warnings(results.deep))
    local calls = {}
    for _, call in ipairs(results.draws.runs[1].calls) do
      calls[call.name] = call.count
    end
    assert.same({ 1, 2 }, { calls.glDrawElementsInstancedARB, calls.glBufferData })
  end)

  it("come from each context, thread and process, after the loading screen", function()
    local folder <close> = support.tests {
      contexts = [[local run = fg.run(game "frames=5 contexts=3", all); assert(run.frames == 12); run:budget(KNOWN)]],
      threads = [[local run = fg.run(game "frames=21 threads=3", all); assert(run.frames >= 15 and run.dropped == 0); run:budget { ["shadows/light *"] = KNOWN["shadows/light *"] }]],
      released = [[fg.run(game "release", few):budget(KNOWN)]],
      start = [[local run = fg.run(game("loading=30", { start = { section = "light 2" } }), few)
        assert(not run:has "loading")
        assert(#run:samples "world" == 6)
        assert(fg.run(game "loading=30", few):has "loading")]],
      delimiters = [[for word, call in pairs { finish = "glFinish", flush = "glFlush" } do
          local run = fg.run(game("frames=5 " .. word, { delimiter = call }), all)
          assert(run.frames == 4); run:budget(KNOWN)
        end]],
      wrappers = [[local exe = GAMES .. "/egl_game"
        fg.run(fg.program { "sh", "-c", '"$0" frames=1; exec 3>&- 4>&-; "$0"; echo over', exe }, few):budget(KNOWN)
        fg.run(fg.program { "/usr/bin/python3", "-c", "import subprocess, sys; subprocess.run(sys.argv[1])", exe }, few):budget(KNOWN)
        assert(fg.run(fg.program { "sh", "-c", '"$0" frames=4 &', exe }, all).frames == 3)]],
      plugin = [[fg.run(fg.program { GAMES .. "/lookups", GAMES .. "/libgame_plugin.so" }, few):budget(KNOWN)]],
      params = [[local loaded = game("load={n}", { params = { n = 1 } })
        assert(fg.sweep(loaded, { n = { 2, 5 } }, few)[2]:stat("world", "triangles") == 20)
        assert(fg.fit(loaded, { n = { max = 4 } }, { world = { triangles = 13 } }, few) == 3)]],
    }
    local results = support.results(folder, 0)
    assert.not_matches("alternate", support.warnings(results.contexts))
  end)

  it("do not stall when several threads reach their first frame together", function()
    local body =
      [[for _ = 1, 8 do fg.run(game("frames=4 threads=8", { timeout = "30s" }), all) end]]
    local folder <close> = support.tests { t = body }
    assert.equal(8, #support.results(folder, 0).t.runs)
  end)

  it("give the driver the time that it takes to make mipmaps", function()
    local folder <close> = cli.folder {}
    local command = "%s $FG profile --frames 6 -- %s/passes mipmaps"
    local output = folder:expect(command:format(cli.LLVMPIPE, support.games), 0, "bound by the")
    assert.not_matches("bound by the program", output)
    assert.not_matches("own code", output)
  end)

  it("come with warnings where they could mislead", function()
    local folder <close> = support.tests {
      plain = [[fg.run(game "load=40", { frames = 12, warmup = 1 })]],
      thinks = [[fg.run(game "think=20000", few)]],
      blits = [[fg.run(game("blits", { GAMES .. "/passes" }), few)]],
      paced = [[fg.run(game "pace=30", { frames = 240, warmup = 1, size = { 9, 9 } })]],
      other = [[fg.run(game("", { env = { force_gl_renderer = "Other GPU" } }), few):budget { frame = fg.per_device { other = "1s" } }]],
      untimed = support.with_gles [[local run = fg.run(game("es", { env = { MESA_EXTENSION_OVERRIDE = "-GL_EXT_disjoint_timer_query" } }), few)
        assert(not run:has "frame")
        assert(run:stat("shadows", "draw_calls") == 6)]],
    }
    local results, output = support.results(folder, 0, cli.LLVMPIPE)
    assert.not_matches("refresh", support.warnings(results.plain))
    assert.not_matches("unchecked", support.warnings(results.plain))
    assert.matches("world spends .* in the program's own code", support.warnings(results.thinks))
    assert.not_matches("own code", support.warnings(results.blits))
    assert.matches("30 Hz refresh interval", support.warnings(results.paced))
    assert.matches("chooses its own size", support.warnings(results.paced))
    assert.equal("async", results.other.runs[1].timer)
    assert.matches("timer unchecked", output)
    if results.untimed then
      assert.matches("no timestamps", support.warnings(results.untimed))
    end
  end)

  it("have the driver's memory figure for the program's process", function()
    local folder <close> = support.tests {
      memory = [[local script = 'cp -r proc/100 proc/$$; exec "$0"'
        local program = fg.program { "sh", "-c", script, GAMES .. "/egl_game", env = { force_gl_renderer = "AMD Radeon" } }
        fg.run(program, few):budget { frame = { memory_driver = fg.between("67.5 MiB", "68.5 MiB") } }]],
    }
    folder:expect(("cp -r %s/tests/memory/proc ."):format(cli.quote(cli.root)), 0)
    local results = support.results(folder, 0, "FRAMEGATE_PROC=proc")
    assert.equal("fdinfo", results.memory.runs[1].driver_memory.source)
  end)

  it("are found under the host's PID, where the host's /proc is mounted", function()
    local folder <close> = support.tests {
      memory = [[local program = fg.program { "sh", "start.sh", GAMES .. "/egl_game", env = { force_gl_renderer = "AMD Radeon" } }
        fg.run(program, few):budget { frame = { memory_driver = fg.between("67.5 MiB", "68.5 MiB") } }]],
    }
    -- On the host, the program is 100, and its own number is another process's.
    folder:write(
      "start.sh",
      [[cp -r proc/300 proc/$$
      sed 's/^[0-9]*/100/' /proc/$$/stat > proc/100/stat
      printf 'Name:\tgame\nNSpid:\t100\t%s\n' $$ > proc/100/status
      exec "$1"]]
    )
    folder:expect(
      ("cp -r %s/tests/memory/proc . && ln -s 500 proc/self"):format(cli.quote(cli.root)),
      0
    )
    support.results(folder, 0, "FRAMEGATE_PROC=proc")
  end)
end)

describe("framegate profile --", function()
  local GAME = " -- " .. cli.quote(support.games .. "/egl_game")

  it("shows the tree, and writes every report", function()
    local folder <close> = cli.folder()
    local command =
      "$FG profile --frames all --warmup 2 --start world --delimiter glfinish --out out --record s.db"
    folder:expect(
      command .. GAME .. " loading=5 frames=12 finish",
      0,
      "egl_game: 5 frames at 64x64",
      "light 2",
      "glDrawArrays",
      "bound by the"
    )
    local schema = cli.quote(cli.root .. "/schema/results.schema.json")
    folder:expect("/usr/bin/python3 -m jsonschema -i out/results.json " .. schema, 0)
    folder:expect("cat out/*.html", 0, "light 2")
    folder:expect("$FG summary s.db", 0, "egl_game")
  end)

  it("hands over arguments byte for byte, and through no shell", function()
    local folder <close> = cli.folder()
    local word = "$(touch hacked) *; \xFF {x}"
    folder:expect(
      [[$FG profile -- sh -c 'printf "%s|" "$@" > seen' - --frames '' -- ]] .. cli.quote(word),
      3
    )
    assert.equal("--frames||--|" .. word .. "|", folder:read "seen")
    assert.is_nil(folder:read "hacked")
  end)

  it("refuses what makes no sense", function()
    local folder <close> = cli.folder()
    folder:expect("$FG profile list" .. GAME, 2, "either a scene")
    folder:expect("$FG profile glxgears fast", 2, "goes after --")
    folder:expect("$FG profile list --start x", 2, "for a program")
    folder:expect("$FG profile list --frames all", 2, "is for programs")
  end)
end)

describe("--strict", function()
  it("fails a program that drew nothing, and one whose timer is unchecked", function()
    local folder <close> = support.tests {
      blank = [[fg.run(game "loading=99", few):budget { frame = "9s" }]],
      draws = [[fg.run(game "", few):budget { frame = "9s" }]],
      other = [[fg.run(game("", { env = { force_gl_renderer = "Other GPU" } }), few):budget { frame = "9s" }]],
    }
    folder:expect(cli.LLVMPIPE .. " $FG test --strict --json r.json", 1)
    local blank, draws, other = table.unpack(folder:json("r.json").tests)
    assert.matches("it drew nothing", blank.stop.message)
    assert.equal("passed", draws.status)
    assert.matches("its timer is unchecked", other.stop.message)
  end)
end)
