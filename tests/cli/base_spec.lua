-- The base of --against as git gives it: revisions, trailers, submodules and LFS files.
-- base_build_spec.lua has --build.

local new_project = require "tests.cli.base.project"

local function assert_has(text, part)
  assert.matches(part, text, 1, true)
end

local function advice_in(message)
  return (assert(message:match "run `(.-)`", message))
end

describe("git", function()
  it("works from a linked worktree's hook, and with a git folder elsewhere", function()
    local project <close> =
      new_project "git worktree add -q ../side; cd ../side; put work side; save side"
    project.folder:write(
      "game/.git/hooks/pre-commit",
      [[#!/bin/sh
      GIVEN=HEAD LOOK="work perf/a_test.lua" "$FG" test "$HOME/probe.lua"
      cd perf && "$FG" test --json "$HOME/hook.json"]]
    )
    local side = project:id "side"
    local in_hook, elsewhere = project:probe [[
      chmod +x .git/hooks/pre-commit
      (cd ../side; put work new; git commit -qam new)
      mv .git ../elsewhere
      GIT_DIR=../elsewhere GIT_WORK_TREE=. LOOK=work probe main]]
    assert.same({ side, "side" }, { in_hook.commit, in_hook.files.work })
    assert.truthy(in_hook.files["perf/a_test.lua"])
    local commit = project.folder:json("hook.json").invocations[1].commit
    assert.same({ id = side, subject = "side", dirty = true }, commit)
    assert.equal("old", elsewhere.files.work)
  end)

  it("runs no hook, and gives a whole base of a sparse checkout", function()
    local project <close> = new_project [[
      put assets/deep/rock rock; save assets
      git sparse-checkout set --sparse-index perf; test ! -e assets
      put .git/hooks/post-index-change "#!/bin/sh
        touch $top/hooked"
      chmod +x .git/hooks/post-index-change
      git config core.fsmonitor "$PWD/.git/hooks/post-index-change"]]
    local base = project:probe "LOOK=assets/deep/rock probe HEAD; $FG test perf --json ../r.json"
    assert.equal("rock", base.files["assets/deep/rock"])
    project:expect "test ! -e assets; test ! -e ../hooked; git status; test -e ../hooked"
  end)

  it("has its errors passed on, also where results would lack their commit", function()
    local project <close> = new_project()
    local causes = {
      ["GIT_TEST_ASSUME_DIFFERENT_OWNER=1"] = "safe.directory",
      ["PATH=/nowhere"] = "is it installed?",
    }
    for variable, cause in pairs(causes) do
      project:expect(variable .. " $FG test --against main", 2, cause)
      project:expect(variable .. " $FG test --json ../r.json", 0, "name no commit", cause)
    end
    assert.not_matches("warning: the results", project:expect "rm -rf .git; $FG test --json r.json")
  end)
end)

describe("a merge base and its trailers", function()
  local project
  lazy_setup(function()
    project = new_project [[
      save "merged long ago

Framegate-Accept: old"
      save fork; git tag fork
      git checkout -qb change
      save "one

Framegate-Accept: glow=+10%
framegate-accept: a long
  name"
      save "Framegate-Accept: only a subject"
      git checkout -q main; put work later; save later; save latest
      git checkout -qb merge; git merge -q --no-edit change; git checkout -q change]]
  end)
  lazy_teardown(function()
    local _ <close> = project
  end)

  it("are found from the branch, and from a CI service's merge commit", function()
    local short, long, merged = project:probe [[
      LOOK=work probe main...; probe main...HEAD
      git worktree add -q ../merge merge; cd ../merge; probe main...]]
    local fork, commit = project:id "fork", project:id("change~1"):sub(1, 7)
    assert.same({ fork, fork, project:id "main" }, { short.commit, long.commit, merged.commit })
    assert.equal("old", short.files.work)
    assert.equal(("the merge base with main (%s)"):format(fork:sub(1, 10)), short.label)
    local subject =
      { value = "only a subject", commit = project:id("change"):sub(1, 7), misplaced = true }
    local trailers = {
      subject,
      { value = "glow=+10%", commit = commit },
      { value = "a long name", commit = commit },
    }
    assert.same(trailers, short.trailers)
    assert.same(trailers, merged.trailers)
    project:expect("$FG test --against main...fork", 2, "write main...")
  end)

  it("come with a fetch that works, in a shallow clone", function()
    local fetches = {
      no_branch = "",
      no_history = "git fetch -q --depth 1 origin main:refs/remotes/origin/main",
    }
    for name, fetch in pairs(fetches) do
      local clone = ('git clone -q --depth 1 "file://$PWD" ../%s; cd ../%s\n'):format(name, name)
      local refused = project:probe(clone .. fetch .. "\nprobe origin/main...")
      assert.equal("error", refused.status)
      local mended = project:probe(
        ("cd ../%s; %s; probe origin/main..."):format(name, advice_in(refused.problem))
      )
      assert.equal(project:id "fork", mended.commit)
    end
  end)

  it("never revive a trailer that a shallow base hides as merged", function()
    local base = project:probe [[
      git clone -q --single-branch "file://$PWD" ../cut; cd ../cut
      git fetch -q --depth 1 origin main:refs/remotes/origin/main
      git log origin/main..HEAD | grep -q "Accept: old"
      probe origin/main]]
    local subject =
      { value = "only a subject", commit = project:id("change"):sub(1, 7), misplaced = true }
    assert.same({ subject }, base.trailers)
    assert_has(base.said, "trailers may be missed")
  end)
end)

describe("a trailer", function()
  it("lapses while its commit is reverted, by itself or with its merge", function()
    local project <close> = new_project [[
      git checkout -qb change; put work new; save "one

Framegate-Accept: t"]]
    local reverted, restored, unmerged = project:probe [[
      git revert --no-edit HEAD; probe main
      git revert --no-edit HEAD; probe main
      git checkout -qb merged main; git merge -q --no-ff --no-edit change~2
      git revert --no-edit -m 1 HEAD; probe main]]
    assert.same({ {}, {} }, { reverted.trailers, unmerged.trailers })
    assert.equal("t", restored.trailers[1].value)
  end)

  it("above another paragraph accepts nothing, and gets a warning", function()
    local project <close> = new_project [[
      git checkout -qb change; put perf/a_test.lua 'require("framegate").test("u", print)'
      save "one

Framegate-Accept: t

More prose."]]
    local command = "$FG test perf --against main --fail-on-removed"
    project:expect(command, 1, "was removed", "only in the message's last paragraph")
  end)
end)

describe("submodules", function()
  local project
  lazy_setup(function()
    project = new_project [[
      git init -q ../inner; (cd ../inner; put glow old; save old)
      git init -q ../lib; (cd ../lib; git submodule add -q ../inner; put top old; save old)
      git submodule add -q ../lib; git submodule update -q --init --recursive
      ln -s lib/top link; save lib
      (cd ../inner; put glow new; save new)
      (cd ../lib; git -C inner pull -q; put top new; save new)
      git checkout -qb change; git -C lib pull -q; git -C lib submodule update -q; save update
      git checkout -qb removed; git rm -q lib; save removed]]
  end)
  lazy_teardown(function()
    local _ <close> = project
  end)

  local function clone(name, options)
    return ([[
      git clone -q --depth 1 %s "file://$top/game" ../%s; cd ../%s
      git fetch -q --no-recurse-submodules origin main:main
    ]]):format(options, name, name)
  end
  local PROBE = '\nLOOK="lib/top lib/inner/glow link perf/../lib/no/such library work" probe main'

  it("are gaps until the advised fetches are run, nested ones too", function()
    local base =
      project:probe(clone("ci", "-b change --recurse-submodules --shallow-submodules") .. PROBE)
    local reason = base.gaps[1].reason
    assert.same({ { path = "lib", reason = reason } }, base.gaps)
    local touched = { "lib/top", "lib/inner/glow", "link", "perf/../lib/no/such" }
    for _, path in ipairs(touched) do
      assert.equal(reason, base.gap_at[path], path)
    end
    assert.is_nil(base.gap_at.library or base.gap_at.work)

    base = project:probe("cd ../ci; " .. advice_in(reason) .. " --no-recurse-submodules" .. PROBE)
    assert.same({ "old", "lib/inner" }, { base.files["lib/top"], base.gaps[1].path })
    base = project:probe(
      "cd ../ci; git config submodule.recurse true; " .. advice_in(base.gaps[1].reason) .. PROBE
    )
    assert.same({ "old", {} }, { base.files["lib/inner/glow"], base.gaps })
    assert.equal("new", project:expect "cd ../ci; git status --porcelain; cat lib/inner/glow")
  end)

  it("are no gap if the new side has not checked them out either", function()
    local base = project:probe(clone("plain", "-b change") .. PROBE)
    assert.same({ {}, {} }, { base.gaps, base.gap_at })
  end)

  it("that the change removed are still copied, or fetched from their URL", function()
    assert.equal("old", project:probe(PROBE).files["lib/inner/glow"])
    local base = project:probe(clone("fresh", "-b removed") .. PROBE)
    base = project:probe("cd ../fresh; " .. advice_in(base.gaps[1].reason) .. PROBE)
    assert.equal("old", base.files["lib/top"])
    base = project:probe(
      [[
      cd ../fresh; git remote set-url origin https://ci:secret@example.invalid/team/game.git]]
        .. PROBE
    )
    assert_has(base.gaps[1].reason, "'https://example.invalid/team/inner'")
  end)

  it("whose files cannot be copied are gaps", function()
    local base = project:probe([[
      git clone -q -b change --recurse-submodules "$PWD" ../broken; cd ../broken; git branch -q main origin/main
      blob=$(git -C lib rev-parse HEAD~1:top | sed 's|..|&/|')
      rm .git/modules/lib/objects/$blob]] .. PROBE)
    assert_has(base.gap_at["lib/top"], "could not be copied; git says")
  end)
end)

describe("LFS files", function()
  local project
  lazy_setup(function()
    project = new_project [[
      git lfs install >/dev/null; git lfs track '*.bin' >/dev/null
      put changed.bin old; put same.bin same; save assets
      git checkout -qb change; put changed.bin new; save change]]
  end)
  lazy_teardown(function()
    local _ <close> = project
  end)
  local WHOLE = { ["changed.bin"] = "old", ["same.bin"] = "same" }
  local LOOK = 'export LOOK="changed.bin same.bin"\n'
  local function clone(name)
    return (LOOK .. 'git clone -q "file://$PWD" ../%s; cd ../%s\n'):format(name, name)
  end

  it("are downloaded, or taken from the store, even with no git-lfs", function()
    local downloaded, skipped, without = project:probe(clone "whole" .. [[
      probe origin/main
      GIT_LFS_SKIP_SMUDGE=1 probe origin/main
      mkdir ../bin; for name in git cp sha256sum; do ln -s "$(command -v $name)" ../bin; done
      PATH=$top/bin probe origin/main]])
    for _, base in ipairs { downloaded, skipped, without } do
      assert.same({ WHOLE, {} }, { base.files, base.gaps })
    end
  end)

  it("are gaps if their content is nowhere at hand, until the advised fetch", function()
    local skipped, failed = project:probe(clone "ci" .. [[
      rm -rf .git/lfs/objects
      GIT_LFS_SKIP_SMUDGE=1 probe origin/main
      mkdir ../empty; git init -q --bare ../empty; git config lfs.url "file://$top/empty"
      probe origin/main; git config --unset lfs.url]])
    for _, base in ipairs { skipped, failed } do
      assert.equal("same", base.files["same.bin"], base.problem)
      assert.same({ ["changed.bin"] = base.gaps[1].reason }, base.gap_at)
    end
    local fetch = advice_in(skipped.gaps[1].reason)
    local mended =
      project:probe(LOOK .. "cd ../ci; " .. fetch .. "; GIT_LFS_SKIP_SMUDGE=1 probe origin/main")
    assert.same(WHOLE, mended.files)
  end)

  it("are no gap if the new side has pointers too, but are one in a folder", function()
    local both, folder = project:probe("export GIT_LFS_SKIP_SMUDGE=1; " .. clone "pointers" .. [[
      probe origin/main; cd ../game; probe ../pointers]])
    assert.same({}, both.gaps)
    assert_has(folder.gap_at["same.bin"], "git lfs pull")
  end)
end)
