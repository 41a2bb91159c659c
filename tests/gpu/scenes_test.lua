local fg = require "framegate"
local support = require "support"
local gfx, scenes, equal, refuses = fg.gfx, fg.scenes, support.equal, support.refuses

local WIDTH, HEIGHT = 320, 240

-- Runs a scene into a texture, `skip` frames ahead. Gives all the bytes, pixel(x, y) and the run.
local function render(scene, skip, options)
  local pixel, bytes, target, read
  options = options or { frames = 1, warmup = 0 }
  options.size = { WIDTH, HEIGHT }
  local wrapped = fg.scene {
    params = scene.params,
    setup = function(params, view)
      target, read = support.surface(WIDTH, HEIGHT)
      return scene.setup(params, view)
    end,
    frame = function(state, frame)
      local index = frame.index + (skip or 0)
      gfx.pass({ target = target, clear = true }, function()
        scene.frame(state, { index = index, time = (index - 1) / 60 })
      end)
    end,
    finish = function()
      pixel, bytes = read()
    end,
  }
  local run = fg.run(wrapped, options)
  return bytes, pixel, run
end

local function lit(pixel, x, y)
  return math.max(table.unpack({ pixel(x, y) }, 1, 3)) > 0
end

local function lit_pixels(pixel)
  local count = 0
  for index = 0, WIDTH * HEIGHT - 1 do
    count = count + (lit(pixel, index % WIDTH, index // WIDTH) and 1 or 0)
  end
  return count
end

for _, case in ipairs {
  { "list", { "chrome", "list", "list/rows", "list/icons", "list/text" } },
  { "overdraw", { "layers" } },
  {
    "particles",
    { "simulate", "draw" },
    requires = "compute",
    params = { count = 2000, size = 12 },
  },
  { "culling", { "cull", "draw" }, requires = { "compute", "indirect" } },
  { "draw_calls", { "draws" } },
  { "uploads", { "buffer", "texture", "draw" } },
} do
  fg.test(
    case[1] .. " has its sections, moves, and fits any size",
    { requires = case.requires },
    function()
      local scene = scenes[case[1]](case.params or {})
      local first, pixel, run = render(scene)
      local paths = { "frame" }
      for _, name in ipairs(case[2]) do
        paths[#paths + 1] = "frame/" .. name
      end
      equal(run:sections(), paths)
      assert(lit_pixels(pixel) > WIDTH * HEIGHT / 10)
      assert(first == render(scene))
      assert(first ~= render(scene, 30))
      for _, size in ipairs { { 1, 1 }, { 900, 3 }, { 3, 900 } } do
        assert(fg.run(scene, { frames = 1, warmup = 0, size = size }).frames == 1)
      end
    end
  )
end

local function need_ordered_updates()
  if fg.device().renderer:find "^zink.*llvmpipe" and fg.device().version:find "Mesa 26%." then
    fg.skip "this driver lets a buffer's update overtake the draw before it"
  end
end

fg.test("the list is the same picture without virtualize or batch", function()
  need_ordered_updates()
  for _, skip in ipairs { 0, 24, 1001 } do
    local expected = render(scenes.list { items = 60 }, skip)
    for _, switches in ipairs { { true, false }, { false, true }, { false, false } } do
      local list = scenes.list { items = 60, virtualize = switches[1], batch = switches[2] }
      assert(render(list, skip) == expected)
    end
  end
end)

fg.test("the list scrolls 3 pixels a frame under its header, and turns at its end", function()
  local _, start = render(scenes.list)
  local _, later = render(scenes.list, 10)
  for y = 0, HEIGHT - 31 do
    for x = 0, WIDTH - 24 do
      assert(later(x, y) == start(x, y < 96 and y or y + 30))
    end
  end
  local short = scenes.list { items = 3 } -- 72 pixels, or 24 frames, more than fit
  assert(render(short, 20) == render(short, 28))
  assert(render(short, 20) ~= render(short, 24))
end)

fg.test("the list takes 0 items, and 100,000 with both switches off", function()
  local _, empty = render(scenes.list { items = 0 }, 5)
  equal({ empty(100, 120) }, { empty(1, 1) })
  need_ordered_updates()
  -- Vulkan in software takes most of a minute over 300,000 draws.
  local device = fg.device()
  local is_slow = device.renderer:find "^zink" or (device.api == "vulkan" and device.software)
  local long = scenes.list { items = is_slow and 2000 or 100000 }
  assert(render(long { virtualize = false, batch = false }, 2000000) == render(long, 2000000))
end)

fg.test("each layer of overdraw reaches every pixel", function()
  equal(lit_pixels(select(2, render(scenes.overdraw { layers = 0 }))), 0)
  for _, blend in ipairs { "alpha", "add", "none" } do
    local _, pixel = render(scenes.overdraw { layers = 1, blend = blend })
    equal(lit_pixels(pixel), WIDTH * HEIGHT)
  end
  assert(render(scenes.overdraw { loops = 1 }) ~= render(scenes.overdraw { loops = 3 }))
end)

fg.test("particles do not depend on the warm-up", { requires = "compute" }, function()
  local few = scenes.particles { count = 300 }
  local cold = render(few, 0, { frames = 5, warmup = 0 })
  assert(cold == render(few, 0, { frames = 5, warmup = 7 }))
  local area = lit_pixels(select(2, render(scenes.particles { count = 1, size = 20 })))
  assert(math.abs(area - math.pi * 10 ^ 2) < 15, area)
end)

fg.test("culling leaves the picture as it is", { requires = { "compute", "indirect" } }, function()
  local field = scenes.culling { objects = 3001 }
  local culled, pixel = render(field, 100)
  assert(culled == render(field { cull = false }, 100))
  assert(pixel(0, 0) ~= pixel(WIDTH // 2, HEIGHT // 2))
end)

fg.test("culling notices a wrong result", { requires = { "compute", "indirect" } }, function()
  local field = scenes.culling { objects = 400 }
  local wrong = fg.scene {
    params = field.params,
    setup = field.setup,
    frame = function(state, frame)
      state.dispatch.groups = 1 -- which leaves most objects out
      field.frame(state, frame)
    end,
    finish = field.finish,
  }
  refuses("the GPU culls object", fg.run, wrong, support.QUICK)
end)

fg.test("draw_calls shows a cube for each draw, instanced or not", function()
  local ten = scenes.draw_calls { draws = 10 } -- in a grid of 4 by 3
  local bytes, pixel = render(ten)
  for cell = 0, 11 do
    equal(lit(pixel, cell % 4 * 80 + 40, cell // 4 * 80 + 40), cell < 10)
  end
  assert(bytes == render(ten { instanced = true }))
  for _, varied in ipairs { ten { shaders = 3 }, ten { textures = 3 } } do
    local other, other_pixel = render(varied)
    assert(other ~= bytes)
    assert(lit_pixels(other_pixel) == lit_pixels(pixel))
  end
end)

fg.test("uploads shows what it uploaded, at any size", function()
  local _, pixel = render(scenes.uploads { buffer_size = 5, texture_size = 1, updates = 3 })
  equal({ pixel(0, 0) }, { pixel(WIDTH - 1, 150) })
  assert(lit(pixel, 0, 0))
  assert(lit(pixel, WIDTH // 2, HEIGHT - 40))
  assert(not lit(pixel, WIDTH // 2, HEIGHT - 60))
  assert(not lit(pixel, 10, HEIGHT - 1))
end)

fg.test("bad parameters are refused by name", function()
  for words, scene in pairs {
    ["items must be a whole number"] = scenes.list { items = -1 },
    ["layers must be a whole number"] = scenes.overdraw { layers = 1.5 },
    ["blend must be one of"] = scenes.overdraw { blend = "screen" },
    ["count must be a whole number"] = scenes.particles { count = 0 },
    ["draws must be a whole number"] = scenes.draw_calls { draws = 0 },
    ["texture_size must be a whole number"] = scenes.uploads { texture_size = 1e6 },
  } do
    refuses(words, fg.run, scene, support.QUICK)
  end
end)
