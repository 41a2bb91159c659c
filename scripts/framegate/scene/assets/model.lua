-- Reads a model file, and makes its meshes, textures and materials in a world.
-- gltf/ parses glTF 2, and Assimp the other formats. Both ask this module for each file that they need.

local errors = require "framegate.util.errors"
local filepath = require "framegate.util.filepath"
local files = require "framegate.util.files"
local gltf = require "framegate.scene.assets.gltf"
local image = require "framegate.scene.assets.image"
local model_text = require "framegate.scene.assets.model_text"
local native = require "framegate.native"
local setup_warnings = require "framegate.scene.setup_warnings"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local wavefront = require "framegate.scene.assets.wavefront"

local model = {}

local MAX_BYTES = 1 << 30
local INDEX_BYTES_PER_TRIANGLE = 12

-- Colours are saved in sRGB, and directions and amounts as they are.
local MAPS = {
  { key = "texture", format = "srgba8" },
  { key = "emissive_texture", format = "srgba8" },
  { key = "normal_texture", format = "rgba8" },
  { key = "metallic_roughness_texture", format = "rgba8" },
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
  local base = filepath.name(unescaped)
  tables.append(names, { "textures/" .. base, "../textures/" .. base })
  local path = files.locate({ folder }, names)
  if not path then
    -- The read fails, but --watch and the viewer learn of the file, and notice when it appears.
    files.read(filepath.join(folder, unescaped), 0)
  end
  return path
end

---Reads one of a model's files, in the form that Assimp should get.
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
  if problem then
    return nil, path .. ": " .. problem
  end
  return bytes
end

---@param path string of an OBJ file
---@param contents table<string, string|false> it and its libraries, by name
local function warn_of_undefined_materials(path, contents)
  local bare = filepath.name(path)
  local libraries = tables.filter_map(tables.keys(contents), function(name)
    return name ~= bare and contents[name] or nil
  end)
  -- With no library, the file is meant as bare geometry.
  if not libraries[1] then
    return
  end
  local obj = contents[bare] --[[@as string]]
  for _, name in ipairs(wavefront.undefined_materials(obj, table.concat(libraries))) do
    setup_warnings.add('%s: cannot find the material "%s", and so goes without it', path, name)
  end
end

---Parses the model and the files that it refers to, apart from textures. Raises if it cannot.
---@param path string
---@return native.Model
local function import(path)
  local model_bytes, problem = read_prepared(path)
  if not model_bytes then
    errors.raise("cannot read the model %s", problem)
  end
  ---@cast model_bytes string
  local folder, bare = filepath.folder(path), filepath.name(path)
  local as_gltf = gltf.read(path, model_bytes, function(uri)
    local found = locate(folder, uri)
    if not found then
      return nil, ('cannot find "%s"'):format(uri)
    end
    return read_prepared(found)
  end)
  if as_gltf then
    return as_gltf
  end
  -- Assimp gets a bare name, and so asks for other files as the model spells them.
  local contents = { [bare] = model_bytes } ---@type table<string, string|false>
  local missing = {}
  local imported, fault = native.assets.model(bare, function(name)
    if contents[name] == nil then
      local found = locate(folder, name)
      contents[name] = found and read_prepared(found) or false
      -- Assimp also tries names of its own making, whose absence is no cause for a warning.
      local base = name:match "[^/\\]*$"
      local is_named_by_model = model_bytes:find(base, 1, true) and filepath.extension(base) ~= ""
      if is_named_by_model and not contents[name] then
        missing[base] = true
      else
        missing[base] = nil -- it may have been found under another spelling
      end
    end
    return contents[name]
  end)
  if not imported then
    errors.raise("cannot read the model %s: %s", path, text.line(fault or ""):sub(1, 300))
  end
  for _, name in ipairs(tables.keys(missing)) do
    setup_warnings.add('%s: cannot find "%s", and so goes without it', path, name)
  end
  if filepath.extension(path) == "obj" and not next(missing) then
    warn_of_undefined_materials(path, contents)
  end
  return imported --[[@as native.Model]]
end

---Gives raw embedded pixels a TGA header, so that the image decoder can read them. They are rows of
---BGRA from the top, which is what a TGA file holds.
---@param map native.ModelMap
---@return string
local function as_tga(map)
  return string.pack("<xxBxxxxxxxxxI2I2BB", 2, map.size[1], map.size[2], 32, 0x28) .. map.embedded
end

---@param path string the model's
---@param map native.ModelMap
---@param format string
---@return { texture: fg.Texture, top_first: boolean }|false loaded false if its file is missing
local function load_texture(path, map, format)
  local name = map.name
  local bytes = map.embedded
  if map.size then
    bytes = as_tga(map)
  end
  if not bytes then
    local found = locate(filepath.folder(path), map.name)
    if not found then
      setup_warnings.add('%s: cannot find the texture "%s", and so goes without it', path, map.name)
      return false
    end
    local problem
    name = found
    bytes, problem = files.read(found, image.MAX_BYTES)
    if not bytes then
      errors.raise("%s: cannot read the texture %s", path, problem)
    end
  end
  ---@cast bytes string
  local decoded, fault = native.assets.compressed(bytes)
  local top_first = decoded ~= nil -- blocks cannot be turned over
  if decoded and (decoded.cube or decoded.layers) then
    decoded, fault = nil, "is a cube or an array"
  elseif decoded and format == "srgba8" and decoded.format:find "^bc[1237]$" then
    decoded.format = decoded.format .. "_srgb"
  elseif not decoded and not fault then
    decoded, fault = native.assets.image(bytes, format)
  end
  if not decoded then
    errors.raise("%s: the %stexture %s %s", path, map.embedded and "embedded " or "", name, fault)
  end
  local label = filepath.name(name)
  if map.embedded then
    label = filepath.name(path) .. " textures"
  end
  local settings = tables.merge({ mipmaps = true, wrap = map.wrap, label = label }, decoded)
  return { texture = native.gfx.texture(settings), top_first = top_first }
end

---Wraps `make` so that it is called once for each key, and its result is reused.
---@param make fun(key: any, ...): any
---@return fun(key: any, ...): any
local function memoize(make)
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
---@param top_first boolean? its material's images start with their top row
---@return fg.Mesh
local function make_mesh(from, label, top_first)
  if top_first and from.uv then
    from.uv = native.vertices.transform_uvs(from.uv, { 1, 0, 0, 0, -1, 1 })
  end
  local attributes = {}
  for name, components in pairs(COMPONENTS) do
    if from[name] then
      attributes[name] = { data = from[name], components = components }
    end
  end
  return native.gfx.mesh {
    attributes = attributes,
    indices = from.indices,
    primitive = from.primitive,
    label = label,
  }
end

---Makes only the meshes, materials and textures that some node of the model uses.
---@param world fg.World
---@param path string
---@return LoadedModel
function model.load(world, path)
  local imported = import(path)
  local texture_of = memoize(function(_, map, format)
    return load_texture(path, map, format)
  end)
  local material_of = memoize(function(_, from, colored)
    local settings = tables.merge(from, { vertex_colors = colored })
    local top_first
    for _, kind in ipairs(MAPS) do
      local map = from[kind.key]
      local found = map and texture_of(kind.format .. map.wrap .. map.name, map, kind.format)
      settings[kind.key] = found and found.texture
      if found and top_first == nil then
        top_first = found.top_first
      end
      if
        found and (found.top_first ~= top_first or (top_first and kind.key == "normal_texture"))
      then
        local warning = '%s: the texture "%s" is sampled, but DDS or KTX2 makes it look wrong'
        setup_warnings.add(warning, path, map.name)
      end
    end
    if from.emissive_texture and not settings.emissive_texture then
      settings.emissive = nil -- it would glow all over
    end
    if settings.texture and math.max(table.unpack(from.color)) == 0 then
      settings.color = { 1, 1, 1 } -- some exporters mean the texture to replace the colour
    end
    return { material = world:material(settings), top_first = top_first }
  end)
  local mesh_of = memoize(make_mesh)

  local loaded = { parts = {}, low = imported.low, high = imported.high, triangles = 0 }
  for index, part in ipairs(imported.parts) do
    local mesh = imported.meshes[part.mesh]
    local colored = mesh.color ~= nil
    local made =
      material_of(mesh.material .. tostring(colored), imported.materials[mesh.material], colored)
    loaded.parts[index] = {
      mesh = mesh_of(mesh, filepath.name(path), made.top_first),
      material = made.material,
      matrix = part.matrix,
    }
    if mesh.primitive == "triangles" then
      loaded.triangles = loaded.triangles + #mesh.indices // INDEX_BYTES_PER_TRIANGLE
    end
  end
  return loaded
end

return model
