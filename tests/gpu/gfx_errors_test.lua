-- Bad input to fg.gfx. Every error must name the cause, and the file and line of the call.

local fg = require "framegate"
local helpers = require "gfx_support"
local support = require "support"
local gfx, test, refuses = fg.gfx, helpers.test, helpers.refuses

local SAMPLING = { "uniform sampler2D t;", "texture(t, uv)" }

test("a bad shader is refused", function()
  refuses("fragment source, line 2: ", function()
    gfx.shader { fragment = "out vec4 c;\nvoid main() { c = 5 %s; }", defines = { A = 1 } }
  end)
  refuses("does not link", function()
    gfx.shader { fragment = "vec4 absent(); out vec4 c; void main() { c = absent(); }" }
  end)
  refuses("give either compute", function()
    gfx.shader {}
  end)
  refuses("cannot read", function()
    gfx.shader { fragment = fg.file "shaders/absent.frag" }
  end)
  refuses("not a name that can be defined", function()
    gfx.shader { fragment = "", defines = { ["1x"] = 1 } }
  end)
end)

test("a fragment input that nothing writes is an error, unless it is not read", function()
  local reads = "flat in highp vec2 a, b; out vec4 c; void main() { c = vec4(b, 0, 1); }"
  local function vertex(name)
    return ("flat out vec2 %s; void main() { gl_Position = vec4(%s = vec2(1), 0, 1); }"):format(
      name,
      name
    )
  end
  -- Some drivers refuse it themselves, in their own words.
  assert(not pcall(gfx.shader, { fragment = reads }))
  assert(not pcall(gfx.shader, { fragment = reads, vertex = vertex "a" }))
  gfx.shader { fragment = reads, vertex = vertex "b" }
  gfx.shader {
    fragment = "out vec4 c;\n#if 0\nin vec4 a; vec4 f() { return a; }\n#endif\nvoid main() { c = vec4(1); }",
  }
end)

test("an unknown method gets a hint", function()
  refuses('unknown method "updat"; did you mean "update"', function()
    gfx.buffer({ size = 4 }):updat "1234"
  end)
end)

test("every call refuses an unknown key", function()
  for _, call in ipairs {
    "buffer",
    "texture",
    "mesh",
    "target",
    "shader",
    "pass",
    "draw",
    "dispatch",
  } do
    refuses('"bogus"', function()
      gfx[call] { bogus = 1 }
    end)
  end
  refuses('did you mean "rgba8"', function()
    gfx.texture { size = { 1, 1 }, format = "rgb8" }
  end)
  refuses('did you mean "offset"', function()
    gfx.buffer({ size = 4 }):update("a", { ofset = 1 })
  end)
  refuses('did you mean "components"', function()
    gfx.mesh { attributes = { p = { data = { 1 }, component = 1 } } }
  end)
end)

test("a released resource is refused, however it is reached", function()
  local target, texture = helpers.sheet(1, 1)
  local shader = helpers.painter(table.unpack(SAMPLING))
  local buffer = gfx.buffer { size = 12 }
  local mesh = gfx.mesh { attributes = { p = { buffer = buffer, components = 1 } } }
  gfx.draw { shader = shader, uniforms = { t = texture } }
  refuses("an open pass draws into", function()
    gfx.pass({ target = target }, function()
      texture:release()
    end)
  end)
  texture:release()
  buffer:release()
  refuses("this texture was released", function()
    texture:read()
  end)
  refuses("this buffer was released", function()
    buffer:release()
  end)
  refuses('last given to "t" was released', function()
    gfx.draw { shader = shader }
  end)
  refuses("a texture of the target", function()
    gfx.pass { target = target, clear = true }
  end)
  refuses('attribute "p" was released', function()
    gfx.draw { shader = shader, mesh = mesh }
  end)
end)

fg.test("a resource serves its own run alone", function()
  local texture
  support.in_setup(function()
    texture = gfx.texture { size = { 1, 1 } }
  end)
  refuses("belongs to another run", function()
    texture:read()
  end)
  refuses("only inside a scene", function()
    gfx.buffer { size = 4 }
  end)
  support.in_setup(function()
    refuses("belongs to another run", function()
      gfx.target { color = texture }
    end)
  end)
end)

test("what is out of range is refused", function()
  local buffer, flat = gfx.buffer { size = 4 }, helpers.flat()
  local texture = gfx.texture { size = { 2, 2 }, format = "r8" }
  local attributes = {
    p = { components = 1, data = { 1, 2, 3 } },
    i = { components = 1, data = { 1 }, per_instance = true },
  }
  local mesh = gfx.mesh { attributes = attributes }
  refuses("2 bytes at offset 3 is out of range", function()
    buffer:update("ab", { offset = 3 })
  end)
  refuses("2x1 at 1,0 is out of range", function()
    texture:update("ab", { region = { 1, 0, 2, 1 } })
  end)
  refuses("layer 1 is out of range", function()
    texture:update("abcd", { layer = 1 })
  end)
  refuses("the data has 3 bytes", function()
    texture:update "abc"
  end)
  refuses("mip level 1 is out of range", function()
    texture:read { level = 1 }
  end)
  refuses("layer 1 is out of range", function()
    gfx.target { color = { texture = texture, layer = 1 } }
  end)
  refuses("index 3 (entry 2 of indices) is out of range", function()
    gfx.mesh { attributes = attributes, indices = { 0, 3, 1 } }
  end)
  refuses("a draw of 3 from 1 is out of range", function()
    gfx.draw { shader = flat, mesh = mesh, first = 1, vertices = 3 }
  end)
  refuses("2 instances are out of range", function()
    gfx.draw { shader = flat, mesh = mesh, instances = 2 }
  end)
  refuses("a viewport of 17x1", function()
    gfx.pass { viewport = { 0, 0, 17, 1 } }
  end)
  refuses("from 0 to 255, not 256", function()
    gfx.pack("u8", { 256 })
  end)
  refuses("no whole number of f32", function()
    gfx.unpack("f32", "abc")
  end)
end)

test("a size past the limit is refused", function()
  refuses("past this device's limit", function()
    gfx.texture { size = { 1 << 20, 1 } }
  end)
  refuses("outside this device's limit", function()
    gfx.texture { size = { 1, 1 }, layers = 1 << 20 }
  end)
  refuses("outside the limit", function()
    gfx.texture { size = { 2048, 2048 }, layers = 256, format = "rgba32f" }
  end)
  refuses("outside the limit of 1 to", function()
    gfx.buffer { size = 1 << 40 }
  end)
  refuses("this device's limit", function()
    gfx.target { color = gfx.texture { size = { 1, 1 } }, samples = 1024 }
  end)
  refuses("segments must be", function()
    gfx.mesh { shape = "sphere", segments = 1 << 20 }
  end)
end)

test("parts that do not fit together are refused", function()
  local target, texture = helpers.sheet(1, 1)
  local shader, flat = helpers.painter(table.unpack(SAMPLING)), helpers.flat()
  local cube = gfx.texture { size = { 2, 2 }, cube = true }
  local reader = gfx.shader { vertex = "in vec4 p; void main() { gl_Position = p; }" }
  refuses("has never given it a texture", function()
    gfx.draw { shader = shader }
  end)
  refuses("cannot take the cube", function()
    gfx.draw { shader = shader, uniforms = { t = cube } }
  end)
  refuses("samples the texture that this pass draws to", function()
    gfx.pass({ target = target }, function()
      gfx.draw { shader = shader, uniforms = { t = texture } }
    end)
  end)
  refuses("has no depth texture", function()
    gfx.pass({ target = target }, function()
      gfx.draw { shader = flat, depth = true }
    end)
  end)
  refuses("3 numbers do not fit", function()
    gfx.draw { shader = flat, uniforms = { value = { 1, 2, 3 } } }
  end)
  refuses("takes no more than 4 numbers", function()
    gfx.draw { shader = flat, uniforms = { value = { 1, 2, 3, 4, 5, 6, 7, 8 } } }
  end)
  refuses('reads attribute "p"', function()
    gfx.draw { shader = reader, mesh = gfx.mesh { shape = "cube" } }
  end)
  refuses("must be of one size", function()
    gfx.target { color = { texture, cube } }
  end)
  refuses("give only one of layer and face", function()
    gfx.target { color = { texture = cube, layer = 1, face = "+x" } }
  end)
  refuses("only a compute shader", function()
    gfx.dispatch { shader = flat, groups = 1 }
  end)
end)

test("a bad dispatch is refused", helpers.COMPUTE, function()
  local shader = gfx.shader {
    compute = "layout(local_size_x = 1) in; buffer B { vec4 b[4]; }; void main() { b[3]++; }",
  }
  refuses("groups along y are outside", function()
    gfx.dispatch { shader = shader, groups = { 1, (1 << 31) - 1 } }
  end)
  refuses("groups must be at least 1", function()
    gfx.dispatch { shader = shader, groups = { 0 } }
  end)
  refuses('block "B" needs 64 bytes', function()
    gfx.dispatch { shader = shader, groups = 1, uniforms = { B = gfx.buffer { size = 16 } } }
  end)
  refuses("dispatched, not drawn", function()
    gfx.draw { shader = shader }
  end)
end)

fg.test("read and shader are refused inside frame", function()
  refuses("read cannot be used inside frame", function()
    support.in_frame(nil, function()
      gfx.buffer({ size = 4 }):read()
    end)
  end)
  refuses("shaders are made in setup", function()
    support.in_frame(nil, function()
      gfx.shader { fragment = "void main() {}" }
    end)
  end)
end)

fg.test("a section left open is named where it was opened", function()
  local function leak()
    fg.section "leak"
  end
  local place = ("gfx_errors_test.lua:%d: "):format(debug.getinfo(leak, "S").linedefined + 1)
  local words = place .. 'section "leak" is never closed'
  support.refuses(words, support.in_frame, nil, leak)
  support.refuses(words, support.in_setup, leak)
  support.refuses(words, support.in_frame, nil, function()
    fg.section("outer", leak)
  end)
  local run = support.in_frame(nil, function()
    local _ <close> = fg.section "next"
  end)
  support.equal(run:sections(), { "frame", "frame/next" })
end)
