-- What is shipped for users to run on their own GPU passes on the model.

local cli = require "tests.cli.support"
local simulated = require "tests.simulated_gpu.support"

local function expect_pass(profile, settings, arguments)
  local folder <close> = cli.folder()
  local command = ("%s %s $FG test %s"):format(settings, simulated.opengl(profile), arguments)
  return folder:expect(command, 0, "Simulated GPU (" .. profile .. ")", " 0 failed")
end

local function source(path)
  return cli.quote(cli.root .. "/" .. path)
end

describe("on the simulated GPU", function()
  for _, profile in ipairs(simulated.sample "wide") do
    it("the examples pass: " .. profile, function()
      local few = " --frames 3 --warmup 1 --filter 'shadow lights fit a' --filter 'list scrolls'"
      -- The Qt example needs a window system, which the model lacks.
      expect_pass(
        profile,
        "QML=/absent",
        source "scripts/examples" .. (simulated.FULL and "" or few)
      )
    end)

    it("the GPU tests pass: " .. profile, function()
      local of_times = " --filter 'more work reads'"
      expect_pass(profile, "", source "tests/gpu" .. (simulated.FULL and "" or of_times))
    end)
  end

  for _, profile in ipairs(simulated.sample("wide", "tiled")) do
    it("the C library's OpenGL example passes: " .. profile, function()
      local programs = cli.quote(simulated.build .. "/tests/library")
      local output = expect_pass(profile, "EXAMPLES=" .. programs, source "examples/gl_test.lua")
      local overlaps = profile == "wide" or profile == "ramping" or profile == "coarse"
      assert.equal(overlaps, output:find "may overlap earlier work" ~= nil, output)
    end)
  end

  for _, profile in ipairs(simulated.sample("coarse", "tiled")) do
    it("the starter test gives no warning and no note: " .. profile, function()
      local folder <close> = cli.folder()
      local command = "$FG init && " .. simulated.opengl_unrendered(profile) .. "$FG test"
      local output = folder:expect(command, 0, "1 passed")
      assert.not_matches("note:", output)
      assert.not_matches("warning", output)
    end)
  end

  for _, profile in ipairs(simulated.sample "ramping") do
    it("the self-test's report has every part: " .. profile, function()
      local folder <close> = cli.folder()
      folder:expect(("ln -s %s bench"):format(source "tests/bench"), 0)
      local measure = "TRIALS=1 %s $FG test bench/machine.lua --json results.json"
      folder:expect(measure:format(simulated.opengl_unrendered(profile)), 0)
      folder:expect("RESULTS=. $FG test bench/support/machine_report.lua", 0)
      local report = folder:read "machine.md"
      for _, pattern in ipairs {
        "Driver: `Simulated GPU",
        "| OpenGL | .* | [%d.]+ us |\n",
        "1.00 is exact",
        "## Timer check, Vulkan",
        "| %d+ us | [+-][%d.]+%% |",
        "adds [%d.-]+ us to `frame_time`",
        "Memory of the process: none",
      } do
        assert.matches(pattern, report)
      end
      -- A busy machine plays too few rounds in the time allowed to settle a ramping clock.
      local verdict = report:match "## Equal work.-\n| (%a+) | %d+ |"
      assert(verdict == "passed" or verdict == "unmeasured", report)
      -- The clock ramps up in real time, so each delay before the first frames lowers the ratio.
      local ratio = tonumber(report:match "first ten took ([%d.]+) times")
      if profile == "ramping" then
        assert(ratio > 1.3, ratio)
      else
        assert(ratio < 2, ratio)
      end
    end)
  end
end)
