local cli = require "tests.cli.support"
local support = require "tests.programs.support"

local LIBRARY = cli.quote(cli.framegate:match "(.*)/" .. "/libframegate-preload.so")
local GAMES = cli.quote(support.games)

--- A program that runs the game with its output going to a file.
local LOGGED = [[fg.program { "sh", "-c", 'exec "$0" %s > %s', GAMES .. "/egl_game", env = %s }]]

describe("the preloaded library", function()
  if cli.is_sanitized then
    it("is under the sanitizers, as the clock is, even in a program that is not", function()
      local folder <close> = cli.folder()
      for _, library in ipairs { LIBRARY, (LIBRARY:gsub("preload%.so", "clock.so")) } do
        folder:expect("nm -D " .. library, 0, "U __asan_report_store", "U __ubsan_handle_")
      end
      folder:expect("$FG profile -- sh -c 'LD_DEBUG=bindings ls 2> bound'", 3)
      assert.matches("file ls [^\n]*libclang_rt%.asan[^\n]*`malloc'", folder:read "bound")
    end)
  else
    it("needs libc alone, and exports only hooks and its entry points", function()
      local folder <close> = cli.folder()
      local needed = "objdump -p " .. LIBRARY .. " | awk '/NEEDED/ { print $2 }'"
      assert.equal("libc.so.6\n", folder:expect(needed, 0))
      local others = "nm -D --defined-only "
        .. LIBRARY
        .. " | awk '$3 !~ /^e?gl[A-Z]/ { print $3 }'"
      assert.equal(
        "dlsym\nframegate_handover\nframegate_negotiate_layer\n",
        folder:expect(others, 0)
      )
    end)
  end

  it("makes no symbol appear, and leaves dlerror as it would be", function()
    local folder <close> = cli.folder()
    local plain = folder:expect(
      GAMES .. "/lookups",
      0,
      "default glDrawArrays: missing, error",
      "local eglSwapBuffers: found, no error"
    )
    folder:expect("$FG profile -- sh -c '\"$0\" > seen' " .. GAMES .. "/lookups", 3)
    assert.equal(plain, folder:read "seen")
  end)

  for driver, environment in pairs { llvmpipe = cli.LLVMPIPE, zink = cli.ZINK } do
    it("leaves pictures, state, errors and queries alone on " .. driver, function()
      local kinds, bodies =
        {
          core = "",
          es = support.with_gles "MESA_GLES_VERSION_OVERRIDE=2.0",
          old = "MESA_GL_VERSION_OVERRIDE=2.1",
        }, {}
      for kind, version in pairs(kinds) do
        local program = LOGGED:format(
          "check frames=7 " .. kind,
          kind,
          "{" .. version:gsub("=(.*)", "='%1'") .. "}"
        )
        bodies[kind] = ("local run = fg.run(%s, all); assert(run.frames == 6); run:budget(KNOWN)"):format(
          program
        )
      end
      local folder <close> = support.tests(bodies)
      support.results(folder, 0, environment)
      for kind, version in pairs(kinds) do
        local alone = ("%s %s %s/egl_game check frames=7 %s 2>/dev/null"):format(
          environment,
          version,
          GAMES,
          kind
        )
        assert.equal(folder:expect(alone, 0, "checksum"), folder:read(kind))
      end
    end)
  end

  it("drops disjoint frames whoever reads the flag, notices a loss, and turns vsync off", function()
    if not cli.has_gles() then
      pending "the driver has no OpenGL ES"
    end
    local function faulty(fault, at)
      local env = ("{ LD_PRELOAD = GAMES .. '/libfaulty_gles.so', %s = %d }"):format(fault, at)
      return ("fg.run(%s, all)"):format(LOGGED:format("es disjoint frames=12", fault .. at, env))
    end
    local folder <close> = support.tests {
      DISJOINT_AT = faulty("DISJOINT_AT", 6),
      DISJOINT_AFTER = faulty("DISJOINT_AFTER", 6),
      lost = faulty("LOST_AT", 6),
    }
    local results = support.results(folder, 3, cli.LLVMPIPE)
    for _, fault in ipairs { "DISJOINT_AT", "DISJOINT_AFTER" } do
      local run = results[fault].runs[1]
      assert.same({ "disjoint", 11 }, { run.dropped[1].reason, run.frames + #run.dropped })
      assert.matches("the GPU's clock was disturbed", support.warnings(results[fault]))
      assert.matches("^swap interval 0\n.* 1 disjoint", folder:read(fault .. 6))
    end
    assert.matches("lost its device", results.lost.stop.message)
  end)
end)
