-- The commands, flags and environment variables of 0.1.0.

local cli = require "tests.cli.support"
local release = require "tests.release.support"

local RUN = [[ --frames=3|all --warmup=0 --size=64x48 --set=a=1 --timer=auto|async|serial --pipeline
  --timeout=30|30s --commit=abc ]]
local DEVICE = " --platform=egl|glfw|sdl --device=0|llvmpipe --require-gpu "
local OUTPUT = [[ --json=f --junit=f --markdown=f --html=f --csv=f --trace=f --google-benchmark=f
  --bencher=f --action-benchmark=f --out=d --record=f ]]
local AGAINST = " --against=main --max-regression=3%|3 --min-delta=20us --fail-on-removed "

-- A flag that takes a value has all its choices here, or an example of each form.
local COMMANDS = {
  test = [[--filter=a --tag=a --test=a --shard=1/2 --update-images --list --watch --fail-on-skip
    --device-key=a --compare-time=60]] .. AGAINST .. RUN .. DEVICE .. OUTPUT,
  profile = "--start=a --delimiter=swap|glFinish|glFlush --image=f.png --suggest"
    .. RUN
    .. DEVICE
    .. OUTPUT,
  view = [[--size=64x48 --set=a=1 --timer=auto|async|serial --budget=frame=4ms --frames=3
    --image=f.png --out=d --timeout=30 --platform=glfw|sdl --require-gpu]],
  sweep = "--memory=1GiB" .. RUN .. DEVICE .. OUTPUT,
  fit = "--budget=frame=4ms" .. RUN .. DEVICE .. OUTPUT,
  report = "--invocation=1" .. AGAINST .. OUTPUT,
  summary = "--invocation=1 --last=1",
  dump = "--invocation=1 --all --format=csv|json --samples",
  history = "--metric=cpu --statistic=p95 --filter=a --device=a --timer=async|serial --last=1 --list",
  scenes = "",
  counters = "--all",
  devices = "--platform=egl|glfw|sdl",
  doctor = DEVICE,
  processes = "",
  memory = "",
  init = "",
  completion = "",
}

describe("the command line of 0.1.0", function()
  for command, flags in pairs(COMMANDS) do
    it("has " .. command .. " and its flags", function()
      local folder <close> = cli.folder()
      folder:expect(("$FG %s -h"):format(command), 0, "Usage: framegate " .. command)
      release.expect_flags(folder, command, "--help " .. flags)
    end)
  end

  it("checks flags before --help, which the tests above rest on", function()
    local folder <close> = cli.folder()
    for _, wrong in ipairs { "--no-such-flag", "--list=1", "--frames", "--timer=sundial" } do
      folder:expect(("$FG test %s --help"):format(wrong), 2)
    end
  end)

  it("has its help, its version and its completion scripts", function()
    local folder <close> = cli.folder()
    folder:expect("$FG -h && $FG --help", 0, "Usage: framegate")
    assert.matches("^framegate %d+%.%d+%.%d+", folder:expect("$FG --version", 0))
    for _, shell in ipairs { "bash", "zsh", "fish" } do
      folder:expect("$FG completion " .. shell, 0, "require-gpu")
    end
  end)

  it("takes scenes, values and ranges as arguments", function()
    local folder <close> = cli.folder()
    local quick = " --frames 2 --warmup 0 --size 16x16 --timer serial --json r.json"
    folder:expect("$FG profile overdraw" .. quick, 0, "layers")
    folder:expect("$FG sweep overdraw layers=1,2 loops=1,2" .. quick, 0)
    assert.equal(4, #folder:json("r.json").tests[1].runs)
    folder:expect("$FG fit overdraw layers=1..2 --budget frame=10s" .. quick, 0, "layers")
  end)
end)

-- library_spec.lua has FRAMEGATE_CAPTURE.
describe("the environment variables of 0.1.0", function()
  local FAILS = 'fg.test("fails", function() fg.record("a", 2, { limit = 1 }) end)'

  it("name the commit", function()
    local folder <close> = cli.with_test(FAILS)
    local commit = ("12"):rep(20)
    for _, name in ipairs { "GITHUB_SHA", "CI_COMMIT_SHA" } do
      local command = "unset GITHUB_SHA CI_COMMIT_SHA; %s=%s $FG test --json r.json"
      folder:expect(command:format(name, commit), 1)
      assert.equal(commit, folder:json("r.json").invocations[1].commit.id, name)
    end
  end)

  it("ask for GitHub's annotations, with paths from its workspace", function()
    local folder <close> = cli.folder { ["perf/a_test.lua"] = cli.PRELUDE .. FAILS }
    local command = "export GITHUB_ACTIONS=true GITHUB_WORKSPACE=$PWD; cd perf && $FG test"
    folder:expect(command, 1, "::error file=perf/a_test.lua")
  end)

  it("turn colour off", function()
    local folder <close> = cli.with_test(FAILS)
    local on_terminal = [[ TERM=xterm script -qec '$FG test' /dev/null]]
    folder:expect("NO_COLOR=" .. on_terminal, 1, "\27[")
    assert.not_matches("\27%[%d+m", folder:expect("NO_COLOR=1" .. on_terminal, 1, "FAIL"))
  end)

  it("name another /proc", function()
    local folder <close> = cli.folder {
      ["proc/7/stat"] = "7 (a-made-up-game) S" .. (" 1"):rep(49) .. "\n",
      ["proc/7/fdinfo/3"] = "drm-driver:\tamdgpu\ndrm-client-id:\t1\ndrm-memory-vram:\t4096 KiB\n",
    }
    folder:expect("FRAMEGATE_PROC=proc $FG processes", 0, "a-made-up-game")
  end)

  it("name another /sys", function()
    local folder <close> = cli.with_test [[fg.test("scaled", function()
      local run = fg.run(tiny, quick)
      print(("ratio %.3f"):format(run:stat("frame", "cpu_load_scaled") / run:stat("frame", "cpu_load")))
    end)]]
    folder:write("devices/system/cpu/cpu0/cpufreq/scaling_cur_freq", "123000\n")
    folder:write("devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq", "1000000\n")
    folder:expect("FRAMEGATE_SYS=$PWD $FG test", 0, "ratio 0.123")
  end)
end)
