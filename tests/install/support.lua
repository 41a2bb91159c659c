-- Installs the build under test, and runs the main job with what was installed.

local assert = require "luassert"
local cli = require "tests.cli.support"

local support = {}

support.build = cli.quote(cli.build)

--- A scratch folder whose "moved tree" was installed somewhere else.
function support.installed(files)
  local folder = cli.folder(files)
  folder:expect(
    "cmake --install " .. support.build .. " --prefix first && mv first 'moved tree'",
    0
  )
  return folder
end

--- In a new project, the starter passes and can fail, and an installed example passes.
function support.main_job(folder, prefix)
  local project <close> = cli.folder()
  local tree = cli.quote(folder.path .. "/" .. prefix)
  local framegate = tree .. "/bin/framegate "
  project:expect(framegate .. "init", 0, "perf/starter_test.lua")
  project:expect(framegate .. "test --json r.json", 0, "1 passed")
  assert.equal("passed", project:json("r.json").tests[1].status)
  project:expect(framegate .. "test --set layers=8", 1, "draw_calls")
  local example = tree .. "/share/framegate/examples/counts_test.lua"
  project:expect(framegate .. "test --frames 3 " .. example, 0, " passed")

  -- A program gets the installed library, or from an executable that is alone, its built-in copy.
  local game = (" profile --frames 3 --warmup 0 -- sh -c 'readlink -f $LD_PRELOAD > used; exec \"$0\"' %s/tests/programs/egl_game"):format(
    support.build
  )
  project:expect(framegate .. game, 0, "light 2")
  assert.matches(prefix .. "/lib/framegate/", project:read "used", 1, true)
  project:expect("cp " .. framegate .. "alone && ./alone" .. game, 0, "light 2")
end

return support
