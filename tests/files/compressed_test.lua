-- DDS and KTX2 files.

local containers = require "containers"
local fg = require "framegate"
local helpers = require "gfx_support"
local native = require "framegate.native"
local scratch = require "scratch"
local support = require "support"
local tables = require "framegate.util.tables"
local gfx, test, holds, equal, refuses =
  fg.gfx, helpers.test, helpers.holds, support.equal, support.refuses

local BC = { requires = "bc" }
local BC7 = { width = 12, height = 12, levels = 4, block = 16 }

local function dds(changes)
  return containers.dds(tables.merge(BC7, { format = 98 }, changes or {}))
end

local function ktx2(changes)
  return containers.ktx2(tables.merge(BC7, { format = 145 }, changes or {}))
end

local function with_word(file, offset, value)
  return file:sub(1, offset) .. string.pack("<I4", value) .. file:sub(offset + 5)
end

test("a shader sees what Pillow decodes, with the file's first row at v = 0", BC, function()
  local folder <close> = scratch.folder()
  assert(
    os.execute(("/usr/bin/python3 '%s' '%s'"):format(fg.file "make_compressed.py", folder.path))
  )
  local shader = helpers.painter("uniform sampler2D map;", "texture(map, uv)")
  local target, texture = helpers.sheet(8, 8, "rgba8")
  for _, name in ipairs { "bc1", "bc2", "bc3", "bc4", "bc5", "bc7" } do
    local map = gfx.texture { image = folder:file(name .. ".dds"), filter = "nearest" }
    gfx.pass({ target = target }, function()
      gfx.draw { shader = shader, uniforms = { map = map } }
    end)
    -- Before bc7, decoders may round the values between the end points as they like.
    holds(
      texture,
      "u8",
      gfx.unpack("u8", folder:file(name .. ".rgba"):read()),
      name == "bc7" and 0 or 8
    )
  end
end)

test("levels, layers and faces arrive in order", BC, function()
  local folder <close> = scratch.folder()
  for sampler, shape in pairs {
    sampler2D = { width = 13, height = 5 },
    sampler2DArray = { layers = 3 },
    samplerCube = { cube = true },
  } do
    local shader = helpers.painter(("uniform %s map;"):format(sampler), "textureSize(map, 0).x")
    local spec = tables.merge(BC7, shape)
    for _, write in ipairs { dds, ktx2 } do
      local map = gfx.texture { image = folder:write("map", write(shape)) }
      for level = 0, spec.levels - 1 do
        equal(map:read { level = level }, containers.level(spec, level))
      end
      assert(gfx.unpack("f32", helpers.evaluate(shader, { map = map }))[1] == spec.width)
    end
  end
end)

test("each number of a format is known", function()
  for format, case in pairs {
    bc1 = { 8, 71, 133, "DXT1" },
    bc1_srgb = { 8, 72, 132 },
    bc2 = { 16, 74, 135, "DXT3" },
    bc2_srgb = { 16, 75, 136 },
    bc3 = { 16, 76, 137, "DXT5" },
    bc3_srgb = { 16, 78, 138 },
    bc4 = { 8, 80, 139, "BC4U" },
    bc4_signed = { 8, 81, 140, "BC4S" },
    bc5 = { 16, 83, 141, "ATI2" },
    bc5_signed = { 16, 84, 142, "BC5S" },
    bc6h = { 16, 95, 143 },
    bc6h_signed = { 16, 96, 144 },
    bc7 = { 16, 98, 145 },
    bc7_srgb = { 16, 99, 146 },
  } do
    for at = 2, #case do
      local file = (at == 3 and ktx2 or dds) { block = case[1], format = case[at] }
      equal(assert(native.assets.compressed(file)).format, format)
    end
  end
end)

test("options choose among what the file has", BC, function()
  local folder <close> = scratch.folder { ["a.dds"] = dds(), ["flat.ktx2"] = ktx2 { levels = 1 } }
  local image = folder:file "a.dds"
  for mipmaps, words in pairs { [false] = "0 to 0", [2] = "0 to 1", [true] = "0 to 3" } do
    local map = gfx.texture { image = image, mipmaps = mipmaps, format = "bc7_srgb" }
    refuses("has levels " .. words, map.read, map, { level = 9 })
  end
  refuses("a.dds has 4 of the mip levels", gfx.texture, { image = image, mipmaps = 5 })
  refuses(
    "no more can be made from bc7",
    gfx.texture,
    { image = folder:file "flat.ktx2", mipmaps = true }
  )
  refuses(
    "a.dds holds bc7, which cannot become bc3",
    gfx.texture,
    { image = image, format = "bc3" }
  )
  local dot = folder:write("dot.tga", scratch.tga(1, 1, "\0\0\0\0"))
  refuses("cannot fill the format bc7", gfx.texture, { image = dot, format = "bc7" })
end)

test("a file that is cut anywhere says so", function()
  for _, whole in ipairs { dds { layers = 2 }, ktx2 { layers = 2 } } do
    for size = 4, #whole - 1 do
      local _, fault = native.assets.compressed(whole:sub(1, size))
      assert(fault:find "^is cut short", fault)
    end
  end
end)

test("a lying, supercompressed or foreign file is an error that names it", function()
  local folder <close> = scratch.folder()
  for words, file in pairs {
    ["is cut short: its header calls for 1680 bytes of bc7 blocks, and it has 240"] = with_word(
      dds(),
      140,
      7
    ),
    ["is damaged: its header calls for 144 bytes"] = with_word(dds(), 28, 1),
    ["is damaged: its header gives 40 mip levels"] = with_word(dds(), 28, 40),
    ["is damaged: its header gives 4294967295 layers"] = with_word(ktx2(), 32, 0xFFFFFFFF),
    ["is 4294967295x12, outside the limit"] = with_word(dds(), 16, 0xFFFFFFFF),
    ["is 0x12, outside the limit"] = with_word(ktx2(), 20, 0),
    ["is an uncompressed DDS file"] = with_word(dds(), 80, 0x41),
    ["is a DDS file with the DXGI format 28"] = dds { format = 28 },
    ["is a DDS file with the format code"] = dds { format = "ETC1" },
    ["holds a 3D texture"] = with_word(ktx2(), 28, 4),
    ["holds an array of cubes"] = dds { cube = true, layers = 2 },
    ["holds a cube that lacks some"] = with_word(dds { format = "DXT5", cube = true }, 112, 0x600),
    ["is supercompressed with Zstandard"] = with_word(ktx2(), 44, 2),
    ["has no GPU format, as in Basis Universal"] = ktx2 { format = 0 },
    ["is a KTX2 file with the VkFormat 157"] = ktx2 { format = 157 },
    ["is damaged: level 0 has 144 bytes, where its size and format take 72"] = ktx2 { format = 133 },
    ["is cut short, in level 0"] = with_word(ktx2(), 84, 0xFFFFFFFF),
    ["is damaged: level 1 lies over other data"] = with_word(ktx2(), 104, 300),
    ["is a KTX 1 file"] = "\xABKTX 11\xBB\r\n\x1A\n",
  } do
    refuses("/bad.dds " .. words, gfx.texture, { image = folder:write("bad.dds", file) })
  end
end)
