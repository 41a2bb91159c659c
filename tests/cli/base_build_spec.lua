-- --build: where the command runs, and when the built base is reused.

local new_project = require "tests.cli.base.project"
local recipe_scripts = require "tests.cli.docs.recipe_scripts"
local support = require "tests.cli.support"

-- It counts its runs, and records its folder as a real build does.
local COUNTED =
  [[export LOOK=made BUILD='echo >> "$HOME/builds"; echo hidden; echo "$(cat work) $PWD" > made'
]]

local function builds(project)
  return #(project.folder:read "builds" or "")
end

local function cached(project)
  return tonumber(project:expect "ls ../cache/framegate/bases | wc -l")
end

describe("--build", function()
  it("runs once for a commit and a command, in the copy's final path", function()
    local project <close> = new_project "put work new"
    local first, second = project:probe(COUNTED .. "probe main; probe HEAD")
    assert.same({ true, true, 1 }, { first.built, second.built, builds(project) })
    assert.equal(("old %s\n"):format(second.root), second.files.made)
    assert.matches("^Building the base, main", first.said)
    assert.matches("^Reusing the built base, HEAD", second.said)
    local other_command, other_commit =
      project:probe(COUNTED .. 'BUILD="$BUILD # 2" probe main; save new; probe main')
    assert.matches("^old", other_command.files.made)
    assert.matches("^new", other_commit.files.made)
    assert.equal(3, builds(project))
    assert.not_matches("hidden", project:expect(COUNTED .. "save again; probe main"))
  end)

  it("is kept away from the user's checkout, even from a cache inside it", function()
    local project <close> = new_project()
    local base, refused = project:probe [[
      export XDG_CACHE_HOME=$PWD/.cache GITHUB_WORKSPACE=$top CI_PROJECT_DIR=$PWD GIT_DIR=$PWD/.git
      LOOK=made BUILD='echo "$GITHUB_WORKSPACE $CI_PROJECT_DIR" > made
        ! git rev-parse --git-dir && ! env -u GIT_CEILING_DIRECTORIES git log' probe main
      BUILD="cmake -S$PWD -B build" probe main]]
    assert.equal(("%s %s\n"):format(base.root, base.root), base.files.made)
    assert.equal("error", refused.status)
    assert.matches("which is the new side's", refused.problem)
  end)

  it("shows its output if it fails, which is exit 3, and keeps nothing", function()
    local project <close> = new_project()
    local command =
      "$FG test perf --against main --build 'echo one; echo two >&2; echo three; exit 7'"
    project:expect(command, 3, "exit status 7\none\ntwo\nthree")
    assert.equal(0, cached(project))
  end)

  it("can be interrupted or killed, and leaves no process and nothing to reuse", function()
    local project <close> = new_project()
    -- The build starts a daemon, and then sends the signal to its own framegate.
    project.folder:write(
      "run",
      [[echo $$ > "$HOME/framegate"; exec $FG test perf --against main --build '
        echo >> "$HOME/builds"; setsid sleep 60 & echo $$ $! > "$HOME/pids"
        kill -$SIGNAL $(cat "$HOME/framegate"); exec sleep $WAIT']]
    )
    project:expect("SIGNAL=TERM WAIT=60 sh ../run", 3, "interrupted by SIGTERM")
    project.folder:expect_gone "pids"
    assert.equal(0, cached(project))
    project:expect("SIGNAL=KILL WAIT=60 sh ../run", 137)
    project.folder:expect_gone "pids"
    assert.equal(1, cached(project))
    project:expect "$FG test perf"
    assert.equal(0, cached(project))
    project:expect("SIGNAL=0 WAIT=0 sh ../run || true", 0, "Built the base")
    project.folder:expect_gone "pids"
    assert.same({ 3, 1 }, { builds(project), cached(project) })
  end)

  it("builds once for shards that start together", function()
    local project <close> = new_project()
    local answers = {
      project:probe(COUNTED .. [[
      BUILD="sleep 1; $BUILD"
      for i in 1 2 3; do probe main > ../log$i & done; wait; cat ../log?]]),
    }
    assert.same({ 3, 1 }, { #answers, builds(project) })
    for _, base in ipairs(answers) do
      assert.equal(("old %s\n"):format(answers[1].root), base.files.made)
    end
  end)

  it("keeps four bases, those used last", function()
    local project <close> = new_project()
    project:probe(COUNTED .. [[
      for i in 1 2 3 4; do BUILD="$BUILD # $i" probe main; done
      for file in ../cache/framegate/bases/*/used; do put $file 1; done
      for i in 1 5 6 1; do BUILD="$BUILD # $i" probe main; done]])
    assert.same({ 6, 4 }, { builds(project), cached(project) })
  end)

  it("does not reuse a copy that lacks what the new side has", function()
    local project <close> = new_project [[
      git init -q ../lib; (cd ../lib; put top old; save old)
      git submodule add -q ../lib; save lib; git submodule deinit -q lib]]
    local _, without, with = project:probe(
      COUNTED .. "LOOK=lib/top; probe main; probe main; git submodule update -q --init; probe main"
    )
    assert.same({ {}, "old", 2 }, { without.files, with.files["lib/top"], builds(project) })

    local _, base = project:probe(COUNTED .. [[
      git update-index --cacheinfo "160000,$(git rev-parse HEAD | tr 0-9a-f 1),lib"; git commit -qm unknown
      LOOK="work made"; probe main; probe main]])
    assert.same({ 4, 1 }, { builds(project), cached(project) })
    assert.matches("will not be cached", base.said)
    assert.matches("made was built from an incomplete copy: .* submodule lib", base.gap_at.made)
    assert.is_nil(base.gap_at.work)
  end)

  it("builds a folder in place every time, and a revision without a cache", function()
    local project <close> = new_project "mkdir old; git archive main | tar -x -C old"
    local folder, _, uncached = project:probe(
      COUNTED
        .. [[
      BUILD="$BUILD; ! git rev-parse"; probe old; probe old; XDG_CACHE_HOME=$PWD/work probe main]]
    )
    assert.same({ true, 3 }, { folder.built, builds(project) })
    assert.equal(project.folder:read "game/old/made", folder.files.made)
    assert.matches("will not be cached", uncached.said)
    project:expect("test ! -e ../cache/framegate; test ! -e " .. uncached.root)
  end)
end)

describe("the pull-request recipes", function()
  -- A stand-in for the installed framegate: a software renderer, and wide limits for a tiny scene.
  local INSTALLED = [[#!/bin/sh
    for word; do shift; [ "$word" = --require-gpu ] || set -- "$@" "$word"; done
    exec "$FG" "$@" --min-delta 1s]]
  local TEST = [[fg.test("t", function()
    fg.run(tiny { n = tonumber(fg.file("../lights"):read()) }, quick):budget { frame = "9s" }
  end)]]

  it("annotate only the last attempt on GitHub", function()
    local folder <close> = support.folder {
      ["job.sh"] = recipe_scripts("docs/pull-requests.md", ".github/workflows/pull-request.yml")[2],
      ["a_test.lua"] = support.PRELUDE .. 'fg.test("t", function() assert(false, "too slow") end)',
      -- The first attempt finds no device.
      [".framegate/bin/framegate"] = [[#!/bin/sh
        [ "$1" = test ] || exec "$FG" "$@"
        mkdir tried && exec "$FG" test --out report --device voodoo
        exec "$FG" test --out report]],
    }
    local job = "chmod +x .framegate/bin/*; GITHUB_ACTIONS=true BUILD=true bash -e job.sh"
    local output = folder:expect(job, 1, "voodoo")
    assert.equal(1, select(2, output:gsub("::error", "")))
    assert.matches("::error[^\n]*too slow", output)
  end)

  it("build both sides, compare with the merge base, and write the comment", function()
    local project <close> = new_project()
    project.folder:write("game/perf/a_test.lua", support.PRELUDE .. TEST)
    project.folder:write("game/.framegate/bin/framegate", INSTALLED)
    project:expect [[
      chmod +x .framegate/bin/framegate; put work 1; save fork; git branch change; save later
      git clone -q -b change . ../ci]]
    local job = [[
      cd ../ci; export BUILD="cp work lights" GITHUB_BASE_REF=main CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main
      bash -e ../job.sh]]
    local label = "the merge base with origin/main"
    for _, file in ipairs { ".github/workflows/pull-request.yml", ".gitlab-ci.yml" } do
      project.folder:write("job.sh", recipe_scripts("docs/pull-requests.md", file)[2])
      project:expect("rm -rf ../ci/report\n" .. job, 0, label, "1 passed")
      assert.matches(label, project.folder:read "ci/report/summary.md", 1, true)
    end
  end)
end)

describe("a build that writes outside the base", function()
  it("leaves the runs that use its file uncompared, and is not kept", function()
    local project <close> = new_project "put ../prefix/work new"
    local test =
      [[fg.test("t", function() io.open("../../prefix/work"):close(); fg.run(tiny, quick) end)]]
    test = test:gsub("%.%./%.%.", project:expect 'printf %s "$top"')
    project.folder:write("game/perf/a_test.lua", support.PRELUDE .. test)
    local command =
      [[$FG test perf --against main --min-delta 1s --build 'cp -p work "$HOME/prefix"']]
    -- A run that does not use the file leaves the build in the cache.
    project:probe [[save test; BUILD='cp -p work "$HOME/prefix"' probe main]]
    project:expect(command, 3, "Reusing the built base", "--build wrote", "/prefix/work, outside")
    project:expect("put ../prefix/work new; " .. command, 3, "Building the base", "--build wrote")
    project:expect("$FG test perf --against main --min-delta 1s --build 'cp work made'", 0)
  end)
end)
