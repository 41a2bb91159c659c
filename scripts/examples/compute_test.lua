-- A compute shader of your own: budget its time, and check that it did the work.

local fg = require "framegate"
local gfx = fg.gfx

local blur = fg.scene {
  name = "blur",
  params = { radius = 8 },
  setup = function(params, view)
    local size = { view.width, view.height }
    return {
      paint = gfx.shader { compute = fg.file "stripes.comp" },
      blur = gfx.shader { compute = fg.file "blur.comp", defines = { RADIUS = params.radius } },
      show = gfx.shader {
        fragment = [[
          uniform sampler2D picture;
          in vec2 uv;
          out vec4 color;
          void main() { color = vec4(texture(picture, uv).rrr, 1.0); }
        ]],
      },
      sharp = gfx.texture { size = size, format = "r32f" },
      soft = gfx.texture { size = size, format = "r32f" },
    }
  end,
  frame = function(state, frame)
    local groups = { (frame.width + 7) // 8, (frame.height + 7) // 8 }
    fg.section("paint", function()
      gfx.dispatch { shader = state.paint, groups = groups, uniforms = { result = state.sharp } }
    end)
    fg.section("blur", function()
      local images = { source = state.sharp, result = state.soft }
      gfx.dispatch { shader = state.blur, groups = groups, uniforms = images }
    end)
    local _ <close> = fg.section "show"
    gfx.draw { shader = state.show, uniforms = { picture = state.soft } }
  end,
  finish = function(state)
    local texels = gfx.unpack("f32", state.soft:read())
    assert(texels[17] > 0 and texels[17] < 1, "the edge of a stripe should be grey")
  end,
}

fg.test("a compute blur fits its budget", { requires = "compute" }, function()
  local run = fg.run(blur, { frames = 30, size = { 512, 512 } })
  run:budget {
    blur = fg.per_device { llvmpipe = "2s", default = "8ms" },
    frame = { p95 = fg.per_device { llvmpipe = "4s", default = "16ms" } },
  }
end)
