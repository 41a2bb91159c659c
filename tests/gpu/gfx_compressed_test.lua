-- The formats bc1 to bc7. tests/files checks the files that hold them against another decoder.

local fg = require "framegate"
local helpers = require "gfx_support"
local support = require "support"
local gfx, equal = fg.gfx, support.equal
local test, both_ways, holds, refuses =
  helpers.test, helpers.both_ways, helpers.holds, helpers.refuses

local BC = { requires = "bc" }

--- A block of bc4, all of one value.
local function level_block(value)
  return string.char(value, value, 0, 0, 0, 0, 0, 0)
end

local function level_blocks(...)
  local blocks = { ... }
  for at, value in ipairs(blocks) do
    blocks[at] = level_block(value)
  end
  return table.concat(blocks)
end

--- A block from pairs of a value and its count of bits, from the lowest bit. The rest is zero.
local function bits(...)
  local fields, halves, at = { ... }, { 0, 0 }, 0
  for field = 1, #fields, 2 do
    halves[1] = halves[1] | fields[field] << at
    halves[2] = halves[2] | fields[field] << (at - 64)
    at = at + fields[field + 1]
  end
  return string.pack("<i8i8", halves[1], halves[2])
end

test("each format gives its texels", BC, function()
  local color = string.pack("<I2I2I4", 0xF810, 0, 0) -- 31, 0, 16
  local blue, linear_blue = 132 / 255, 0.231
  local bc7 = bits(64, 7, 127, 14, 0, 14, 66, 14, 32, 14) -- mode 6
  local bc6 = bits(3, 5, 495, 10, 0, 10, 528, 10) -- mode 11: about 1, 0 and 2 as halves
  local shader = helpers.painter("uniform sampler2D map;", "texture(map, uv)")
  for format, case in pairs {
    bc1 = { color, 1, 0, blue, 1 },
    bc1_srgb = { color, 1, 0, linear_blue, 1 },
    bc2 = { ("\x33"):rep(8) .. color, 1, 0, blue, 0.2 },
    bc2_srgb = { ("\x33"):rep(8) .. color, 1, 0, linear_blue, 0.2 },
    bc3 = { level_block(102) .. color, 1, 0, blue, 0.4 },
    bc3_srgb = { level_block(102) .. color, 1, 0, linear_blue, 0.4 },
    bc4 = { level_block(51), 0.2, 0, 0, 1 },
    bc4_signed = { level_block(0xC0), -0.504, 0, 0, 1 },
    bc5 = { level_blocks(51, 204), 0.2, 0.8, 0, 1 },
    bc5_signed = { level_blocks(0xC0, 0x7F), -0.504, 1, 0, 1 },
    bc6 = { bc6, 1, 0, 2, 1 },
    bc6h = { bc6, 1, 0, 2, 1 },
    bc6h_signed = { bits(3, 5, 1024 - 247, 10), -0.993, 0, 0, 1 },
    bc7 = { bc7, 254 / 255, 0, blue, 64 / 255 },
    bc7_srgb = { bc7, 0.991, 0, linear_blue, 64 / 255 },
  } do
    local map = gfx.texture { size = { 4, 4 }, format = format, data = case[1] }
    local sampled = helpers.evaluate(shader, { map = map })
    local is_right, problem = pcall(holds, sampled, "f32", { table.unpack(case, 2) }, 0.01)
    assert(is_right, format .. ": " .. tostring(problem))
    equal(map:read(), case[1])
  end
end)

both_ways("data holds every level, and updates are of whole blocks", BC, function()
  local target, texture = helpers.sheet(1, 1, "rgba8")
  local shader = helpers.painter(
    "uniform sampler2DArray map; float at(int x, int layer, int level) { return texelFetch(map, ivec3(x, 0, layer), level).r; }",
    "at(0, 1, 0), at(5, 1, 0), at(2, 0, 1), at(0, 1, 2)"
  )
  local map
  return function()
    local data = level_blocks(10, 20, 30, 40, 50, 60, 70, 80)
    map = gfx.texture { size = { 6, 3 }, layers = 2, format = "bc4", mipmaps = true, data = data }
    map:update(level_block(99), { region = { 4, 0, 2, 3 }, layer = 1 })
    gfx.pass({ target = target }, function()
      gfx.draw { shader = shader, uniforms = { map = map } }
    end)
  end, function()
    holds(texture, "u8", { 30, 99, 50, 80 })
    equal(
      { map:read(), map:read { level = 2 } },
      { level_blocks(10, 20, 30, 99), level_blocks(70, 80) }
    )
  end
end)

fg.test("memory and uploads count blocks", BC, function()
  local run = support.in_frame(function()
    return { map = gfx.texture { size = { 10, 6 }, format = "bc7", mipmaps = true } }
  end, function(state)
    fg.section("update", function()
      state.map:update(("x"):rep(32), { level = 1 })
    end)
    fg.section("create", function()
      gfx
        .texture({ size = { 4, 4 }, cube = true, format = "bc1", mipmaps = true, data = ("x"):rep(144) })
        :release()
    end)
  end, function(state)
    equal(state.map:read(), ("\0"):rep(96))
  end)
  local bare = support.in_setup(function() end)
  equal({ run:stat("update", "upload_bytes"), run:stat("create", "upload_bytes") }, { 32, 144 })
  assert(run:stat("frame", "memory") - bare:stat("frame", "memory") == (6 + 2 + 1 + 1) * 16 + 144)
end)

test("what blocks cannot do is refused", BC, function()
  local map = gfx.texture { size = { 8, 8 }, format = "bc1", mipmaps = true }
  refuses("cuts through the 4x4 blocks of bc1", function()
    map:update(level_block(0), { region = { 2, 0, 4, 4 } })
  end)
  refuses("mipmaps cannot be made from bc1", function()
    map:generate_mipmaps()
  end)
  refuses("must hold all 4 levels: 56 bytes, not 32", function()
    gfx.texture { size = { 8, 8 }, format = "bc1", mipmaps = true, data = ("x"):rep(32) }
  end)
  refuses("color cannot be a texture of bc1", function()
    gfx.target { color = map }
  end)
  refuses("3D texture cannot have a compressed format", function()
    gfx.texture { size = { 4, 4, 4 }, format = "bc1" }
  end)
end)
