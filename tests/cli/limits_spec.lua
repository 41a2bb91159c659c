-- Past each stated limit the refusal is clear, and comes within a cap on memory and on CPU time.

local support = require "tests.cli.support"

local CAPPED = "ulimit -v 6000000 -t 30; $FG test"

local function in_frame(body, options)
  return ("fg.run(fg.scene { setup = tiny.setup, frame = function(s) %s end }, %s)"):format(
    body,
    options or "quick"
  )
end

local CASES = {
  ["section depth"] = {
    in_frame [[local function dive() fg.section("s", dive) end; dive()]],
    "64",
  },
  ["a section's name"] = { in_frame [[fg.section(("n"):rep(1 << 20), print)]], "255" },
  ["sections in a frame"] = {
    in_frame [[while true do local _ <close> = fg.section "s" end]],
    "100000 sections",
  },
  ["different sections"] = {
    in_frame [[for i = 1, 1e9 do local _ <close> = fg.section("s" .. i) end]],
    "50000",
  },
  frames = { "fg.run(tiny, { frames = 1e9 })", "10000000" },
  ["sections in a run"] = {
    in_frame(
      [[for _ = 1, 99 do local _ <close> = fg.section "s" end]],
      "{ frames = 1e6, warmup = 0, size = { 8, 8 } }"
    ),
    "1000000 frames of about 100 sections each pass the limit",
  },
  ["a frame's commands"] = {
    in_frame [[local b, data = gfx.buffer { size = 1 << 24 }, ("x"):rep(1 << 24); while true do b:update(data) end]],
    "1024 MiB",
  },
  ["a buffer"] = { in_frame "gfx.buffer { size = 1 << 40 }", "2147483647" },
  ["a texture"] = { in_frame "gfx.texture { size = { 1 << 20, 1 << 20 } }", "limit" },
  ["a source file"] = { [[require "big"]], "64 MiB" },
  ["a sweep's points"] = {
    "local many = {}; for i = 1, 1001 do many[i] = i end; fg.sweep(tiny, { n = many })",
    "1000 points",
  },
  ["a script's memory"] = {
    "local part = ('x'):rep(1 << 26); local _ = " .. ("part .. "):rep(65) .. "part",
    "limit of 4 GiB",
  },
  -- The limit is lowered, to less than the freed blocks that the allocator keeps for reuse.
  ["a script's memory, in blocks that are reused"] = {
    [[local chain; for _ = 1, 20000 do chain = { chain } end
      chain = nil; collectgarbage()
      local limit = require("framegate.native").system.limit_memory
      local _ <close> = setmetatable({}, { __close = function() limit(4 << 30) end })
      limit((collectgarbage "count" + 512) * 1024 // 1)
      for _ = 1, 14000 do chain = { chain } end]],
    "limit of 4 GiB",
  },
}

describe("a limit", function()
  local names, tests = {}, {}
  for name, case in pairs(CASES) do
    names[#names + 1] = name
    tests[#names] = ("fg.test(%q, function() %s end)"):format(name, case[1])
  end
  local folder, results
  setup(function()
    folder = support.with_test(
      table.concat(tests, "\n") .. '\nfg.test("next", function() fg.run(tiny, quick) end)'
    )
    folder:expect("truncate -s 3G big.lua; " .. CAPPED .. " --json r.json", 2, "1 passed")
    results = folder:json("r.json").tests
  end)
  teardown(function()
    local _ <close> = folder
  end)

  for number, name in ipairs(names) do
    it("on " .. name .. " is refused by name", function()
      assert.equal("error", results[number].status)
      assert.matches(CASES[name][2], results[number].stop.message, 1, true)
      assert.is_true(#results[number].stop.message < 400)
    end)
  end
end)
