-- What a new machine's timer is good for. Each test prints its part of the self-test's report, as
-- Markdown; support/machine_report.lua puts them together. All work is sized to the device.

local fg = require "framegate"
local format = require "framegate.util.format"
local layers = require "support.layers"
local markup = require "framegate.output.report.markdown.markup"
local native = require "framegate.native"
local shell = require "support.shell"
local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"
local timer_check = require "framegate.measure.timer_check"
local timer_verdict = require "framegate.results.timer_verdict"

local SIZE = { layers.SIZE, layers.SIZE }
local REFERENCE_MS = 4 -- long enough to dwarf the cost of a fence

local function microseconds(ms)
  if not ms then
    return "?"
  end
  return (math.abs(ms) < 0.01 and "%.2f us" or "%.0f us"):format(ms * 1000)
end

--- The CPU clock between fences for `times` draws of so many rows, in ms. It uses no timestamp.
local function time_fenced(rows, times)
  fg.device() -- opens it, which a bare source does not
  local source <close> = native.source.open(layers.SIZE, layers.SIZE)
  local shader = source:call(layers.setup)
  local function best_of_five(count)
    local best = math.huge
    for _ = 1, 5 do
      local took = source:fenced(function()
        for _ = 1, count do
          layers.draw(shader, rows)
        end
      end)
      best = math.min(best, took)
    end
    return best
  end
  -- The difference leaves out the cost of submitting and waking.
  return best_of_five(2 * times) - best_of_five(times)
end

local rows_per_ms

local function rows_for(ms)
  if not rows_per_ms then
    timer_check.get() -- which brings the GPU's clock up
    local rows = 16
    while rows < 1 << 24 and time_fenced(rows, 1) < REFERENCE_MS / 2 do
      rows = 2 * rows
    end
    rows_per_ms = rows / time_fenced(rows, 1)
  end
  return math.max(1, math.ceil(ms * rows_per_ms))
end

local function check_row(api, renderer, check)
  local function mode_cell(name)
    local result = check.modes and check.modes[name] or { ratios = {} }
    local ratios = tables.map(result.ratios, function(ratio)
      return ("%.2f"):format(ratio)
    end)
    return ratios[1] and table.concat(ratios, " ") or "none"
  end
  local mode = check.draw or check.compute
  local chosen = check.modes and check.modes[mode] or {}
  return {
    api,
    markup.code(renderer),
    ("%s, %s"):format(check.draw or "none", check.compute or "none"),
    mode_cell "async",
    mode_cell "serial",
    microseconds(check.tick_ms),
    check.overlaps and "yes" or "no",
    microseconds(chosen.error_ms and timer_verdict.shortest(chosen.error_ms, mode)),
  }
end

local function print_checks(rows)
  local headings = { "API", "device", "draw, compute", "async / true", "serial / true" }
  tables.append(headings, { "tick", "overlap", "smallest section (5%)" })
  print(markup.table(headings, "lllllrlr", rows))
  print "`draw, compute` are the modes that `auto` picks. `async / true` and `serial / true` are each known"
  print "load's time by timestamps over its time by the CPU clock, draws first; 1.00 is exact.\n"
end

fg.test("Timer check, OpenGL", function()
  local check = timer_check.get()
  print_checks { check_row("OpenGL", fg.device().renderer, check) }
  assert(check.draw, "no boundary mode agrees with known work")
end)

fg.test("Timer check, Vulkan", function()
  local devices, reason = require("framegate.measure.vulkan_check").all()
  if not devices[1] then
    fg.skip(reason or "Vulkan has no device")
  end
  local rows, problems = {}, {}
  for _, found in ipairs(devices) do
    local name = ("%s, %s"):format(found.renderer, found.version)
    if found.check then
      table.insert(rows, check_row("Vulkan", name, found.check))
    else
      table.insert(problems, markup.code(("%s: %s"):format(name, found.problem)))
    end
  end
  print_checks(rows)
  print(markup.list(problems))
  fg.record("Vulkan devices that were checked", #rows)
end)

fg.test("Accuracy", function()
  local lengths, errors, rounds = { 2, 0.2, 0.02 }, { {}, {}, {} }, 7
  local rows = tables.map(lengths, rows_for)
  local references, mode = {}, nil
  for round = 1, rounds do
    local run = fg.run(layers.scene(rows), { frames = 15, warmup = 3, size = SIZE })
    mode = run.timer
    for index, ms in ipairs(lengths) do
      local times = math.ceil(REFERENCE_MS / ms)
      references[index] = time_fenced(rows[index], times) / times
      errors[index][round] = 100 * (run:stat(tostring(index)) / references[index] - 1)
    end
  end
  local lines = {}
  for index in ipairs(lengths) do
    lines[index] = { microseconds(references[index]), format.change(stats.median(errors[index])) }
  end
  print(markup.table({ "a draw, on the fenced CPU clock", "error of " .. mode }, "rr", lines))
  local worst = math.abs(stats.median(errors[1]))
  fg.record("error of the longest section", worst, { unit = "%", limit = 25 })
end)

fg.test("Cost of a section", function()
  local count = 100
  local function run_with(sections)
    local function frame(shader)
      for _ = 1, count do
        local _ <close> = sections and fg.section "draw" or nil
        layers.draw(shader, 1)
      end
    end
    local scene = fg.scene { name = "small draws", setup = layers.setup, frame = frame }
    return fg.run(scene, { frames = 30, size = { layers.SIZE, 1 } })
  end
  local without, with = run_with(false), run_with(true)
  local function added(metric)
    return microseconds((with:stat("frame", metric) - without:stat("frame", metric)) / count)
  end
  local line =
    "In %s, a section around a small draw adds %s to `frame_time` and %s to the frame's `gpu`."
  print(line:format(with.timer, added "frame_time", added "gpu"))
end)

local COMPARED = [[
package.path = %q
local fg, layers = require "framegate", require "support.layers"
fg.test("equal", function()
  fg.run(layers.scene { %d, %d }, { frames = 60, size = { layers.SIZE, layers.SIZE } })
end)]]

fg.test("Equal work under --against", { timeout = "5 min" }, function()
  local scratch <close> = shell.scratch()
  local test = COMPARED:format(shell.beside "?.lua", rows_for(1), rows_for(0.05))
  scratch:write("base/a_test.lua", test)
  scratch:write("new/a_test.lua", test)
  local command = "%s test new --against base --compare-time 15s --json r.json %s >log 2>&1"
  command = "rm -f r.json; "
    .. command:format(shell.framegate, shell.same_device())
    .. "; cat r.json"
  local rows, failures = {}, 0
  for trial = 1, tonumber(os.getenv "TRIALS") or 5 do
    local result = native.json.decode((scratch:run(command))).tests[1]
    local comparison = assert(result.comparisons[1], result.stop and result.stop.message)
    rows[trial] = { result.status, tostring(comparison.rounds) }
    for index = 1, 2 do
      local change = comparison.sections[index + 1].change
      table.insert(rows[trial], change and format.change(change) or "?")
    end
    failures = failures + (result.status == "failed" and 1 or 0)
  end
  print(markup.table({ "verdict", "rounds", "1 ms section", "50 us section" }, "lrrr", rows))
  fg.record("false alarms", failures, { limit = 0 })
end)

fg.test("Clocks and memory", function()
  local scene = layers.scene { rows_for(4) }
  native.system.sleep(1)
  local times = fg.run(scene, { frames = 500, warmup = 1, size = SIZE }):samples "1"
  local tens = {}
  for first = 1, #times - 9, 10 do
    tens[#tens + 1] = stats.median { table.unpack(times, first, first + 9) }
  end
  local best = math.min(table.unpack(tens))
  local line = "After 1 s idle, the same frame for 2 s: the first ten took %.2f times as long as the"
    .. " quickest ten, and the slowest ten in the last second %.2f times."
  print(line:format(tens[1] / best, math.max(table.unpack(tens, #tens // 2)) / best))
end)
