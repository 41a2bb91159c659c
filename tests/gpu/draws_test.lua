-- run:draws for scenes.

local fg = require "framegate"
local helpers = require "gfx_support"
local support = require "support"
local gfx, equal = fg.gfx, support.equal

local OPTIONS = { frames = 4, warmup = 1, size = { 32, 32 }, draws = true }

local function by_label(rows)
  local found = {}
  for _, row in ipairs(rows) do
    found[row.label or row.position] = row
  end
  return found
end

local function next_line()
  return "draws_test.lua:" .. debug.getinfo(2, "l").currentline + 1
end

local function ends_with(source, place)
  equal(source:sub(-#place), place)
end

fg.test("each draw has its section, label, shader, line and counts", function()
  local line
  local scene = fg.scene {
    setup = function()
      local named =
        gfx.shader { fragment = "out vec4 c; void main() { c = vec4(1); }", label = "white" }
      return { named = named, plain = helpers.painter("", "uv, 0, 1") }
    end,
    frame = function(state)
      fg.section("a", function()
        line = next_line()
        gfx.draw { shader = state.named, label = "thrice", instances = 3 }
        fg.section("b", function()
          gfx.draw { shader = state.plain, scissor = { 0, 0, 16, 16 } }
        end)
      end)
      gfx.draw { shader = state.plain, label = "outside" }
    end,
  }
  local run = fg.run(scene, OPTIONS)
  equal({ #run:draws(), #run:draws "a", #run:draws "a/b" }, { 3, 2, 1 })
  local rows = by_label(run:draws "a")
  local thrice, plain = rows.thrice, rows[1]
  equal(
    { thrice.section, thrice.kind, thrice.shader, thrice.triangles },
    { "frame/a", "draw", "white", 3 }
  )
  equal({ plain.section, plain.shader, plain.count }, { "frame/a/b", "shader 1", 1 })
  ends_with(thrice.source, line)
  equal(run:sections(), { "frame", "frame/a", "frame/a/b" })
  if thrice.fragments then -- drivers count some more along edges
    assert(thrice.fragments >= 3072 and thrice.fragments < 4000, thrice.fragments)
    assert(plain.fragments >= 256 and plain.fragments < 600, plain.fragments)
  end
  support.refuses('no section matches "c"', run.draws, run, "c")
end)

fg.test("the costly draw among cheap ones comes first", function()
  local function measure(scale)
    local scene = fg.scene {
      setup = function()
        local work =
          "uniform int n; float f(float x) { for (int i = 0; i < n; i++) x = sin(x); return x; }"
        return helpers.painter(work, "f(uv.x)")
      end,
      frame = function(shader)
        for at = 1, 8 do
          gfx.draw { shader = shader, blend = "add", uniforms = { n = at == 5 and 200 * scale or 1 } }
        end
      end,
    }
    return fg.run(scene, { frames = 3, warmup = 1, size = { 128, 128 }, draws = true })
  end
  local _, run = support.grow_until("frame", 2, 256, measure)
  local rows = run:draws()
  equal(rows[1].position, 5)
  assert(rows[1].gpu > 3 * rows[2].gpu, rows[1].gpu .. " and " .. rows[2].gpu)
end)

fg.test("a dispatch has no triangles or fragments", helpers.COMPUTE, function()
  local scene = fg.scene {
    setup = function()
      return gfx.shader { compute = "layout(local_size_x = 1) in; void main() {}" }
    end,
    frame = function(shader)
      gfx.dispatch { shader = shader, groups = 1, label = "step" }
    end,
  }
  local row = fg.run(scene, OPTIONS):draws()[1]
  equal({ row.kind, row.label }, { "dispatch", "step" })
  assert(row.triangles == nil and row.fragments == nil)
end)

fg.test("the world and the canvas label their draws, at the script's lines", function()
  local lines = {}
  local scene = fg.scene {
    setup = function()
      local world, cube = fg.world(), gfx.mesh { shape = "cube" }
      world:object { mesh = cube, visible = false }
      world:object { mesh = cube }
      world:light { kind = "directional" }
      return { world = world, canvas = fg.canvas(), shader = helpers.painter("", "1") }
    end,
    frame = function(state)
      lines.world = next_line()
      state.world:draw()
      lines.canvas = next_line()
      state.canvas:rect(0, 0, 4, 4)
      lines.after = next_line()
      gfx.draw { shader = state.shader, label = "after" }
    end,
  }
  local rows = by_label(fg.run(scene, OPTIONS):draws())
  ends_with(rows["object 2"].source, lines.world)
  ends_with(rows["light 1"].source, lines.world)
  ends_with(rows.canvas.source, lines.canvas)
  ends_with(rows.after.source, lines.after)
  equal({ rows["object 2"].triangles, rows.canvas.shader }, { 12, "canvas" })
  assert(rows["tone mapping"] and not rows["object 1"])
end)

fg.test("a section that runs in one frame of many has its draws too", function()
  local scene = fg.scene {
    setup = helpers.flat,
    frame = function(shader, frame)
      if frame.index == 2 then
        local _ <close> = fg.section "rare"
        helpers.fill(shader, 1, 0)
      end
    end,
  }
  local rows = fg.run(scene, { frames = 100, warmup = 0, size = { 8, 8 }, draws = true })
    :draws "rare"
  assert(#rows == 1 and rows[1].share < 0.5)
end)

fg.test("asking for draws changes neither the measured frames nor what finish sees", function()
  local function measure(draws)
    local seen
    local scene = fg.scene {
      setup = function()
        local target, texture = helpers.sheet(1, 1)
        return { target = target, texture = texture, shader = helpers.painter("", "1"), frames = 0 }
      end,
      frame = function(state)
        state.frames = state.frames + 1
        gfx.pass({ target = state.target }, function()
          gfx.draw { shader = state.shader, blend = "add", instances = state.frames }
        end)
      end,
      finish = function(state)
        seen = gfx.unpack("f32", state.texture:read())[1]
        state.shader:release()
      end,
    }
    local run = fg.run(scene, { frames = 3, warmup = 1, size = { 8, 8 }, draws = draws })
    return { seen, run:samples("frame", "triangles") }
  end
  equal(measure(false), { 10.0, { 2, 3, 4 } })
  equal(measure(true), { 10.0, { 2, 3, 4 } })
end)
