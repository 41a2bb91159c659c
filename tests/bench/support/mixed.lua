-- A frame that draws, dispatches and draws again. A parameter for each section sets its work.

local fg = require "framegate"
local gfx = fg.gfx

-- Each step needs the last, and the result is used, so no compiler can skip the work.
local WORK = [[
#version 430
uniform int loops;
float work(float x) {
  for (int i = 0; i < loops; i++) x = fract(x * x * 3.7 + 0.13);
  return x;
}
]]
local FRAGMENT = WORK
  .. [[
in vec2 uv;
out vec4 color;
void main() { color = vec4(work(uv.x + uv.y) * 0.1); }
]]
local COMPUTE = WORK
  .. [[
layout(local_size_x = 64) in;
layout(std430) buffer Results { float results[]; };
void main() { results[gl_GlobalInvocationID.x] = work(float(gl_GlobalInvocationID.x) * 1e-5); }
]]

local mixed = {
  SIZE = 256,
  SECTIONS = {
    { name = "heavy_draw", ms = 12 },
    { name = "compute", ms = 4, compute = true },
    { name = "light_draw", ms = 7 },
  },
}

function mixed.setup()
  return {
    paint = gfx.shader { fragment = FRAGMENT },
    compute = gfx.shader { compute = COMPUTE },
    results = gfx.buffer { size = mixed.SIZE * mixed.SIZE * 4 },
  }
end

function mixed.work(state, section, loops)
  if section.compute then
    local uniforms = { loops = loops, Results = state.results }
    local groups = { mixed.SIZE * mixed.SIZE // 64 }
    gfx.dispatch { shader = state.compute, groups = groups, uniforms = uniforms }
  else
    gfx.draw { shader = state.paint, blend = "add", uniforms = { loops = loops } }
  end
end

local function spin(ms)
  local now = require("framegate.native").system.now
  local ends = now() + ms / 1000
  repeat
  until now() >= ends
end

mixed.scene = fg.scene {
  name = "mixed",
  params = { heavy_draw = 1, compute = 1, light_draw = 1, lua_ms = 0 },
  setup = mixed.setup,
  frame = function(state, frame)
    for _, section in ipairs(mixed.SECTIONS) do
      local _ <close> = fg.section(section.name)
      spin(frame.params.lua_ms)
      mixed.work(state, section, frame.params[section.name])
    end
  end,
}

return mixed
