local support = require "tests.cli.support"

local TEST = [[
fg.test("holds", function() fg.run(tiny, quick):budget(fg.file "a.budgets.lua") end)
]]
-- For such small runs, llvmpipe's threads only add cost.
local RUN = 'LP_NUM_THREADS=0 "$FG" test'
local COMMAND = "framegate test --update-budgets 'a_test.lua'"

local function file_with(lines)
  return ('return {\n  ci = {\n    ["holds: tiny"] = {\n%s\n    },\n  },\n}\n'):format(lines)
end

describe("a budget file", function()
  it("is written by shards at once, and then catches more work", function()
    local folder <close> = support.with_test(TEST .. [[
local odd = fg.scene { setup = tiny.setup, frame = function(s)
  fg.section("\"]*/\n\xFF", function() paint(s) end)
end }
fg.test("odd\xFE", function() fg.run(odd, quick):budget(fg.file "a.budgets.lua") end)
]])
    local other = "\n  ['Voodoo']={ x = { frame = 1 } }, -- by hand\n"
    folder:write("a.budgets.lua", "return {" .. other .. "}\n")
    local update = RUN .. " --update-budgets --strict --shard "
    local both = ("%s 1/2 & %s 2/2 && wait $!"):format(update, update)
    folder:expect(both, 0, "a.budgets.lua: wrote 3 lines", "a.budgets.lua: wrote 2 lines")
    local written = folder:read "a.budgets.lua"
    assert.matches(other, written, 1, true)
    assert.matches('%["shadows/light 1"%] = { median = "[%d.]+ms", draw_calls = 1 },', written)

    -- A busy machine must not decide the rest.
    folder:write("a.budgets.lua", (written:gsub('"[%d.]+ms"', '"10s"')))
    folder:expect(RUN .. " --strict", 0, "2 passed", "far more room", COMMAND)
    local output = folder:expect(RUN .. " --set n=2", 1, 'no limit for "shadows/light 2"')
    assert.matches("draw_calls max +2 +> +1", output)
  end)

  it("that lacks what a run needs is an error that gives the command", function()
    local folder <close> = support.with_test(TEST)
    folder:expect(RUN, 2, "a.budgets.lua does not exist", COMMAND)
    folder:write("a.budgets.lua", (file_with("frame = 1"):gsub("holds", "other")))
    folder:expect(RUN, 2, 'only for "ci"', COMMAND)
    folder:expect(RUN .. " --device-key ci", 2, '"holds: tiny"', COMMAND .. " --device-key 'ci'")
    local same_work = COMMAND .. " --frames '3' --size '8x4' --set 'n=2'"
    folder:expect(RUN .. " --set n=2 --size 8x4 --frames 3", 2, same_work .. "\n")
  end)

  it("accounts for every section, and is not needed in the base", function()
    local folder <close> = support.with_test(TEST)
    local run = RUN .. " a_test.lua --device-key ci"
    folder:write("a.budgets.lua", file_with 'frame = "10s", gone = 1, ["**"] = { entries = 1 }')
    folder:expect(run, 1, '"gone", which did not run', 'no limit for "shadows", "shadows/light 1"')
    folder:write(
      "a.budgets.lua",
      file_with 'frame = "10s", gone = { median = 1, optional = true }, ["shadows**"] = false'
    )
    folder:write("base/a_test.lua", support.PRELUDE .. TEST)
    folder:shell(run .. " --against base --compare-time 0.1 --json r.json")
    local test = folder:json("r.json").tests[1]
    assert.equal("passed", test.checks[1].status)
    assert.is_nil(test.comparisons[1].not_compared)
  end)

  it("is not written from a test that fails, or from a round that does", function()
    local folder <close> = support.with_test [[
fg.test("fails", function() fg.run(tiny, quick):budget(fg.file "a.budgets.lua"); assert(false) end)
fg.test("crashes later", function()
  fg.run(tiny, quick):budget(fg.file "a.budgets.lua")
  if io.open "ran" then os.execute "kill -KILL $PPID" end
  io.open("ran", "w"):close()
end)
]]
    folder:expect(RUN .. " --update-budgets", 1, "were not updated", "in round 2 of")
    assert.is_nil(folder:read "a.budgets.lua")
    folder:expect(RUN .. " --update-budgets --watch", 2, "cannot be used with --update-budgets")
  end)
end)
