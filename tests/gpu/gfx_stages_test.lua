-- Geometry and tessellation shaders.

local fg = require "framegate"
local helpers = require "gfx_support"
local run_options = require "framegate.measure.run_options"
local support = require "support"
local workload = require "framegate.measure.workload"
local gfx, equal = fg.gfx, support.equal
local test, both_ways, holds, refuses =
  helpers.test, helpers.both_ways, helpers.holds, helpers.refuses

local GEOMETRY, TESSELLATION = { requires = "geometry" }, { requires = "tessellation" }
local BOTH = { requires = { "geometry", "tessellation" } }

local VERTEX = "out float id; void main() { id = float(gl_VertexID); gl_Position = vec4(0.0); }"
local FRAGMENT = "in float value; out vec4 color; void main() { color = vec4(value); }"

-- Point n becomes a quad over pixel 2n of 4.
local SPRITES = [[
  layout(points) in;
  layout(triangle_strip, max_vertices = 4) out;
  uniform float gain;
  in float id[];
  out float value;
  void main() {
    for (int i = 0; i < 4; i++) {
      gl_Position = vec4(id[0] - 1.0 + 0.5 * float(i % 2), float(i / 2 * 2 - 1), 0.0, 1.0);
      value = gain * (id[0] + 1.0);
      EmitVertex();
    }
  }
]]

local CONTROL = [[
  layout(vertices = 1) out;
  uniform float level;
  in float id[];
  patch out float size;
  void main() {
    size = float(gl_PatchVerticesIn) + id[0];
    gl_TessLevelOuter = float[](level, level, level, level);
    gl_TessLevelInner = float[](level, level);
  }
]]

-- A patch covers the viewport. Its value is the patch's size at the middle, and 0 at the sides, so
-- it shows only once there are vertices in between.
local EVALUATION = [[
  layout(quads, ccw) in;
  patch in float size;
  out float value;
  void main() {
    gl_Position = vec4(gl_TessCoord.xy * 2.0 - 1.0, 0.0, 1.0);
    value = size * (1.0 - abs(gl_Position.x));
  }
]]

local function sprites()
  return gfx.shader { vertex = VERTEX, geometry = SPRITES, fragment = FRAGMENT }
end

local function patches(geometry, fragment)
  return gfx.shader {
    vertex = VERTEX,
    tess_control = CONTROL,
    tess_evaluation = EVALUATION,
    geometry = geometry,
    fragment = fragment or FRAGMENT,
  }
end

both_ways("a geometry shader turns points into quads", GEOMETRY, function()
  local target, texture = helpers.sheet(4, 1)
  local draw = {
    shader = sprites(),
    primitive = "points",
    vertices = 2,
    uniforms = { gain = 3 },
    cull = "back",
  }
  return function()
    gfx.pass({ target = target }, function()
      gfx.draw(draw)
    end)
  end, function()
    holds(texture, "f32", { 3, 0, 6, 0 }, 1e-4)
  end
end)

both_ways(
  "tessellation divides patches of any size, and keeps their winding",
  TESSELLATION,
  function()
    local target, texture = helpers.sheet(2, 5)
    local shader = patches()
    local lines = gfx.mesh {
      attributes = { unused = { data = { 0, 0 }, components = 1 } },
      primitive = "lines",
    }
    return function()
      for y, draw in ipairs {
        { uniforms = { level = 1 } },
        { uniforms = { level = 2 }, cull = "back" },
        { cull = "front" },
        { primitive = "patches", patch_size = 4, vertices = 8, blend = "add" },
        { mesh = lines },
      } do
        draw.shader = shader
        gfx.pass({ target = target, viewport = { 0, y - 1, 2, 1 } }, function()
          gfx.draw(draw)
        end)
      end
    end, function()
      holds(texture, "f32", { 0, 0, 1.5, 1.5, 0, 0, 6, 6, 1, 1 }, 1e-3)
    end
  end
)

test("all five stages work together", BOTH, function()
  local doubles = [[
    layout(triangles) in;
    layout(triangle_strip, max_vertices = 3) out;
    in float value[];
    out float twice;
    void main() {
      for (int i = 0; i < 3; i++) {
        gl_Position = gl_in[i].gl_Position;
        twice = 2.0 * value[i];
        EmitVertex();
      }
    }
  ]]
  local shader = patches(doubles, (FRAGMENT:gsub("value", "twice")))
  local target, texture = helpers.sheet(2, 1)
  gfx.pass({ target = target }, function()
    gfx.draw { shader = shader, uniforms = { level = 2 } }
  end)
  holds(texture, "f32", { 3, 3 }, 1e-3)
  refuses("the geometry shader takes lines, but tessellation makes triangles", function()
    patches(
      doubles:gsub("triangles", "lines"):gsub("i < 3", "i < 2"),
      (FRAGMENT:gsub("value", "twice"))
    )
  end)
end)

fg.test("their triangles are unavailable, and experiments keep the stages", BOTH, function()
  local scene = fg.scene {
    setup = function()
      return {
        { shader = sprites(), primitive = "points", vertices = 2, uniforms = { gain = 0.2 } },
        { shader = patches(), uniforms = { level = 1 } },
      }
    end,
    frame = function(draws)
      for at, draw in ipairs(draws) do
        local _ <close> = fg.section(tostring(at))
        gfx.pass({ viewport = { 0, 2 - at, 4, 1 } }, function()
          gfx.draw(draw)
        end)
      end
    end,
  }
  local options = { frames = 1, warmup = 0, size = { 4, 2 } }
  local run = fg.run(scene, options)
  assert(not run:has("1", "triangles") and not run:has("2", "triangles"))
  equal(run:stat("frame", "draw_calls"), 2)
  local flat = workload.of("the test", "the scene", fg.experiment(scene, { frame = "flat_shader" }))
  local rgb =
    flat:measure(run_options.make_plan(flat, options, { api = fg.device().api })).picture.rgb
  holds(rgb:gsub("(.)..", "%1"), "u8", { 255, 0, 255, 0, 255, 255, 255, 255 })
end)

test("a draw that does not suit its stages is refused", BOTH, function()
  refuses("the geometry shader takes points, but the draw has triangles", function()
    gfx.draw { shader = sprites() }
  end)
  refuses("patches need a shader with tess_control and tess_evaluation", function()
    gfx.draw { shader = helpers.flat(), primitive = "patches" }
  end)
  refuses("patches, which cannot be strips", function()
    gfx.draw { shader = patches(), primitive = "triangle_strip" }
  end)
  support.refuses("past this device's limit", gfx.draw, { shader = patches(), patch_size = 1000 })
  refuses("needs both tess_control and tess_evaluation", function()
    gfx.shader { vertex = VERTEX, tess_control = CONTROL }
  end)
  refuses("need a vertex shader", function()
    gfx.shader { geometry = SPRITES, fragment = FRAGMENT }
  end)
  refuses("tess_control shader does not compile", function()
    gfx.shader { vertex = VERTEX, tess_control = "oops", tess_evaluation = EVALUATION }
  end)
end)
