-- The commands and flags that 0.2.0 added.

local cli = require "tests.cli.support"
local release = require "tests.release.support"

local API = " --api=gl|vulkan "
local NEW_RUN = " --draws --compile-for=navi21" .. API
local RUN = NEW_RUN
  .. [[ --frames=3 --warmup=0 --size=64x48 --set=a=1 --timer=auto|async|serial --pipeline
  --timeout=30 --commit=abc --platform=egl|glfw|sdl --device=0 --require-gpu --json=f --junit=f
  --markdown=f --html=f --csv=f --trace=f --google-benchmark=f --bencher=f --action-benchmark=f
  --out=d --record=f ]]
local PROGRAM = " --start=a --delimiter=swap|glFinish|glFlush|submit|wait --clock=60fps "
local GATE = " --strict --accept=a|a=+10%|f.lua:a --gate=cpu|draw_calls=+0% --build=make "

local COMMANDS = {
  test = "--update-budgets --against=main...|main...HEAD" .. GATE .. NEW_RUN,
  bisect = [[--filter=a --tag=a --test=a --fail-on-skip --device-key=a --max-regression=3%
    --min-delta=20us --fail-on-removed --compare-time=60]] .. GATE .. RUN,
  profile = PROGRAM .. NEW_RUN,
  explain = "--section=a --compare-time=60" .. PROGRAM .. RUN,
  shaders = PROGRAM .. RUN,
  view = API,
  sweep = NEW_RUN,
  fit = NEW_RUN,
  report = "--accept=a|a=+10%",
  history = "--html=f",
  devices = API,
  doctor = API,
}

describe("the command line of 0.2.0", function()
  for command, flags in pairs(COMMANDS) do
    it("has " .. command .. " and its flags", function()
      local folder <close> = cli.folder()
      release.expect_flags(folder, command, "--help " .. flags)
    end)
  end

  it("lists the processes of a recording", function()
    local folder <close> = cli.folder()
    folder:expect("$FG processes " .. cli.quote(release.folder .. "/game.csv"), 0, "game.exe")
  end)
end)
