-- Whether `framegate bisect` finds a commit that adds 10% of work among 32, one of which does not
-- build, beside a bursty neighbour. TRIALS sets the number of histories.

local fg = require "framegate"
local loads = require "support.loads"
local shell = require "support.shell"
local stats = require "framegate.util.stats"

local TRIALS = tonumber(os.getenv "TRIALS") or 1
-- The width makes a frame long enough for 10% of it to be well over the timer's error.
local COMMITS, FRAMES, WIDTH = 32, 30, 256
local GIT = "git -c user.name=n -c user.email=n@example.org -c commit.gpgSign=false "

local function source(amount)
  local amounts = {}
  for frame = 1, 120 do
    amounts[frame] = amount
  end
  return loads[1].test_file(WIDTH, amounts)
end

--- The broken commit is one that the search meets. It is never the guilty one or its parent, since
--- nothing could then tell those two apart.
local function broken_for(guilty)
  return ({ [16] = 8, [17] = 24 })[guilty] or 16
end

--- Gives the guilty commit's id.
local function make_history(scratch, guilty)
  local id
  scratch:run "git init -q game"
  for number = 0, COMMITS do
    scratch:write("game/load.lua", source(number >= guilty and 1.1 or 1))
    local from = number == broken_for(guilty) and "missing.lua" or "load.lua"
    scratch:write("game/build.sh", ("cp %s load_test.lua"):format(from))
    scratch:run(("cd game && git add -A && %s commit -q --allow-empty -m %d"):format(GIT, number))
    id = number == guilty and scratch:run("git -C game rev-parse HEAD"):match "%x+" or id
  end
  return id
end

fg.test("a +10% commit among 32", { timeout = "600 min" }, function()
  shell.need "git"
  local _ <close> = shell.neighbour()
  local right, wrong, times = 0, 0, {}
  for trial = 1, TRIALS do
    local scratch <close> = shell.scratch()
    local guilty = math.random(COMMITS)
    local id = make_history(scratch, guilty)
    local command = "export XDG_CACHE_HOME=$PWD/cache; cd game; "
      .. "%s bisect HEAD~%d --build 'sh build.sh' --frames %d --warmup 10 %s 2>&1; true"
    local output, seconds =
      scratch:run(command:format(shell.framegate, COMMITS, FRAMES, shell.same_device()))
    local named = output:match "\nfirst bad commit: (%x+)"
    if named == id then
      right = right + 1
      print(
        ("commit %d, in %.0f s,%s"):format(guilty, seconds, output:match "\n ( against its [^\n]*)")
      )
    else
      wrong = wrong + (named and 1 or 0)
      print(("commit %d, %s, was not found:\n%s"):format(guilty, id, output))
    end
    times[trial] = seconds
  end
  fg.record("right", 100 * right / TRIALS, { unit = "%", limit = fg.at_least(90) })
  fg.record("wrong commits", wrong, { limit = 0 })
  fg.record("median time", stats.median(times), { unit = "s" })
end)
