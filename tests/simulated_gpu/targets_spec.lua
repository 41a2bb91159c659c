-- The timer's targets on the simulated GPU. With FULL=1 this is the benchmark, and prints its figures.

local cli = require "tests.cli.support"
local simulated = require "tests.simulated_gpu.support"

local STARTS = tonumber(os.getenv "STARTS") or simulated.FULL and 100 or 1
local COMPARISONS = simulated.FULL and 5 or 1

local function report(line, ...)
  if simulated.FULL then
    print("\n" .. line:format(...))
  end
end

local function vulkan(profile)
  return ("SIMULATED_GPU=%s VULKAN_ENGINE=%s "):format(profile, cli.quote(simulated.vulkan_engine))
end

-- Runs a command while a neighbour is busy on every core.
local BESIDE_NEIGHBOUR = [[
  neighbours=
  for _ in $(seq "$(nproc)"); do
    timeout 600 sh -c 'while :; do :; done' >/dev/null 2>&1 & neighbours="$neighbours $!"
  done
  %s
  kill $neighbours]]

local VERDICT = [[
  fg.test("verdict", function()
    local check = require("framegate.measure.timer_check").get()
    print(("modes: %s %s"):format(check.draw, check.compute))
  end)]]

local FRONTS = {
  { name = "OpenGL", settings = simulated.opengl_unrendered, start = "$FG test a_test.lua" },
  { name = "Vulkan", settings = vulkan, start = cli.quote(simulated.vulkan_engine) },
}

describe("beside a busy neighbour, auto picks the right modes", function()
  for _, front in ipairs(FRONTS) do
    it("on " .. front.name, function()
      local folder <close> = cli.with_test(VERDICT)
      -- The profiles run at once, so each has the others for neighbours too.
      local loops = { "(" }
      for _, profile in ipairs(simulated.PROFILES) do
        local start = front.settings(profile.name) .. front.start
        table.insert(
          loops,
          ("for _ in $(seq %d); do %s; done >%s &"):format(STARTS, start, profile.name)
        )
      end
      folder:expect(BESIDE_NEIGHBOUR:format(table.concat(loops, "\n") .. " wait )"), 0)
      local wrong = {}
      for _, profile in ipairs(simulated.PROFILES) do
        local output = folder:read(profile.name)
        local _, right = output:gsub("modes: " .. profile.modes, "")
        report("%s, %s: right in %d of %d starts", front.name, profile.name, right, STARTS)
        if right < STARTS then
          wrong[profile.name] = output:gsub("modes: " .. profile.modes, ""):match "modes: %a+ %a+"
            or output
        end
      end
      assert.same({}, wrong)
    end)
  end
end)

describe("sections from 20 us up read within 5%, or are flagged", function()
  for _, front in ipairs(FRONTS) do
    for _, profile in ipairs(simulated.sample "wide") do
      it(("on %s, %s"):format(front.name, profile), function()
        local folder <close> = cli.folder()
        local script = cli.quote(simulated.source .. "/sections.lua")
        local command = "SIMULATED_GPU_TRUTH=$PWD/truth %s $FG test %s --json r.json"
        folder:expect(command:format(front.settings(profile), script), 0, "3 passed")
        local wrong, count, resolved, flagged, needlessly, worst = {}, 0, 0, 0, 0, 0
        for _, test in ipairs(folder:json("r.json").tests) do
          for index, check in ipairs(test.checks) do
            local off = 100 * math.abs(check.value / test.records[index].value - 1)
            count = count + 1
            resolved = resolved + ((check.timer_doubt or {}).error_ms and 0 or 1)
            if check.note then
              flagged, needlessly = flagged + 1, needlessly + (off <= 5 and 1 or 0)
            else
              worst = math.max(worst, off)
              wrong[test.name .. ", " .. check.path] = off > 5 and off or nil
            end
          end
        end
        local line = "%s, %s: %d of %d flagged, %d of them within 5%%; the others within %.1f%%"
        report(line, front.name, profile, flagged, count, needlessly, worst)
        assert.same({}, wrong)
        assert.is_true(resolved > 0, "to call every section too short is no answer")
      end)
    end
  end
end)

describe("--against, for a section of 50 us on the wide profile", function()
  local function side(rows)
    return ([[
      package.path = %q
      local fg, known_work = require "framegate", require "known_work"
      local sections = { { name = "large", rows = 5000, loops = 100 }, { name = "small", rows = %d, loops = 100 } }
      fg.test("t", function()
        fg.run(known_work.scene(sections), { frames = 30, warmup = 5, size = known_work.SIZE })
      end)]]):format(simulated.source .. "/?.lua", rows)
  end

  for _, case in ipairs {
    { "fails +10%", 550, 1, "regressed" },
    { "passes equal work", 500, 0, "within" },
  } do
    it(case[1], function()
      local folder <close> =
        cli.folder { ["base/a_test.lua"] = side(500), ["new/a_test.lua"] = side(case[2]) }
      for _ = 1, COMPARISONS do
        folder:expect(
          simulated.opengl_unrendered "wide" .. "$FG test new --against base --json r.json",
          case[3]
        )
        local small = folder:json("r.json").tests[1].comparisons[1].sections[3]
        assert.near(0.05, small.base, 0.002)
        assert.equal(case[4], small.verdict)
        report("%s: %+.1f%%, %s", case[1], small.change, small.verdict)
      end
    end)
  end
end)
