-- `framegate bisect` on real repositories. Only counts of draws are judged, so no verdict is chance.

local new_project = require "tests.cli.base.project"
local support = require "tests.cli.support"

-- The files `a` and `b` hold numbers of draws, which the build multiplies into `out`.
local TEST = support.PRELUDE
  .. [[
local function scene(name, draws)
  return fg.scene { name = name, setup = tiny.setup, frame = function(s) for _ = 1, draws do paint(s) end end }
end
local options = { frames = 2, warmup = 1, size = { 16, 16 } }
fg.test("grows", function() fg.run(scene("game", io.open(os.getenv "GAME" .. "/out"):read "n"), options) end)
]]
local STEADY = [[
fg.test("steady", function() io.open(os.getenv "LOG", "a"):write("ran\n"):close() end)
]]

local BISECT = [[export GAME=$PWD LOG=$top/log LP_NUM_THREADS=0
bisect() { "$FG" bisect "$@" --timer serial --max-regression 10000000% --gate draw_calls=+15% \
  --build 'test ! -e broken && echo $(($(cat a) * $(cat b))) > out'; }
]]

local function project_with(commits)
  local project = new_project()
  project.folder:write("game/perf/a_test.lua", TEST .. STEADY)
  project:expect("put a 10; put b 1; save start; git tag good\n" .. commits)
  return project
end

describe("bisect", function()
  it("that is killed leaves the comparison of the ends, and not the last pass", function()
    local project <close> = project_with "put kill 1; save one; rm kill; put a 20; save two"
    project.folder:write(
      "run",
      [[echo $$ >"$HOME/pid"; exec "$FG" bisect good perf --json ../r.json --timer serial \
        --max-regression 10000000% --gate draw_calls=+15% \
        --build 'cp a out; test ! -e kill || kill -KILL $(cat "$HOME/pid")']]
    )
    project:expect(BISECT .. '"$FG" test perf --filter steady --json ../r.json; sh ../run', 137)
    project:expect('"$FG" report ../r.json', 1, "incomplete", "FAIL")
  end)

  it("steps round a commit that does not build, and leaves the checkout alone", function()
    local project <close> = project_with [[
      put broken 1; save one; rm broken; save two
      put a 20; save "$(printf '%%s \033[31m$(touch x)')"; git tag guilty
      put a 99; put untracked 1]]
    local state = "find . -type f -exec cksum {} + | sort"
    local before = project:expect(state)
    local output = project:expect(
      BISECT .. "bisect good perf --json ../r.json",
      1,
      "\nfirst bad commit: " .. project:id "guilty" .. "\n",
      "cannot be measured: --build failed",
      "game: frame draw_calls +100",
      "[31m$(touch x)",
      "not the changes in the working tree"
    )
    assert.is_nil(output:find "\27")
    assert.is_nil(output:find "spread")
    assert.equal(1, select(2, output:gsub("the draws of frame", ""))) -- for the answer, not the ends
    assert.equal(before, project:expect(state))
    assert.equal(project:id "guilty", project.folder:json("r.json").invocations[1].commit.id)
    -- Only between the ends: alone, and for the list of the old side's runs.
    assert.equal("ran\nran\n", project.folder:read "log")
  end)

  it("follows a merge into its branch, and tells of later growth", function()
    local project <close> = project_with [[
      git checkout -qb side; put a 20; save slow; git checkout -q main
      git merge -q --no-ff side -m joined; put b 2; save later]]
    local found = "first bad commit: " .. project:id "side"
    project:expect(BISECT .. "cd perf; bisect good..main", 1, found, "merged by", "is spread over")
  end)

  it("does not blame a commit that was reverted, or mended by hand", function()
    local project <close> = project_with [[
      put a 20; save first; put b 3; save guilty; git tag guilty
      git revert --no-edit HEAD~1; git tag reverted
      put a 30; save second; save idle; save idle; put a 11; save mended; put b 9; save last]]
    local undone = "first regressed too, but " .. project:id("reverted"):sub(1, 10) .. " undid that"
    local found = "first bad commit: " .. project:id "guilty"
    project:expect(BISECT .. "bisect good..reverted", 1, found, undone)
    found = "first bad commit: " .. project:id "HEAD"
    project:expect(BISECT .. "bisect reverted", 1, found, "second regressed too")
  end)

  it("says which runs the good end lacks", function()
    local project <close> = project_with [[
      sed 's/"grows"/"added"/' perf/a_test.lua > perf/b_test.lua; save added]]
    project:expect(BISECT .. "bisect good", 0, 'lacks the run "game", which may have regressed')
  end)

  it("exits 0 if nothing regressed, and 3 with the range that it cannot narrow", function()
    local project <close> =
      project_with "save one; put broken 1; save two; put a 20; rm broken; save three"
    project:expect(BISECT .. "bisect good..HEAD~2", 0, "nothing regressed")
    local range = ("range left: %s..%s (2 commits)"):format(project:id "HEAD~2", project:id "HEAD")
    local output = project:expect(BISECT .. "bisect HEAD~2", 3, range, "two\n    --build failed")
    assert.is_nil(output:find "first bad")
    project:expect(BISECT .. "bisect good..HEAD~1", 3, "--build failed", "not known whether")
  end)

  it("refuses a range or a path that is wrong", function()
    local project <close> = project_with "save one; put new_test.lua ''"
    project:expect(BISECT .. "bisect nowhere", 2, '"nowhere" is no revision that this clone has')
    project:expect(BISECT .. "bisect HEAD..good", 2, "the older, good revision comes first")
    project:expect(BISECT .. "bisect HEAD", 2, "HEAD is the bad commit too")
    project:expect(BISECT .. "bisect good main", 2, '"main" is a revision, not a path')
    project:expect(BISECT .. "bisect good new_test.lua", 2, "has only the committed files")
    project:expect(BISECT .. "bisect good perf ..", 2, "is outside the repository")
  end)
end)
