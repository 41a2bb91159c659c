-- What 0.2.0 wrote. The formats are still version 1, with more keys, tables and records.

local cli = require "tests.cli.support"
local json = require "dkjson"
local release = require "tests.release.support"

local function with_stored_files()
  local folder = cli.folder()
  folder:expect(("cp %s/stored/* ."):format(cli.quote(release.folder)), 0)
  return folder
end

describe("the files of 0.2.0", function()
  it("are as they were released", function()
    local folder <close> = cli.folder()
    local sums = cli.quote(release.folder .. "/SHA256SUMS")
    folder:expect(("cd %s && sha256sum --check --strict %s"):format(cli.quote(cli.root), sums), 0)
  end)

  it("include a result file that is read whole", function()
    local folder <close> = with_stored_files()
    local command = "$FG report results.json --json again.json"
    folder:expect(command, 1, "1 passed, 1 failed", "layer #2", "draw_calls change  +100%")
    release.expect_kept(folder:json "results.json", folder:json "again.json", "results")
  end)

  it("include a store with the same results, and a device for each API", function()
    local folder <close> = with_stored_files()
    local dumped = json.decode((folder:expect("$FG dump store.sqlite --format json", 0)))
    release.expect_kept(folder:json "results.json", dumped, "results")
    folder:expect("$FG history store.sqlite paint", 0, "is compared", "on Vulkan")
  end)

  it("include a capture that is read whole, with its own timer check", function()
    local folder <close> = with_stored_files()
    folder:write("a_test.lua", cli.PRELUDE .. [[fg.test("capture", function()
      local run = fg.load("engine.fgcap", { warmup = 0 })
      print(("%s %s %.6f %.6f %.6f"):format(run.api, run.timer, table.unpack(run:samples "frame")))
    end)]])
    local no_vulkan = "VK_ICD_FILENAMES=/dev/null "
    folder:expect(no_vulkan .. "$FG test --strict", 0, "vulkan serial 5.901256 4.332626 3.238222")
  end)
end)
