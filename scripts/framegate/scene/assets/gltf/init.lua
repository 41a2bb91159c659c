-- Reads glTF 2. Assimp misreads most of what an optimiser writes, and tinygltf 2.7 has no meshopt.

local Data = require "framegate.scene.assets.gltf.data"
local Json = require "framegate.scene.assets.gltf.json"
local filepath = require "framegate.util.filepath"
local material = require "framegate.scene.assets.gltf.material"
local mesh = require "framegate.scene.assets.gltf.mesh"
local native = require "framegate.native"
local nodes = require "framegate.scene.assets.gltf.nodes"
local setup_warnings = require "framegate.scene.setup_warnings"
local text = require "framegate.util.text"

local gltf = {}

local MAX_PARTS = 1000000
local GLB_HEADER, CHUNK_HEADER = 12, 8

-- Any other extension may change what an engine draws.
local HONOURED = {
  EXT_mesh_gpu_instancing = true,
  EXT_meshopt_compression = true,
  EXT_texture_webp = true,
  KHR_draco_mesh_compression = true,
  KHR_materials_emissive_strength = true,
  KHR_materials_pbrSpecularGlossiness = true,
  KHR_mesh_quantization = true,
  KHR_texture_basisu = true, -- each image is read or refused by what it holds
  KHR_texture_transform = true,
  MSFT_texture_dds = true,
  -- These leave the default scene as it is.
  KHR_materials_variants = true,
  KHR_xmp = true,
  KHR_xmp_json_ld = true,
}

---@param file gltf.Json
---@param bytes string
---@return table<string, string> chunks the first of each type
local function glb_chunks(file, bytes)
  local length = #bytes >= GLB_HEADER and string.unpack("<I4", bytes, 9)
  if not length or length > #bytes then
    file:fail "it is cut short"
  end
  local chunks, at = {}, GLB_HEADER
  while at + CHUNK_HEADER <= length do
    local size, kind = string.unpack("<I4c4", bytes, at + 1)
    at = at + CHUNK_HEADER + size
    if at > length then
      file:fail "a chunk runs past its end"
    end
    chunks[kind] = chunks[kind] or bytes:sub(at - size + 1, at)
    at = at + -at % 4
  end
  return chunks
end

---@param path string
---@param bytes string
---@return gltf.Json? root nil if the file is of another format, or of glTF 1
---@return string? chunk
local function parse(path, bytes)
  local file, chunks = Json.new(path, {}), {}
  local extension = filepath.extension(path)
  if bytes:find "^glTF\1" then
    return nil
  elseif bytes:find "^glTF" then
    chunks = glb_chunks(file, bytes)
  elseif extension == "gltf" or bytes:find '^%s*{%s*"' then
    chunks.JSON = text.decode(bytes)
  elseif extension == "glb" then
    file:fail "it does not start as a GLB file does"
  else
    return nil
  end
  -- Some exporters pad the chunk with zeros.
  local value, problem = native.json.decode((chunks.JSON or ""):match "^[^\0]*")
  if not value then
    file:fail("%s", problem)
  end
  local root = Json.new(path, value --[[@as table]])
  local version = tostring(root:child("asset").value.version)
  if version:find "^[01]" then
    return nil
  elseif not version:find "^2" then
    root:fail "it is not glTF 2, by its asset.version"
  end
  return root, chunks["BIN\0"]
end

---@param root gltf.Json
---@param key string
---@return string? names those of the list that are not honoured
local function unknown_extensions(root, key)
  local list, names = root:child(key), {}
  for index = 1, #list.value do
    local name = list:get(index, "string")
    if not HONOURED[name] then
      names[#names + 1] = text.line(name)
    end
  end
  return names[1] and table.concat(names, ", ")
end

---@param root gltf.Json
local function check_extensions(root)
  local required = unknown_extensions(root, "extensionsRequired")
  if required then
    root:fail("it requires %s, which framegate does not read", required)
  end
  local used = unknown_extensions(root, "extensionsUsed")
  if used then
    local warning = "%s: it is drawn without %s, so the work may differ from an engine's"
    setup_warnings.add(warning, root.path, used)
  end
end

---Raises if the file is glTF 2 and cannot be read.
---@param path string
---@param bytes string
---@param read fun(uri: string): string?, string? gives another file's bytes, or nil and why not
---@return native.Model? model nil if the file is of another format
function gltf.read(path, bytes, read)
  local root, chunk = parse(path, bytes)
  if not root then
    return nil
  end
  check_extensions(root)
  local data = Data.new(chunk, read)
  local model = {
    materials = {},
    meshes = {},
    parts = {},
    low = { math.huge, math.huge, math.huge },
    high = { -math.huge, -math.huge, -math.huge },
  }

  local default_material = Json.new(path, {})
  local index_of, uv_of = {}, {} -- by the material's or the primitive's JSON
  local function add_mesh(primitive)
    local from = primitive:has "material" and primitive:follow("material", "materials")
      or default_material
    if not index_of[from] then
      index_of[from] = #model.materials + 1
      model.materials[index_of[from]], uv_of[from] = material.read(data, from)
    end
    local made = mesh.read(data, primitive, uv_of[from])
    if not made then
      return false
    end
    made.material = index_of[from]
    table.insert(model.meshes, made)
    return #model.meshes
  end

  nodes.each_mesh(root, data, function(from, matrix, node)
    local primitives = from:child "primitives"
    for number = 1, #primitives.value do
      local primitive = primitives:child(number)
      if index_of[primitive] == nil then
        index_of[primitive] = add_mesh(primitive)
      end
      local index = index_of[primitive]
      if index then
        if #model.parts == MAX_PARTS then
          root:fail("it has more than the limit of %d parts", MAX_PARTS)
        end
        if
          not native.vertices.widen(model.low, model.high, model.meshes[index].position, matrix)
        then
          node:fail "a vertex's position is infinite, or not a number"
        end
        table.insert(model.parts, { mesh = index, matrix = matrix })
      end
    end
  end)
  if not model.parts[1] then
    root:fail "it holds nothing to draw"
  end
  return model
end

return gltf
