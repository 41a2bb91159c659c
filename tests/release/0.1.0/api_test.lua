-- A script written for 0.1.0. It uses every name in names.lua, and every choice of every option.
-- framegate refuses an option that it does not know, so to pass one is to check that it still exists.

local fg = require "framegate"
local gfx = fg.gfx

local NAMES = dofile(fg.file("names.lua").path)
local QUICK = { frames = 2, warmup = 1, size = { 16, 16 }, timer = "serial" }
local FRAGMENT = "out vec4 color; void main() { color = vec4(1); }"
local METRICS = [[gpu gpu_self cpu script draw_api upload_api texture_api wait_api shader_api
  wait_render wait_transfer entries draw_calls dispatches triangles upload_bytes vertices fragments
  invocations frame_time wait_queue cpu_load cpu_load_scaled memory memory_driver memory_budget]]

local used = {}

local function words(text)
  return text:gmatch "%S+"
end

--- `use "class" { ... }` gives that option table, and notes its keys as used.
local function use(class)
  return function(options)
    for key in pairs(options) do
      used[class .. "." .. key] = true
    end
    return options
  end
end

--- Asserts that an object has all the members of a class, but for one that is nil here. Returns it.
local function has(class, object, absent)
  for member in words(NAMES[class]) do
    local present = object[member] ~= nil -- reading a name that is gone may also raise
    assert(present or member == absent, class .. "." .. member .. " is gone")
    used[class .. "." .. member] = true
  end
  return object
end

local function in_setup(setup)
  fg.run(fg.scene { setup = setup, frame = function() end }, QUICK)
end

local function make_textures(png)
  for format in
    words [[rgba8 srgba8 r8 rg8 rgba16 r16f rg16f rgba16f r32f rg32f rgba32f rgb10a2
    r11g11b10f r32ui rg32ui rgba32ui r32i depth16 depth24 depth32f]]
  do
    gfx.texture(use "fg.TextureOptions" { size = { 2, 2 }, format = format, label = format })
  end
  for filter in words "linear nearest" do
    for wrap in words "clamp repeat mirror" do
      gfx.texture(
        use "fg.TextureOptions" { size = { 1, 1 }, data = "rgba", filter = filter, wrap = wrap }
      )
    end
  end
  has("fg.Resource", gfx.texture(use "fg.TextureOptions" { image = png })):release()

  local array = gfx.texture(use "fg.TextureOptions" { size = { 2, 2 }, layers = 2, mipmaps = true })
  has("fg.Texture", array):update("rgba", { region = { 0, 0, 1, 1 }, level = 1, layer = 1 })
  assert(#array:read { level = 1 } == 8)
  gfx.target { color = { texture = array, level = 1, layer = 1 } }
  local cube = gfx.texture(use "fg.TextureOptions" { size = { 1, 1 }, cube = true })
  for face in words "+x -x +y -y +z -z" do
    cube:update("rgba", { face = face })
    gfx.target { color = { texture = cube, face = face } }
  end
end

local function make_meshes()
  local buffer = has("fg.Buffer", gfx.buffer { size = 64, label = "buffer" })
  buffer:update("data", { offset = 4 })
  assert(gfx.buffer({ data = "data" }):read() == "data")
  for type in words "f32 f16 u32 i32 u16 u8" do
    assert(gfx.unpack(type, gfx.pack(type, { 7 }))[1] == 7, type)
  end
  local attributes = {
    position = use "fg.Attribute" { data = { 0, 0, 1, 0, 0, 1 }, components = 2 },
    tint = use "fg.Attribute" {
      buffer = buffer,
      components = 4,
      type = "u8",
      offset = 4,
      stride = 8,
      normalized = true,
      per_instance = true,
    },
  }
  gfx.mesh(use "fg.MeshOptions" {
    attributes = attributes,
    indices = { 0, 1, 2 },
    primitive = "points",
    label = "mesh",
  })
  gfx.mesh { shape = "cube" }
  gfx.mesh { shape = "plane" }
  gfx.mesh(use "fg.MeshOptions" { shape = "sphere", segments = 4 })
end

local function draw_and_dispatch()
  local shader = gfx.shader(use "fg.ShaderOptions" {
    vertex = "uniform float w; void main() { gl_Position = vec4(0, 0, 0, w); }",
    fragment = { "// joined", FRAGMENT },
    include_dirs = { fg.file "." },
    defines = { COUNT = 1 },
    label = "shader",
  })
  local target = gfx.target(use "fg.TargetOptions" {
    color = gfx.texture { size = { 4, 4 } },
    depth = gfx.texture { size = { 4, 4 }, format = "depth24" },
    samples = 4,
    label = "target",
  })
  local clear = { color = { 0, 0, 0, 1 }, depth = 1 }
  gfx.pass(
    use "fg.PassOptions" { target = target, clear = clear, viewport = { 0, 0, 2, 2 } },
    function()
      for key, choices in pairs {
        primitive = "triangles triangle_strip lines line_strip points",
        blend = "none alpha premultiplied add multiply",
        depth = "none less less_equal equal greater greater_equal always",
        cull = "none back front",
      } do
        for choice in words(choices) do
          gfx.draw(use "fg.DrawOptions" {
            shader = shader,
            uniforms = { w = 1 },
            vertices = 6,
            [key] = choice,
          })
        end
      end
      gfx.draw(use "fg.DrawOptions" {
        shader = shader,
        uniforms = { w = 1 },
        mesh = gfx.mesh { shape = "cube" },
        instances = 2,
        first = 3,
        vertices = 3,
        depth = { test = "less", write = false },
        scissor = { 0, 0, 1, 1 },
      })
    end
  )
  local compute =
    "layout(local_size_x = 1) in; uniform float x; buffer Out { float y; }; void main() { y = x; }"
  local output = gfx.buffer { size = 4 }
  shader = gfx.shader(use "fg.ShaderOptions" { compute = compute })
  gfx.dispatch(
    use "fg.DispatchOptions" { shader = shader, groups = 1, uniforms = { x = 5, Out = output } }
  )
  assert(gfx.unpack("f32", output:read())[1] == 5)
end

local function paint_canvas()
  local canvas = has("fg.Canvas", fg.canvas(use "fg.CanvasOptions" { batch = false }))
  local red, image = { 1, 0, 0 }, gfx.texture { size = { 2, 2 } }
  canvas:rect(0, 0, 4, 4, use "fg.RectStyle" { color = red, radius = 1 })
  canvas:line(0, 0, 4, 4, use "fg.LineStyle" { color = red, width = 2 })
  canvas:image(
    image,
    0,
    0,
    4,
    4,
    use "fg.ImageStyle" { color = red, radius = 1, source = { 0, 0, 1, 1 } }
  )
  for align in words "left center right" do
    canvas:text("a", 0, 0, use "fg.TextStyle" { color = red, size = 8, bold = true, align = align })
  end
end

local function build_world()
  local grey, up, map = { 0.5, 0.5, 0.5 }, { 0, 1, 0 }, gfx.texture { size = { 2, 2 } }
  local world = has(
    "fg.World",
    fg.world(use "fg.WorldOptions" {
      background = grey,
      ambient = grey,
      exposure = 1,
      bloom = 0,
      antialias = false,
      culling = false,
    })
  )
  for tone_mapping in words "aces reinhard none" do
    world:set(use "fg.WorldOptions" { tone_mapping = tone_mapping })
  end
  world:camera(use "fg.CameraOptions" {
    position = { 0, 0, 5 },
    target = grey,
    up = up,
    fov = 50,
    near = 1,
    far = 9,
  })
  local material = has(
    "fg.Material",
    world:material(use "fg.MaterialOptions" {
      color = grey,
      roughness = 1,
      metallic = 1,
      emissive = grey,
      texture = map,
      normal_texture = map,
      metallic_roughness_texture = map,
      emissive_texture = map,
      alpha_cutoff = 0.5,
      vertex_colors = false,
      double_sided = true,
    })
  )
  local function placed(class, options)
    options.position, options.rotation, options.scale = up, up, 2
    options.matrix = { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 }
    options.visible, options.casts_shadow = true, false
    return use(class)(options)
  end
  has(
    "fg.WorldObject",
    world:object(
      placed("fg.WorldObjectOptions", { mesh = gfx.mesh { shape = "cube" }, material = material })
    )
  )
  local model =
    has("fg.Model", world:model(placed("fg.ModelOptions", { file = fg.file "triangle.obj" })))
  assert(model.bounds.high[1] - model.bounds.low[1] == 1)
  world:light { kind = "point" }
  world:light { kind = "directional" }
  has(
    "fg.Light",
    world:light(use "fg.LightOptions" {
      kind = "spot",
      color = grey,
      intensity = 2,
      position = up,
      range = 5,
      direction = up,
      angle = 30,
      softness = 0.5,
      casts_shadow = true,
      shadow_size = 16,
    })
  )
end

local scene = fg.scene(use "fg.SceneOptions" {
  name = "scene",
  description = "some draws",
  params = { draws = 1 },
  setup = function(_, view)
    has("fg.View", view)
    return gfx.shader { fragment = FRAGMENT }
  end,
  frame = function(shader, frame)
    has("fg.Frame", frame)
    local _ <close> = fg.section "draws"
    for _ = 1, frame.params.draws do
      gfx.draw { shader = shader }
    end
  end,
  finish = function() end,
})

local function read_a_run(png)
  fg.counter_group("my_api", { "glDrawArrays" })
  local options =
    { frames = 2, warmup = 1, size = { 16, 16 }, timer = "auto", pipeline = true, name = "run" }
  local run = has("fg.Run", fg.run(has("fg.Scene", scene), use "fg.RunOptions"(options)), "problem")
  has("fg.FrameNode", run:frame(1))
  for metric in words(METRICS .. " my_api") do
    run:has("frame", metric) -- raises for a name that is no metric
  end
  for statistic in words "min median mean max p95 p99.9" do
    assert(run:stat("draws", "draw_calls", statistic) == 1, statistic)
  end
  assert(run:stat("draws", "draw_calls", "sum") == 2)
  assert(run:stat("draws", "draw_calls", "stddev") == 0)
  for key in words "bytes peak kinds labels" do
    assert(run:memory()[key], key)
  end
  run:budget {
    draws = {
      gpu = fg.per_device { default = "10s" },
      draw_calls = fg.exactly(1),
      entries = fg.between(1, 2),
      triangles = fg.at_least(1),
    },
  }
  run:save_image(png)
  run:expect_image(png, { tolerance = 0.1, pixels = "1%" })
end

local function compare_and_search()
  local options =
    { frames = 2, warmup = 1, size = { 16, 16 }, timer = "serial", name = "pair", time = "1s" }
  local comparison = fg.compare(scene, scene { draws = 2 }, use "fg.CompareOptions"(options))
  assert(has("fg.Comparison", comparison):ratio("draws", "draw_calls") == 2)
  options = use "fg.SweepOptions" { frames = 2, warmup = 1, size = { 16, 16 }, memory = "1GiB" }
  assert(#fg.sweep(scene, { draws = { 1, 2 } }, options) == 2)
  assert(
    fg.fit(scene, { draws = { min = 1, max = 4 } }, { draws = { draw_calls = 3 } }, QUICK) == 3
  )
end

local function measure_programs()
  for delimiter in words "swap glFinish glFlush" do
    fg.program(use "fg.ProgramOptions" { "game", delimiter = delimiter })
  end
  local program = fg.program(use "fg.ProgramOptions" {
    os.getenv "RELEASE_PROGRAMS" .. "/shared",
    "{timer}",
    name = "program",
    env = { NAME = "value" },
    cwd = ".",
    start = { section = "world" },
    timeout = "60s",
    params = { timer = "serial" },
  })
  assert(fg.run(program, { frames = 3, warmup = 0, timer = "async" }):has "world/shadows")
  local options =
    { frames = 1, warmup = 1, start = { section = "world" }, profiler = 1, name = "capture" }
  assert(fg.load("../../fixtures/capture-v1.fgcap", use "fg.LoadOptions"(options)).frames == 1)
end

fg.test("a test may require a GPU", { requires = "gpu" }, function()
  assert(not fg.device().software)
end)

local OPTIONS =
  use "fg.TestOptions" { tags = { "release" }, timeout = "300s", requires = { "compute" } }

fg.test("every name of 0.1.0 is there at run time", OPTIONS, function()
  has("fg", fg)
  has("fg.Gfx", gfx)
  has("fg.Device", fg.device())
  has("fg.File", fg.file "names.lua")
  fg.record("figure", 1, { unit = "ms", limit = "2ms" })

  local scratch = os.tmpname()
  local png = scratch .. ".png"
  read_a_run(png)
  in_setup(function()
    make_textures(png)
  end)
  os.remove(png)
  os.remove(scratch)
  in_setup(make_meshes)
  in_setup(draw_and_dispatch)
  in_setup(paint_canvas)
  in_setup(build_world)
  compare_and_search()
  measure_programs()

  for class, members in pairs(NAMES) do
    for member in words(members) do
      assert(used[class .. "." .. member], ("this script leaves out %s.%s"):format(class, member))
    end
  end
end)
