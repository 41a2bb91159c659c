-- The result file, the store and the capture that 0.1.0 wrote.

local cli = require "tests.cli.support"
local json = require "dkjson"
local release = require "tests.release.support"

local function with_fixtures()
  local folder = cli.folder()
  folder:expect(("cp %s/tests/fixtures/*-v1.* ."):format(cli.quote(cli.root)), 0)
  return folder
end

local function dumped(folder, options)
  return json.decode((folder:expect("$FG dump store-v1.sqlite --format json " .. options, 0)))
end

describe("the files of 0.1.0", function()
  it("are as they were released", function()
    local folder <close> = cli.folder()
    local sums = cli.quote(release.folder .. "/SHA256SUMS")
    folder:expect(("cd %s && sha256sum --check --strict %s"):format(cli.quote(cli.root), sums), 0)
  end)

  it("include a result file that is read whole", function()
    local folder <close> = with_fixtures()
    folder:expect("$FG report results-v1.json --json again.json", 0, "1 passed", "0.050 ms")
    release.expect_kept(folder:json "results-v1.json", folder:json "again.json", "results")
  end)

  it("include a store with the same results, which reading leaves alone", function()
    local folder <close> = with_fixtures()
    local before = folder:read "store-v1.sqlite"
    local from_file = folder:expect("$FG report results-v1.json", 0)
    assert.equal(from_file, folder:expect("$FG report store-v1.sqlite", 0, "1 passed"))
    release.expect_kept(folder:json "results-v1.json", dumped(folder, ""), "results")
    folder:expect("$FG summary store-v1.sqlite", 0, "PASS  a_test.lua", "light 1", "answer  42")
    folder:expect(
      "$FG history store-v1.sqlite shadows",
      0,
      "shadows  gpu median",
      "1 point: too few"
    )
    assert.equal(before, folder:read "store-v1.sqlite")
  end)

  it("include a store that takes new results, and keeps the old", function()
    local folder <close> = with_fixtures()
    folder:write("a_test.lua", cli.PRELUDE .. 'fg.test("new", function() fg.run(tiny, quick) end)')
    folder:expect("$FG test --record store-v1.sqlite", 0)
    assert.equal("new", dumped(folder, "--invocation 2").tests[1].name)
    release.expect_kept(folder:json "results-v1.json", dumped(folder, "--invocation 1"), "results")
  end)

  it("include a capture that is read whole", function()
    local folder <close> = with_fixtures()
    folder:write("a_test.lua", cli.PRELUDE .. [[fg.test("capture", function()
      local run = fg.load "capture-v1.fgcap"
      print(("%d frames, %d dropped, timer %s"):format(run.frames, run.dropped, run.timer))
      local function show(path, metric)
        local samples = run:samples(path, metric)
        print(path .. " " .. metric .. (" %.6f"):rep(#samples):format(table.unpack(samples)))
      end
      show("frame", "frame_time")
      for _, path in ipairs(run:sections()) do show(path, "gpu") show(path, "cpu") end
      run:budget { frame = fg.per_device { llvmpipe = "1s" } }
    end)]])
    folder:expect(
      "$FG test",
      0,
      [[
4 frames, 1 dropped, timer serial
frame frame_time 36.704726 15.572522 8.061506 9.362292
frame gpu 36.536130 14.816255 7.919149 9.234323
frame cpu 24.099058 0.319247 0.048753 0.047858
frame/loading gpu 36.319364 14.669460
frame/loading cpu 24.093569 0.312355
frame/world gpu 7.777435 9.099290
frame/world cpu 0.044975 0.044303
]]
    )
  end)
end)
