local cli = require "tests.cli.support"
local traces = require "tests.files.traces"

local MIB = 1 << 20
local TEST = cli.NO_DRIVER .. " $FG test"

local function with_trace(content, body)
  local folder = cli.with_test(([[fg.test("memory", function() %s end)]]):format(body or [[
    fg.load("a.etl", { process = 1234 }):budget { frame = { memory_driver = "1GiB" } }]]))
  folder:write("a.etl", content)
  return folder
end

local function in_mib(values)
  local scaled = {}
  for at, value in ipairs(values) do
    scaled[at] = value // MIB
  end
  return scaled
end

describe("an event trace", function()
  for _, bits in ipairs { 32, 64 } do
    it(("from a %d-bit writer gives each change, in the order of time"):format(bits), function()
      local folder <close> = with_trace(traces.file(traces.GAME, { bits = bits }))
      assert.not_matches("warning", folder:expect(TEST .. " --json r.json", 0))
      local run = folder:json("r.json").tests[1].runs[1]
      local metrics = run.sections[1].metrics
      assert.same({ 0, 100, 116, 916, 916, 216, 16, 0 }, in_mib(metrics.memory_driver.samples))
      assert.same(
        { 4000, 4000, 4000, 4000, 3000, 3000, 3000, 3000 },
        in_mib(metrics.memory_budget.samples)
      )
      assert.same(
        { ms = 50, adapter = "a000:0", segment = "local", usage = 0, budget = 3000 * MIB },
        run.driver_memory.events[7]
      )
    end)
  end

  it("is judged by its peak, has no times, and is kept in the store", function()
    local folder <close> = with_trace(
      traces.file(traces.GAME),
      [[local run = fg.load("a.etl", { process = "game.exe" })
        for _, metric in ipairs { "gpu", "cpu", "frame_time", "entries", "memory" } do
          assert(not run:has("frame", metric), metric)
        end
        run:budget { frame = { memory_driver = "900MiB" } }]]
    )
    folder:expect(TEST .. " --record s.db --out out", 1, "memory_driver max", "916")
    assert.matches("memory_driver, memory_budget in each change", folder:read "out/report.html")
    folder:expect("$FG report s.db --json r.json", 1)
    local events = folder:json("r.json").tests[1].runs[1].driver_memory.events
    assert.same({ ms = 51, adapter = "a000:0", segment = "non_local", usage = 0 }, events[8])
    folder:expect("$FG summary s.db", 0, "8 changes of GPU memory")
    folder:expect("$FG history s.db --metric memory_driver", 0, "916")
  end)

  it("lists its processes, and prints one's changes", function()
    local folder <close> = with_trace(traces.file(traces.GAME, { lost = 3 }), [[fg.load "a.etl"]])
    local listed = folder:expect("$FG processes a.etl", 0, "lost 3 events")
    assert.matches("88 +%? +a000:0 +local +64.00 MiB +64.00 MiB +unavailable", listed)
    assert.matches("1234 +Game.exe +a000:0 +local +900.0+ MiB +0 B +2.93 GiB", listed)
    local printed = folder:expect("$FG memory 1234 a.etl", 0, "lost 3 events")
    assert.matches("0.030 s +a000:0 +local +900.0+ MiB +budget 3.91 GiB", printed)
    assert.matches("0.051 s +a000:0 +non_local +0 B\n", printed)
    folder:expect("$FG memory 4 a.etl", 3, "only of 88, 1234 (Game.exe)")
    folder:expect(TEST, 2, "several processes", "88, 1234 (Game.exe)")
  end)

  it("counts what was held before it began, on every adapter, and in a missing event", function()
    local folder <close> = with_trace(traces.file {
      {
        { ms = 1, pid = 1234, usage = 10, old = 20 },
        { ms = 2, pid = 1234, usage = 0, old = 600 },
        { ms = 3, pid = 1234, usage = 0, old = 500, adapter = 0xb000 },
      },
    })
    folder:expect(
      TEST,
      1,
      "1.07 GiB",
      "began after the process took memory",
      "lacks at least 1 change"
    )
  end)

  it("tells apart the processes that had one id, or says that it cannot", function()
    local first =
      { { ms = 1, pid = 7, usage = 50, old = 0 }, { ms = 2, pid = 7, usage = 0, old = 50 } }
    local second = { { ms = 4, pid = 7, usage = 9, old = 0 } }
    local starts = { { ms = 0, pid = 7, start = "a.exe" }, { ms = 3, pid = 7, start = "b.exe" } }
    local folder <close> = with_trace(
      traces.file { second, first, starts },
      [[print("peak", fg.load("a.etl", { process = os.getenv "P" }):stat("frame", "memory_driver"))]]
    )
    folder:expect("P=b.exe " .. TEST, 0, "peak\t" .. 9 * MIB)
    folder:expect("P=7 " .. TEST, 2, "7 (a.exe), 7 (b.exe)")
    folder:expect("$FG memory 7 a.etl", 0, "process 7, a.exe", "process 7, b.exe")
    folder:write("a.etl", traces.file { second, first })
    folder:expect("P=7 " .. TEST, 0, "peak\t" .. 50 * MIB, "gave its id to another process")
  end)

  it("passes no budget on what it does not have", function()
    local folder <close> =
      with_trace(traces.file { { { ms = 1, pid = 1234, budget = 9, old = 0 } } })
    folder:expect(TEST, 3, "no events of GPU memory usage among its 2 records in 2 buffers")
    folder:expect("$FG processes a.etl", 3, "keyword 0x4")
    local other <close> = with_trace(
      traces.file(traces.GAME),
      [[fg.load("a.etl", { process = 88, warmup = tonumber(os.getenv "W") })
          :budget { frame = { memory_budget = "9GiB" } }]]
    )
    other:expect("W=0 " .. TEST .. " --frames 1", 3, "memory_budget is unavailable")
    other:expect("W=1 " .. TEST, 2, "has no frames")
  end)

  it("warns of whatever may have lost events", function()
    local folder <close> = with_trace ""
    for warning, options in pairs {
      ["lost 5 events"] = { lost = 5 },
      ["lost 1 buffer"] = { buffers_lost = 1 },
      ["never stopped"] = { ended = 0, written = 0 },
      ["first events may be"] = { mode = 2, most_mib = 1, buffer_bytes = 300000, written = 9 },
    } do
      folder:write("a.etl", traces.file(traces.GAME, options))
      folder:expect(TEST, 0, warning)
    end
    folder:expect(TEST .. " --strict", 1, "may be missing")
  end)

  it("is refused if it is cut, compressed, damaged or something else", function()
    local whole = traces.file(traces.GAME)
    local folder <close> = with_trace ""
    for _, case in ipairs {
      { "within its header", whole:sub(1, 200) },
      { "within buffer 3", whole:sub(1, -2) },
      { "after 2 of its 3 buffers", whole:sub(1, 2048) },
      { "compressed", traces.file(traces.GAME, { mode = 0x4000001 }) },
      { "compressed", traces.file(traces.GAME, { buffer_flags = 0x40 }) },
      {
        "byte 1096: a record has an impossible size",
        whole:sub(1, 1096) .. "\0\0" .. whole:sub(1099),
      },
      { "event 367", traces.file { { { ms = 1, pid = 1, usage = 1, old = 0, bytes = 30 } } } },
      { "does not begin as a Windows event trace", ("text"):rep(99) },
      { "compressed; unpack it", ("PK\3\4"):rep(99) },
      { "does not begin as a Windows event trace", "" },
    } do
      folder:write("a.etl", case[2])
      folder:expect("$FG memory 1234 a.etl", 2, "a.etl", case[1])
    end
    folder:expect(TEST, 2, "cannot read", "a.etl")
  end)
end)
