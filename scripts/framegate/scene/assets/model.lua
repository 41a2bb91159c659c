-- Reads a model file, and makes its meshes, textures and materials in a world.

local errors = require "framegate.util.errors"
local filepath = require "framegate.util.filepath"
local files = require "framegate.util.files"
local image = require "framegate.scene.assets.image"
local model_text = require "framegate.scene.assets.model_text"
local native = require "framegate.native"
local setup_warnings = require "framegate.scene.setup_warnings"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local model = {}

local MAX_BYTES = 1 << 30

-- Colours are saved in sRGB, and directions and amounts as they are.
local MAP_FORMATS = {
  texture = "srgba8",
  emissive_texture = "srgba8",
  normal_texture = "rgba8",
  metallic_roughness_texture = "rgba8",
}
local COMPONENTS = { position = 3, normal = 3, uv = 2, color = 3 }

---@class LoadedModel
---@field parts { mesh: fg.Mesh, material: fg.Material, matrix: number[] }[]
---@field low number[]
---@field high number[]
---@field triangles integer

---Models name files by URI, by Windows path, or by where they lay on their author's machine.
---@param folder string the model's
---@param name string
---@return string? path
local function locate(folder, name)
  name = name:gsub("^file://", ""):gsub('^"(.*)"$', "%1"):gsub("\\+", "/")
  local unescaped = name:gsub("%%(%x%x)", function(code)
    return string.char(tonumber(code, 16))
  end)
  local names = { name, unescaped }
  for rest in unescaped:gmatch "/()" do
    names[#names + 1] = unescaped:sub(rest --[[@as integer]])
  end
  local base = unescaped:match "[^/]*$"
  tables.append(names, { "textures/" .. base, "../textures/" .. base })
  local path = files.locate({ folder }, names)
  if not path then
    files.read(filepath.join(folder, unescaped), 0) -- a watcher learns of it, and so sees it appear
  end
  return path
end

---@param path string
---@return string? bytes
---@return string? problem which names the file
local function read_prepared(path)
  local bytes, problem = files.read(path, MAX_BYTES)
  if not bytes then
    return nil, problem
  elseif bytes:find "^version https://git%-lfs" then
    return nil, path .. ": it is a Git LFS pointer; run git lfs pull"
  end
  bytes, problem = model_text.prepare(bytes --[[@as string]], filepath.extension(path))
  return bytes, problem and path .. ": " .. problem
end

---@param path string
---@return native.Model
local function import(path)
  local own, problem = read_prepared(path)
  if not own then
    errors.raise("cannot read the model %s", problem)
  end
  ---@cast own string
  -- Assimp gets a bare name, and so asks for other files as the model spells them.
  local folder, bare = filepath.folder(path), path:match "[^/]*$"
  local contents = { [bare] = own } ---@type table<string, string|false>
  local missing = {}
  local imported, fault = native.assets.model(bare, function(name)
    if contents[name] == nil then
      local found = locate(folder, name)
      contents[name] = found and read_prepared(found) or false
      -- It also tries names of its own making.
      local base = name:match "[^/\\]*$"
      missing[base] = not contents[name]
          and own:find(base, 1, true)
          and filepath.extension(base) ~= ""
        or nil
    end
    return contents[name]
  end)
  if not imported then
    -- Assimp says of broken JSON only that it has no reader for it.
    fault = filepath.extension(path) == "gltf" and select(2, native.json.decode(own)) or fault
    errors.raise("cannot read the model %s: %s", path, text.line(fault or ""):sub(1, 300))
  end
  for _, name in ipairs(tables.keys(missing)) do
    setup_warnings.add('%s: cannot find "%s", and so goes without it', path, name)
  end
  return imported --[[@as native.Model]]
end

---Rows of BGRA from the top are what a TGA file holds.
---@param map native.ModelMap
---@return string
local function as_tga(map)
  return string.pack("<xxBxxxxxxxxxI2I2BB", 2, map.size[1], map.size[2], 32, 0x28) .. map.embedded
end

---@param path string the model's
---@param map native.ModelMap
---@param format string
---@return fg.Texture|false
local function load_texture(path, map, format)
  local bytes, name = map.size and as_tga(map) or map.embedded, map.name
  if not bytes then
    local found = locate(filepath.folder(path), map.name)
    if not found then
      setup_warnings.add('%s: cannot find the texture "%s", and so goes without it', path, map.name)
      return false
    end
    local problem
    name, bytes, problem = found, files.read(found, image.MAX_BYTES)
    if not bytes then
      errors.raise("%s: cannot read the texture %s", path, problem)
    end
  end
  local decoded, fault = native.assets.image(bytes --[[@as string]], format)
  if not decoded then
    errors.raise("%s: the %stexture %s %s", path, map.embedded and "embedded " or "", name, fault)
  end
  local label = map.embedded and path:match "[^/]*$" .. " textures" or name:match "[^/]*$"
  return native.gfx.texture(
    tables.merge(decoded, { mipmaps = true, wrap = map.wrap, label = label })
  )
end

---Calls `make` once for each key.
---@param make fun(key: any, ...): any
---@return fun(key: any, ...): any
local function once_each(make)
  local made = {}
  return function(key, ...)
    if made[key] == nil then
      made[key] = make(key, ...)
    end
    return made[key]
  end
end

---@param from native.ModelMesh
---@param label string
---@return fg.Mesh
local function make_mesh(from, label)
  local attributes = {}
  for name, components in pairs(COMPONENTS) do
    attributes[name] = from[name] and { data = from[name], components = components }
  end
  return native.gfx.mesh {
    attributes = attributes,
    indices = from.indices,
    primitive = from.primitive,
    label = label,
  }
end

---What no node uses is not made.
---@param world fg.World
---@param path string
---@return LoadedModel
function model.load(world, path)
  local imported = import(path)
  local texture_of = once_each(function(_, map, format)
    return load_texture(path, map, format)
  end)
  local material_of = once_each(function(_, from, colored)
    local settings = tables.merge(from, { vertex_colors = colored })
    for key, format in pairs(MAP_FORMATS) do
      local map = from[key]
      settings[key] = map and texture_of(format .. map.wrap .. map.name, map, format)
    end
    if from.emissive_texture and not settings.emissive_texture then
      settings.emissive = nil -- it would glow all over
    end
    if settings.texture and math.max(table.unpack(from.color)) == 0 then
      settings.color = { 1, 1, 1 } -- some exporters mean the texture to replace the colour
    end
    return world:material(settings)
  end)
  local mesh_of = once_each(make_mesh)

  local loaded = { parts = {}, low = imported.low, high = imported.high, triangles = 0 }
  for index, part in ipairs(imported.parts) do
    local mesh = imported.meshes[part.mesh]
    local colored = mesh.color ~= nil
    loaded.parts[index] = {
      mesh = mesh_of(mesh, path:match "[^/]*$"),
      material = material_of(
        mesh.material .. tostring(colored),
        imported.materials[mesh.material],
        colored
      ),
      matrix = part.matrix,
    }
    loaded.triangles = loaded.triangles
      + (mesh.primitive == "triangles" and #mesh.indices // 12 or 0)
  end
  return loaded
end

return model
