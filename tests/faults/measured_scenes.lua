-- What timer_spec.lua runs. Any figure meets these budgets, so only a refusal keeps a test from passing.

local fg = require "framegate"
local gfx = fg.gfx

local MARKED_WIDTH = 100 -- by which faulty_egl.c knows the scene

local scene = fg.scene {
  params = { compute = false },
  setup = function(params)
    return {
      paint = gfx.shader {
        fragment = "in vec2 uv; out vec4 color; void main() { color = sin(uv.xyxy); }",
      },
      count = params.compute and gfx.shader {
        compute = [[
          #version 430
          layout(local_size_x = 64) in;
          layout(std430) buffer Values { uint values[]; };
          void main() { values[gl_GlobalInvocationID.x] += 1u; }
        ]],
      },
      values = gfx.buffer { size = 64 * 4 },
    }
  end,
  frame = function(state)
    fg.section("first", function()
      gfx.draw { shader = state.paint }
    end)
    local _ <close> = fg.section "second"
    if state.count then
      gfx.dispatch { shader = state.count, groups = { 1 }, uniforms = { Values = state.values } }
    else
      gfx.draw { shader = state.paint, blend = "add" }
    end
  end,
}

local function declare(name, params, width, limit)
  fg.test(name, function()
    fg.run(scene(params), { frames = 12, warmup = 0, size = { width, 64 } })
      :budget { frame = limit }
  end)
end

declare("draws", {}, MARKED_WIDTH, "60s")
declare("dispatches", { compute = true }, 64, "60s")
declare("needs only the CPU clock", {}, 64, { cpu = "60s" })
