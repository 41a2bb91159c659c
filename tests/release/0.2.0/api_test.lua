-- A script written for 0.2.0. It uses every option and every choice that 0.2.0 added.
-- framegate refuses an option that it does not know, so to pass one is to check that it still exists.

local fg = require "framegate"
local gfx = fg.gfx

local FRAGMENT = "out vec4 color; void main() { color = vec4(1); }"
local VERTEX = "void main() { gl_Position = vec4(0, 0, 0, 1); }"

local function words(text)
  return text:gmatch "%S+"
end

local function quick(options)
  options.frames, options.warmup, options.size, options.timer = 2, 1, { 16, 16 }, "serial"
  return options
end

local function in_setup(setup)
  fg.run(fg.scene { setup = setup, frame = function() end }, quick {})
end

local scene = fg.scene {
  name = "scene",
  setup = function()
    return gfx.shader { fragment = FRAGMENT, label = "white" }
  end,
  frame = function(shader)
    local _ <close> = fg.section "draws"
    gfx.draw { shader = shader, label = "cover" }
  end,
}

fg.test("a test may require each feature", {
  requires = {
    "vulkan",
    "indirect",
    "indirect_count",
    "indirect_instance_id",
    "geometry",
    "tessellation",
    "bc",
    "pipeline_statistics",
  },
}, function()
  assert(fg.device("vulkan").api == "vulkan")
end)

fg.test("scenes run on both APIs", function()
  for api in words "gl vulkan" do
    assert(fg.device(api).api == api)
    assert(fg.run(scene, quick { api = api }).api == api)
  end
  local comparison = fg.compare(scene, scene, quick { api = { "gl", "vulkan" }, time = "0.1s" })
  assert(comparison:ratio("draws", "draw_calls") == 1)
end)

fg.test("a run has its own limits, its draws and the new metrics", function()
  fg.run(scene, quick { against = false })
  local limits = { draws = false, ["*"] = "+10%", frame = { cpu = "+5%", draw_calls = "+0%" } }
  local run = fg.run(scene, quick { against = limits, draws = true })
  local draw = run:draws("draws")[1]
  assert(draw.section == "frame/draws")
  assert(draw.kind == "draw")
  assert(draw.label == "cover")
  assert(draw.shader == "white")
  assert(draw.source:find "api_test.lua:%d+$")
  for field in words "count position nth triangles" do
    assert(draw[field] == 1, field)
  end
  assert(draw.gpu >= 0)
  assert(draw.fragments >= 16 * 16)
  assert(#draw.samples > 0)
  assert(draw.share == nil) -- every frame had it
  run:has("frame", "api_errors") -- raises for a name that is no metric
  run:has("frame", "shader_compiles")
end)

fg.test("shaders are compiled for a chip", function()
  local run = fg.run(scene, quick { compile_for = "navi21" })
  for metric in words "shader_registers shader_instructions shader_waves" do
    assert(run:stat("draws", metric) > 0, metric)
  end
  assert(run:stat("draws", "shader_scratch") == 0)
end)

fg.test("experiments alter a scene", function()
  for kind in words "skip one_pixel flat_shader tiny_textures no_blend" do
    local run = fg.run(fg.experiment(scene, { draws = kind }), quick {})
    assert(run:stat("draws", "draw_calls") == (kind == "skip" and 0 or 1), kind)
  end
end)

fg.test("a budget file is read", function()
  fg.run(scene, quick {}):budget(fg.file "level.budgets.lua")
end)

fg.test("programs have clocks, passes and Vulkan's delimiters", function()
  for delimiter in words "submit wait" do
    fg.program { "game", delimiter = delimiter }
  end
  local passes = { a = { label = "a*", size = { 1, 1 }, format = "rgba16f", uniform = "radius" } }
  assert(fg.program({ "game", clock = "60fps", blank = true, passes = passes }).name == "game")
end)

fg.test("a PresentMon file is loaded", function()
  for _, process in ipairs { "game.exe", 70 } do
    local run = fg.load("game.csv", { process = process, swap_chain = "0xA0", against = false })
    assert(run:stat("frame", "gpu") == 9.2501)
  end
end)

fg.test("draws have a stencil, masks and more blends", function()
  in_setup(function()
    local shader = gfx.shader { fragment = FRAGMENT }
    local color = gfx.texture { size = { 1, 1 } }
    local depth = gfx.texture { size = { 1, 1 }, format = "depth24_stencil8" }
    local target = gfx.target { color = color, depth = depth }
    gfx.pass({ target = target, clear = { color = { 0, 0, 0, 0 }, stencil = 1 } }, function()
      local function unseen(stencil)
        gfx.draw { shader = shader, color_mask = false, stencil = stencil }
      end
      for test in words "never less less_equal equal not_equal greater greater_equal always" do
        unseen { test = test, reference = 1, read_mask = 1, back = { test = test } }
      end
      for op in words "keep zero replace increment decrement invert increment_wrap decrement_wrap" do
        unseen { pass = op, fail = op, depth_fail = op, write_mask = 0 }
      end
      gfx.draw { shader = shader, blend = "min", color_mask = true, stencil = false }
      gfx.draw { shader = shader, blend = "max", color_mask = "rb" }
    end)
    assert(color:read() == "\xFF\0\xFF\0")
  end)
end)

fg.test("textures may be compressed", { requires = "bc" }, function()
  in_setup(function()
    for format in
      words [[bc1 bc1_srgb bc2 bc2_srgb bc3 bc3_srgb bc4 bc4_signed bc5 bc5_signed bc6 bc6h
      bc6h_signed bc7 bc7_srgb]]
    do
      assert(gfx.texture({ size = { 4, 4 }, format = format }):size() == 4)
    end
  end)
end)

fg.test("calls may be indirect", { requires = { "indirect", "indirect_count" } }, function()
  in_setup(function()
    local numbers = gfx.buffer { data = gfx.pack("u32", { 3, 1, 1, 0 }) }
    local shader = gfx.shader { fragment = FRAGMENT }
    gfx.draw { shader = shader, indirect = numbers }
    local draws = { buffer = numbers, offset = 0, count = 1, stride = 16 }
    draws.count_buffer, draws.count_offset = numbers, 4
    gfx.draw { shader = shader, indirect = draws }

    local hlsl = [[RWStructuredBuffer<uint> total;
      [numthreads(1, 1, 1)] void Count() { InterlockedAdd(total[0], 1); }]]
    shader = gfx.shader { compute = hlsl, entry = "Count" }
    local uniforms = { total = gfx.buffer { size = 4 } }
    gfx.dispatch { shader = shader, indirect = numbers, uniforms = uniforms, label = "count" }
    gfx.dispatch { shader = shader, indirect = { buffer = numbers, offset = 0 } }
    assert(gfx.unpack("u32", uniforms.total:read())[1] == 6)
  end)
end)

fg.test("shaders have more stages", { requires = { "geometry", "tessellation" } }, function()
  local stages = {
    vertex = VERTEX,
    tess_control = [[layout(vertices = 3) out;
      void main() { gl_TessLevelInner[0] = 1; for (int i = 0; i < 3; i++) gl_TessLevelOuter[i] = 1; }]],
    tess_evaluation = "layout(triangles) in; " .. VERTEX,
    geometry = [[layout(triangles) in; layout(points, max_vertices = 1) out;
      void main() { gl_Position = vec4(0, 0, 0, 1); EmitVertex(); }]],
    fragment = FRAGMENT,
  }
  in_setup(function()
    local color = gfx.texture { size = { 1, 1 } }
    gfx.pass({ target = gfx.target { color = color }, clear = true }, function()
      gfx.draw { shader = gfx.shader(stages), primitive = "patches", patch_size = 3 }
    end)
    assert(color:read() == "\xFF\xFF\xFF\xFF")
  end)
end)

fg.test("the new scenes have their parameters and defaults", function()
  local shadertoy = {}
  for letter in words "a b c d" do
    shadertoy["buffer_" .. letter .. "_channels"] = ""
  end
  for name, defaults in pairs {
    culling = { cull = true, objects = 20000 },
    sort = { count = 16384, shared = true },
    shadertoy = shadertoy,
  } do
    for parameter, default in pairs(defaults) do
      assert(fg.scenes[name].params[parameter] == default, name .. "." .. parameter)
    end
  end
end)

-- The manual invites users to copy a built-in scene, and this one imports the most.
fg.test("a copy of the scene shadertoy runs", function()
  local copy = dofile(fg.file("copied_scene.lua").path)
  local run =
    fg.run(copy { file = "toy.glsl", buffer_a = "toy.glsl", channel0 = "buffer_a" }, quick {})
  assert(run:has "buffer_a")
  assert(run:has "image")
end)
