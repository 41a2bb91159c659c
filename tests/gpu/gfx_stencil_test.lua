-- Stencil, colour masks, and the blends "min" and "max".

local helpers = require "gfx_support"
local gfx = require("framegate").gfx
local test, both_ways, holds, refuses =
  helpers.test, helpers.both_ways, helpers.holds, helpers.refuses

--- A row of pixels with stencil. `draw(x, options)` draws at one pixel, or at all for nil. `show`
--- writes each pixel's stencil value to its red channel, which `reds` reads.
local function row(width, samples)
  local color = gfx.texture { size = { width, 1 }, format = "r8" }
  local depth = gfx.texture { size = { width, 1 }, format = "depth24_stencil8" }
  local shader = helpers.flat()
  local self = { color = color, depth = depth }
  self.target = gfx.target { color = color, depth = depth, samples = samples }
  function self.draw(x, options)
    local value = (options.red or 0) / 255
    gfx.draw {
      shader = shader,
      scissor = x and { x, 0, 1, 1 },
      uniforms = { value = { value, 0, 0, 1 }, z = options.z or 0 },
      stencil = options.stencil,
      depth = options.depth,
      blend = "add",
    }
  end
  function self.show()
    for bit = 0, 7 do
      local mask = 1 << bit
      self.draw(
        nil,
        { red = mask, stencil = { test = "equal", reference = mask, read_mask = mask } }
      )
    end
  end
  return self
end

both_ways("each stencil test compares the reference with what is stored", function()
  local tests =
    { "never", "less", "equal", "less_equal", "greater", "not_equal", "greater_equal", "always" }
  local pixels = row(#tests)
  return function()
    gfx.pass({ target = pixels.target, clear = { stencil = 5 } }, function()
      for at, name in ipairs(tests) do
        for reference, red in pairs { [4] = 1, [5] = 2, [6] = 4 } do
          pixels.draw(at - 1, { red = red, stencil = { test = name, reference = reference } })
        end
      end
    end)
  end, function()
    holds(pixels.color, "u8", { 0, 1, 2, 3, 4, 5, 6, 7 })
  end
end)

for stored, expected in pairs {
  [0] = { 0, 0, 9, 1, 0, 255, 1, 255 },
  [255] = { 255, 0, 9, 255, 254, 0, 0, 254 },
} do
  both_ways("each stencil operation, on " .. stored, function()
    local ops = {
      "keep",
      "zero",
      "replace",
      "increment",
      "decrement",
      "invert",
      "increment_wrap",
      "decrement_wrap",
    }
    local pixels = row(#ops)
    return function()
      gfx.pass({ target = pixels.target, clear = { stencil = stored } }, function()
        for at, op in ipairs(ops) do
          pixels.draw(at - 1, { stencil = { pass = op, reference = 9 } })
        end
        pixels.show()
      end)
    end, function()
      holds(pixels.color, "u8", expected)
    end
  end)
end

both_ways("failing either test has its own operation, and write_mask limits all", function()
  local pixels = row(4)
  local function ops(comparison, write_mask)
    return {
      test = comparison,
      fail = "increment",
      depth_fail = "replace",
      pass = "invert",
      reference = 7,
      write_mask = write_mask,
    }
  end
  return function()
    gfx.pass({ target = pixels.target, clear = { depth = 0.5, stencil = 0 } }, function()
      pixels.draw(0, { stencil = ops "never", depth = true })
      pixels.draw(1, { stencil = ops "always", depth = true, z = 0.75 })
      pixels.draw(2, { stencil = ops "always", depth = true, z = 0.25 })
      pixels.draw(3, { stencil = ops("always", 0x30) })
      pixels.show()
    end)
  end, function()
    holds(pixels.color, "u8", { 1, 7, 255, 0x30 })
    holds(pixels.depth, "f32", { 0.5, 0.5, 0.25, 0.5 }, 1e-6)
  end
end)

test("back faces can have operations of their own", function()
  local pixels = row(2)
  local shader =
    gfx.shader { vertex = "in vec2 p; void main() { gl_Position = vec4(p, 0.0, 1.0); }" }
  local corners = { 0, -3, 0, 3, -3, 0, 0, -3, 0, 3, 3, 0 } -- anticlockwise on the left
  gfx.pass({ target = pixels.target, clear = true }, function()
    gfx.draw {
      shader = shader,
      mesh = gfx.mesh { attributes = { p = { data = corners, components = 2 } } },
      color_mask = false,
      stencil = { pass = "increment_wrap", back = { pass = "decrement_wrap" } },
    }
    pixels.show()
  end)
  holds(pixels.color, "u8", { 1, 255 })
end)

for _, samples in ipairs { 1, 4 } do
  both_ways(
    ("a clear covers its viewport and what it names, with %d samples"):format(samples),
    function()
      local pixels = row(4, samples)
      return function()
        gfx.pass({ target = pixels.target }, function()
          pixels.draw(0, { stencil = { pass = "increment" } }) -- it starts as zeros
          gfx.pass { clear = { stencil = 8, depth = 0.5 }, viewport = { 1, 0, 3, 1 } }
          pixels.draw(nil, { stencil = { write_mask = 0 } }) -- which must not mask the clears
          gfx.pass { clear = { stencil = 3 }, viewport = { 1, 0, 1, 1 } }
          gfx.pass { clear = { depth = 0.25 }, viewport = { 2, 0, 1, 1 } }
          gfx.pass { clear = true, viewport = { 3, 0, 1, 1 } }
        end)
        gfx.pass({ target = pixels.target }, pixels.show)
      end, function()
        holds(pixels.color, "u8", { 1, 3, 8, 0 })
        holds(pixels.depth, "f32", { 0, 0.5, 0.25, 1 }, 1e-6)
      end
    end
  )
end

test("a whole clear of depth keeps the stencil, and shaders sample the depth", function()
  local pixels = row(1)
  gfx.pass { target = pixels.target, clear = { stencil = 6 } }
  gfx.pass({ target = pixels.target, clear = { depth = 0.25 } }, pixels.show)
  holds(pixels.color, "u8", { 6 })
  gfx.pass { target = pixels.target, clear = { stencil = 1 } }
  local sample = helpers.painter("uniform sampler2D map;", "texture(map, uv).r")
  holds(helpers.evaluate(sample, { map = pixels.depth }), "f32", { 0.25, 0.25, 0.25, 0.25 }, 1e-6)
end)

both_ways("color_mask keeps channels, for that draw alone", function()
  local target, texture = helpers.sheet(4, 1, "rgba32f")
  local shader = helpers.flat()
  return function()
    gfx.pass({ target = target, clear = { 9, 9, 9, 9 } }, function()
      for at, mask in ipairs { "ra", true, "gb", false } do
        local uniforms = { value = { 1, 2, 3, 4 } }
        gfx.draw {
          shader = shader,
          uniforms = uniforms,
          color_mask = mask,
          scissor = { at - 1, 0, 1, 1 },
        }
      end
      gfx.pass { clear = { 5, 5, 5, 5 }, viewport = { 1, 0, 1, 1 } }
    end)
  end, function()
    holds(texture, "f32", { 1, 9, 9, 4, 5, 5, 5, 5, 9, 2, 3, 9, 9, 9, 9, 9 })
  end
end)

both_ways("min and max take each channel apart, and later blends still add", function()
  local target, texture = helpers.sheet(3, 1, "rgba16f")
  local shader = helpers.flat()
  return function()
    gfx.pass({ target = target, clear = { 2, 3, 2, 3 } }, function()
      for at, blend in ipairs { "min", "max", "add" } do
        local uniforms = { value = { 1, 4, 4, 1 } }
        gfx.draw {
          shader = shader,
          uniforms = uniforms,
          blend = blend,
          scissor = { at - 1, 0, 1, 1 },
        }
      end
    end)
  end, function()
    holds(texture, "f16", { 1, 3, 2, 1, 2, 4, 4, 3, 3, 7, 6, 4 })
  end
end)

test("mistakes with stencil and masks are refused", function()
  local shader = helpers.flat()
  refuses("whose depth is a texture of depth24_stencil8", function()
    gfx.draw { shader = shader, stencil = {} }
  end)
  refuses("reference must be a whole number from 0 to 255", function()
    gfx.draw { shader = shader, stencil = { reference = 256 } }
  end)
  refuses('the channels to write, such as "rgb"', function()
    gfx.draw { shader = shader, color_mask = "xyz" }
  end)
  refuses("depth24_stencil8 takes no data", function()
    gfx.texture { size = { 1, 1 }, format = "depth24_stencil8", data = "1234" }
  end)
end)
