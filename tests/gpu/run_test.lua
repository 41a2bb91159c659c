local fg = require "framegate"
local support = require "support"
local gfx, equal = fg.gfx, support.equal

local HEAVY = [[
  in vec2 uv; out vec4 color;
  void main() { float x = uv.x; for (int i = 0; i < 60; i++) x = fract(x * x * 3.7 + uv.y); color = vec4(x); }
]]

local function scene(frame)
  return fg.scene {
    setup = function()
      return { shader = gfx.shader { fragment = HEAVY }, blend = "add" }
    end,
    frame = frame,
  }
end

fg.test("the index stays at 1 through the warm-up", function()
  local seen = {}
  local counting = scene(function(_, frame)
    assert(frame.time == (frame.index - 1) / 60)
    seen[#seen + 1] = frame.index
  end)
  local run = fg.run(counting, { frames = 3, warmup = 2, size = { 8, 8 } })
  equal(seen, { 1, 1, 1, 2, 3 })
  equal({ run.frames, run.dropped }, { 3, 0 })
end)

fg.test("objects show their public names, and hint at them", function()
  local empty = fg.scene { params = { n = 1 }, frame = function() end }
  local runs = fg.sweep(empty, { n = { 1, "x" } }, { frames = 1, warmup = 0, size = { 8, 4 } })
  local function refuses(wanted, object, key)
    support.refuses(wanted, function()
      return object[key]
    end)
  end
  for _, run in ipairs(runs) do
    refuses('did you mean "stat"', run, "stats")
    refuses('run has no "__index"', run, "__index")
    equal(run.size, { 8, 4 })
    assert(run.first_frame_time == nil)
  end
  local has, reason = runs[2]:has "frame"
  assert(has == false)
  assert(reason == runs[2].problem)
  refuses('did you mean "params"', empty, "param")
  refuses('did you mean "path"', fg.file "x", "paht")
  refuses('scene has no "program"', fg.program { "true" }, "program")
  local range = { n = { max = 1 } }
  support.refuses('fg.fit: unknown key "frame"', fg.fit, empty, range, { frame = 1 }, { frame = 1 })
end)

fg.test("sections form a tree whose times add up", function()
  local nested = scene(function(draw, frame)
    for _ = 1, 2 do
      local _ <close> = fg.section "outer"
      gfx.draw(draw)
      fg.section("inner", function()
        gfx.draw(draw)
      end)
    end
    if frame.index % 2 == 0 then
      fg.section("even", function() end)
    end
  end)
  local run = fg.run(nested, { frames = 4, warmup = 1, size = { 64, 64 } })
  equal(run:sections(), { "frame", "frame/outer", "frame/outer/inner", "frame/even" })
  equal(run:samples("even", "entries"), { 0, 1, 0, 1 })
  equal(#run:samples "even", 2)
  for index, whole in ipairs(run:samples "outer") do
    local parts = run:samples("outer", "gpu_self")[index] + run:samples("outer/inner")[index]
    local entries = run:frame(index).children
    local spans = entries[1].gpu_end
      - entries[1].gpu_start
      + entries[2].gpu_end
      - entries[2].gpu_start
    assert(math.abs(whole - parts) < 1e-6)
    assert(math.abs(whole - spans) < 1e-6)
    assert(entries[1].children[1].gpu_start >= entries[1].gpu_start)
    assert(entries[1].children[1].gpu_end <= entries[2].gpu_start)
  end
  assert(run:has "outer")
  assert(not run:has "nothing")
  assert(not run:has("outer", "frame_time"))
end)

fg.test("more work reads as longer, and Lua time as script time alone", function()
  local layers = support.grow_until("frame", 0.5, 1 << 16, function(instances)
    local layered = scene(function(draw)
      draw.instances = instances
      gfx.draw(draw)
    end)
    return fg.run(layered, { frames = 3, warmup = 1, size = { 128, 128 } })
  end)
  local uneven = scene(function(draw)
    draw.instances = layers
    fg.section("light", function()
      local ends = os.clock() + 0.06
      repeat
      until os.clock() > ends
      gfx.draw(draw)
    end)
    fg.section("heavy", function()
      for _ = 1, 12 do
        gfx.draw(draw)
      end
    end)
  end)
  local run = fg.run(uneven, { frames = 9, warmup = 1, size = { 128, 128 } })
  assert(run:stat("heavy", "gpu", "min") > 2 * run:stat("light", "gpu", "min"))
  assert(run:stat("light", "script") > 15)
  assert(run:stat("light", "gpu", "min") < 15)
  assert(run:stat("heavy", "script", "min") < 15)
  assert(run:stat("frame", "frame_time") > 15)
end)
