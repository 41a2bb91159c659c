local cli = require "tests.cli.support"

local FG = cli.NO_DRIVER .. " $FG"
local HEADER = "Application,ProcessID,SwapChainAddress,FrameType,TimeInQPC,MsBetweenPresents,"
  .. "MsInPresentAPI,MsBetweenAppStart,MsCPUBusy,MsGPUTime,MsGPUBusy"
local DEFAULTS =
  { name = "game.exe", id = "70", chain = "0xA0", kind = "Application", gpu = "4.2501" }
DEFAULTS.frame, DEFAULTS.cpu = "16.6001", "9.5001"

--- A file of the latest generation. `change` gives what differs in a row.
local function recording(count, change)
  local lines = { HEADER }
  for number = 1, count do
    local row = setmetatable(change and change(number) or {}, { __index = DEFAULTS })
    row.time = row.time or 2466961604351 + number * 166000
    local form = "$name,$id,$chain,$kind,$time,$frame,0.2501,33.2001,$cpu,15.0001,$gpu"
    lines[number + 1] = form:gsub("%$(%a+)", row)
  end
  return table.concat(lines, "\r\n") .. "\r\n"
end

local function all_with(fields)
  return recording(40, function()
    return fields
  end)
end

--- Runs `body` as a test, with `run` loaded from the content.
local function expect(content, body, status, ...)
  local load = body:find "fg.load" and "" or 'local run = fg.load "a.csv"; '
  local folder <close> = cli.with_test(('fg.test("t", function() %s%s end)'):format(load, body))
  folder:write("a.csv", content)
  return folder:expect(
    FG .. " test --out out" .. (body:match "%-%-strict" and " --strict" or ""),
    status,
    ...
  )
end

local SHOW = [[
  local shown = { run.frames }
  for _, metric in ipairs { "gpu", "cpu", "frame_time", "wait_api", "draw_calls" } do
    shown[#shown + 1] = run:has("frame", metric) and run:samples("frame", metric)[1] or "-"
  end
  print(table.concat(shown, " "))]]
local PLAIN = "40 4.2501 9.5001 16.6001 0.2501 -"
local function budget(limits)
  return ("run:budget { frame = %s }"):format(limits)
end

describe("a PresentMon file", function()
  it("is read in each generation of columns", function()
    expect("\xEF\xBB\xBF" .. recording(40), SHOW, 0, PLAIN, "40 frames of game.exe, by PresentMon")
    local start = "Application,ProcessID,SwapChainAddress,"
    local first = "Dropped,TimeInSeconds,msInPresentAPI,msBetweenPresents,msGPUActive\n"
    expect(start .. first .. "a,1,0x01,1,1.5,0.25,16.5,4.25\n", SHOW, 0, "1 4.25 - 16.5 0.25 -")
    local middle = "CPUStartQPC,FrameTime,CPUBusy,CPUWait,GPUTime,GPUBusy\n"
    local row = "a,1,0x1,7,16.5,16.25,0.25,9.5,4.25\n"
    expect(start .. middle .. row, SHOW, 0, "1 4.25 16.25 16.5 0.25 -", "CPU start to CPU start")
    expect(start .. "MsBetweenPresents\na,1,0x1,16.5\n", SHOW, 0, "1 - - 16.5 - -")
  end)

  it("is read as spreadsheets save it", function()
    local plain = recording(40)
    for _, saved in ipairs {
      plain:gsub("[,.]%f[^,.]", { [","] = ";", ["."] = "," }) .. "",
      plain:gsub("[^,\r\n]+", '"%0"'):gsub("(%d)%.", "%1,") .. "",
      "\xFF\xFE" .. plain:gsub(",", "\t"):gsub(".", "%0\0"),
      "sep=;\r\nA title\r\n" .. plain:gsub(",", ";") .. ";;;\r\n\r\n",
      all_with { gpu = "4.2501E+00", time = "2.46696E+12" },
    } do
      expect(saved, SHOW, 0, PLAIN)
    end
  end)

  it("is refused where its figures are damaged", function()
    local header = "Application;ProcessID;SwapChainAddress;GPUBusy\n"
    for _, case in ipairs {
      { header .. "a;1;0x1;0.5275\na;1;0x1;15.667\n", 'a.csv:3: GPUBusy is "15.667"' },
      { header .. "a;1;0x1;0.5275\na;1;0x1;15667\n", "thousands separator" },
      { header .. "a;1;0x1;16.608.300\n", "not a number" },
      { header .. "a;1;0x1;1,5\na;1;0x1;1.5\n", "decimal mark" },
      { header .. "a;1;0x1\na;1;0x1;1.5\n", "a.csv:2: the row has 3 cells, and the header 4" },
      { header .. 'a;1;0x1;"1.5\n', "a.csv:2: a quotation mark" },
      { header .. "a;1;0x1;1.5\n" .. header, "a.csv:3: a second header" },
      { all_with { id = "2.49E+04" }, "ProcessID" },
      { all_with { chain = "1.9E+12" }, "cannot be told apart" },
      { "a,b\n1,2\n", "not a PresentMon CSV file" },
    } do
      expect(case[1], SHOW, 2, case[2])
    end
    expect(header, SHOW, 3, "it has no frames")
    expect(recording(41):sub(1, -8), SHOW, 0, PLAIN, "cut short")
  end)

  it("passes no budget that rounding may have decided", function()
    expect(all_with { gpu = "4" }, budget '"4.2ms"', 3, "too rounded")
    expect(all_with { gpu = "4" }, budget '"4.6ms"', 0, "gpu only to the nearest 1.00 ms")
  end)

  it("lists its processes, and uses the main swap chain of the chosen one", function()
    local mixed = recording(50, function(row)
      return ({ { name = "dwm.exe", id = "8" }, { chain = "0x0B", gpu = "1.5001" } })[(row + 4) // 5]
    end)
    expect(mixed, SHOW, 2, "2 processes: dwm.exe (8), game.exe (70)")
    local function load(options)
      return ('local run = fg.load("a.csv", { %s })'):format(options) .. SHOW
    end
    expect(mixed, load 'process = "Game.exe"', 0, PLAIN, "1 other swap chain: 0xB (5 frames)")
    expect(mixed, load 'process = 70, swap_chain = "0xb"', 0, "5 1.5001")
    expect(mixed, load "process = 7", 2, 'no process "7"; it has dwm.exe (8)')
    expect(mixed, load "process = 70, profiler = 1", 2, "takes no `profiler`")
    local folder <close> = cli.folder { ["a.txt"] = mixed }
    assert.matches("70 +game.exe +0xA0 +40\n", folder:expect(FG .. " processes a.txt", 0))
  end)

  it("fails --strict if most of its GPU work is in another swap chain", function()
    local strict = budget '"5ms"' .. " --[[ --strict ]]"
    expect(recording(40), strict, 0)
    local level = recording(40, function(row)
      return row > 30 and { chain = "0xB", gpu = "50.0001" }
    end)
    expect(level, strict, 1, "choose with `swap_chain`")
  end)

  it("passes no budget on figures that it lacks", function()
    local function with_gaps(count, cell)
      return recording(40, function(row)
        return row <= count and { gpu = cell }
      end)
    end
    expect(with_gaps(40, "0.0000"), budget '"5ms"', 3, "0 or NA in every frame")
    expect(with_gaps(37, "NA"), budget '"5ms"', 3, "no figure in 37 of 40 frames")
    expect(with_gaps(21, "0.0000"), budget '"5ms"', 3, "no figure in 21 of 40 frames")
    expect(with_gaps(37, "NA"), budget '{ frame_time = "17ms" }', 0)
    expect(with_gaps(1, "NA"), budget '"5ms"', 0, "leave out 1 frame")
    expect(with_gaps(1, "NA"), budget '{ max = "5ms" }', 3, "PresentMon has NA or 0")
  end)

  it("leaves out generated frames, and their presents", function()
    local doubled = recording(80, function(row)
      return row % 2 == 1 and { kind = "Intel XeSS-FG", gpu = "0.0000" }
    end)
    expect(doubled, SHOW, 0, "40 4.2501 9.5001 33.2001", "left out 40 generated frames")
  end)

  it("is put in time order before the warm-up is taken off", function()
    local body = [[local run = fg.load("a.csv", { warmup = 1, frames = 2 })
      print(table.concat(run:samples "frame", " "))]]
    for _, form in ipairs { "%d", "2026-1-%d 9:05:01.123456789" } do
      local backwards = recording(4, function(row)
        return { time = form:format(12 - row), gpu = row .. ".5001" }
      end)
      expect(backwards, body, 0, "3.5001 2.5001")
    end
    expect(recording(2), body, 3, "1 measured frame after a warm-up of 1, and needs 2")
  end)

  it("goes into stored comparisons and the store", function()
    local folder <close> = cli.with_test [[fg.test("t", function() fg.load "a.csv" end)]]
    folder:write("a.csv", recording(40))
    folder:expect(FG .. " test --json base.json --record runs.db", 0)
    folder:expect(FG .. " report base.json --against base.json", 0, "the same recording?")
    folder:write("a.csv", all_with { gpu = "6.5001" })
    folder:expect(FG .. " test --json new.json --record runs.db", 0)
    folder:expect(FG .. " report new.json --against base.json", 1, "+53%")
    folder:expect(FG .. " history runs.db frame", 0, "4.25 ms", "6.50 ms", "a, timer none")
    folder:write("a.csv", all_with { gpu = "NA" })
    folder:expect(FG .. " test --json none.json", 0)
    folder:expect(FG .. " report none.json --against base.json", 3, ": 1 could not be compared")
  end)

  it("is judged in stored comparisons by each metric that --gate or its own limits name", function()
    local folder <close> = cli.with_test [[
      fg.test("t", function() fg.load("a.csv", { against = load("return " .. os.getenv "OWN")() }) end)]]
    local function compare(fields, own, options, status, ...)
      folder:write("a.csv", all_with(fields))
      folder:expect(("OWN='%s' %s test --json new.json"):format(own, FG), 0)
      folder:expect(FG .. " report new.json --against base.json " .. options, status, ...)
    end
    folder:write("a.csv", recording(40))
    folder:expect("OWN=false " .. FG .. " test --json base.json", 0)
    local slower, on_frame_time = { frame = "24.9001" }, '{ frame = { frame_time = "+5%" } }'
    compare(slower, "false", "--gate cpu", 0)
    compare(slower, "false", "--gate frame_time", 1, "frame frame_time", "+50%")
    compare(slower, on_frame_time, "", 1, "frame frame_time", "+50%")
    compare(slower, on_frame_time, "--accept t=+60%", 0, "accepted")
    compare({ cpu = "19.0001" }, "false", "--gate cpu=+50%", 1, "frame cpu", "+100%")
    compare({ cpu = "NA" }, "false", "--gate cpu", 3)
    compare({}, "false", "--gate draw_calls", 3, "PresentMon does not record it")
    compare({ gpu = "NA" }, '{ frame = { gpu = false, frame_time = "+5%" } }', "", 0)
  end)
end)

describe("a loaded file", function()
  it("shows its age in every report", function()
    local folder <close> = cli.with_test [[
      fg.test("t", function() fg.load "a.csv"; fg.load "a.fgcap" end)]]
    folder:write("a.csv", recording(3))
    local fixtures = io.popen "ls $PWD/tests/fixtures/*.fgcap"
    folder:expect("cp " .. cli.quote(fixtures:read "l") .. " a.fgcap", 0)
    fixtures:close()
    folder:expect("touch -d '73 hours ago' a.csv; touch -d '310 minutes ago' a.fgcap", 0)
    folder:expect(FG .. " test --out out", 0, "3 days old", "5 hours old")
    for name in
      ("report.html summary.md junit.xml trace.json google-benchmark.json action-benchmark.json"):gmatch "%S+"
    do
      folder:expect("cat out/" .. name, 0, "3 days old", "5 hours old")
    end
    assert.near(73 * 3600, folder:json("out/results.json").tests[1].runs[1].file.age_seconds, 600)
  end)
end)
