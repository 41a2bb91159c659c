-- A glTF material as a world's, and the way in which it uses a mesh's uv.

local setup_warnings = require "framegate.scene.setup_warnings"

local material = {}

local REPEAT = 10497
local WRAPS = { [33071] = "clamp", [33648] = "mirror" }
local MAX_EMISSIVE = 1000

---@class gltf.UvUse
---@field set integer
---@field rows number[] u and then v, each from the file's u, v and 1

---An engine would load an extension's image, and so that comes before the texture's own.
---@param texture gltf.Json
---@return gltf.Json? image
local function image_of(texture)
  local source = texture:extension "MSFT_texture_dds" or texture:extension "EXT_texture_webp"
  if not source and not texture:has "source" then
    source = texture:extension "KHR_texture_basisu"
  elseif not source and texture:extension "KHR_texture_basisu" then
    local warning = "%s: KHR_texture_basisu is not read, so the fallback images are drawn"
    setup_warnings.add(warning, texture.path)
  end
  source = source or texture
  local image = source:has "source" and source:follow("source", "images")
  -- gltfpack writes an empty image for a file that it could not find.
  if not image or not (image:has "uri" or image:has "bufferView") then
    setup_warnings.add("%s: %s has no image that can be read", texture.path, texture.place)
    return nil
  end
  return image
end

---@param data gltf.Data
---@param use gltf.Json a material's reference to a texture
---@return native.ModelMap?
local function read_map(data, use)
  local texture = use:follow("index", "textures")
  local image = image_of(texture)
  if not image then
    return nil
  end
  local sampler = texture:has "sampler" and texture:follow("sampler", "samplers")
  local embedded = data:embedded(image)
  return {
    name = embedded and image.place or image.value.uri,
    wrap = sampler and WRAPS[sampler:integer("wrapS", REPEAT)] or "repeat",
    embedded = embedded,
  }
end

---glTF's v runs down from an image's top, and a world's runs up.
---@param use gltf.Json
---@return gltf.UvUse
local function read_uv_use(use)
  local transform = use:child("extensions"):child "KHR_texture_transform"
  local offset, scale = transform:numbers("offset", { 0, 0 }), transform:numbers("scale", { 1, 1 })
  local angle = transform:get("rotation", "number", 0)
  local cosine, sine = math.cos(angle), math.sin(angle)
  return {
    set = transform:integer("texCoord", use:integer("texCoord", 0)),
    rows = {
      cosine * scale[1],
      sine * scale[2],
      offset[1],
      sine * scale[1],
      -cosine * scale[2],
      1 - offset[2],
    },
  }
end

---@param value number
---@param high number
---@return number
local function clamp(value, high)
  return math.min(math.max(value, 0), high)
end

---@param values number[]
---@param factor number
---@param high number
---@return number[]
local function rgb(values, factor, high)
  local color = {}
  for channel = 1, 3 do
    color[channel] = clamp(values[channel] * factor, high)
  end
  return color
end

---@param data gltf.Data
---@param from gltf.Json
---@return table settings for world:material, with a native.ModelMap for each texture
---@return gltf.UvUse uv that of its first map, since a mesh gets one set
function material.read(data, from)
  local metal = from:child "pbrMetallicRoughness"
  local glossy = from:extension "KHR_materials_pbrSpecularGlossiness"
  local strength = from:child("extensions"):child "KHR_materials_emissive_strength"
  local settings = {
    color = rgb(metal:numbers("baseColorFactor", { 1, 1, 1, 1 }), 1, 1),
    roughness = clamp(metal:get("roughnessFactor", "number", 1), 1),
    metallic = clamp(metal:get("metallicFactor", "number", 1), 1),
    emissive = rgb(
      from:numbers("emissiveFactor", { 0, 0, 0 }),
      strength:get("emissiveStrength", "number", 1),
      MAX_EMISSIVE
    ),
    double_sided = from:get("doubleSided", "boolean", false),
    alpha_cutoff = 0,
  }
  if glossy then
    settings.color = rgb(glossy:numbers("diffuseFactor", { 1, 1, 1, 1 }), 1, 1)
    settings.roughness = clamp(1 - glossy:get("glossinessFactor", "number", 1), 1)
    settings.metallic = 0
    if glossy:has "specularGlossinessTexture" then
      local warning =
        "%s: the specular textures of KHR_materials_pbrSpecularGlossiness are not read"
      setup_warnings.add(warning, from.path)
    end
  end
  local mode = from:get("alphaMode", "string", "OPAQUE")
  if mode == "MASK" then
    settings.alpha_cutoff = clamp(from:get("alphaCutoff", "number", 0.5), 1)
  elseif mode ~= "OPAQUE" then
    settings.alpha_cutoff = 0.5
  end

  local first
  for _, source in ipairs {
    { "texture", metal, "baseColorTexture" },
    { "texture", glossy, "diffuseTexture" },
    { "normal_texture", from, "normalTexture" },
    { "metallic_roughness_texture", metal, "metallicRoughnessTexture" },
    { "emissive_texture", from, "emissiveTexture" },
  } do
    local name, owner, key = source[1], source[2], source[3]
    local use = owner and owner:optional(key)
    if use and not settings[name] then
      settings[name] = read_map(data, use)
      first = first or use
    end
  end
  return settings, read_uv_use(first or metal:child "baseColorTexture")
end

return material
