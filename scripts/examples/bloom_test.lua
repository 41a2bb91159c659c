-- A bloom chain as an engine keeps it: a shader file for each pass, sharing code through #include.

local fg = require "framegate"
local gfx = fg.gfx

local function shader(name)
  return gfx.shader { fragment = fg.file("bloom/" .. name), include_dirs = { "bloom/lib" } }
end

local function surface(width, height)
  local texture = gfx.texture { size = { width, height }, format = "rgba16f" }
  return { texture = texture, target = gfx.target { color = texture } }
end

-- One full-screen draw into a surface, timed as a section of its own.
local function filter(name, into, draw)
  local _ <close> = fg.section(name)
  gfx.pass({ target = into.target }, function()
    gfx.draw(draw)
  end)
end

local bloom = fg.scene {
  name = "bloom",
  params = { levels = 5, threshold = 1.0, strength = 0.25 },
  setup = function(params, view)
    local levels = {}
    for level = 1, params.levels do
      levels[level] = surface(math.max(view.width >> level, 1), math.max(view.height >> level, 1))
    end
    return {
      levels = levels,
      hdr = surface(view.width, view.height),
      lamps = shader "lamps.frag",
      down = shader "down.frag",
      up = shader "up.frag",
      composite = shader "composite.frag",
    }
  end,
  frame = function(state, frame)
    local levels, params = state.levels, frame.params
    local lamp_uniforms = { time = frame.time, aspect = frame.width / frame.height }
    filter("scene", state.hdr, { shader = state.lamps, uniforms = lamp_uniforms })

    local _ <close> = fg.section "bloom"
    for level, smaller in ipairs(levels) do
      local source = (levels[level - 1] or state.hdr).texture
      local uniforms = { source = source, threshold = level == 1 and params.threshold or 0 }
      filter("down " .. level, smaller, { shader = state.down, uniforms = uniforms })
    end
    for level = #levels - 1, 1, -1 do
      local uniforms = { source = levels[level + 1].texture }
      filter(
        "up " .. level,
        levels[level],
        { shader = state.up, uniforms = uniforms, blend = "add" }
      )
    end
    fg.section("composite", function()
      local uniforms =
        { scene = state.hdr.texture, glow = levels[1].texture, strength = params.strength }
      gfx.draw { shader = state.composite, uniforms = uniforms }
    end)
  end,
  finish = function(state)
    local glow = state.levels[1].texture
    local width, height = glow:size()
    local middle = (height // 2 * width + width // 2) * 8 -- an rgba16f texel has 8 bytes
    local red = gfx.unpack("f16", glow:read():sub(middle + 1, middle + 2))[1]
    assert(red > 0, "the lamps should glow into the dark middle of their ring")
  end,
}

fg.test("the bloom chain fits its budget", function()
  local run = fg.run(bloom, { frames = 20, warmup = 3, size = { 640, 360 } })
  run:budget {
    bloom = { p95 = fg.per_device { llvmpipe = "4s", default = "2ms" }, draw_calls = 10 },
    ["bloom/down *"] = fg.per_device { llvmpipe = "1s", default = "1ms" },
    frame = { memory = "8MiB" },
  }
end)
