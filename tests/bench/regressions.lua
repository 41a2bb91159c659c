-- How often --against cries wolf, and how often it catches a regression, beside a bursty neighbour.
-- The rates come from recorded rounds, replayed through the product's own judge; real trials confirm them.
--
-- ROUNDS, REPLAYS and TRIALS set the sizes; docs/performance.md has those of its figures. RECORDINGS
-- names a folder in which recorded rounds are kept, and from which they are used again.

local fg = require "framegate"
local files = require "framegate.util.files"
local loads = require "support.loads"
local native = require "framegate.native"
local recorded_rounds = require "support.recorded_rounds"
local shell = require "support.shell"
local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"

local ROUNDS = tonumber(os.getenv "ROUNDS") or 40
local REPLAYS = tonumber(os.getenv "REPLAYS") or 100
local TRIALS = tonumber(os.getenv "TRIALS") or 1
local FRAMES, FRAME_MS, MOST_SECONDS = 120, 3, 20

local function evenly(factor)
  return function()
    return factor
  end
end

local function every_tenth_doubled(phase)
  return function(frame)
    return frame % 10 == phase and 2 or 1
  end
end

local function last_quarter(frame)
  return frame > 0.75 * FRAMES and 1.4 or 1
end

-- Each side's time in each frame, over the usual time; the limit; and the right status.
local SAME = evenly(1)
local CHANGES = {
  { name = "none", base = SAME, new = SAME, limit = 3, right = "passed" },
  {
    name = "periodic work shifted",
    base = every_tenth_doubled(4),
    new = every_tenth_doubled(5),
    limit = 3,
    right = "passed",
  },
  { name = "+5% evenly", base = SAME, new = evenly(1.05), limit = 3, right = "failed" },
  {
    name = "+10% from hitches",
    base = SAME,
    new = every_tenth_doubled(5),
    limit = 3,
    right = "failed",
  },
  {
    name = "+10% from the last quarter",
    base = SAME,
    new = last_quarter,
    limit = 3,
    right = "failed",
  },
  { name = "none, at +1%", base = SAME, new = SAME, limit = 1, right = "passed" },
  { name = "+2%, at +1%", base = SAME, new = evenly(1.02), limit = 1, right = "failed" },
}

local function changes_for(load)
  return tables.filter(CHANGES, function(change)
    return change.limit == 3 or load.has_tight_limits
  end)
end

local function read_json(path)
  local content = files.read(path, 1 << 30)
  return content and native.json.decode(content)
end

--- Gives the results, and the seconds that the whole command took.
local function run(scratch, arguments)
  local command = "%s test new --json r.json %s >/dev/null 2>&1; true"
  local _, seconds = scratch:run(command:format(shell.framegate, arguments))
  return read_json(scratch.path .. "/r.json"), seconds
end

--- `size.gain` is how much more work it takes to add a frame's time, part of which is fixed.
local function write_sides(scratch, load, size, change)
  for _, side in ipairs { "base", "new" } do
    local amounts = {}
    for frame = 1, FRAMES do
      amounts[frame] = 1 + (change[side](frame) - 1) * size.gain
    end
    scratch:write(side .. "/load_test.lua", load.test_file(size.width, amounts))
  end
end

--- In turns, where the sides share the caches and a frame may take longer than alone.
local function calibrate(scratch, load)
  local size = { width = 64, gain = 1 }
  local function frame_row()
    write_sides(scratch, load, size, { base = SAME, new = evenly(1.25) })
    local results = run(scratch, "--against base --frames 20 --warmup 20 --max-regression 1000%")
    return results.tests[1].comparisons[1].sections[1]
  end
  for _ = 1, 3 do
    size.width = math.ceil(size.width * FRAME_MS / frame_row().base)
  end
  local row = frame_row()
  size.gain = 25 / row.change
  print(("a frame of %.2f ms"):format(row.base))
  return size
end

local function record(load)
  local kept = os.getenv "RECORDINGS" and ("%s/%s.json"):format(os.getenv "RECORDINGS", load.name)
  local recorded = kept and read_json(kept)
  if not recorded then
    local scratch <close> = shell.scratch()
    write_sides(scratch, load, calibrate(scratch, load), CHANGES[1])
    local _ <close> = shell.neighbour()
    recorded =
      recorded_rounds.record(scratch.path .. "/new/load_test.lua", run(scratch, ""), ROUNDS)
    if kept then
      assert(files.write(kept, native.json.encode(recorded)))
    end
  end
  return recorded
end

--- Makes `count` comparisons, prints their row, and checks it against the targets.
local function tally(change, count, compare)
  local statuses, seconds, rounds = { passed = 0, failed = 0, unmeasured = 0 }, {}, {}
  for number = 1, count do
    local status
    status, seconds[number], rounds[number] = compare()
    statuses[status] = statuses[status] + 1
  end
  local row = "%-28s %4d passed %4d failed %4d inconclusive; median %4.1f s, %.0f rounds"
  print(
    row:format(
      change.name,
      statuses.passed,
      statuses.failed,
      statuses.unmeasured,
      stats.median(seconds),
      stats.median(rounds)
    )
  )
  local wrong = change.right == "passed" and statuses.failed or statuses.passed
  local least = (change.right == "passed" and change.limit == 3) and 99 or 95
  fg.record(
    change.name .. ": right",
    100 * statuses[change.right] / count,
    { unit = "%", limit = fg.at_least(least) }
  )
  if change.limit == 3 then
    fg.record(change.name .. ": wrong", wrong, { limit = 0 })
    fg.record(
      change.name .. ": median time",
      stats.median(seconds),
      { unit = "s", limit = MOST_SECONDS }
    )
  end
end

for _, load in ipairs(loads) do
  fg.test(load.name .. ", replayed", { timeout = "600 min" }, function()
    local recorded = record(load)
    math.randomseed(1)
    for _, change in ipairs(changes_for(load)) do
      tally(change, REPLAYS, recorded_rounds.replayer(recorded, change))
    end
  end)

  fg.test(load.name .. ", real trials", { timeout = "600 min" }, function()
    local scratch <close> = shell.scratch()
    local _ <close> = shell.neighbour() -- first, since it changes the fixed part of a frame
    local size = calibrate(scratch, load)
    for _, change in ipairs(changes_for(load)) do
      local measured = {}
      write_sides(scratch, load, size, change)
      tally(change, load.is_slow and math.ceil(0.3 * TRIALS) or TRIALS, function()
        local results, seconds =
          run(scratch, ("--against base --max-regression %d%%"):format(change.limit))
        local comparison = results.tests[1].comparisons[1]
        assert(comparison.rounds, comparison.not_compared)
        table.insert(measured, comparison.sections[1].change)
        return results.tests[1].status, seconds, comparison.rounds
      end)
      print(("%28s the frame measured %+.1f%%"):format("", stats.median(measured)))
    end
  end)
end

fg.test("six times the runs in a test", { timeout = "20 min" }, function()
  local scratch <close> = shell.scratch()
  local function seconds_for(runs)
    local loop = ("for n = 1, %d do fg.run(scene, { name = 'run ' .. n, frames = 5, warmup = 1, size = { 64, 64 } }) end"):format(
      runs
    )
    local test = loads[2].test_file(64, { 1, 1, 1, 1, 1 }):gsub("fg%.run%b()", loop)
    scratch:write("base/load_test.lua", test)
    scratch:write("new/load_test.lua", test)
    local results, seconds = run(scratch, "--against base --max-regression 1000%")
    assert(results.tests[1].comparisons[runs].rounds)
    return seconds
  end
  local ratios = {}
  for round = 1, 3 do
    ratios[round] = seconds_for(12) / seconds_for(2)
  end
  fg.record("12 runs, over 2", stats.median(ratios), { limit = 7 })
end)
