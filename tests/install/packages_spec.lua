local cli = require "tests.cli.support"
local install = require "tests.install.support"
local recipe_scripts = require "tests.cli.docs.recipe_scripts"

local function scripts_of(file_name)
  return recipe_scripts("docs/runners.md", file_name)
end

describe("the packages", function()
  local folder
  setup(function()
    folder = cli.folder()
    folder:expect("cpack -B . --config " .. install.build .. "/CPackConfig.cmake", 0)
    folder:expect("mv framegate-*.tar.gz framegate.tar.gz", 0)
  end)
  teardown(function()
    local _ <close> = folder
  end)

  it("the .deb names what it needs, and runs the main job", function()
    folder:expect("dpkg-deb -f framegate_*.deb Depends", 0, "libegl1", "liblua5.4", "libjansson")
    folder:expect("dpkg-deb -x framegate_*.deb deb", 0)
    install.main_job(folder, "deb/usr")
  end)

  it("the tarball runs the main job", function()
    folder:expect("mkdir tar && tar -xzf framegate.tar.gz -C tar --strip-components=1", 0)
    install.main_job(folder, "tar")
  end)

  -- The device is a software renderer, so the scripts lose --require-gpu.
  local function project_with(scripts, tests)
    local project = cli.folder { ["perf/a_test.lua"] = cli.PRELUDE .. tests }
    for index, script in ipairs(scripts) do
      project:write(index .. ".sh", (script:gsub("%-%-require%-gpu", "")))
    end
    return project, ("export FRAMEGATE_URL=file://%s/framegate.tar.gz; "):format(folder.path)
  end
  local PASSES = [[fg.test("passes", function() fg.run(tiny, quick):budget { frame = "9s" } end)]]

  it("the GitHub recipe retries a crash but no failure, and merges the shards", function()
    local project <close>, shell =
      project_with(scripts_of ".github/workflows/perf.yml", PASSES .. [[
        fg.test("crashes, then fails", function()
          os.execute "echo >> attempts"
          if #io.open("attempts"):read "a" == 1 then os.execute "kill -SEGV $PPID" end
          assert(false, "over budget")
        end)]])
    project:expect(shell .. "bash -e 1.sh", 0)
    local statuses = project:expect(
      "for i in 1 2; do GITHUB_ACTIONS=true SHARD=$i bash -e 2.sh >>log 2>&1; echo exit $?; done",
      0
    )
    assert.not_matches("::error", project:read "log")
    assert.matches("exit 0", statuses)
    assert.matches("exit 1", statuses)
    assert.equal("\n\n", project:read "attempts")
    project:expect(shell .. "bash -e 3.sh", 0)
    project:write("summary", "Built in 3 s")
    local merge = "GITHUB_ACTIONS=true GITHUB_STEP_SUMMARY=summary bash -e 4.sh"
    project:expect(merge, 1, "1 passed, 1 failed", "::error")
    assert.matches("over budget", project:read "summary")
    assert.equal("Built in 3 s\n\n" .. project:read "report/summary.md", project:read "summary")
  end)

  it("the Docker recipe fails with its tests, and names their commit", function()
    local manual <close> = assert(io.open "docs/runners.md")
    local script = manual:read("a"):match "```sh\n(docker build.-)```"
    local project <close> = project_with({ script }, PASSES:gsub("9s", "1ns"))
    -- What follows the image's name runs here, and only the tests.
    local stand_ins = [[
      docker() { case "$*" in *" test "*) while [ "$1" != test ]; do shift; done; "$FG" "$@";; esac; }
      git() { echo c0ffee; }
      . ./1.sh]]
    project:expect(stand_ins, 1, "1 failed")
    assert.equal("c0ffee", project:json("shards/1/results.json").invocations[1].commit.id)
  end)

  it("the GitLab recipe merges the shards", function()
    local project <close>, shell =
      project_with(scripts_of ".gitlab-ci.yml", PASSES .. PASSES:gsub("passes", "also"))
    project:expect(shell .. "bash -e 1.sh", 0)
    for shard = 1, 2 do
      project:expect(("CI_NODE_INDEX=%d CI_NODE_TOTAL=2 bash -e 2.sh"):format(shard), 0, "1 passed")
    end
    project:expect("bash -e 3.sh", 0, "2 passed")
    assert.matches('tests="2"', project:read "report/junit.xml")
  end)
end)
