-- Five scenes, each built to be bound by one thing. The section "work" grows with `amount`, and the
-- parameter `bound` chooses the scene. `framegate explain` can be given this file.

local fg = require "framegate"
local gfx = fg.gfx

-- A texture that no cache holds, read at scattered places.
local TEXELS = 4096
local TRIANGLES_IN_A_MESH = 2000

local function shader(fragment, vertex)
  local source = "out vec4 color; %s void main() { %s }"
  return gfx.shader { vertex = vertex, fragment = source:format(fragment[1], fragment[2]) }
end

-- A tiny triangle for every three vertices, after `steps` of arithmetic that its place depends on.
local SCATTER = [[
  uniform vec2 offset; uniform int steps;
  void main() {
    float x = float(gl_VertexID / 3 + gl_InstanceID) * 0.0001;
    for (int i = 0; i < steps; i++) x = fract(x * x * 3.7 + 0.13);
    vec2 corner = vec2(gl_VertexID % 3 == 1, gl_VertexID % 3 == 2) * 0.002;
    gl_Position = vec4(offset + vec2(x, fract(x * 17.0)) + corner, 0.0, 1.0);
  }]]
local WHITE = { "", "color = vec4(1.0);" }

local SCENES = {}

SCENES.shading = {
  setup = function()
    return shader {
      "in vec2 uv;",
      [[vec4 x = uv.xyyx;
      for (int i = 0; i < 64; i++) x = fract(sin(x * 3.7) + x.yzwx);
      color = x * 0.1;]],
    }
  end,
  frame = function(arithmetic, amount)
    gfx.draw { shader = arithmetic, instances = amount, blend = "add" }
  end,
}

SCENES.textures = {
  setup = function()
    local row = {}
    for at = 1, TEXELS do
      row[at] = at * 0.6180339 % 1
    end
    local data = gfx.pack("f32", row):rep(TEXELS)
    return {
      noise = gfx.texture {
        size = { TEXELS, TEXELS },
        format = "r32f",
        data = data,
        filter = "nearest",
      },
      -- Each read waits for the one before it, so its latency shows.
      shader = shader {
        "uniform sampler2D noise; uniform int seed;",
        [[uint state = uint(int(gl_FragCoord.x) + int(gl_FragCoord.y) * 4099 + seed * 7919);
        float x = 0.0;
        for (int i = 0; i < 8; i++) {
          state = state * state * 747796405u + state * 2891336453u + 1u + uint(x * 2.0);
          x = textureLod(noise, vec2(state >> 20, (state >> 8) & 4095u) / 4096.0, 0.0).r;
        }
        color = vec4(x * 0.1);]],
      },
    }
  end,
  frame = function(state, amount)
    for seed = 1, amount do
      gfx.draw {
        shader = state.shader,
        blend = "add",
        uniforms = { noise = state.noise, seed = seed },
      }
    end
  end,
}

SCENES.fill = {
  setup = function(view)
    local color = gfx.texture { size = { view.width, view.height }, format = "rgba32f" }
    return { target = gfx.target { color = color }, shader = shader { "", "color = vec4(0.1);" } }
  end,
  frame = function(state, amount)
    gfx.pass({ target = state.target }, function()
      gfx.draw { shader = state.shader, instances = amount, blend = "alpha" }
    end)
  end,
}

SCENES.geometry = {
  setup = function()
    return shader(WHITE, SCATTER)
  end,
  frame = function(scatter, amount)
    gfx.draw {
      shader = scatter,
      vertices = 3 * TRIANGLES_IN_A_MESH,
      instances = amount,
      uniforms = { offset = { -0.5, -0.5 }, steps = 1024 },
    }
  end,
}

SCENES.submission = {
  setup = function()
    return { shader(WHITE, SCATTER), shader({ "", "color = vec4(0.5);" }, SCATTER) }
  end,
  frame = function(shaders, amount)
    for draw = 1, 100 * amount do
      local offset = { draw % 100 / 100 - 0.5, draw // 100 % 100 / 100 - 0.5 }
      gfx.draw { shader = shaders[draw % 2 + 1], uniforms = { offset = offset, steps = 0 } }
    end
  end,
}

return fg.scene {
  name = "bounds",
  params = { bound = "shading", amount = 1 },
  setup = function(params, view)
    return SCENES[params.bound].setup(view)
  end,
  frame = function(state, frame)
    local _ <close> = fg.section "work"
    SCENES[frame.params.bound].frame(state, frame.params.amount)
  end,
}
