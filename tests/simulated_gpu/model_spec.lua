-- The model itself has the faults that it is meant to have. The timer is forced, so that nothing
-- here depends on framegate's own choice.

local cli = require "tests.cli.support"
local simulated = require "tests.simulated_gpu.support"

-- Each section has 16,384 threads of some 10,020 steps. Prints the readings in microseconds.
local THREE_SECTIONS = [[
  local LOOP = "uniform int loops; float work(float x) { for (int i = 0; i < loops; i++) x = fract(x * x); return x; }"
  local scene = fg.scene {
    setup = function()
      return {
        draw = gfx.shader { fragment = LOOP .. "out vec4 c; void main() { c = vec4(work(gl_FragCoord.x)); }" },
        compute = gfx.shader { compute = LOOP .. "layout(local_size_x = 64) in; buffer B { float r; }; void main() { r = work(r); }" },
        buffer = gfx.buffer { size = 4 },
      }
    end,
    frame = function(state)
      local draw = { shader = state.draw, uniforms = { loops = 10000 } }
      fg.section("first", function() gfx.draw(draw) end)
      fg.section("second", function() gfx.draw(draw) end)
      fg.section("compute", function()
        gfx.dispatch { shader = state.compute, groups = { 256 }, uniforms = { loops = 10000, B = state.buffer } }
      end)
    end,
    finish = function() os.execute "cp truth measured" end, -- before the sections are timed alone
  }
  fg.test("reads", function()
    fg.run(scene, quick)
    os.execute "sleep 0.15"
    fg.run(scene, { frames = tonumber(os.getenv "FRAMES"), warmup = 0, size = { 128, 128 }, timer = "async" })
  end)]]

--- Each section's samples in microseconds, and the last true time.
local function measure(profile, frames)
  local folder <close> = cli.with_test(THREE_SECTIONS)
  local settings = ("FRAMES=%d SIMULATED_GPU_TRUTH=truth "):format(frames or 5)
  folder:expect(settings .. simulated.opengl_unrendered(profile) .. "$FG test --json r.json", 0)
  local readings = {}
  for _, section in ipairs(folder:json("r.json").tests[1].runs[2].sections) do
    readings[section.name] = {}
    for frame, ms in ipairs(section.metrics.gpu.samples or { section.metrics.gpu.median }) do
      readings[section.name][frame] = ms * 1000
    end
  end
  return readings, folder:read("measured"):match "10000 (%d+)\n$" / 1000
end

describe("the simulated GPU", function()
  it("runs small draws side by side if it is wide", function()
    local readings, truth = measure "wide"
    assert.near(10020 * 0.013, truth, 2)
    assert.near(truth, readings.first[1], 3)
    assert.is_true(readings.second[1] < truth / 10)
  end)

  it("is bound by throughput if it is narrow", function()
    local readings, truth = measure "narrow"
    assert.near(16384 * 10020 / 100e3, truth, 5)
    assert.near(truth, readings.second[1], 5)
  end)

  it("gives a pass's time to what ends it if it is tile-based", function()
    local readings, truth = measure "tiled"
    assert.is_true(readings.first[1] + readings.second[1] < 5)
    assert.near(3, readings.compute[1] / truth, 0.1)
  end)

  it("misses compute that has a batch of its own", function()
    local readings, truth = measure "compute_batch"
    assert.near(truth, readings.second[1], 5)
    assert.is_true(readings.compute[1] < 5)
  end)

  it("starts slowly after a pause if its clock ramps", function()
    local first = measure("ramping", 1000).first
    -- It starts at a quarter of its speed, but already ramps up while the scene is set up.
    assert.is_true(first[1] > 1.5 * math.min(table.unpack(first)))
  end)

  it("reads whole microseconds if its ticks are coarse", function()
    for _, reading in ipairs(measure("coarse").first) do
      assert.near(math.floor(reading + 0.5), reading, 1e-6)
    end
  end)

  it("refuses a profile that it does not have", function()
    local folder <close> = cli.folder()
    folder:expect(simulated.opengl "huge" .. "$FG devices; true", 0, "SIMULATED_GPU must be")
  end)
end)
