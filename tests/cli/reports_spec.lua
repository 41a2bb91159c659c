local support = require "tests.cli.support"

local OUTPUTS = " --json r.json --junit j.xml --markdown s.md --trace t.json"
  .. " --google-benchmark g.json --bencher b.json --action-benchmark a.json"
local ANNOTATED = "GITHUB_WORKSPACE=$PWD GITHUB_ACTIONS=true "
local TEST = support.LLVMPIPE .. " " .. ANNOTATED .. "$FG test a_test.lua" .. OUTPUTS
local PREFIX = "llvmpipe / a_test.lua / "
local RUN = " / tiny n=1 64x64 / "

local function has(text, part)
  assert.matches(part, text, 1, true)
end

local function pluck(list, key)
  local values = {}
  for _, item in ipairs(list) do
    values[#values + 1] = item[key]
  end
  return values
end

local function by_name(list)
  local map = {}
  for _, item in ipairs(list) do
    assert.is_nil(map[item.name], item.name)
    map[item.name] = item
  end
  return map
end

local function annotations(output)
  local found = {}
  for properties, message in output:gmatch "\n::error (.-)::([^\n]*)" do
    local annotation = { message = message }
    for key, value in properties:gmatch "(%a+)=([^,]*)" do
      annotation[key] = value:gsub("%%(%x%x)", function(hex)
        return string.char(tonumber(hex, 16))
      end)
    end
    found[#found + 1] = annotation
  end
  return found
end

local function events(folder, phase)
  local found = {}
  for _, event in ipairs(folder:read_report("json", "t.json").traceEvents) do
    found[#found + 1] = event.ph == phase and event or nil
  end
  return found
end

local function compare(folder, old, new)
  local command = "/usr/bin/python3 /usr/share/benchmark/compare.py -d diff.json benchmarks %s %s"
  folder:expect(command:format(old, new), 0)
  return by_name(folder:json "diff.json")
end

describe("a hang, a crash, a failure and a pass", function()
  local folder, output, shadows
  setup(function()
    folder = support.with_test(support.FOUR_FATES)
    output = folder:expect(TEST, 1)
    shadows = folder:json("r.json").tests[4].runs[1].sections[2].metrics
  end)
  teardown(function()
    local _ <close> = folder
  end)

  it("are two errors, a failure and a pass in JUnit", function()
    local report = folder:read_report("junit", "j.xml")
    assert.same({ 4, 1, 2, 0 }, report.totals)
    assert.same({ "hangs", "crashes", "fails", "passes" }, pluck(report.cases, "name"))
    assert.same({ "Error", "Error", "Failure", "Passed" }, pluck(report.cases, "kind"))
    has(report.cases[1].message, "could not measure")
    has(report.cases[3].message, "shadows  gpu median")
    has(report.cases[3].text, "largest parts: light 1")
    has(report.cases[4].output, "<=  10000.0 ms")
  end)

  it("follow the verdict in Markdown, the failure first", function()
    local page = folder:read_report("markdown", "s.md")
    assert.equal("❌ Failed: 1 passed, 1 failed, 2 could not be measured", page.blocks[1])
    assert.equal("FAIL fails at a_test.lua:6", page.blocks[3])
    has(page.blocks[4], "shadows  gpu median")
    assert.equal("UNMEASURED hangs at a_test.lua:4", page.blocks[5])
    assert.equal("UNMEASURED crashes at a_test.lua:5", page.blocks[7])
    assert.same({ "PASS", "passes", "a_test.lua:7" }, { table.unpack(page.rows[1], 1, 3) })
  end)

  it("give three annotations", function()
    local found = annotations(output)
    assert.same({ "FAIL fails", "UNMEASURED hangs", "UNMEASURED crashes" }, pluck(found, "title"))
    assert.same({ "6", "4", "5" }, pluck(found, "line"))
    assert.equal("a_test.lua", found[1].file)
    has(found[1].message, "%0A  shadows  gpu median")
  end)

  it("are four marks in the trace", function()
    assert.same(
      { "UNMEASURED hangs", "UNMEASURED crashes", "FAIL fails", "PASS passes" },
      pluck(events(folder, "i"), "name")
    )
  end)

  it("have their verdicts and figures in the benchmark formats", function()
    local google = by_name(folder:json("g.json").benchmarks)
    local bencher, action = folder:json "b.json", by_name(folder:json "a.json")
    for name, status in pairs { hangs = 3, crashes = 3, fails = 1, passes = 0 } do
      assert.equal(status > 0 or nil, google[PREFIX .. name].error_occurred)
      assert.is_nil(google[PREFIX .. name].real_time)
      assert.same({ exit_status = { value = status } }, bencher[PREFIX .. name])
      assert.equal(status, action[PREFIX .. name].value)
    end
    local name, gpu = PREFIX .. "passes" .. RUN .. "frame/shadows", shadows.gpu
    assert.near(gpu.median * 1e6, google[name].real_time, 1e-3)
    assert.near(shadows.cpu.median * 1e6, google[name].cpu_time, 1e-3)
    assert.equal(1, google[name].draw_calls)
    assert.same(
      { value = gpu.median, lower_value = gpu.min, upper_value = gpu.p95 },
      bencher[name].gpu
    )
    assert.equal(gpu.median, action[name .. " / gpu"].value)
    assert.equal("ms", action[name .. " / gpu"].unit)
    assert.equal(0, compare(folder, "g.json", "g.json")[name].measurements[1].time)
  end)
end)

describe("every report", function()
  it("keeps awkward names as text", function()
    local folder <close> = support.with_test(([[
      local name = %q
      local scene = fg.scene { name = name, params = { [name] = name }, setup = tiny.setup,
        frame = function(s) fg.section(name, function() paint(s) end) end }
      fg.test(name, function() fg.run(scene, quick):budget { ["*"] = "10s" }; fg.record(name, 2, { unit = name }) end)
      fg.test(name .. "!", function() print(name); assert(false, name .. "\n```\n<i>@a www.example.com") end)
    ]]):format(support.AWKWARD))
    local output = folder:expect(TEST, 1)
    local shown = '<b>"it\'s" & ]]> `a|b` *c* %0A::x, \\x01\\x1B[0m\\x0A\u{FFFD} é'

    local cases = folder:read_report("junit", "j.xml").cases
    assert.same({ shown, shown .. "!" }, pluck(cases, "name"))
    has(cases[2].output, (shown:gsub("\\x0A", "\n")))
    local page = folder:read_report("markdown", "s.md")
    assert.equal(shown, page.rows[1][2])
    has(page.blocks[3], shown .. "!")
    has(page.blocks[4], "```\n<i>@a")
    assert.not_matches(" [abi] ", " " .. table.concat(page.tags, " ") .. " ")
    assert.same({ "FAIL " .. shown .. "!" }, pluck(annotations(output), "title"))
    has(annotations(output)[1].message, "%250A::x")
    assert.equal(shown, events(folder, "X")[2].name)
    assert.equal(0, by_name(folder:read_report("json", "a.json"))[PREFIX .. shown].value)
    local record = PREFIX .. shown .. " / " .. shown
    local measure, metric = next(folder:read_report("json", "b.json")[record])
    assert.is_true(#measure <= 64)
    assert.is_true(metric.value == 2)
    assert.equal(2, by_name(folder:read_report("json", "g.json").benchmarks)[record].value)
    compare(folder, "g.json", "g.json")
  end)

  it("shows a fault that belongs to no test", function()
    local folder <close> = support.with_test 'fg.test("skips", function() fg.skip "not today" end)'
    local output = folder:expect(TEST, 2)
    local report = folder:read_report("junit", "j.xml")
    assert.same({ 2, 0, 1, 1 }, report.totals)
    assert.same({ "Skipped", "Error" }, pluck(report.cases, "kind"))
    assert.equal("not today", report.cases[1].message)
    local page = folder:read_report("markdown", "s.md")
    has(page.blocks[1], "Error")
    has(page.blocks[3], "no test ran")
    has(annotations(output)[1].message, "no test ran")
    has(events(folder, "i")[1].args.message, "no test ran")
    has(folder:json("g.json").benchmarks[2].error_message, "no test ran")
    local problem = "(problem outside the tests)"
    assert.same({ [problem] = { exit_status = { value = 2 } } }, folder:json "b.json")
    assert.same({ problem }, pluck(folder:json "a.json", "name"))
  end)

  it("leaves out a GPU time that was not measured", function()
    local folder <close> = support.with_test 'fg.test("t", function() fg.run(tiny, quick) end)'
    folder:expect(TEST .. " && cp g.json whole.json", 0)
    folder:write(
      "strip.py",
      [[
import json
document = json.load(open("r.json"))
run = document["tests"][0]["runs"][0]
run["unavailable"]["gpu"] = "no timer"
for section in run["sections"]:
    del section["metrics"]["gpu"], section["metrics"]["gpu_self"]
for span in (span for timeline in run["timelines"] for span in timeline["spans"]):
    del span["gpu_start"], span["gpu_end"]
json.dump(document, open("cpu.json", "w"))
]]
    )
    folder:expect("/usr/bin/python3 strip.py && $FG report cpu.json" .. OUTPUTS, 0)
    for _, file in ipairs { "t.json", "g.json", "b.json", "a.json" } do
      assert.not_matches("gpu", folder:read(file))
      assert.not_matches("GPU:", folder:read(file))
      has(folder:read(file), "cpu")
    end
    assert.is_nil(compare(folder, "whole.json", "g.json")[PREFIX .. "t" .. RUN .. "frame"])
  end)

  it("keeps devices apart, under the names that each has alone", function()
    local folder <close> =
      support.with_test 'fg.test("t", function() fg.run(tiny, quick); fg.run(tiny, quick) end)'
    folder:expect(TEST .. " --frames 6 && cp g.json first.json", 0)
    folder:expect(support.LLVMPIPE .. " $FG test --json one.json", 0)
    folder:expect(support.ZINK .. " $FG test --json two.json", 0)
    folder:expect("$FG report two.json one.json" .. OUTPUTS, 0)
    local cases = by_name(folder:read_report("junit", "j.xml").cases)
    local has_driver_id = folder:read("two.json"):find "MESA_LLVMPIPE"
    local zink = has_driver_id and "zink (llvmpipe (MESA_LLVMPIPE))" or "zink (llvmpipe)"
    assert.truthy(cases["t [llvmpipe]"])
    assert.truthy(cases["t [" .. zink .. "]"])
    local merged = by_name(folder:json("g.json").benchmarks)
    assert.truthy(merged[zink .. " / a_test.lua / t" .. RUN .. "frame"])
    local compared = compare(folder, "first.json", "g.json")
    assert.truthy(compared[PREFIX .. "t" .. RUN .. "frame"])
    assert.truthy(compared[PREFIX .. "t / tiny n=1 64x64 #2 / frame/shadows/light 1"])
  end)
end)

describe("the sweeps' CSV", function()
  it("has no two columns of one name", function()
    local folder <close> = support.with_test [[fg.test("t", function()
      fg.sweep(fg.scene { params = { file = "a" }, frame = function() end }, { file = { "a", "b" } }, quick)
    end)]]
    folder:expect("$FG test --csv s.csv", 0)
    assert.matches("^device,file,test,sweep,params.file,section,", folder:read "s.csv")
  end)
end)

describe("the console", function()
  it("spells out control characters in any field of a stored check", function()
    local folder <close> =
      support.with_test 'fg.test("t", function() fg.run(tiny, quick):budget { frame = "9s" } end)'
    folder:expect("$FG test --json r.json", 0)
    local fields = [["note":"\u001b1","images":{"\u001b2":"a"},"statistic":"\u001b3"]]
    folder:write("r.json", (folder:read("r.json"):gsub('"statistic":"median"', fields)))
    assert.is_nil(folder:expect("$FG report r.json", 0, "\\x1B1", "\\x1B2", "\\x1B3"):find "\27")
  end)
end)

describe("JUnit", function()
  it("tells equal names apart", function()
    local body = support.PRELUDE
      .. 'for _, n in ipairs { "t", "\\xFE", "\\xFF" } do fg.test(n, print) end'
    local folder <close> = support.folder { ["a_test.lua"] = body, ["b_test.lua"] = body }
    folder:expect("$FG test --junit j.xml", 0)
    local cases = by_name(folder:read_report("junit", "j.xml").cases)
    assert.truthy(cases["t (a_test.lua)"])
    assert.truthy(cases["\u{FFFD} (b_test.lua) #2"])
  end)
end)

describe("Markdown", function()
  it("fits a comment however much fails, and says what it left out", function()
    local folder <close> = support.with_test [[
      for i = 1, 150 do fg.test(i .. ("é"):rep(600), function() assert(i > 100, ("é"):rep(3000)) end) end
    ]]
    folder:expect(TEST, 1)
    assert.is_true(#folder:read "s.md" < 65536)
    local page = folder:read_report("markdown", "s.md")
    has(page.blocks[1], "50 passed, 100 failed")
    local _, listed = folder:read("s.md"):gsub("%*%*FAIL%*%*", "")
    has(table.concat(page.blocks), ("No room for %d more failing tests."):format(100 - listed))
    for name in pairs(folder:read_report("json", "b.json")) do
      assert.is_true(#name <= 1024)
    end
  end)
end)

describe("an annotation", function()
  it("points at the budget's line, from the repository's root", function()
    local folder <close> = support.folder {
      ["perf/a,b_test.lua"] = support.PRELUDE
        .. 'fg.test("t", function()\nfg.record("x", 2, { limit = 1 })\nend)',
    }
    local output =
      folder:expect("export GITHUB_WORKSPACE=$PWD; cd perf; GITHUB_ACTIONS=true $FG test", 1)
    has(output, "::error file=perf/a%2Cb_test.lua,line=5,title=FAIL t::x  2  >  1  (+100%25)\n")
  end)
end)

describe("github-action-benchmark's format", function()
  it("has the budgeted metrics, and only those records that should be small", function()
    local folder <close> = support.with_test [[fg.test("t", function()
      fg.run(tiny, quick):budget { shadows = { triangles = 5 } }
      fg.record("load", 3, { unit = "s", limit = 4 })
      fg.record("rate", 9, { unit = "GB/s", limit = fg.at_least(1) })
    end)]]
    folder:expect(TEST, 0)
    local entries = by_name(folder:json "a.json")
    assert.equal(1, entries[PREFIX .. "t" .. RUN .. "frame/shadows / triangles"].value)
    assert.equal(3, entries[PREFIX .. "t / load"].value)
    assert.is_nil(entries[PREFIX .. "t / rate"])
  end)
end)

describe("the trace", function()
  for _, driver in ipairs { "LLVMPIPE", "ZINK" } do
    it("nests its slices and counts every frame on " .. driver, function()
      local folder <close> = support.with_test [[fg.test("t", function()
        fg.run(fg.scene { setup = tiny.setup, frame = function(s, f)
          for _ = 1, 60 + f.index do fg.section("a", function() fg.section("b", function() paint(s) end) end) end
        end }, { frames = 24, warmup = 1, size = { 16, 16 } })
      end)]]
      folder:expect(support[driver] .. " $FG test" .. OUTPUTS, 0)
      local run = folder:json("r.json").tests[1].runs[1]
      assert.is_true(#run.timelines < run.frames)
      local open, frames = {}, { cpu = 0, gpu = 0 }
      for _, slice in ipairs(events(folder, "X")) do
        local ends, depth =
          open[slice.tid] or { [0] = math.huge }, select(2, slice.args.path:gsub("/", ""))
        assert.is_true(slice.ts >= (ends[depth + 1] or 0), "it overlaps the one before")
        assert.is_true(slice.ts + slice.dur <= ends[depth], "it outlasts its parent")
        ends[depth + 1], open[slice.tid] = slice.ts + slice.dur, ends
        frames[slice.cat] = frames[slice.cat] + (depth == 0 and 1 or 0)
        if depth == 0 and slice.cat == "gpu" then
          assert.near(run.sections[1].metrics.gpu.samples[slice.args.frame] * 1000, slice.dur, 0.2)
        end
      end
      assert.same({ cpu = #run.timelines, gpu = #run.timelines }, frames)
      local counted, last = 0, -1
      for _, counter in ipairs(events(folder, "C")) do
        if counter.name:match ": draw_calls$" then
          counted = counted + 1
          assert.equal(60 + counted, counter.args.count)
          assert.is_true(counter.ts >= last)
          last = counter.ts
        end
      end
      assert.equal(24, counted)
    end)
  end
end)
