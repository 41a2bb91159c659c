-- Walks a glTF scene, and says where each copy of each mesh stands.

local matrices = require "framegate.scene.assets.matrices"

local nodes = {}

local FLOAT = 5126

---@param position number[]
---@param rotation number[] a quaternion
---@param scale number[]
---@return number[]
local function compose(position, rotation, scale)
  local x, y, z, w = table.unpack(rotation)
  local squares = x * x + y * y + z * z + w * w -- not quite 1 when it is quantised
  local s = squares > 0 and 2 / squares or 0
  local columns = {
    { 1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w) },
    { s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w) },
    { s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y) },
  }
  local matrix = { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, position[1], position[2], position[3], 1 }
  for column = 1, 3 do
    for row = 1, 3 do
      matrix[column * 4 - 4 + row] = columns[column][row] * scale[column]
    end
  end
  return matrix
end

---@param node gltf.Json
---@return number[]
local function own_matrix(node)
  if node:has "matrix" then
    local matrix = node:numbers("matrix", matrices.IDENTITY)
    matrix[4], matrix[8], matrix[12], matrix[16] = 0, 0, 0, 1
    return matrix
  end
  return compose(
    node:numbers("translation", { 0, 0, 0 }),
    node:numbers("rotation", { 0, 0, 0, 1 }),
    node:numbers("scale", { 1, 1, 1 })
  )
end

---@param floats string
---@param index integer from 0
---@param width integer
---@return number[]
local function item(floats, index, width)
  local values = { string.unpack(("f"):rep(width), floats, index * width * 4 + 1) }
  values[width + 1] = nil
  return values
end

---@param data gltf.Data
---@param attributes gltf.Json of EXT_mesh_gpu_instancing
---@param place fun(matrix: number[])
local function each_instance(data, attributes, place)
  local count
  for key in pairs(attributes.value) do
    local own = attributes:follow(key, "accessors"):integer "count"
    if own ~= (count or own) then
      attributes:fail "they differ in count"
    end
    count = own
  end
  if not count then
    attributes:fail "there are none"
  end
  local function column(key, default)
    local floats = attributes:has(key) and data:accessor(attributes, key, #default)
    return function(index)
      return floats and item(floats, index, #default) or default
    end
  end
  local position = column("TRANSLATION", { 0, 0, 0 })
  local rotation = column("ROTATION", { 0, 0, 0, 1 })
  local scale = column("SCALE", { 1, 1, 1 })
  for index = 0, count - 1 do
    place(compose(position(index), rotation(index), scale(index)))
  end
end

---@param root gltf.Json
---@return gltf.Json[] nodes those of the default scene, each before its children
---@return table<gltf.Json, number[]> matrices
local function walk(root)
  local order, matrix_of = {}, {}
  local function push_all(stack, list, parent)
    for index = #list.value, 1, -1 do
      stack[#stack + 1] = { list:follow(index, "nodes"), parent }
    end
  end
  local scene = root:has "scene" and root:follow("scene", "scenes") or root:child("scenes"):child(1)
  local stack = {}
  push_all(stack, scene:child "nodes", matrices.IDENTITY)
  while stack[1] do
    local node, parent = table.unpack(table.remove(stack))
    if matrix_of[node] then
      node:fail "it has two parents, or is its own ancestor"
    end
    order[#order + 1], matrix_of[node] = node, matrices.multiply(parent, own_matrix(node))
    push_all(stack, node:child "children", matrix_of[node])
  end
  return order, matrix_of
end

---Skins are not applied, but a skinned mesh with quantised positions has its true scale only in
---the skin's matrices. It follows the first joint.
---@param data gltf.Data
---@param node gltf.Json
---@param matrix_of table<gltf.Json, number[]>
---@return number[]? matrix nil for any other node
local function quantised_skin_matrix(data, node, matrix_of)
  local attributes = node:follow("mesh", "meshes"):child("primitives"):child(1):child "attributes"
  if not (node:has "skin" and attributes:has "POSITION") then
    return nil
  end
  local skin = node:follow("skin", "skins")
  local is_float = attributes:follow("POSITION", "accessors"):integer "componentType" == FLOAT
  if is_float or not skin:has "inverseBindMatrices" then
    return nil
  end
  local inverses = data:accessor(skin, "inverseBindMatrices", 16)
  local joint = matrix_of[skin:child("joints"):follow(1, "nodes")]
  if not joint or inverses == "" then
    skin:fail "its first joint is not in the scene, or has no matrix"
  end
  return matrices.multiply(joint, item(inverses, 0, 16))
end

---@param root gltf.Json
---@param data gltf.Data
---@param place fun(mesh: gltf.Json, matrix: number[], node: gltf.Json)
function nodes.each_mesh(root, data, place)
  local order, matrix_of = walk(root)
  for _, node in ipairs(order) do
    if node:has "mesh" then
      local mesh = node:follow("mesh", "meshes")
      local matrix = quantised_skin_matrix(data, node, matrix_of) or matrix_of[node]
      local instancing = node:extension "EXT_mesh_gpu_instancing"
      if instancing then
        each_instance(data, instancing:child "attributes", function(instance)
          place(mesh, matrices.multiply(matrix, instance), node)
        end)
      else
        place(mesh, matrix, node)
      end
    end
  end
end

return nodes
