-- A glTF primitive as a mesh: floats for each vertex, and a plain list of indices.

local native = require "framegate.native"

local mesh = {}

local TRIANGLES = 4
local PRIMITIVES =
  { [0] = "points", "lines", "lines", "lines", "triangles", "triangles", "triangles" }

---@param data gltf.Data
---@param primitive gltf.Json
---@param uv_set integer
---@return table<string, string> arrays by the mesh's names for them
local function read_arrays(data, primitive, uv_set)
  local arrays, attributes = {}, primitive:child "attributes"
  local packed = primitive:extension "KHR_draco_mesh_compression"
  local opened
  if packed then
    opened, arrays.indices = native.vertices.draco((data:view(packed)))
    if not opened then
      packed:fail "its data is damaged"
    end
  elseif primitive:has "indices" then
    arrays.indices = data:accessor(primitive, "indices", 1, true)
  end
  local draco <close> = opened

  local uv = "TEXCOORD_" .. uv_set
  for _, wanted in ipairs {
    { "position", "POSITION", 3 },
    { "normal", "NORMAL", 3 },
    { "uv", attributes:has(uv) and uv or "TEXCOORD_0", 2 },
    { "color", "COLOR_0", 3 },
  } do
    local name, key, components = wanted[1], wanted[2], wanted[3]
    if packed and draco and packed:child("attributes"):has(key) then
      local normalized = attributes:follow(key, "accessors"):get("normalized", "boolean", false)
      arrays[name] = draco:floats(packed:child("attributes"):integer(key), components, normalized)
        or packed:fail("its data has no %s", key)
    elseif attributes:has(key) then
      arrays[name] = data:accessor(attributes, key, components)
    end
    if arrays[name] and #arrays[name] * 3 ~= #arrays.position * components then
      attributes:fail("%s and POSITION differ in count", key)
    end
  end
  return arrays
end

---@param data gltf.Data
---@param primitive gltf.Json
---@param uv gltf.UvUse
---@return table? mesh a native.ModelMesh but for its material; nil if it draws nothing
function mesh.read(data, primitive, uv)
  local mode = primitive:integer("mode", TRIANGLES)
  if not PRIMITIVES[mode] then
    primitive:fail("mode cannot be %d", mode)
  elseif not primitive:child("attributes"):has "POSITION" then
    return nil
  elseif PRIMITIVES[mode] == "triangles" and primitive:extension "KHR_draco_mesh_compression" then
    mode = TRIANGLES -- Draco gives a list, also for a strip
  end
  local result = read_arrays(data, primitive, uv.set)
  result.primitive = PRIMITIVES[mode]
  local indices = native.vertices.list(mode, result.indices, #result.position // 12)
  if not indices then
    primitive:fail "an index names a vertex that is not there"
  end
  result.indices = indices --[[@as string]]
  result.uv = result.uv and native.vertices.transform_uvs(result.uv, uv.rows)
  return result.indices ~= "" and result or nil
end

return mesh
