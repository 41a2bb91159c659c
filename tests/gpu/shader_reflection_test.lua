-- What glslang tells framegate of a shader, and what follows from that.

local fg = require "framegate"
local glsl = require "framegate.glsl"
local helpers = require "gfx_support"
local support = require "support"
local texture_branches = require "framegate.analysis.explain.texture_branches"
local uniforms = require "framegate.scene.shader.uniforms"
local gfx, test, COMPUTE = fg.gfx, helpers.test, helpers.COMPUTE
local evaluate, painter, holds = helpers.evaluate, helpers.painter, helpers.holds
local refuses = support.refuses

local function pair(outputs, inputs, expression)
  return gfx.shader {
    vertex = outputs
      .. [[
      void main() { gl_Position = vec4(gl_VertexID == 1, gl_VertexID == 2, 0, 0) * 4 - vec4(1, 1, 0, -1); }]],
    fragment = ("%s out vec4 c; void main() { c = vec4(%s); }"):format(inputs, expression),
  }
end

test("a varying whose types differ is an error on every driver", function()
  for _, case in ipairs {
    {
      "out vec2 uv;",
      "in vec4 uv;",
      "uv",
      '"uv" as vec4, but the vertex shader writes it as vec2',
    },
    { "out vec2 uv;", "#define IN in vec3\nIN uv;", "uv, 1", '"uv" as vec3' },
    { "out float a[2];", "in float a[1 + 2];", "a[0]", "as float[3], but" },
    { "flat out int n;", "flat in uint n;", "n", "writes it as int" },
    { "out B { vec2 p; };", "in B { vec4 p; } b;", "b.p", '"B" as { vec4 }' },
  } do
    refuses(case[4], pair, table.unpack(case, 1, 3))
  end
  refuses("the default vertex shader writes it as vec2", gfx.shader, {
    fragment = "in vec4 uv; out vec4 c; void main() { c = uv; }",
  })
end)

test("an input that is read must be written by the stage before", function()
  refuses('reads "p", but the vertex', pair, "#if 0\nout vec4 p;\n#endif\n", "in vec4 p;", "p")
  refuses('reads "p", but the vertex', pair, "", "#if 1\nin vec4 p;\n#endif\n", "p")
  holds(
    evaluate(pair("", "#if 0\nin vec4 p;\n#endif\nin vec4 unused;", "1")),
    "f32",
    { 1, 1, 1, 1 }
  )
end)

test("varyings with locations match by them", COMPUTE, function()
  local at = "#version 430\nlayout(location = 3) "
  assert(pair(at .. "out vec4 written;", at .. "in vec4 read;", "read"))
  refuses('"read" as vec4', pair, at .. "out vec2 written;", at .. "in vec4 read;", "read")
end)

test("a geometry stage's inputs are matched for one vertex", { requires = "geometry" }, function()
  local function with_input(declaration)
    return gfx.shader {
      vertex = "out vec2 p; void main() { p = vec2(0); }",
      geometry = ("layout(points) in; layout(points, max_vertices = 1) out; in %s;"):format(
        declaration
      ) .. "void main() { gl_Position = p[0].xyxy; EmitVertex(); }",
    }
  end
  assert(with_input "vec2 p[]")
  refuses('the geometry shader reads "p" as vec3', with_input, "vec3 p[]")
end)

test("uniforms are known through macros, and arrays by their true length", function()
  local shader = painter(
    [[
      #define PAIR(name) uniform float name##_low, name##_high
      const int TAPS = 2;
      PAIR(range);
      uniform float weights[TAPS * 2 - 1];
      #ifdef FOG
      uniform float density;
      const float HAZE = 2.0;
      #endif
    ]],
    "weights[0]"
  )
  local given = { range_high = 1, density = 1, weights = { 5, 6, 7 } }
  holds(evaluate(shader, given), "f32", { 5, 5, 5, 5 })
  refuses("no more than 3 numbers", evaluate, shader, { weights = { 1, 2, 3, 4 } })
  refuses('did you mean "range_low"', evaluate, shader, { range_lo = 1 })
  for _, name in ipairs { "TAPS", "FOG", "HAZE" } do
    refuses("no uniform", evaluate, shader, { [name] = 1 })
  end
end)

local RESOURCES = [[
#version 430
layout(local_size_x = 1) in;
buffer A { uint n; vec4 a[]; };
buffer B { vec4 v[]; } b[2];
layout(r32ui) uniform uimage2D I;
layout(r32f) uniform image2D J[2];
]]

local function never_written(code)
  return table.concat(uniforms.never_written { glsl.reflect("compute", RESOURCES .. code) }, " ")
end

test("only what a shader may write has barriers", function()
  for code, expected in pairs {
    ["void main() { a[0] = b[1].v[b[0].v.length()] + imageLoad(J[1], imageSize(I)); }"] = "B I J",
    ["void main() { b[n].v[0].x++; }"] = "A I J",
    ["void main() { atomicAdd(n, 1u); imageAtomicMax(I, ivec2(0), 1u); }"] = "B J",
    ["void main() { modf(a[0], b[0].v[0]); }"] = "A I J",
    ["void f(out vec4 to, vec4 from) { to = from; } void main() { f(a[0], b[0].v[0]); }"] = "B I J",
    ["#define PUT imageStore\nvoid main() { PUT(J[n], ivec2(0), a[0]); }"] = "A B I",
    ["void f(writeonly image2D to) { imageStore(to, ivec2(0), a[0]); } void main() { f(J[1]); }"] = "A B I",
    ["void uncalled() { n = 1u; } void main() {\n#if 0\nn = 2u;\n#endif\n}"] = "A B I J",
    -- A driver may compile other code than glslang does, or code that glslang rejects.
    ["void main() {\n#ifdef GL_NV_shader_atomic_float\nn = 1u;\n#endif\n}"] = "",
    ["void main() { vendorStore(n); }"] = "",
  } do
    support.equal({ code, never_written(code) }, { code, expected })
  end
end)

test(
  "a shader that only the driver accepts still runs, and its names are checked",
  COMPUTE,
  function()
    local source = [[
    #version 430
    subroutine float Pick();
    subroutine(Pick) float one() { return 1.0; }
    uniform float gain, unused, weights[2 + 1];
    out vec4 c;
    void main() { c = vec4(gain * one() * weights[0]); }]]
    assert(not glsl.reflect("fragment", source):is_exact())
    if fg.device().api == "vulkan" then -- where glslang is the compiler
      refuses("subroutine", gfx.shader, { fragment = source })
      return
    end
    local shader = gfx.shader { fragment = source }
    holds(evaluate(shader, { gain = 2, unused = 1, weights = { 3, 0, 0 } }), "f32", { 6, 6, 6, 6 })
    refuses('did you mean "gain"', evaluate, shader, { gaim = 1 })
    refuses("no more than 3 numbers", evaluate, shader, { weights = { 1, 2, 3, 4 } })
  end
)

test("the built-in functions of old GLSL are read", function()
  for stage, code in pairs {
    vertex = "void main() { gl_Position = ftransform() + gl_ModelViewMatrix * gl_Vertex * gain; }",
    fragment = "uniform sampler2DShadow s; void main() { gl_FragData[0] = noise4(gain) + noise1(gl_FragCoord) + noise3(gain).x + shadow2DProj(s, gl_TexCoord[0]); }",
  } do
    local reflection = glsl.reflect(stage, "#version 120\nuniform float gain = 0.3;\n" .. code)
    support.equal(reflection:find("uniform", "gain").initial, { 0.3 })
  end
  for _, version in ipairs { "120", "150", "330", "330 compatibility", "100" } do
    local source =
      "#version %s\nuniform sampler2D texture; void main() { gl_FragColor = texture2D(texture, vec2(0)); }"
    local reflection = glsl.reflect("fragment", source:format(version))
    assert(reflection:is_exact() and reflection:find("uniform", "texture").is_used, version)
  end
end)

test("a compute shader's size is read from constants, and in any version", function()
  for _, source in ipairs {
    "#version 440\nconst int N = 4; layout(local_size_x = N * 2, local_size_y = N) in;",
    "#version 330\n#extension GL_ARB_compute_shader : require\nlayout(local_size_x = 8, local_size_y = 4) in;",
  } do
    support.equal(glsl.reflect("compute", source .. "void main() {}").local_size, { 8, 4, 1 })
  end
end)

local function may_branch(code)
  local head = "#version 330\nuniform sampler2D t; uniform int taps; in vec2 uv; out vec4 c;\n"
  return texture_branches.may_branch { fragment = head .. code }
end

test("a branch on a texture's values is found through variables, functions and stages", function()
  for _, code in ipairs {
    "void main() { if (texture(t, uv).a < 0.5) discard; }",
    "void main() { vec4 h = texture(t, uv); float d; d += h.x * 2.0; while (d > 0.0) d -= 1.0; }",
    "vec2 n[2]; void main() { n[1].x = texture(t, uv).x; for (int i = 0; i < n[1].x; i++) c++; }",
    "float at(sampler2D s) { return texture(s, uv).r; } void main() { if (at(t) > 0.0) c++; }",
    "void f(float x) { if (x > 0.0) c++; } void main() { f(texture(t, uv).r); }",
    "void f(out float x) { x = texture(t, uv).r; } void main() { float y; f(y); if (y > 0.0) c++; }",
    "#define AT(p) texture(t, p).r\nvoid main() { switch (int(AT(uv))) { case 1: c++; } }",
    "void main() { for (int i = 0; i < textureSize(t, 0).x; i++) c++; }",
    "void main() { c = vendorFetch(t, uv); }",
  } do
    assert(may_branch(code), code)
  end
  assert(texture_branches.may_branch {
    vertex = "uniform sampler2D t; varying vec4 h; void main() { h = texture2D(t, vec2(0)); }",
    fragment = "precision mediump float; varying vec4 h; void main() { if (h.x > 0.0) discard; }",
  })
end)

test("a blur does not branch on a texture's values", function()
  assert(not may_branch [[
    float other() { float x = uv.x; if (x > 0.5) x = 0.0; return x; }
    vec4 tap(int i) { return texture(t, uv + i); }
    void main() {
      vec4 x = vec4(other());
      for (int i = 0; i < taps; i++) x += tap(i);
      #ifdef CUT
      if (x.a < 0.5) discard;
      #endif
      c = x;
    }]])
  assert(not texture_branches.may_branch {
    fragment = "precision mediump float; uniform sampler2D t; void main() { gl_FragColor = texture2D(t, vec2(0)); }",
  })
end)
