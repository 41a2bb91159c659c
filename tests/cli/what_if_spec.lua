local support = require "tests.cli.support"

local SMALL = " --frames 4 --warmup 1 --size 32x32"
local SCENE = support.PRELUDE
  .. [[return fg.scene { name = "s", params = { lights = 1, label = "a", side = 1 },
    setup = function(p)
      if p.lights == 3 then error "three is unlucky" end
      gfx.texture { size = { p.side, 1 } }
      return tiny.setup()
    end,
    frame = function(s, f) tiny.frame(s, { params = { n = f.params.lights } }) end }]]

describe("a sweep", function()
  it("refuses --set on an axis, as a fit does", function()
    local folder <close> = support.folder { ["s.lua"] = SCENE }
    folder:expect("$FG sweep s.lua lights=1,2 --set lights=4", 2, "what the sweep varies")
    folder:expect("$FG fit s.lua lights=1..2 --set lights=4 --budget frame=1s", 2, "the fit varies")
  end)

  it("names its unit in the singular only where that is plain", function()
    local folder <close> =
      support.folder { ["s.lua"] = SCENE:gsub("side = 1", "%0, radius = 1, passes = 1") }
    folder:expect(
      "$FG sweep s.lua radius=1,2 passes=1,2" .. SMALL,
      0,
      "per unit of radius at",
      "per pass at"
    )
  end)

  it("does not call noise a cost", function()
    local folder <close> = support.folder { ["s.lua"] = SCENE }
    -- One frame can never tell a cost from noise, so this does not depend on the machine's load.
    local output = folder:expect("$FG sweep s.lua side=1,2,3" .. SMALL .. " --frames 1", 0)
    assert.matches("the cost per unit of side is within the noise; shadows within the", output)
    assert.matches("95%% intervals: frame %-[%d.]+ to [%d.]+ ms", output)
  end)

  it("goes on past an invalid point, and writes a table, plots and CSV", function()
    local folder <close> = support.folder { ["s.lua"] = SCENE }
    local output = folder:expect(
      "$FG sweep s.lua 'lights=1, 3,40' label==1+1 size=16x16,32x32 --out out"
        .. SMALL
        .. " --frames 21", -- for medians that a busy machine does not move
      0,
      "not measured at =1+1, 3, 16x16: three is unlucky"
    )
    assert.matches("per light at label==1%+1 size=32x32", output)
    local test = folder:json("out/results.json").tests[1]
    assert.is_true(test.sweeps[1].costs[1].ms > 0)
    assert.same({ 4, 6 }, { #test.runs, #test.sweeps[1].points })
    assert.same(
      { 40, 32 },
      { test.runs[4].sections[1].metrics.draw_calls.max, test.runs[4].size[1] }
    )
    local read = [[import csv; r = list(csv.DictReader(open("out/sweeps.csv"))); ]]
      .. [[print(len(r), r[0]["label"], r[4]["problem"], r[-1]["lights"], r[-1]["median_ms"])]]
    local fields = folder:expect("/usr/bin/python3 -c " .. support.quote(read), 0)
    assert.near(
      test.sweeps[1].points[6].ms["frame/shadows"],
      tonumber(fields:match "^12 '=1%+1 three is unlucky 40 (%S+)"),
      1e-9
    )
    assert.matches(
      "gpu time by lights, at label==1+1 size=16x16",
      folder:read "out/report.html",
      1,
      true
    )
    -- Whether the interval leaves out zero depends on the machine's load, so here it is made to.
    folder:write("sure.json", (folder:read("out/results.json"):gsub('"low":[^,}]+', '"low":1e-9')))
    output = folder:expect("$FG report sure.json", 0, "sweep of s")
    assert.matches("\n%s*[%d.]+ ms per light at label==1%+1 size=32x32; shadows", output)
  end)

  it("takes turns in batches, and never passes a point that it did not measure", function()
    local folder <close> = support.with_test [[
      local order = {}
      local s = fg.scene { params = { n = 1 }, setup = function(p) gfx.buffer { size = p.n } end,
        frame = function(_, f) order[#order + 1] = f.params.n end }
      fg.test("t", function()
        local runs = fg.sweep(s, { n = { 4, 8, 12, -1 } }, { frames = 5, warmup = 0, size = { 64, 64 }, memory = 1 })
        assert(order[5] == 4)
        assert(order[6] == 8)
        assert(runs[3].params.n == 12)
        order = {}
        fg.sweep(s, { n = { 4, 8 } }, { frames = 5, warmup = 0, size = { 64, 64 } })
        for at = 1, 9, 2 do assert(order[at] + order[at + 1] == 12) end
        runs[4]:budget { frame = "10s" }
      end)]]
    folder:expect("$FG test", 3, "in 3 batches", "this point of the sweep was not measured")
  end)

  it("refuses what makes no sense", function()
    local folder <close> = support.folder { ["s.lua"] = SCENE }
    folder:expect("$FG sweep s.lua light=1,2", 2, 'did you mean "lights"')
    folder:expect("$FG sweep s.lua lights=1,x", 2, "lights: the value must be")
    folder:expect("$FG sweep s.lua lights=", 2, "like lights=1,2,4")
    folder:expect("$FG sweep s.lua size=big", 2, "like 1920x1080")
    folder:expect("$FG sweep s.lua lights=3", 2, "three is unlucky")
    folder:expect("$FG sweep s.lua lights=$(seq -s, 40) side=$(seq -s, 40)", 2, "1000 points")
  end)
end)

describe("a fit", function()
  it("finds the edge, says when it is capped, and fails when nothing fits", function()
    local folder <close> = support.folder { ["s.lua"] = SCENE }
    local fit = "$FG fit s.lua" .. SMALL
    folder:expect(
      fit .. " lights=4..99 --budget shadows:draw_calls=21 --budget frame:p95=9s",
      0,
      "lights = 21 fits\n"
    )
    folder:expect(fit .. " lights=4..9 --budget shadows=9s", 0, "9 fits, and is the most")
    folder:expect(fit .. " lights=4..9 --budget shadows=1ns", 1, "not even lights = 4 fits")
    folder:expect(fit .. " lights=3..9 --budget shadows=9s", 2, "three is unlucky")
    folder:expect(fit .. " lights=4..9 --budget frame:fragments=9", 3, "pipeline")
    folder:expect(fit .. " lights=4..9", 2, "needs a budget")
    folder:expect(fit .. " lights=4 --budget shadows=9s", 2, "like lights=1..256")
  end)

  it("takes what the device cannot hold as not fitting, and records no checks", function()
    local folder <close> = support.folder {
      ["s.lua"] = SCENE,
      ["a_test.lua"] = support.PRELUDE
        .. [[
      fg.test("t", function()
        local side, run, capped = fg.fit(require "s", { side = { min = 4096, max = 1 << 20 } }, { frame = "9s" }, quick)
        assert(side >= 8192)
        assert(side & (side - 1) == 0)
        assert(run.params.side == side)
        assert(not capped)
      end)]],
    }
    folder:expect("$FG test --json r.json", 0, "does not fit")
    assert.same({}, folder:json("r.json").tests[1].checks)
  end)
end)

describe("profile --suggest", function()
  it("prints a budget that can be pasted, and that catches more work", function()
    local folder <close> = support.folder { ["s.lua"] = SCENE }
    local output =
      folder:expect("$FG profile s.lua --set lights=2 --suggest" .. SMALL, 0, "7 rounds")
    local pasted = output:match "\n(run:budget {.*})"
    assert.matches('%["shadows/light %*"%] = { median = "[%d.]+ms", draw_calls = 1 }', pasted)
    folder:write(
      "a_test.lua",
      support.PRELUDE
        .. 'fg.test("t", function() local run = fg.run(require "s", quick)\n'
        .. pasted
        .. " end)"
    )
    assert.matches("shadows +draw_calls max +4 +> +2", folder:expect("$FG test --set lights=4", 1))
  end)
end)

describe("the what-if examples", function()
  it("pass", function()
    local folder <close> = support.folder()
    local examples = support.quote(support.root .. "/scripts/examples/what_if")
    folder:expect("$FG test --frames 3 --warmup 1 " .. examples, 0, "5 passed", "GB/s", "per light")
  end)
end)
