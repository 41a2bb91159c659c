-- Time and peak memory of the whole command, for a job and for one 10 times as large.

local fg = require "framegate"
local shell = require "support.shell"
local stats = require "framegate.util.stats"

local ROUNDS = 3

local PRELUDE = [[
local fg = require "framegate"
local N = %d
local small = { frames = 20, warmup = 1, size = { 32, 32 } }
local function scene(sections)
  return fg.scene {
    setup = function() return fg.gfx.shader { fragment = "out vec4 c; void main() { c = vec4(1); }" } end,
    frame = function(shader)
      for i = 1, sections do
        local _ <close> = fg.section("part " .. i)
        fg.gfx.draw { shader = shader }
      end
    end,
  }
end
]]

local JOBS = {
  {
    name = "frames",
    count = 10000,
    most_time = 12,
    test = [[fg.test("t", function() small.frames = N; fg.run(scene(1), small):budget { frame = { p99 = "1s" } } end)]],
  },
  {
    name = "sections",
    count = 200,
    test = [[fg.test("t", function() fg.run(scene(N), small):budget { ["*"] = "1s" } end)]],
  },
  {
    name = "list items",
    count = 1000,
    test = [[fg.test("t", function() fg.run(fg.scenes.list { items = N, virtualize = false }, small) end)]],
  },
  {
    name = "tests",
    count = 50,
    test = [[for i = 1, N do fg.test("t" .. i, function() fg.run(scene(1), small):budget { frame = "1s" } end) end]],
  },
}

--- Gives the seconds, and the peak MiB of the largest process.
local function cost(scratch, arguments)
  local command = ("env time -f %%M %s %s 2>&1 >/dev/null"):format(shell.framegate, arguments)
  local output, seconds = scratch:run(command)
  return seconds, output:match "(%d+)%s*$" / 1024
end

local function compare(scratch, small, large, most_time)
  local times, sizes = {}, {}
  local seconds, mebibytes
  for round = 1, ROUNDS do
    local small_seconds, small_mebibytes = cost(scratch, small)
    seconds, mebibytes = cost(scratch, large)
    times[round] = seconds / small_seconds
    sizes[round] = mebibytes / small_mebibytes
  end
  print(("the larger job takes %.2f s and %.0f MiB"):format(seconds, mebibytes))
  fg.record("time, over the smaller job's", stats.median(times), { limit = most_time or 10 })
  fg.record("memory, over the smaller job's", stats.median(sizes), { limit = 10 })
end

for _, job in ipairs(JOBS) do
  fg.test(
    ("%d %s against %d"):format(10 * job.count, job.name, job.count),
    { timeout = "20 min" },
    function()
      shell.need "time"
      local scratch <close> = shell.scratch()
      local function command(count)
        local file = scratch:write(count .. ".lua", PRELUDE:format(count) .. job.test)
        return "test " .. file .. " --out out" .. shell.same_device()
      end
      compare(scratch, command(job.count), command(10 * job.count), job.most_time)
    end
  )
end

fg.test("200000 rows of PresentMon against 20000", { timeout = "20 min" }, function()
  shell.need "time"
  local scratch <close> = shell.scratch()
  local function command(count)
    local lines = {
      "Application,ProcessID,SwapChainAddress,TimeInQPC,MsBetweenPresents,MsCPUBusy,MsGPUBusy",
    }
    for row = 1, count do
      local stamp, ms = (row ~ 1) * 166667, 4 + math.random() -- pairs of rows are out of order
      lines[row + 1] = ("game.exe,7,0x10,%d,%.4f,%.4f,%.4f"):format(stamp, 4 * ms, 2 * ms, ms)
    end
    scratch:write(count .. ".csv", table.concat(lines, "\n"))
    local test = [[fg.test("t", function() fg.load(N .. ".csv"):budget { frame = "1s" } end)]]
    return "test " .. scratch:write(count .. ".lua", PRELUDE:format(count) .. test) .. " --out out"
  end
  compare(scratch, command(20000), command(200000), 12)
end)

fg.test("1000 stored runs against 100", { timeout = "20 min" }, function()
  shell.need "time"
  local scratch <close> = shell.scratch()
  scratch:write("a.lua", PRELUDE:format(10) .. JOBS[2].test)
  scratch:run(shell.framegate .. " test a.lua --json r.json --commit COMMIT")
  local record = [[for i in $(seq %d); do sed -E 's/"id": ?"[^"]*"/"id":"'$i'"/g' r.json > n.json; ]]
    .. "%s report n.json --record %s > /dev/null; done"
  scratch:run(record:format(100, shell.framegate, "small.db"))
  scratch:run(record:format(1000, shell.framegate, "large.db"))
  compare(scratch, "history small.db frame", "history large.db frame")
  compare(scratch, "dump small.db", "dump large.db")
end)
