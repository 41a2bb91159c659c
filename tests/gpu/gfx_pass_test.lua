-- Targets, passes and the state of a draw.

local fg = require "framegate"
local helpers = require "gfx_support"
local support = require "support"
local gfx = fg.gfx
local test, both_ways, holds = helpers.test, helpers.both_ways, helpers.holds
local fill, sheet = helpers.fill, helpers.sheet

both_ways("the default triangle covers the viewport, with uv from the bottom left", function()
  local target, result = sheet(3, 2, "rg32f")
  local shader = helpers.painter("", "uv, 0, 0")
  return function()
    gfx.pass({ target = target, viewport = { 1, 0, 2, 2 } }, function()
      gfx.draw { shader = shader }
    end)
  end, function()
    holds(result, "f32", { 0, 0, 0.25, 0.25, 0.75, 0.25, 0, 0, 0.25, 0.75, 0.75, 0.75 }, 1e-4)
  end
end)

both_ways("options may inherit their keys", function()
  local target, result = sheet(2, 1, "r32f")
  local defaults = { shader = helpers.painter("", "1, 0, 0, 0"), scissor = { 1, 0, 1, 1 } }
  return function()
    gfx.pass({ target = target }, function()
      gfx.draw(setmetatable({}, { __index = defaults }))
    end)
  end, function()
    holds(result, "f32", { 0, 1 })
  end
end)

both_ways("the outer pass goes on when an inner one ends, even by an error", function()
  local outer, outer_result = sheet(4, 1)
  local inner, inner_result = sheet(2, 1)
  local flat = helpers.flat()
  return function()
    gfx.pass({ target = outer, viewport = { 1, 0, 2, 1 } }, function()
      gfx.pass({ target = inner }, function()
        fill(flat, 1)
      end)
      assert(not pcall(gfx.pass, { target = inner }, error))
      fill(flat, 2)
      gfx.pass({ viewport = { 3, 0, 1, 1 } }, function()
        fill(flat, 3)
      end)
    end)
    fill(flat, 4)
  end, function()
    holds(outer_result, "f32", { 0, 2, 2, 3 })
    holds(inner_result, "f32", { 1, 1 })
  end
end)

both_ways("a clear covers the viewport, whatever the last draw's state", function()
  local color = gfx.texture { size = { 4, 1 }, format = "r32f" }
  local depth = gfx.texture { size = { 4, 1 }, format = "depth32f" }
  local target, flat = gfx.target { color = color, depth = depth }, helpers.flat()
  return function()
    gfx.pass({ target = target }, function()
      gfx.draw { shader = flat, scissor = { 0, 0, 1, 1 }, depth = { write = false } }
    end)
    gfx.pass { target = target, clear = { 5, 0, 0 } }
    gfx.pass { target = target, clear = { depth = 0.25 }, viewport = { 1, 0, 3, 1 } }
    gfx.pass { target = target, clear = { color = { 7, 0, 0 } }, viewport = { 2, 0, 1, 1 } }
    gfx.pass { target = target, clear = true, viewport = { 3, 0, 1, 1 } }
  end, function()
    holds(color, "f32", { 5, 5, 7, 0 })
    holds(depth, "f32", { 1, 0.25, 0.25, 1 })
  end
end)

test("an integer target can be cleared to the ends of its range", function()
  local unsigned, unsigned_result = sheet(1, 1, "rgba32ui")
  gfx.pass { target = unsigned, clear = { 0xFFFFFFFF, 1e30, -1, 3 } }
  holds(unsigned_result, "u32", { 0xFFFFFFFF, 0xFFFFFFFF, 0, 3 })
  local signed, signed_result = sheet(1, 1, "r32i")
  gfx.pass { target = signed, clear = { 0x7FFFFFFF, 0, 0 } }
  holds(signed_result, "i32", { 0x7FFFFFFF })
end)

test("each blend follows its formula", function()
  local target, result = sheet(1, 1, "rgba32f")
  local flat = helpers.flat()
  for blend, expected in pairs {
    none = { 4, 8, 0, 0.25 },
    alpha = { 2.5, 5, 6, 0.625 },
    premultiplied = { 5.5, 11, 6, 0.625 },
    add = { 6, 12, 8, 0.75 },
    multiply = { 8, 32, 0, 0.125 },
  } do
    gfx.pass({ target = target, clear = { 2, 4, 8, 0.5 } }, function()
      gfx.draw { shader = flat, blend = blend, uniforms = { value = { 4, 8, 0, 0.25 } } }
    end)
    holds(result, "f32", expected)
  end
end)

test("each depth test passes nearer, equal and farther pixels as its name says", function()
  local color = gfx.texture { size = { 3, 1 }, format = "r32f" }
  local depth = gfx.texture { size = { 3, 1 }, format = "depth32f" }
  local target, flat = gfx.target { color = color, depth = depth }, helpers.flat()
  local function check(mode, passed, depths)
    gfx.pass({ target = target, clear = { color = { 0, 0, 0 }, depth = 0.5 } }, function()
      for x = 0, 2 do
        local uniforms = { value = { 1, 1, 1, 1 }, z = (x + 1) / 4 }
        gfx.draw { shader = flat, depth = mode, scissor = { x, 0, 1, 1 }, uniforms = uniforms }
      end
    end)
    holds(color, "f32", passed)
    holds(depth, "f32", depths)
  end
  check(false, { 1, 1, 1 }, { 0.5, 0.5, 0.5 })
  check(true, { 1, 0, 0 }, { 0.25, 0.5, 0.5 })
  check("less_equal", { 1, 1, 0 }, { 0.25, 0.5, 0.5 })
  check("equal", { 0, 1, 0 }, { 0.5, 0.5, 0.5 })
  check("greater", { 0, 0, 1 }, { 0.5, 0.5, 0.75 })
  check("greater_equal", { 0, 1, 1 }, { 0.5, 0.5, 0.75 })
  check("always", { 1, 1, 1 }, { 0.25, 0.5, 0.75 })
  check({ test = "greater", write = false }, { 0, 0, 1 }, { 0.5, 0.5, 0.5 })
end)

both_ways("cull, scissor and blend last for one draw", function()
  local target, result = sheet(3, 1)
  local flat = helpers.flat()
  return function()
    gfx.pass({ target = target }, function()
      gfx.draw { shader = flat, blend = "add", uniforms = { value = { 9, 9, 9, 9 } } }
      fill(flat, 1)
      gfx.draw { shader = flat, blend = "add", cull = "back", scissor = { -1, 0, 2, 1 } }
      gfx.draw { shader = flat, blend = "add", cull = "front", scissor = { 1, 0, 1, 1 } }
      gfx.draw { shader = flat, blend = "add" }
    end)
  end, function()
    holds(result, "f32", { 3, 2, 2 })
  end
end)

for _, samples in ipairs { 1, 4 } do
  both_ways(("two colours and depth are written, with %d samples"):format(samples), function()
    local first, second = gfx.texture { size = { 1, 1 } }, select(2, sheet(1, 1))
    local depth = gfx.texture { size = { 1, 1 }, format = "depth32f" }
    local target = gfx.target { color = { first, second }, depth = depth, samples = samples }
    local shader = gfx.shader {
      fragment = [[
        layout(location = 0) out vec4 first;
        layout(location = 1) out float second;
        void main() { first = vec4(1, 0, 0.2, 1); second = 7.0; }
      ]],
    }
    return function()
      gfx.pass({ target = target, clear = true }, function()
        gfx.draw { shader = shader, depth = true }
      end)
    end, function()
      holds(first, "u8", { 255, 0, 51, 255 })
      holds(second, "f32", { 7 })
      holds(depth, "f32", { 0.5 })
    end
  end)
end

both_ways("multisampling gives an edge its coverage, over samples that start as zeros", function()
  local color, flat = gfx.texture { size = { 2, 1 }, format = "r8" }, helpers.flat()
  local used = gfx.target { color = color, samples = 4 }
  gfx.pass { target = used, clear = { 1, 1, 1 } }
  used:release()
  local edge = gfx.shader {
    vertex = [[void main() {
      vec2 corners[] = vec2[](vec2(-9, 0), vec2(0.5, -9), vec2(0.5, 9));
      gl_Position = vec4(corners[gl_VertexID], 0, 1);
    }]],
    fragment = "out vec4 color; void main() { color = vec4(1); }",
  }
  return function()
    gfx.pass({ target = gfx.target { color = color, samples = 4 } }, function()
      gfx.draw { shader = edge }
    end)
    fill(flat, 0)
  end, function()
    holds(color, "u8", { 255, 128 }, 2)
  end
end)

both_ways("a target can be one layer, one face or one level", function()
  local array = gfx.texture { size = { 1, 1 }, layers = 3, format = "r32f" }
  local volume = gfx.texture { size = { 1, 1, 3 }, format = "r32f" }
  local cube = gfx.texture { size = { 2, 2 }, cube = true, format = "r32f", mipmaps = true }
  local flat = helpers.flat()
  return function()
    for value, color in ipairs {
      { texture = array, layer = 1 },
      { texture = volume, layer = 2 },
      { texture = cube, face = "+z", level = 1 },
    } do
      gfx.pass({ target = gfx.target { color = color } }, function()
        fill(flat, value)
      end)
    end
  end, function()
    holds(array, "f32", { 0, 1, 0 })
    holds(volume, "f32", { 0, 0, 2 })
    holds(cube:read { level = 1 }, "f32", { 0, 0, 0, 0, 3, 0 })
  end
end)

both_ways("a pass can draw to one level from another, down the chain and up", function()
  local data = gfx.pack("f32", { 1, 1, 1, 1 })
  local chain = gfx.texture { size = { 4, 1 }, format = "r32f", mipmaps = true, data = data }
  local shader = helpers.painter("uniform sampler2D t;", "texture(t, uv) * 2.0")
  local function step(from, to)
    gfx.pass({ target = gfx.target { color = { texture = chain, level = to } } }, function()
      gfx.draw { shader = shader, uniforms = { t = { texture = chain, level = from } } }
    end)
  end
  return function()
    step(0, 1)
    step(1, 2)
    step(2, 1)
    step(1, 0)
  end, function()
    holds(chain:read { level = 2 }, "f32", { 4 })
    holds(chain, "f32", { 16, 16, 16, 16 })
  end
end)

test("a depth-only target serves a shadow sampler, then a plain one", function()
  local depth = gfx.texture { size = { 1, 1 }, format = "depth32f" }
  local caster = gfx.shader {
    vertex = "void main() { gl_Position = vec4(vec2(gl_VertexID == 1, gl_VertexID == 2) * 4. - 1., 0, 1); }",
  }
  gfx.pass({ target = gfx.target { depth = depth }, clear = true }, function()
    gfx.draw { shader = caster, depth = true }
  end)
  local shadow = helpers.painter(
    "uniform sampler2DShadow t;",
    "texture(t, vec3(uv, 0.4)), texture(t, vec3(uv, 0.6)), 0, 0"
  )
  holds(helpers.evaluate(shadow, { t = depth }), "f32", { 1, 0, 0, 0 })
  local plain = helpers.painter("uniform sampler2D t;", "texture(t, uv).r")
  holds(helpers.evaluate(plain, { t = depth }), "f32", { 0.5, 0.5, 0.5, 0.5 })
end)

test("pass and section give back what their body returns", function()
  support.equal({ gfx.pass({}, table.pack).n, fg.section("name", table.pack).n }, { 0, 0 })
end)
