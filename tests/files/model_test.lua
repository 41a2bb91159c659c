local containers = require "containers"
local fg = require "framegate"
local helpers = require "gfx_support"
local scratch = require "scratch"
local support = require "support"
local gfx, test, equal, refuses = fg.gfx, helpers.test, support.equal, support.refuses

local SIDE = 32
local RED, GREEN, BLUE, WHITE = "\255\0\0\255", "\0\255\0\255", "\0\0\255\255", "\255\255\255\255"
local QUARTERS =
  scratch.tga(8, 8, (RED:rep(4) .. GREEN:rep(4)):rep(4) .. (BLUE:rep(4) .. WHITE:rep(4)):rep(4))

-- Each of these is a square from -1 to 1 that faces +z.
local OBJ = [[
# café
mtllib my square.mtl
v -1 -1 0
v 1 -1 0
v 1 1 0
v -1 1 0
vt 0 0
vt 1 0
vt 1 1
vt 0 1
usemtl paint
f 1/1 2/2 3/3 4/4
]]
local MTL = "# café\nnewmtl paint\nKd 1 1 1\nmap_Kd %s\n"
local PLY_HEADER = [[
ply
format %s 1.0
comment café
element vertex 4
property float x
property float y
property float z
property uchar red
property uchar green
property uchar blue
element face 1
property list uchar int vertex_indices
end_header
]]
local CORNERS = { { -1, -1 }, { 1, -1 }, { 1, 1 }, { -1, 1 } }

local function ply(format)
  local order, rows = ({ binary_little_endian = "<", binary_big_endian = ">" })[format], {}
  for index, at in ipairs(CORNERS) do
    rows[index] = order and string.pack(order .. "fffBBB", at[1], at[2], 0, 0, 128, 0)
      or ("%d %d 0 0 128 0\n"):format(at[1], at[2])
  end
  local face = order and string.pack(order .. "Bi4i4i4i4", 4, 0, 1, 2, 3) or "4 0 1 2 3\n"
  return PLY_HEADER:format(format) .. table.concat(rows) .. face
end

local BIN = gfx.pack("f32", { -1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0, 0, 1, 1, 1, 1, 0, 0, 0 })
  .. gfx.pack("u16", { 0, 1, 2, 0, 2, 3 })
local GLTF = [[{
"asset": { "version": "2.0" }, "scene": 0, "scenes": [{ "nodes": [0] }], "nodes": [$nodes],
"extensionsUsed": ["KHR_texture_transform"],
"meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "indices": 2, "material": 0 }] }],
"materials": [{ $material }], "textures": [{ "source": 0 }], "images": [{ $image }],
"accessors": [
  { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [-1, -1, 0], "max": [1, 1, 0] },
  { "bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 4, "type": "VEC2" },
  { "bufferView": 0, "byteOffset": 80, "componentType": 5123, "count": 6, "type": "SCALAR" }],
"bufferViews": [{ "buffer": 0, "byteLength": 92 }$view], "buffers": [{ $buffer }]
}
]]
local PAINTED =
  '"pbrMetallicRoughness": { "metallicFactor": 0, "baseColorTexture": { "index": 0%s } }'

local function gltf(parts)
  return (
    GLTF:gsub(
      "%$(%a+)",
      setmetatable(parts or {}, {
        __index = {
          nodes = '{ "mesh": 0 }',
          material = PAINTED:format "",
          image = '"uri": "my%20map.tga"',
          view = "",
          buffer = '"uri": "my%20square.bin", "byteLength": 92',
        },
      })
    )
  )
end

local function glb()
  local data = BIN .. QUARTERS .. "\0\0"
  local json = gltf {
    image = '"bufferView": 1, "mimeType": "image/png"',
    view = (', { "buffer": 0, "byteOffset": 92, "byteLength": %d }'):format(#QUARTERS),
    buffer = '"byteLength": ' .. #data,
  }
  json = json .. (" "):rep(-#json % 4)
  local chunks = string.pack("<I4", #json)
    .. "JSON"
    .. json
    .. string.pack("<I4", #data)
    .. "BIN\0"
    .. data
  return "glTF" .. string.pack("<I4I4", 2, 12 + #chunks) .. chunks
end

local function project()
  return scratch.folder {
    ["my square.mtl"] = MTL:format "my map.tga",
    ["my square.bin"] = BIN,
    ["my map.tga"] = QUARTERS,
  }
end

-- The view spans -2 to 2, and the light leaves an upright surface its own colour.
local function plain_world()
  local world = fg.world {
    ambient = { 1 / 0.7, 1 / 0.7, 1 / 0.7 },
    bloom = 0,
    tone_mapping = "none",
    antialias = false,
  }
  world:camera { position = { 0, 0, 2 }, fov = 90 }
  return world
end

-- The colours at the middles of the square's quarters, in reading order, as in "100 010 001 111".
local function look(world)
  local target, read = support.surface(SIDE, SIDE)
  gfx.pass({ target = target }, function()
    world:draw()
  end)
  local pixel, bytes = read()
  local words = {}
  for index, at in ipairs { { 12, 12 }, { 19, 12 }, { 12, 19 }, { 19, 19 } } do
    local r, g, b = pixel(at[1], at[2])
    words[index] = ("%d%d%d"):format(r // 200, g // 200, b // 200)
  end
  return table.concat(words, " "), pixel, bytes
end

local function alone(world, file)
  local model = world:model { file = file }
  local words, pixel, bytes = look(world)
  model:remove()
  return words, pixel, bytes
end

local UPRIGHT, NOTHING = "100 010 001 111", "000 000 000 000"

test("OBJ, glTF and GLB show their texture upright, however they were saved", function()
  local folder <close>, world = project(), plain_world()
  equal(alone(world, folder:write("a.GLB", glb())), UPRIGHT)
  for way, saved in pairs(scratch.as_saved(gltf())) do
    equal(way .. alone(world, folder:write(way .. ".gltf", saved)), way .. UPRIGHT)
  end
  folder:write("my square.mtl", "")
  equal(alone(world, folder:write("bare.obj", OBJ)), "111 111 111 111")
  local materials = scratch.as_saved(MTL:format "my map.tga")
  for way, saved in pairs(scratch.as_saved(OBJ)) do
    folder:write("my square.mtl", materials[way])
    equal(way .. alone(world, folder:write(way .. " é.OBJ", saved)), way .. UPRIGHT)
  end
end)

test("PLY keeps its vertex colours, as text and in both byte orders", function()
  local folder <close>, world = scratch.folder(), plain_world()
  local ways = scratch.as_saved(ply "ascii")
  ways.little, ways.big = ply "binary_little_endian", ply "binary_big_endian"
  for way, saved in pairs(ways) do
    local _, pixel = alone(world, folder:write(way .. ".ply", saved))
    local r, g, b = pixel(16, 16)
    assert(r == 0, way .. " " .. g)
    assert(b == 0, way .. " " .. g)
    assert(math.abs(g - 128) <= 1, way .. " " .. g)
  end
end)

test(
  "a texture is found by a Windows path, its author's path, or in another letter case",
  function()
    local folder <close> = scratch.folder { ["Textures/Map.TGA"] = QUARTERS }
    local world = plain_world()
    for index, name in ipairs {
      "Textures\\Map.TGA",
      "C:\\Users\\Zoé\\Textures\\Map.TGA",
      "/home/zoe/map.tga",
    } do
      folder:write("my square.mtl", MTL:format(name))
      equal(alone(world, folder:write(index .. ".obj", OBJ)), UPRIGHT)
    end
  end
)

test("nodes, texture transforms and alpha masks of glTF apply", function()
  local folder <close>, world = project(), plain_world()
  local nested = '{ "children": [1], "rotation": [0, 0, 0.70710678, 0.70710678] },'
    .. '{ "mesh": 0, "translation": [3, 0, 0], "scale": [2, 1, 1] }'
  local model = world:model { file = folder:write("nested.gltf", gltf { nodes = nested }) }
  helpers.holds(gfx.pack("f32", model.bounds.low), "f32", { -1, 1, 0 }, 1e-5)
  helpers.holds(gfx.pack("f32", model.bounds.high), "f32", { 1, 5, 0 }, 1e-5)
  model:set { position = { 0, -3, 0 } }
  equal(look(world), "010 111 100 001")
  model:remove()

  local turned =
    ', "extensions": { "KHR_texture_transform": { "rotation": 1.5707963, "offset": [0, 1] } }'
  equal(
    alone(world, folder:write("turned.gltf", gltf { material = PAINTED:format(turned) })),
    "001 100 111 010"
  )

  folder:write("my map.tga", scratch.tga(2, 1, RED .. "\255\0\0\0"))
  local masked = gltf { material = PAINTED:format "" .. ', "alphaMode": "MASK"' }
  equal(alone(world, folder:write("masked.gltf", masked)), "100 000 100 000")
  equal(alone(world, folder:write("opaque.gltf", gltf())), "100 100 100 100")
end)

test("emissive, normal and metallic-roughness textures take effect", function()
  local folder <close>, world = project(), plain_world()
  world:set { ambient = { 0, 0, 0 } }
  local glowing = '"emissiveFactor": [1, 1, 1], "emissiveTexture": { "index": 0 }'
  equal(alone(world, folder:write("glow.gltf", gltf { material = glowing })), UPRIGHT)

  -- Its quarters lean left, right, down and up.
  local leaning = ("\20\128\196\255"):rep(4) .. ("\235\128\196\255"):rep(4)
  folder:write(
    "my map.tga",
    scratch.tga(
      8,
      8,
      leaning:rep(4) .. (("\128\20\196\255"):rep(4) .. ("\128\235\196\255"):rep(4)):rep(4)
    )
  )
  local bumpy = '"pbrMetallicRoughness": { "metallicFactor": 0 }, "normalTexture": { "index": 0 }'
  local file = folder:write("bumpy.gltf", gltf { material = bumpy })
  local sun =
    world:light { kind = "directional", direction = { -1, 0, -0.2 }, casts_shadow = false }
  equal(alone(world, file), "000 111 000 000")
  sun:set { direction = { 0, -1, -0.2 } }
  equal(alone(world, file), "000 000 000 111")

  -- A rough metal, on the right, reflects much less straight back than white chalk does.
  folder:write("my map.tga", scratch.tga(8, 1, GREEN:rep(4) .. ("\0\255\255\255"):rep(4)))
  sun:set { direction = { 0, 0, -1 } }
  local mixed = '"pbrMetallicRoughness": { "metallicRoughnessTexture": { "index": 0 } }'
  equal(alone(world, folder:write("mixed.gltf", gltf { material = mixed })), "111 000 111 000")
end)

test("gltfpack's output looks as its input does, and every instance counts", function()
  local folder <close>, world = project(), plain_world()
  folder:write("a.glb", glb())
  local row = '{ "children": [1, 2, 3] }' .. (', { "mesh": 0, "translation": [%d, 0, 0] }'):rep(3)
  folder:write("row.gltf", gltf { nodes = row:format(0, 3, 6) })
  local function packed(input, flags)
    local name = flags .. input .. ".glb"
    local command = "cd '%s' && gltfpack -i %s -o ./%s %s >/dev/null"
    assert(os.execute(command:format(folder.path, input, name, flags)))
    return folder:file(name)
  end
  for _, flags in ipairs { "-kn", "-c", "-cc" } do
    equal(flags .. alone(world, packed("a.glb", flags)), flags .. UPRIGHT)
  end
  local model = world:model { file = packed("row.gltf", "-mi") }
  equal(model.triangles, 6)
  helpers.holds(gfx.pack("f32", model.bounds.high), "f32", { 7, 1, 0 }, 1e-3)
end)

test("glTF's sparse arrays, Draco and WebP are read, and an unknown extension is not", function()
  local folder <close>, world = project(), plain_world()
  local script = "from PIL import Image; Image.open('my map.tga').save('a.webp', lossless=True)"
  assert(os.execute(("cd '%s' && /usr/bin/python3 -c \"%s\""):format(folder.path, script)))
  local webp = gltf({ image = '"uri": "a.webp"' }):gsub(
    '"source": 0',
    '"extensions": { "EXT_texture_webp": { %0 } }'
  )
  equal(alone(world, folder:write("webp.gltf", webp)), UPRIGHT)
  -- Index 2 stands at byte 84, and the floats at byte 48 are 0, 1 and 1.
  local sparse = '"sparse": { "count": 1, "values": { "bufferView": 0, "byteOffset": 48 },'
    .. '"indices": { "bufferView": 0, "byteOffset": 84, "componentType": 5123 } }, "min"'
  local moved = folder:write("sparse.gltf", (gltf():gsub('"min"', sparse)))
  equal(world:model({ file = moved }).bounds.high[3], 1.0)
  local engine = "/usr/share/assimp/models/glTF2/draco/2CylinderEngine.gltf"
  assert(world:model({ file = engine }).triangles > 100000)
  local unknown = gltf():gsub('"extensionsUsed": %[', '"extensionsRequired": ["EXT_fur", ')
  refuses("requires EXT_fur,", world.model, world, { file = folder:write("fur.gltf", unknown) })
end)

test("a KTX2 texture is drawn upright, and a Basis one is refused", { requires = "bc" }, function()
  local folder <close>, world = project(), plain_world()
  local blocks = string.pack(("<I8"):rep(4), 0xF800, 0x07E0, 0x001F, 0xFFFF)
  local file = containers.ktx2 { width = 8, height = 8, levels = 1, block = 8, format = 131 }
  file = file:sub(1, -#blocks - 1) .. blocks
  local source = gltf { image = '"uri": "a.ktx2"' }
  folder:write("a.ktx2", file)
  equal(alone(world, folder:write("bc.gltf", source)), UPRIGHT)
  folder:write("a.ktx2", file:sub(1, 44) .. "\1" .. file:sub(46))
  source = source:gsub('"source": 0', '"extensions": { "KHR_texture_basisu": { %0 } }')
  refuses("BasisLZ", world.model, world, { file = folder:write("basis.gltf", source) })
end)

test("OBJ may have .5 and several libraries, and MTL unknown keys and map options", function()
  local folder <close>, world = project(), plain_world()
  folder:write("other.mtl", "newmtl other\nKd .5 .5 .5\n")
  local obj = OBJ:gsub("mtllib ", "%0other.mtl "):gsub("v %-1 %-1 0", "v -1 -1 .0")
  for index, flags in ipairs { "-s 1 1", "-o 0 -clamp on -mm 0 1", "-bm .5 -s 1 1 1" } do
    folder:write("my square.mtl", MTL:format(flags .. " my map.tga") .. "aniso 0\nanisor 0\n")
    equal(flags .. alone(world, folder:write(index .. ".obj", obj)), flags .. UPRIGHT)
  end
end)

test("glTF 1 is still read, through Assimp", function()
  local file = "/usr/share/assimp/models/glTF/BoxTextured-glTF/BoxTextured.gltf"
  equal(fg.world():model({ file = file }).triangles, 12)
end)

test("an FBX file with z up is stood upright", function()
  local folder <close>, world = scratch.folder(), fg.world()
  local y_up = fg.file "/usr/share/assimp/models/FBX/cubes_with_names.fbx"
  local z_up, changes = y_up:read():gsub('("UpAxis", "int", "Integer", "",)1', "%12")
  equal(changes, 1)
  local before = world:model({ file = y_up }).bounds.high
  local after = world:model({ file = folder:write("z.fbx", z_up) }).bounds.high
  assert(math.abs(before[2] - before[3]) > 0.1)
  assert(math.abs(after[2] - before[3]) < 1e-3)
end)

test("a model is placed as an object would be", function()
  local folder <close>, world = scratch.folder(), plain_world()
  local place = {
    scale = { 1, 0.5, 2 },
    rotation = { 20, 35, 50 },
    position = { 0.3, -0.2, -1 },
    matrix = { 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 0.2, 0, 0, 1 },
  }
  local model = world:model { file = folder:write("a.obj", "v 0 0 0\nv 2 0 0\nv 0 2 0\nf 1 2 3\n") }
  equal(model.triangles, 1)
  model:set(place)
  local _, as_model = look(world)
  model:set { visible = false }
  equal(look(world), NOTHING)
  model:remove()
  refuses("the model was removed", model.set, model, {})
  place.mesh = gfx.mesh {
    attributes = { position = { data = { 0, 0, 0, 2, 0, 0, 0, 2, 0 }, components = 3 } },
  }
  world:object(place)
  local _, as_object = look(world)
  local covered = 0
  for index = 0, SIDE * SIDE - 1 do
    local x, y = index % SIDE, index // SIDE
    equal(as_model(x, y) > 0, as_object(x, y) > 0)
    covered = covered + (as_model(x, y) > 0 and 1 or 0)
  end
  assert(covered > 10)
end)

fg.test("copies of a model share its meshes and textures", function()
  local folder <close> = project()
  local file = folder:write("a.obj", OBJ)
  local function memory(copies)
    return support
      .in_setup(function()
        local world = fg.world()
        for _ = 1, copies do
          world:model { file = file }
        end
      end)
      :stat("frame", "memory")
  end
  assert(memory(0) < memory(1))
  assert(memory(1) == memory(5))
end)

test("a cut, foreign or missing model is an error that names it", function()
  local folder <close>, world = project(), fg.world()
  local text, binary, packed = ply "ascii", ply "binary_little_endian", glb()
  for name, content in pairs {
    ["cut.glb"] = packed:sub(1, -200),
    ["cut.gltf"] = gltf():sub(1, 300),
    ["no-buffer.gltf"] = gltf { buffer = '"uri": "gone.bin", "byteLength": 92' },
    ["cut.obj"] = OBJ:sub(1, -10),
    ["vertices.obj"] = OBJ:match "^(.-v 1 1)",
    ["face.obj"] = OBJ .. "f 1 2 9\n",
    ["head.ply"] = text:sub(1, 60),
    ["text.ply"] = text:sub(1, -4),
    ["binary.ply"] = binary:sub(1, -2),
    ["index.ply"] = text:gsub("2 3\n$", "2 9\n"),
    ["stray.ply"] = text:gsub("128", "12,8"),
    ["page.obj"] = "<html>Not found</html>\n",
    ["page.fbx"] = "<html>Not found</html>\n",
    ["image.glb"] = QUARTERS,
    ["empty.gltf"] = "",
  } do
    refuses("/" .. name .. ": ", world.model, world, { file = folder:write(name, content) })
  end
  refuses("cut.gltf: line 5, column", world.model, world, { file = folder:file "cut.gltf" })
  refuses("gone.bin", world.model, world, { file = folder:file "no-buffer.gltf" })
  refuses("gone.glb: No such file", world.model, world, { file = "gone.glb" })
  local pointer =
    folder:write("a.glb", "version https://git-lfs.github.com/spec/v1\noid sha256:0\n")
  refuses("git lfs pull", world.model, world, { file = pointer })
  folder:write("my map.tga", QUARTERS:sub(1, 100))
  refuses("my map.tga is cut short", world.model, world, { file = folder:write("a.obj", OBJ) })
end)

fg.test("the first detailed material must be made in setup", function()
  refuses("make it in setup", support.in_frame, function()
    return fg.world()
  end, function(world)
    world:material { vertex_colors = true }
  end)
end)
