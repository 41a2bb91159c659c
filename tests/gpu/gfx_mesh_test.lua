-- Meshes: attributes, indices, instances and the built-in shapes.

local fg = require "framegate"
local helpers = require "gfx_support"
local gfx = fg.gfx
local test, both_ways, holds = helpers.test, helpers.both_ways, helpers.holds

--- A shader that puts `value` into pixel `x` of a row of four.
local function plotter(inputs, x, value)
  local vertex = [[%s flat out float shown;
    void main() { gl_Position = vec4((%s + 0.5) / 2.0 - 1.0, 0, 0, 1); gl_PointSize = 1.0; shown = %s; }]]
  return gfx.shader {
    vertex = vertex:format(inputs, x, value),
    fragment = "flat in float shown; out vec4 color; void main() { color = vec4(shown); }",
  }
end

local function row(draw)
  local target, result = helpers.sheet(4, 1)
  gfx.pass({ target = target }, function()
    gfx.draw(draw)
  end)
  return result
end

test("indices, first and vertices choose what is drawn", function()
  local shader = plotter("in float x, v;", "x", "v")
  local attributes = {
    x = { components = 1, data = { 0, 1, 2, 3 } },
    v = { components = 1, data = gfx.pack("f32", { 5, 6, 7, 8 }) },
  }
  local plain = gfx.mesh { attributes = attributes, primitive = "points" }
  local indexed = gfx.mesh { attributes = attributes, primitive = "points", indices = { 3, 0, 2 } }
  holds(row { shader = shader, mesh = plain }, "f32", { 5, 6, 7, 8 })
  holds(row { shader = shader, mesh = plain, first = 1, vertices = 2 }, "f32", { 0, 6, 7, 0 })
  holds(row { shader = shader, mesh = plain, vertices = 0 }, "f32", { 0, 0, 0, 0 })
  holds(row { shader = shader, mesh = plain, instances = 0 }, "f32", { 0, 0, 0, 0 })
  holds(row { shader = shader, mesh = indexed, first = 1 }, "f32", { 5, 0, 7, 0 })
  holds(
    row { shader = shader, mesh = indexed, instances = 2, blend = "add" },
    "f32",
    { 10, 0, 14, 16 }
  )
  holds(
    row { shader = plotter("in float x;", "3.0 - x", "x"), mesh = plain },
    "f32",
    { 3, 2, 1, 0 }
  )
end)

test("each type of attribute arrives as its value", function()
  for _, case in ipairs {
    { "float", { type = "f16", data = { 1.5 } }, 1.5 },
    { "float", { type = "u8", data = { 51 }, normalized = true }, 0.2 },
    { "float", { type = "u16", data = { 300 } }, 300 },
    { "uint", { type = "u32", data = { 70000 } }, 70000 },
    { "int", { type = "i32", data = { -5 } }, -5 },
  } do
    case[2].components = 1
    local mesh = gfx.mesh { attributes = { v = case[2] }, primitive = "points" }
    local shader = plotter(("in %s v;"):format(case[1]), "0.0", "float(v)")
    holds(row { shader = shader, mesh = mesh }, "f32", { case[3], 0, 0, 0 }, 1e-6)
  end
end)

both_ways("attributes interleave in a buffer, and follow its updates", function()
  local shader, result = plotter("in float x, v;", "x", "v"), nil
  return function()
    local buffer = gfx.buffer { data = gfx.pack("f32", { 0, 5, 2, 6 }) }
    local mesh = gfx.mesh {
      primitive = "points",
      attributes = {
        x = { buffer = buffer, components = 1, stride = 8 },
        v = { buffer = buffer, components = 1, stride = 8, offset = 4 },
      },
    }
    buffer:update(gfx.pack("f32", { 9 }), { offset = 12 })
    result = row { shader = shader, mesh = mesh }
    mesh:release()
    buffer:release()
  end, function()
    holds(result, "f32", { 5, 0, 9, 0 })
  end
end)

test("a matrix advances for each instance", function()
  local numbers = {}
  for i = 1, 32 do
    numbers[i] = i
  end
  local attributes = { m = { components = 16, data = numbers, per_instance = true } }
  local mesh = gfx.mesh { attributes = attributes, primitive = "points" }
  local shader = plotter("in mat4 m;", "float(gl_InstanceID * 2 + gl_VertexID)", "m[3][1]")
  holds(
    row { shader = shader, mesh = mesh, instances = 2, vertices = 2 },
    "f32",
    { 14, 14, 30, 30 }
  )
end)

test("each primitive can be drawn without a mesh", function()
  local line = plotter("", "float(gl_VertexID) * 2.1 - 0.5", "1.0")
  holds(row { shader = line, primitive = "lines", vertices = 4 }, "f32", { 1, 1, 0, 0 })
  holds(row { shader = line, primitive = "line_strip", vertices = 4 }, "f32", { 1, 1, 1, 1 })
  local quad = gfx.shader {
    vertex = "void main() { gl_Position = vec4(gl_VertexID % 2 * 2 - 1, gl_VertexID / 2 * 2 - 1, 0, 1); }",
    fragment = "out vec4 color; void main() { color = vec4(1); }",
  }
  holds(row { shader = quad, vertices = 4 }, "f32", { 1, 1, 0, 0 })
  holds(row { shader = quad, vertices = 4, primitive = "triangle_strip" }, "f32", { 1, 1, 1, 1 })
end)

test("shapes are of unit size, and face outwards from every side", function()
  local shader = gfx.shader {
    vertex = [[
      uniform mat3 view;
      in vec3 position, normal;
      in vec2 uv;
      out vec3 seen;
      void main() {
        vec3 turned = view * position;
        seen = vec3((view * normal).z, turned.z, uv.x + uv.y);
        gl_Position = vec4(turned.xy, 0, 1);
      }
    ]],
    fragment = "in vec3 seen; out vec4 color; void main() { color = vec4(1, seen); }",
  }
  local target, result = helpers.sheet(32, 32, "rgba32f")
  -- Gives the share of the target that is covered, then the mean normal, height and u + v there.
  local function look(shape, view)
    local mesh = gfx.mesh { shape = shape, segments = shape ~= "sphere" and 3 or nil }
    gfx.pass({ target = target, clear = { 0, 0, 0, 0 } }, function()
      gfx.draw { shader = shader, mesh = mesh, cull = "back", uniforms = { view = view } }
    end)
    local sums = { 0, 0, 0, 0 }
    for i, value in ipairs(gfx.unpack("f32", result:read())) do
      sums[(i - 1) % 4 + 1] = sums[(i - 1) % 4 + 1] + value
    end
    return gfx.pack(
      "f32",
      { sums[1] / 1024, sums[2] / sums[1], sums[3] / sums[1], sums[4] / sums[1] }
    )
  end
  local from_above = { 1, 0, 0, 0, 0, 1, 0, -1, 0 }
  for _, view in ipairs {
    from_above,
    { 1, 0, 0, 0, 0, -1, 0, 1, 0 },
    { 1, 0, 0, 0, 1, 0, 0, 0, 1 },
    { -1, 0, 0, 0, 1, 0, 0, 0, -1 },
    { 0, 0, 1, 0, 1, 0, -1, 0, 0 },
    { 0, 0, -1, 0, 1, 0, 1, 0, 0 },
  } do
    holds(look("cube", view), "f32", { 0.25, 1, 0.5, 1 }, 1e-3)
    -- SwiftShader's coarser grid of subpixels gives the rim four pixels more.
    holds(look("sphere", view):sub(1, 12), "f32", { math.pi / 16, 2 / 3, 1 / 3 }, 0.04)
  end
  holds(look("plane", from_above), "f32", { 0.25, 1, 0, 1 }, 1e-3)
end)

both_ways("a mesh draws what compute wrote into its buffer", helpers.COMPUTE, function()
  local buffer, result = gfx.buffer { size = 32 }, nil
  local mesh =
    gfx.mesh { attributes = { p = { buffer = buffer, components = 2 } }, primitive = "points" }
  local shader = plotter("in vec2 p;", "p.x", "p.y")
  local place = gfx.shader {
    compute = [[
      layout(local_size_x = 4) in;
      layout(std430) buffer Points { vec2 points[]; };
      void main() { uint i = gl_LocalInvocationID.x; points[i] = vec2(i, i * i + 1u); }
    ]],
  }
  return function()
    gfx.dispatch { shader = place, groups = 1, uniforms = { Points = buffer } }
    result = row { shader = shader, mesh = mesh }
  end, function()
    holds(result, "f32", { 1, 2, 5, 10 })
  end
end)
