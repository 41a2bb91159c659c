-- Vulkan's GLSL on any API, and the parts of OpenGL's that Vulkan has in another form.

local helpers = require "gfx_support"
local support = require "support"
local gfx = require("framegate").gfx
local test, holds, refuses, COMPUTE = helpers.test, helpers.holds, support.refuses, helpers.COMPUTE

local HEAD = "#version 450\nlayout(location = 0) out vec4 color;\n"

local function texel(value)
  return gfx.texture { size = { 1, 1 }, format = "r32f", data = gfx.pack("f32", { value }) }
end

local function draw(width, height, call)
  local target, texture = helpers.sheet(width, height)
  gfx.pass({ target = target }, function()
    gfx.draw(call)
  end)
  return texture
end

test(
  "push constants are set by name, though each stage lays them out its own way",
  COMPUTE,
  function()
    local shader = gfx.shader {
      vertex = [[
      #version 450
      layout(push_constant) uniform Vertex { float gain; mat2 turn; } pushed;
      layout(location = 3) out float second;
      layout(location = 1) out float first;
      void main() {
        first = pushed.gain, second = pushed.turn[1][0];
        gl_Position = vec4(vec2(gl_VertexIndex == 1, gl_VertexIndex == 2) * 4.0 - 1.0, 0.0, 1.0);
      }]],
      fragment = HEAD .. [[
      struct Light { float power[2]; };
      layout(push_constant) uniform Fragment { Light lights[2]; float gain, unused; };
      layout(location = 1) in float a;
      layout(location = 3) in float b;
      void main() { color = vec4(a, b, lights[1].power[1], gain); }]],
    }
    local uniforms = { gain = 2, turn = { 3, 4, 5, 6 }, ["lights[1].power"] = { 7, 8 }, unused = 1 }
    holds(helpers.evaluate(shader, uniforms), "f32", { 2, 5, 8, 2 })
    refuses('did you mean "gain"', helpers.evaluate, shader, { gian = 1 })
  end
)

test(
  "sets and separate samplers give way to names, and to each texture's own sampling",
  COMPUTE,
  function()
    local shader = gfx.shader {
      fragment = HEAD
        .. [[
      layout(set = 1, binding = 0) uniform texture2D smooth_ramp;
      layout(set = 2, binding = 0) uniform texture2D hard_ramp;
      layout(set = 2, binding = 1) uniform texture2D maps[4];
      layout(set = 0, binding = 0) uniform sampler shared_sampler;
      layout(set = 3, binding = 0) uniform Settings { float bias; } settings;
      layout(constant_id = 4) const int WHICH = 1;
      float look(texture2D map) { return texture(sampler2D(map, shared_sampler), vec2(0.4)).r; }
      void main() {
        float fetched = texelFetch(sampler2D(maps[WHICH], shared_sampler), ivec2(0), 0).r;
        color = vec4(look(smooth_ramp), look(hard_ramp), fetched, settings.bias);
      }]],
    }
    local function ramp(filter)
      return gfx.texture { size = { 2, 1 }, format = "r8", data = "\0\255", filter = filter }
    end
    local uniforms = {
      smooth_ramp = ramp "linear",
      hard_ramp = ramp "nearest",
      ["maps[0]"] = texel(5),
      ["maps[1]"] = texel(6),
      Settings = gfx.buffer { data = gfx.pack("f32", { 9, 0, 0, 0 }) },
    }
    holds(helpers.evaluate(shader, uniforms), "f32", { 0.3, 0, 6, 9 }, 0.01)
  end
)

test("a stage in OpenGL's GLSL keeps its initialisers beside one in Vulkan's", COMPUTE, function()
  local shader = gfx.shader {
    vertex = [[
      uniform mat2 turn = mat2(1, 2, 3, 4);
      uniform bool on = true;
      out vec2 given;
      void main() {
        given = vec2(turn[1][0], on);
        gl_Position = vec4(vec2(gl_VertexID == 1, gl_VertexID == 2) * 4.0 - 1.0, 0.0, 1.0);
      }]],
    fragment = HEAD .. [[
      layout(push_constant) uniform Pushed { float gain; };
      layout(location = 0) in vec2 given;
      void main() { color = vec4(given, gain, 0.0); }]],
  }
  holds(helpers.evaluate(shader, { gain = 7 }), "f32", { 3, 1, 7, 0 })
  holds(helpers.evaluate(shader, { on = false }), "f32", { 3, 0, 7, 0 })
end)

test("mistakes in Vulkan's GLSL are named, with their lines", COMPUTE, function()
  local pushed = HEAD .. "layout(push_constant) uniform Pushed { float gain; };\n"
  for words, rest in pairs {
    ["line 4: error: 'gian'"] = "void main() { color = vec4(gian); }",
    ["line 4: error: 'non-opaque uniforms"] = "uniform float x = 2.0; void main() { color = vec4(x); }",
    ['"uv" as vec4'] = "layout(location = 0) in vec4 uv; void main() { color = uv; }",
    ['reads "more"'] = "layout(location = 1) in vec4 more; void main() { color = more; }",
  } do
    refuses(words, gfx.shader, { fragment = pushed .. rest })
  end
end)

for language, head in pairs {
  ["OpenGL's"] = HEAD,
  ["Vulkan's"] = HEAD .. "layout(constant_id = 0) const int UNUSED = 0;\n",
} do
  test(("y runs upwards in %s GLSL, except within a point"):format(language), COMPUTE, function()
    local function painter(expression, vertex)
      local fragment = "%slayout(location = 0) in vec2 uv; void main() { color = vec4(%s); }"
      vertex = vertex or "vec2(gl_VertexID == 1, gl_VertexID == 2) * 4.0 - 1.0"
      return gfx.shader {
        vertex = ([[#version 450
          layout(location = 0) out vec2 uv;
          void main() { uv = %s; gl_Position = vec4(uv, 0.0, 1.0); gl_PointSize = 2.0; }]]):format(
          vertex
        ),
        fragment = fragment:format(head, expression),
      }
    end
    holds(draw(1, 2, { shader = painter "gl_FragCoord.y" }), "f32", { 0.5, 1.5 })
    holds(draw(1, 2, { shader = painter "dFdy(uv.y)" }), "f32", { 1, 1 }, 1e-5)
    local point =
      { shader = painter("gl_PointCoord.y", "vec2(0.0)"), primitive = "points", vertices = 1 }
    holds(draw(2, 2, point), "f32", { 0.75, 0.75, 0.25, 0.25 }, 0.01)
  end)
end

test("GLSL ES 1.00 runs, with names that later versions reserve", function()
  local shader = gfx.shader {
    vertex = [[
      #version 100
      attribute vec2 corner;
      varying vec2 sample;
      void main() { sample = corner; gl_Position = vec4(corner, 0.0, 1.0); }]],
    fragment = [[
      #version 100
      precision highp float;
      uniform highp sampler2D texture, sampler;
      varying vec2 sample;
      void main() { gl_FragColor = texture2D(texture, sample) + texture2D(sampler, sample); }]],
  }
  local mesh =
    gfx.mesh { attributes = { corner = { data = { -1, -1, 3, -1, -1, 3 }, components = 2 } } }
  local uniforms = { texture = texel(2), sampler = texel(3) }
  holds(draw(1, 1, { shader = shader, mesh = mesh, uniforms = uniforms }), "f32", { 5 })
end)

test("what has no effect need not be given: an attribute, or a texture", function()
  local shader = gfx.shader {
    vertex = [[
      in vec2 corner, extra;
      out vec2 ignored;
      void main() { ignored = extra; gl_Position = vec4(corner, 0.0, 1.0); }]],
    fragment = [[
      uniform sampler2D map;
      out vec4 color;
      void main() { color = vec4(3.0); if (QUALITY > 1) color = texture(map, vec2(0.0)); }]],
    defines = { QUALITY = 1 },
  }
  local mesh =
    gfx.mesh { attributes = { corner = { data = { -1, -1, 3, -1, -1, 3 }, components = 2 } } }
  holds(draw(1, 1, { shader = shader, mesh = mesh }), "f32", { 3 })
end)

test(
  "all five stages link in Vulkan's GLSL, and keep their winding",
  { requires = { "compute", "tessellation", "geometry" } },
  function()
    local shader = gfx.shader {
      vertex = [[
      #version 450
      layout(location = 0) out vec2 corner;
      void main() { corner = vec2(gl_VertexIndex == 1, gl_VertexIndex == 2) * 4.0 - 1.0; }]],
      tess_control = [[
      layout(vertices = 3) out;
      in vec2 corner[];
      out vec2 control[];
      patch out float shade;
      uniform float level;
      void main() {
        control[gl_InvocationID] = corner[gl_InvocationID];
        gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = level;
          gl_TessLevelInner[0] = shade = level;
      }]],
      tess_evaluation = [[
      layout(triangles, ccw) in;
      in vec2 control[];
      patch in float shade;
      out Point { float shade; } point;
      void main() {
        gl_Position = vec4(mat3x2(control[0], control[1], control[2]) * gl_TessCoord, 0.0, 1.0);
        point.shade = shade;
      }]],
      geometry = [[
      layout(triangles) in;
      layout(triangle_strip, max_vertices = 3) out;
      in Point { float shade; } points[];
      out float doubled;
      void main() {
        for (int i = 0; i < 3; i++) {
          gl_Position = gl_in[i].gl_Position, doubled = 2.0 * points[i].shade;
          EmitVertex();
        }
      }]],
      fragment = "in float doubled; out vec4 color; void main() { color = vec4(doubled); }",
    }
    for cull, expected in pairs { back = 6, front = 0 } do
      local call = {
        shader = shader,
        primitive = "patches",
        patch_size = 3,
        cull = cull,
        uniforms = { level = 3 },
      }
      holds(draw(1, 1, call), "f32", { expected }, 1e-5)
    end
  end
)
