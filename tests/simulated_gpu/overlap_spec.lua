-- Sections that hide behind earlier work, in budgets and comparisons.

local cli = require "tests.cli.support"
local simulated = require "tests.simulated_gpu.support"

-- Few, long threads come first, so the work after them reads next to nothing. A loop turn takes
-- 13 ns on the wide profile. The four lights overlap each other too.
local TEST = [==[
  local fg = require "framegate"
  local loops = { long = %d, hid = %d, light = %d }
  local function draw(shader, name, count)
    local _ <close> = fg.section(name)
    fg.gfx.draw { shader = shader, uniforms = { loops = count } }
  end
  local frames = 0
  local scene = fg.scene {
    name = "hiding",
    setup = function()
      return fg.gfx.shader { fragment = [[uniform int loops; out vec4 color; void main() {
        float x = gl_FragCoord.x; for (int i = 0; i < loops; i++) x = fract(x * x * 3.7); color = vec4(x); }]] }
    end,
    frame = function(shader, frame)
      frames = frames + 1
      draw(shader, "long", loops.long)
      draw(shader, "hid", loops.hid)
      draw(shader, "late", frame.index > 12 and loops.hid or 1)
      fg.section("lights", function()
        for light = 1, 4 do draw(shader, "light " .. light, loops.light) end
      end)
    end,
    finish = os.getenv "FINISH" and function() print("finished after " .. frames) end,
  }
  fg.test("t", function()
    local run = fg.run(scene, { frames = 16, warmup = tonumber(os.getenv "WARMUP" or 2), size = { 8, 8 } })
    run:budget(%s)
  end)]==]

local function test_file(long, hid, light, budget)
  return TEST:format(long, hid, light, budget or '{ frame = "1s" }')
end

describe("a budget on a section that hides behind earlier work", function()
  local BUDGET =
    '{ hid = { gpu_self = "10us" }, late = { max = "10us" }, lights = "10us", ["lights/*"] = "1ms" }'

  for _, case in ipairs {
    { "wide", "WARMUP=0", 13e-6 },
    { "wide", "WARMUP=2 FINISH=1", 13e-6, "finished after 18\n" },
    { "narrow", "WARMUP=10", 20e-6 },
  } do
    it(("does not pass a limit that it breaks alone: %s, %s"):format(case[1], case[2]), function()
      local folder <close> = cli.folder { ["a_test.lua"] = test_file(8000, 7000, 6000, BUDGET) }
      local command = case[2] .. " " .. simulated.opengl_unrendered(case[1])
      local output = folder:expect(command .. "$FG test --json r.json", 3, case[4] or "alone")
      assert.not_matches("budget its parent", output)
      local test = folder:json("r.json").tests[1]
      local checks = cli.by_path(test.checks)
      for _, path in ipairs { "hid", "late", "lights" } do
        assert.equal("unmeasured", checks[path].status, path)
      end
      assert.equal("passed", checks["lights/light 4"].status)
      assert.near(7000 * case[3], checks.hid.timer_doubt.alone_ms, 0.005)
      assert.near(6000 * case[3], checks.lights.timer_doubt.alone_ms, 0.005)
      assert.is_nil(cli.by_path(test.runs[1].sections).long.timer_doubt)
      local calls = {}
      for _, call in ipairs(test.runs[1].calls) do
        calls[call.name] = call.count
      end
      assert.equal(7, calls.glDrawArrays)
    end)
  end
end)

describe("a comparison goes by the time alone", function()
  local wide = simulated.opengl_unrendered "wide"
  local COMMANDS = {
    ["--against"] = wide .. "$FG test new --against base --json r.json",
    ["stored results"] = ("%s $FG test base --json a.json && %s $FG test new --json b.json && "):format(
      wide,
      wide
    ) .. "$FG report b.json --against a.json --json r.json",
  }

  for name, command in pairs(COMMANDS) do
    local function compare(new, status)
      local folder <close> =
        cli.folder { ["base/a_test.lua"] = test_file(8000, 2000, 1000), ["new/a_test.lua"] = new }
      folder:expect(command, status, "compared by the time alone")
      return cli.by_path(folder:json("r.json").tests[1].comparisons[1].sections)
    end

    it("and fails work that grew in hiding: " .. name, function()
      local rows = compare(test_file(8000, 7000, 6000), 1)
      assert.same(
        { "within", "regressed", "regressed" },
        { rows.frame.verdict, rows.hid.verdict, rows.lights.verdict }
      )
      assert.near(250, rows.hid.change, 15)
    end)

    it("and passes work that only came out of hiding: " .. name, function()
      assert.equal("within", compare(test_file(1500, 2000, 1000), 0).hid.verdict)
    end)
  end
end)
