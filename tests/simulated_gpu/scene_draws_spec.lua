-- A scene's draws on GPUs where a plain timestamp would give a draw's time to another.

local cli = require "tests.cli.support"
local simulated = require "tests.simulated_gpu.support"

local TEST = [[
  local fg = require "framegate"
  local known_work = require "known_work"
  local sections = {
    { name = "long", rows = 1, loops = 80000 },
    { name = "hidden", rows = 1, loops = 40000 },
    { name = "compute", rows = 1, loops = 60000, compute = true },
  }
  fg.test("t", function()
    local run = fg.run(known_work.scene(sections), { frames = 5, size = known_work.SIZE, draws = true })
    for _, section in ipairs(sections) do
      fg.record(section.name, run:draws(section.name)[1].gpu / known_work.true_time(section, 5))
    end
  end)]]

describe("a scene's draws", function()
  for _, profile in ipairs(simulated.sample("wide", "tiled", "compute_batch")) do
    it("each take their true time on " .. profile, function()
      local folder <close> = cli.folder { ["a_test.lua"] = TEST }
      local variables = ("SIMULATED_GPU_TRUTH=truth LUA_PATH=%s "):format(
        cli.quote(simulated.source .. "/?.lua")
      )
      folder:expect(
        variables .. simulated.opengl_unrendered(profile) .. "$FG test --json r.json",
        0,
        "costliest draws"
      )
      local records = folder:json("r.json").tests[1].records
      assert.equal(3, #records)
      for _, record in ipairs(records) do
        assert.near(1, record.value, 0.25, record.name)
      end
    end)
  end
end)
