-- Time and peak memory of the whole command, for a job and for one 10 times as large.

local fg = require "framegate"
local shell = require "support.shell"
local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"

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
    most_bytes_each = 600,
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
    name = "tests that run a scene",
    count = 100,
    most_cpu = 11,
    test = [[for i = 1, N do fg.test("t" .. i, function() fg.run(scene(1), small):budget { frame = "1s" } end) end]],
  },
  {
    name = "tests that record a figure",
    count = 600,
    needs_no_device = true, -- and opening one would be much of the smaller job
    most_cpu = 11,
    test = [[for i = 1, N do fg.test("t" .. i, function() fg.record("x", i, { limit = 1e9 }) end) end]],
  },
}

--- The seconds, the CPU seconds of all processes, and the peak KiB of the largest.
local function cost(scratch, arguments)
  local command = ("env time -f '%%U %%S %%M' %s %s 2>&1 >/dev/null"):format(
    shell.framegate,
    arguments
  )
  local output, seconds = scratch:run(command)
  local user, system, kib = output:match "(%S+) (%S+) (%d+)%s*$"
  return { seconds = seconds, cpu = user + system, kib = tonumber(kib) }
end

--- `job` may have limits of its own.
local function compare(scratch, small_command, large_command, job)
  local rounds = {}
  for round = 1, ROUNDS do
    rounds[round] = { small = cost(scratch, small_command), large = cost(scratch, large_command) }
  end
  local function ratio(figure)
    return stats.median(tables.map(rounds, function(round)
      return round.large[figure] / round.small[figure]
    end))
  end
  local last = rounds[ROUNDS].large
  print(("the larger job takes %.2f s and %.0f MiB"):format(last.seconds, last.kib / 1024))
  if job.most_cpu then
    fg.record("CPU time, over the smaller job's", ratio "cpu", { limit = job.most_cpu })
  else
    fg.record("time, over the smaller job's", ratio "seconds", { limit = job.most_time or 10 })
  end
  fg.record("memory, over the smaller job's", ratio "kib", { limit = 10 })
  if job.most_bytes_each then
    local each = stats.median(tables.map(rounds, function(round)
      return (round.large.kib - round.small.kib) * 1024 / (9 * job.count)
    end))
    fg.record("bytes of memory for each further one", each, { limit = job.most_bytes_each })
  end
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
        local device = job.needs_no_device and "" or shell.same_device()
        return "test " .. file .. " --out out" .. device
      end
      compare(scratch, command(job.count), command(10 * job.count), job)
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
  compare(scratch, command(20000), command(200000), { most_time = 12 })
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
  compare(scratch, "history small.db frame", "history large.db frame", {})
  compare(scratch, "dump small.db", "dump large.db", {})
end)
