-- fg.experiment and overdraw for scenes, by the pictures that they leave.

local context = require "framegate.measure.context"
local fg = require "framegate"
local helpers = require "gfx_support"
local run_options = require "framegate.measure.run_options"
local support = require "support"
local workload = require "framegate.measure.workload"
local gfx, equal = fg.gfx, support.equal

local SIDE = 4
local OPTIONS = { frames = 2, warmup = 0, size = { SIDE, SIDE } }

local function work_and_plan(scene)
  local work = workload.of("the test", "the scene", scene)
  context.note_figure_read()
  return work, run_options.make_plan(work, OPTIONS, { api = context.settings.api })
end

--- Gives pixel(x, y), from the bottom left, and the measurement.
local function picture_of(scene, changes)
  local work, plan = work_and_plan(changes and fg.experiment(scene, changes) or scene)
  local measured = work:measure(plan)
  return function(x, y)
    local at = ((SIDE - 1 - y) * SIDE + x) * 3 + 1
    return { measured.picture.rgb:byte(at, at + 2) }
  end,
    measured
end

--- A scene whose frame runs each function in a section: "a", then "b". `prepare` gives them.
local function sections(prepare)
  return fg.scene {
    setup = function()
      return { prepare() }
    end,
    frame = function(parts)
      for at, part in ipairs(parts) do
        fg.section(string.char(96 + at), part)
      end
    end,
  }
end

local BLACK, WHITE, GREY = { 0, 0, 0 }, { 255, 255, 255 }, { 51, 51, 51 }

fg.test("skip leaves out children too, and later sections still get its uniforms", function()
  local scene = sections(function()
    local shader = helpers.painter("uniform float v;", "v")
    return function()
      fg.section("child", function()
        gfx.draw { shader = shader, uniforms = { v = 0.2 } }
      end)
    end, function()
      gfx.draw { shader = shader, scissor = { 0, 0, 1, 1 } }
    end
  end)
  equal(picture_of(scene)(2, 2), GREY)
  local pixel = picture_of(scene, { a = "skip" })
  equal({ pixel(0, 0), pixel(2, 2) }, { GREY, BLACK })
  local run = fg.run(
    fg.experiment(scene, { ["*/child"] = "skip" }) {},
    { frames = 1, draws = true, warmup = 0 }
  )
  equal({ run:stat("a", "draw_calls"), run:stat("b", "draw_calls"), #run:draws() }, { 0, 1, 1 })
end)

fg.test("one_pixel keeps to the viewport and the draw's scissor, and shrinks clears", function()
  local scene = sections(function()
    local shader = helpers.painter("", "1")
    return function()
      gfx.pass({ viewport = { 1, 1, 3, 3 }, clear = { 0.2, 0.2, 0.2, 1 } }, function()
        gfx.draw { shader = shader, scissor = { 2, 0, 2, 4 } }
        gfx.draw { shader = shader, scissor = { 0, 0, 1, 1 } }
      end)
    end
  end)
  local pixel = picture_of(scene, { a = "one_pixel" })
  for y = 0, SIDE - 1 do
    for x = 0, SIDE - 1 do
      equal(pixel(x, y), y == 1 and (x == 1 and GREY or x == 2 and WHITE) or BLACK)
    end
  end
end)

fg.test("no_blend replaces, and says so when nothing blends", function()
  local scene = sections(function()
    local shader = helpers.painter("", "0.2")
    return function()
      gfx.draw { shader = shader }
    end, function()
      gfx.draw { shader = shader, blend = "add" }
    end
  end)
  equal(picture_of(scene, { b = "no_blend" })(0, 0), GREY)
  local pixel, measured = picture_of(scene, { a = "no_blend" })
  equal(pixel(0, 0), { 102, 102, 102 })
  assert(table.concat(measured.warnings):find "no_blend in a found nothing to change")
end)

fg.test(
  "flat_shader keeps the vertex stage and depth, and fills float and integer outputs",
  function()
    local scene = sections(function()
      local real = gfx.texture { size = { SIDE, SIDE } }
      local whole = gfx.texture { size = { SIDE, SIDE }, format = "r32ui" }
      local depth = gfx.texture { size = { SIDE, SIDE }, format = "depth32f" }
      local target = gfx.target { color = { real, whole }, depth = depth }
      local places =
        gfx.texture { size = { 1, 1 }, format = "r32f", data = gfx.pack("f32", { -0.6 }) }
      local shader = gfx.shader {
        vertex = [[uniform float right; uniform sampler2D places; out vec2 at; flat out int id;
        void main() {
          at = vec2(gl_VertexID % 2, gl_VertexID / 2); id = gl_VertexID;
          gl_Position = vec4(mix(vec2(-1), vec2(right, 1), at), texelFetch(places, ivec2(0), 0).r, 1);
        }]],
        fragment = [[in vec2 at; flat in int id; uniform sampler2D aaa;
        #ifdef ABSENT
        in vec3 absent; out vec4 never;
        #endif
        layout(location = 0) out vec4 real; layout(location = 1) out uint whole;
        void main() { real = texture(aaa, at) * 0.0; whole = uint(id + 7); gl_FragDepth = 0.9; }]],
      }
      local show = helpers.painter(
        "uniform sampler2D real, depth; uniform usampler2D whole;",
        "texture(real, uv).r, float(texture(whole, uv).r) / 255.0, texture(depth, uv).r, 1"
      )
      return function()
        gfx.pass({ target = target, clear = { color = { 0, 0, 0, 0 }, depth = 1 } }, function()
          local uniforms = { right = 0, places = places, aaa = places }
          gfx.draw {
            shader = shader,
            uniforms = uniforms,
            depth = true,
            primitive = "triangle_strip",
            vertices = 4,
          }
        end)
      end, function()
        gfx.draw { shader = show, uniforms = { real = real, whole = whole, depth = depth } }
      end
    end)
    local pixel, measured = picture_of(scene, { a = "flat_shader" })
    equal({ pixel(0, 0), pixel(3, 0) }, { { 255, 1, 51 }, { 0, 0, 255 } })
    equal(measured.experiments[1].problem, nil)
  end
)

fg.test("every experiment applies to all of a world's shaders", function()
  local scene = fg.scenes.shadow_lights { lights = 2 }
  for _, kind in ipairs { "skip", "one_pixel", "flat_shader", "tiny_textures", "no_blend" } do
    local _, measured = picture_of(scene, { frame = kind })
    local outcome = measured.experiments[1]
    assert(outcome.altered > 0 and not outcome.problem, outcome.problem or kind)
  end
end)

fg.test("tiny_textures stands in for every kind and format", function()
  local cases = {
    { "sampler2DArray", "vec3(0)", { size = { 4, 4 }, layers = 2 } },
    { "samplerCube", "vec3(1, 0, 0)", { size = { 4, 4 }, cube = true, mipmaps = true } },
    { "sampler3D", "vec3(0)", { size = { 4, 4, 4 } } },
    { "sampler2DShadow", "vec3(0, 0, 0.25)", { size = { 4, 4 }, format = "depth24" } },
    {
      "sampler2DArrayShadow",
      "vec4(0, 0, 0, 0.25)",
      { size = { 4, 4 }, layers = 2, format = "depth16" },
    },
    {
      "samplerCubeShadow",
      "vec4(1, 0, 0, 0.25)",
      { size = { 4, 4 }, cube = true, format = "depth32f" },
    },
    { "usampler2D", "uv", { size = { 4, 4 }, format = "rgba32ui" } },
    { "isampler2D", "uv", { size = { 4, 4 }, format = "r32i" } },
  }
  for format in ("srgba8 r8 rgba16 rg16f rgba32f rgb10a2 r11g11b10f"):gmatch "%S+" do
    table.insert(cases, { "sampler2D", "uv", { size = { 4, 4 }, format = format } })
  end
  for _, case in ipairs(cases) do
    local scene = sections(function()
      local sample = ("vec4(texture(t, %s)).r * 0.2"):format(case[2])
      local shader, texture =
        helpers.painter(("uniform %s t;"):format(case[1]), sample), gfx.texture(case[3])
      return function()
        gfx.draw { shader = shader, uniforms = { t = texture } }
      end, function()
        gfx.draw { shader = shader, scissor = { 0, 0, 1, 1 } }
      end
    end)
    local pixel = picture_of(scene, { a = "tiny_textures" })
    equal({ case[1], pixel(2, 2), pixel(0, 0) }, { case[1], GREY, BLACK })
  end
end)

fg.test("an experiment stands in a comparison, and its mistakes are errors", function()
  local scene = sections(function()
    local shader = helpers.painter("", "1")
    return function()
      gfx.draw { shader = shader }
    end, function()
      gfx.draw { shader = shader }
    end
  end)
  local compared = fg.compare(scene, fg.experiment(scene, { a = "skip" }), OPTIONS)
  equal(compared:ratio("frame", "draw_calls"), 0.5)
  support.refuses('no section matches "c"', fg.run, fg.experiment(scene, { c = "skip" }), OPTIONS)
  support.refuses('did you mean "skip"', fg.experiment, scene, { a = "skp" })
  support.refuses("name a section", fg.experiment, scene, {})
  support.refuses(
    "already has",
    fg.experiment,
    fg.experiment(scene, { a = "skip" }),
    { a = "no_blend" }
  )
end)

for _, samples in ipairs { 1, 4 } do
  fg.test(
    ("overdraw counts what passes the depth test, with %d samples"):format(samples),
    function()
      local scene = sections(function()
        local size = { 2, 2 }
        local depth = gfx.texture { size = size, format = "depth24" }
        local target =
          gfx.target { color = gfx.texture { size = size }, depth = depth, samples = samples }
        local small, shader = helpers.sheet(1, 1), helpers.flat()
        local function draw(z, scissor)
          gfx.draw { shader = shader, uniforms = { z = z }, depth = true, scissor = scissor }
        end
        return function()
          gfx.pass({ target = small }, function()
            gfx.draw { shader = shader }
          end)
          gfx.pass({ target = target, clear = true }, function()
            draw(0.2, { 0, 0, 1, 1 })
            draw(0.6)
            draw(0.4, { 0, 0, 2, 1 })
          end)
        end, function() end
      end)
      local work, plan = work_and_plan(scene)
      local counted = assert(work:overdraw(plan, "a"))
      equal({ counted.width, counted.height, counted.counts }, { 2, 2, { 1, 1, 1, 2 } })
      equal(select(2, work:overdraw(plan, "b")), "the section has no draws")
    end
  )
end

fg.test("overdraw counts what passes the stencil test, and changes the stencil once", function()
  local scene = sections(function()
    local size = { 2, 1 }
    local depth = gfx.texture { size = size, format = "depth24_stencil8" }
    local target = gfx.target { color = gfx.texture { size = size }, depth = depth }
    local shader = helpers.flat()
    return function()
      gfx.pass({ target = target, clear = true }, function()
        gfx.draw {
          shader = shader,
          stencil = { pass = "increment" },
          color_mask = false,
          scissor = { 0, 0, 1, 1 },
        }
        gfx.draw { shader = shader, stencil = { test = "equal", reference = 1 } }
      end)
    end
  end)
  local work, plan = work_and_plan(scene)
  equal(assert(work:overdraw(plan, "a")).counts, { 2, 0 })
end)

fg.test(
  "tiny_textures replaces compressed and stencil textures too",
  { requires = "bc" },
  function()
    local scene = sections(function()
      local shader =
        helpers.painter("uniform sampler2D a, b;", "texture(a, uv).r, 0.4 * texture(b, uv).r, 0, 1")
      local a = gfx.texture { size = { 4, 4 }, format = "bc1" }
      local b = gfx.texture { size = { 4, 4 }, format = "depth24_stencil8" }
      return function()
        gfx.draw { shader = shader, uniforms = { a = a, b = b } }
      end
    end)
    equal(picture_of(scene)(1, 1), BLACK)
    equal(picture_of(scene, { a = "tiny_textures" })(1, 1), { 255, 51, 0 })
  end
)
