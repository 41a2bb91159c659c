-- What the timer's error does to budgets, floors and warnings, on made-up runs of a fast GPU.

-- Comparisons load it for pictures, of which these runs have none.
package.loaded["framegate.native"] = {}

local bottleneck = require "framegate.output.report.bottleneck"
local budget = require "framegate.analysis.budget"
local describe_rounds = require("framegate.analysis.compare.describe").rounds
local gate_demands = require "framegate.analysis.compare.gate_demands"
local judge = require "framegate.analysis.compare.judge"
local limit = require "framegate.analysis.budget.limit"
local rounds = require "framegate.analysis.compare.rounds"
local run_data = require "framegate.results.run_data"
local run_warnings = require "framegate.results.run_warnings"
local suggested_budget = require "framegate.analysis.whatif.suggested_budget"
local tables = require "framegate.util.tables"
local timer_notes = require "framegate.results.timer_notes"
local turn_samples = require "framegate.analysis.compare.turn_samples"
local verdict = require "framegate.analysis.compare.verdict"

local FRAMES = { 1, 2, 3, 4, 5 }
local ASYNC = { mode = "async", timer_error_ms = 0.001 }
local ALONE = { ["frame/s 1"] = { ms = { 0.08, 0.08, 0.08, 0.08, 0.08 }, overlaps = true } }
local SERIAL = { mode = "serial", timer_error_ms = 0.06 }

--- Equal frames whose sections, "s 1" and so on, read these microseconds. In place of a number, a
--- table gives `gpu` and other columns.
local function run(timer, sections, of_frame)
  local frame = tables.merge({ gpu = 0, gpu_self = 0, entries = 1, draw_calls = 1 }, of_frame or {})
  local names, columns = { { name = "frame" } }, { frame }
  for at, given in ipairs(sections) do
    local own = type(given) == "table" and given or { gpu = given }
    names[at + 1] = { name = "s " .. at, parent = 1 }
    columns[at + 1] = tables.merge({ gpu_self = own.gpu, entries = 1, draw_calls = 1 }, own)
    frame.gpu = frame.gpu + own.gpu
  end
  local samples = {}
  function samples.frames()
    return FRAMES
  end
  samples.indices = samples.frames
  function samples.count()
    return #FRAMES
  end
  function samples.column(_, id, name, divisor)
    local value = columns[id][name]
    return value
      and tables.map(FRAMES, function()
        return divisor and value * 1000 / divisor or value
      end)
  end
  local data = run_data.new(samples, names)
  for key, value in pairs(timer) do
    data[key] = value
  end
  return data
end

local function times(count, value)
  local list = {}
  for at = 1, count do
    list[at] = value
  end
  return list
end

local function check(data, limits)
  return budget.check(data, limits, limit.ANY_DEVICE)[1]
end

describe("a budget", function()
  local OVERLAPPING = tables.merge(ASYNC, { alone = ALONE })
  local UNCHECKED = { mode = "serial" }
  -- The timer, the sections, the limit of the first, the status, and a part of the note.
  for name, case in pairs {
    ["20 times the error"] = { ASYNC, { 20 }, "20.5us", "passed" },
    ["a short section"] = { ASYNC, { 9 }, "1ms", "passed", "error there is 0.001 ms" },
    ["a short section far over"] = { ASYNC, { 9 }, "5us", "failed", "too short" },
    ["a tick under the limit"] = { ASYNC, { 9 }, "9.5us", "unmeasured", "too short" },
    ["work within one tick"] = { ASYNC, { 0, 50 }, "0.5us", "unmeasured", "too short" },
    ["no work"] = { ASYNC, { { gpu = 0, draw_calls = 0 } }, "0.5us", "passed", "no work$" },
    ["many entries"] = { ASYNC, { { gpu = 90, entries = 30 } }, "1ms", "passed", "0.030 ms" },
    ["a limit that boundaries break"] = { SERIAL, { 69 }, "20us", "unmeasured", "0.060 ms" },
    ["a limit over a serial reading"] = { SERIAL, { 69 }, "70us", "passed", "0.060 ms" },
    ["a limit under the work itself"] = { SERIAL, { 169 }, "100us", "failed", "0.060 ms" },
    ["a limit that no work meets"] = { SERIAL, { 55 }, "1us", "failed", "too short" },
    ["a least that any work meets"] = { SERIAL, { 55 }, limit.at_least "1us", "passed", "short" },
    ["a least that boundaries meet"] = { SERIAL, { 61 }, limit.at_least "30us", "unmeasured", "" },
    ["a range within the error"] = {
      ASYNC,
      { 9 },
      limit.between("9.2us", "9.4us"),
      "unmeasured",
      "",
    },
    ["a share that boundaries shrink"] = { SERIAL, { 150, 65, 65 }, "60%", "unmeasured", "short" },
    ["a share that fits either way"] = { SERIAL, { 65, 65, 150 }, "60%", "passed", "short" },
    ["a share of a frame of boundaries"] = {
      SERIAL,
      { 2500, table.unpack(times(30, 65)) },
      "60%",
      "unmeasured",
      "the frame is too short .* 1.86 ms",
    },
    ["overlap"] = { OVERLAPPING, { 30 }, "1ms", "passed", "takes 0.080 ms alone" },
    ["a limit that overlap meets"] = { OVERLAPPING, { 30 }, "50us", "unmeasured", "alone" },
    ["overlap over the limit"] = { OVERLAPPING, { 30 }, "20us", "failed", "alone" },
    ["a program's hidden work"] = { ASYNC, { 0, 200 }, "10us", "unmeasured", "may overlap" },
    ["hidden work in a frame that fits"] = { ASYNC, { 0, 200 }, "1ms", "passed", "may overlap" },
    ["an unchecked timer"] = { UNCHECKED, { 69 }, "20us", "failed" },
  } do
    it(("gives %s for %s"):format(case[4], name), function()
      local found = check(run(case[1], case[2]), { ["s 1"] = case[3] })
      assert.equal(case[4], found.status)
      if case[5] then
        assert.matches(case[5], found.note)
      else
        assert.is_nil(found.note)
      end
    end)
  end

  it("counts the boundaries of a parent's parts in serial mode alone", function()
    assert.near(
      3.84,
      check(run(SERIAL, times(64, 69)), { frame = "1s" }).timer_doubt.error_ms,
      1e-9
    )
    assert.is_nil(check(run(ASYNC, times(64, 9)), { frame = "1s" }).note)
  end)

  it("does not pass what frames that were dropped for their content could break", function()
    local data = run(tables.merge(ASYNC, { left_out = 2 }), { 100, 100 })
    for statistic, status in pairs {
      max = "unmeasured",
      p95 = "unmeasured",
      mean = "unmeasured",
      median = "passed",
    } do
      assert.equal(status, check(data, { ["s 1"] = { [statistic] = "1ms" } }).status, statistic)
    end
    assert.equal("failed", check(data, { ["s 1"] = { max = "50us" } }).status)
    assert.equal("unmeasured", check(data, { ["s 1"] = { min = limit.at_least "50us" } }).status)
    assert.matches("leave out 2 frames", check(data, { frame = { draw_calls = 1 } }).reason)
  end)

  it("has no note on what is no GPU time", function()
    assert.is_nil(check(run(SERIAL, { 69 }), { ["s 1"] = { draw_calls = 1 } }).note)
  end)

  it("on 64 short sections takes one line", function()
    local checks = budget.check(run(ASYNC, times(64, 9)), { ["s *"] = "1ms" }, limit.ANY_DEVICE)
    assert.same({
      "note: too short for the timer to resolve to 5%: s 1, s 2, s 3 and 61 more; its error there is 0.001 ms",
    }, timer_notes.lines(checks))
  end)
end)

describe("the floor of a comparison", function()
  local function compare(timer, base, new, gate)
    local function side(sections)
      local data = run(timer, sections, { cpu = 10 })
      return turn_samples.of({ data = data, timer = timer.mode }, #FRAMES, { "gpu", "cpu" })
    end
    local all, demands = rounds.new(), {}
    while judge.wants_round(all, demands, 0) do
      all:add(side(base), side(new))
      demands = gate_demands.of_run(all, tables.merge({ percent = 3 }, gate or {}), {})
    end
    local checks, document = judge.checks(all, demands).checks, verdict.document("", "", true)
    describe_rounds(document, all, checks)
    return checks, document, demands
  end

  it("lets +10% of 50 us fail, and 3 us that became 13", function()
    for _, timer in ipairs { ASYNC, { mode = "async", timer_error_ms = 0.002 }, { mode = "async" } } do
      local checks = compare(timer, { 5000, 50, 3 }, { 5000, 55, 13 })
      assert.same({ "failed", "failed" }, { checks[3].status, checks[4].status })
    end
  end)

  it("is named by the checks that needed it, and no others", function()
    local checks, document = compare(ASYNC, { 5000, 9, 9 }, { 5100, 10.5, 9 })
    assert.same({ "passed", "passed" }, { checks[3].status, checks[4].status })
    assert.equal("only within --min-delta 0.002 ms", checks[3].note)
    assert.same({ ms = 0.002, percent = 3 }, document.sections[3].floor)
    assert.same({}, { checks[1].note, checks[2].note, checks[4].note })
  end)

  it("follows a serial timer's error, unless --min-delta is given", function()
    assert.equal("passed", compare(SERIAL, { 69 }, { 120 })[2].status)
    assert.equal("failed", compare(SERIAL, { 69 }, { 135 })[2].status)
    assert.equal("failed", compare(SERIAL, { 69 }, { 75 }, { min_delta = 0 })[2].status)
    assert.equal("passed", compare(ASYNC, { 3 }, { 13 }, { min_delta = 0.02 })[2].status)
  end)

  it("is not the GPU timer's for CPU time, and none for a count", function()
    local gated = { { metric = "cpu", percent = 3 }, { metric = "draw_calls", percent = 3 } }
    local floors = {}
    for _, demand in ipairs(select(3, compare(SERIAL, {}, {}, { metrics = gated }))) do
      floors[demand.metric] = demand.min_delta
    end
    assert.same({ gpu = 0.06, cpu = 0.02, script = 0.02 }, floors)
  end)

  it("does not let many small regressions hide the frame's", function()
    for timer, us in pairs { [ASYNC] = { 9, 10 }, [SERIAL] = { 69, 74 } } do
      local checks = compare(timer, times(64, us[1]), times(64, us[2]))
      assert.same({ "failed", "passed" }, { checks[1].status, checks[2].status })
    end
  end)

  it("gives a program's hidden section no verdict, but a doubt", function()
    for _, sides in ipairs { { { 200, 0 }, { 200, 0 } }, { { 200, 0 }, { 50, 30 } } } do
      local checks, document = compare(ASYNC, sides[1], sides[2])
      assert.equal(2, #checks)
      assert.equal("hidden", document.sections[3].verdict)
      assert.matches("hidden behind earlier work.*: s 2;", document.doubts[1])
    end
  end)

  it("passes nothing without the frames that were dropped for their content", function()
    local checks = compare(tables.merge(ASYNC, { left_out = 1 }), { 200 }, { 200 })
    assert.equal("unmeasured", checks[1].status)
  end)

  it("leaves the warning of a speed-up to comparisons with a base", function()
    local _, document = compare(ASYNC, { 900 }, { 90 })
    assert.same({}, document.warnings)
    verdict.warn_of_speedups(document)
    assert.matches("^frame went from 0.90 ms to 0.090 ms", document.warnings[1])
  end)

  it("comes with a note where boundaries make a change look smaller", function()
    local _, document = compare(SERIAL, times(64, 69), times(64, 70))
    assert.matches(": frame; its error there is 3.84 ms", timer_notes.lines(document.sections)[1])
    assert.same({}, timer_notes.lines(select(2, compare(ASYNC, { 9 }, { 9 })).sections))
  end)
end)

describe("a suggested budget", function()
  local function suggest(timer, ms, doubt)
    local metrics = { gpu = { median = ms } }
    local rendered = suggested_budget.render {
      {
        frames = 5,
        size = { 1, 1 },
        timer = timer.mode,
        timer_error_ms = timer.timer_error_ms,
        sections = { { path = "frame/s 1", metrics = metrics, timer_doubt = doubt } },
      },
    }
    return rendered:match 'median = "(.-)"'
  end

  it("has the timer's margin, and gets a verdict", function()
    assert.equal("0.0065ms", suggest(ASYNC, 0.00345, { error_ms = 0.001 }))
    assert.equal("0.13ms", suggest(SERIAL, 0.069, { error_ms = 0.06 }))
    local overlapping = run(tables.merge(ASYNC, { alone = ALONE }), { 30 })
    local limits = { ["s 1"] = suggest(ASYNC, 0.03, { alone_ms = 0.08 }) }
    assert.equal("passed", check(overlapping, limits).status)
  end)
end)

describe("a run's warnings", function()
  local function warnings(...)
    return table.concat(run_warnings.warnings({ data = run(...), dropped = {} }, false))
  end

  it("give all that serial boundaries add, where there are many to merge", function()
    assert.matches("add 3.84 ms to the frame's gpu of 4.42 ms", warnings(SERIAL, times(64, 69)))
    assert.equal("", warnings(SERIAL, { 69 }))
    assert.equal("", warnings(SERIAL, times(64, 1000)))
  end)

  it("tell of a starved GPU only where it can have waited for long", function()
    assert.matches("batch its calls", warnings(ASYNC, { { gpu = 950, cpu = 900 } }))
    assert.equal("", warnings(ASYNC, { { gpu = 19, cpu = 18 } }))
    assert.equal("", warnings(ASYNC, { { gpu = 200, cpu = 900 } }))
    assert.equal("", warnings(ASYNC, { { gpu = 950, cpu = 900, wait_render = 850 } }))
  end)
end)

describe("what bounds the frame", function()
  local function sentence(timer, medians, doubt)
    local metrics = { wait_render = { median = 0 } }
    for name, median in pairs(medians) do
      metrics[name] = { median = median }
    end
    local frame = { metrics = metrics, timer_doubt = doubt }
    return bottleneck.sentence { timer = timer, size = { 1280, 720 }, sections = { frame } }
  end

  it("does not blame a program's GPU for a slow swap", function()
    local function with_gpu(gpu)
      local metrics = {}
      local medians = { gpu = gpu, cpu = 0.04, frame_time = 0.75, wait_api = 0.7, draw_api = 0.01 }
      for name in ("upload_api shader_api wait_render wait_transfer"):gmatch "%S+" do
        medians[name] = 0
      end
      for name, ms in pairs(medians) do
        metrics[name] = { median = ms, mean = ms }
      end
      local sections = { { metrics = metrics } }
      return bottleneck.sentence { timer = "async", calls = {}, sections = sections }
    end
    assert.matches("^bound by the swap or another wait .*waits 0.70 ms", with_gpu(0.24))
    assert.matches("^bound by the GPU", with_gpu(0.72))
  end)

  it("leaves serial boundaries out of the GPU's time", function()
    assert.equal(
      "bound by the script (GPU 0.14 ms, driver 0.050 ms, script 0.30 ms); serial boundaries add 0.72 ms",
      sentence("serial", { gpu = 0.91, cpu = 0.05, script = 0.3 }, { error_ms = 0.72 })
    )
  end)

  it("does not take the clear between frames for a driver's thread", function()
    local frame = { gpu = 0.2, cpu = 0.03, script = 0.03, frame_time = 0.32 }
    assert.matches("by the GPU .* driver 0.030 ms", sentence("async", frame))
  end)

  it("counts a driver's own thread", function()
    local frame = { gpu = 0.4, cpu = 0.2, script = 0.1, frame_time = 1 }
    assert.matches("by the driver .* driver 0.90 ms", sentence("async", frame))
    frame.frame_time = 0.45
    assert.matches("by the GPU .* driver 0.20 ms", sentence("async", frame))
  end)
end)
