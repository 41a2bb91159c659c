// Assimp's materials, of whatever shading model, as metallic and rough ones.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "assets/importer.h"

// The key is one of Assimp's macros, which stand for three arguments.
static bool get_floats(const struct aiMaterial *material, const char *key, unsigned type,
                       unsigned index, float *values, unsigned count) {
  float found[8];
  unsigned available = count;
  if (fg_assimp.aiGetMaterialFloatArray(material, key, type, index, found, &available) !=
          aiReturn_SUCCESS ||
      available < count)
    return false;
  for (unsigned i = 0; i < count; i++)
    if (isfinite(found[i])) values[i] = found[i];
  return true;
}

static int get_integer(const struct aiMaterial *material, const char *key, unsigned type,
                       unsigned index) {
  int value = 0;
  fg_assimp.aiGetMaterialIntegerArray(material, key, type, index, &value, NULL);
  return value;
}

static bool get_string(const struct aiMaterial *material, const char *key, unsigned type,
                       unsigned index, struct aiString *value) {
  return fg_assimp.aiGetMaterialString(material, key, type, index, value) == aiReturn_SUCCESS &&
         value->length > 0;
}

static const char *base_name(const char *path) {
  for (const char *at = path; *at; at++)
    if (*at == '/' || *at == '\\') path = at + 1;
  return path;
}

// A material names an embedded texture by "*N", or by the file that it once was.
static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *name) {
  if (name[0] == '*') {
    unsigned long index = strtoul(name + 1, NULL, 10);
    return index < scene->mNumTextures ? scene->mTextures[index] : NULL;
  }
  const struct aiTexture *same_base_name = NULL;
  for (unsigned i = 0; i < scene->mNumTextures; i++) {
    const char *file = scene->mTextures[i]->mFilename.data;
    if (strcmp(file, name) == 0) return scene->mTextures[i];
    if (strcmp(base_name(file), base_name(name)) == 0) same_base_name = scene->mTextures[i];
  }
  return same_base_name;
}

static bool read_map(const struct aiScene *scene, const struct aiMaterial *from,
                     enum aiTextureType type, fg_model_map *map) {
  struct aiString name;
  if (!get_string(from, AI_MATKEY_TEXTURE(type, 0), &name)) return false;
  snprintf(map->name, sizeof map->name, "%s", name.data);
  int mode = get_integer(from, AI_MATKEY_MAPPINGMODE_U(type, 0));
  map->wrap = FG_WRAP_CLAMP;
  if (mode == aiTextureMapMode_Mirror) map->wrap = FG_WRAP_MIRROR;
  if (mode == aiTextureMapMode_Wrap) map->wrap = FG_WRAP_REPEAT;
  const struct aiTexture *texture = find_embedded(scene, name.data);
  if (!texture || !texture->pcData) return true;
  map->embedded = texture->pcData;
  if (texture->mHeight == 0) { // a whole image file, whose length is in mWidth
    map->size = texture->mWidth;
    return true;
  }
  map->width = (int)texture->mWidth;
  map->height = (int)texture->mHeight;
  map->size = (size_t)texture->mWidth * texture->mHeight * 4;
  return true;
}

// A mesh gets one set of uv, which is that of the material's first map.
static void read_uv_use(const struct aiMaterial *from, enum aiTextureType type,
                        fg_model_material *material) {
  material->uv_set = (unsigned)get_integer(from, AI_MATKEY_UVWSRC(type, 0));
  float parts[5] = {0, 0, 1, 1, 0}; // an aiUVTransform: offset, scale, angle
  get_floats(from, AI_MATKEY_UVTRANSFORM(type, 0), parts, 5);
  float scale_u = parts[2], scale_v = parts[3];
  float cosine = cosf(parts[4]), sine = sinf(parts[4]);
  // It turns about the image's middle.
  float shift_u = (1 - cosine + sine) / 2, shift_v = (1 - cosine - sine) / 2;
  const float rows[2][3] = {{cosine * scale_u, -sine * scale_v, parts[0] + shift_u},
                            {sine * scale_u, cosine * scale_v, parts[1] + shift_v}};
  memcpy(material->uv_transform, rows, sizeof rows);
}

static void read_maps(const struct aiScene *scene, const struct aiMaterial *from,
                      fg_model_material *material) {
  static const struct {
    fg_model_map_kind kind;
    enum aiTextureType type;
  } sources[] = {
      {FG_MODEL_COLOR_MAP, aiTextureType_BASE_COLOR},
      {FG_MODEL_COLOR_MAP, aiTextureType_DIFFUSE},
      {FG_MODEL_NORMAL_MAP, aiTextureType_NORMALS},
      {FG_MODEL_NORMAL_MAP, aiTextureType_NORMAL_CAMERA},
      {FG_MODEL_EMISSIVE_MAP, aiTextureType_EMISSIVE},
      {FG_MODEL_EMISSIVE_MAP, aiTextureType_EMISSION_COLOR},
  };
  enum aiTextureType first = aiTextureType_NONE;
  for (size_t i = 0; i < FG_COUNT(sources); i++) {
    fg_model_map *map = &material->maps[sources[i].kind];
    if (map->name[0]) continue;
    if (read_map(scene, from, sources[i].type, map) && !first) first = sources[i].type;
  }
  read_uv_use(from, first, material);
}

static float clamp(float value, float high) {
  return fminf(fmaxf(value, 0), high);
}

static void read_roughness(const struct aiMaterial *from, fg_model_material *material) {
  float shininess = 0;
  if (get_floats(from, AI_MATKEY_METALLIC_FACTOR, &material->metallic, 1) &&
      material->metallic > 0) {
    get_floats(from, AI_MATKEY_ROUGHNESS_FACTOR, &material->roughness, 1);
  } else if (get_floats(from, AI_MATKEY_SHININESS, &shininess, 1) && shininess > 0) {
    material->roughness = powf(2 / (shininess + 2), 0.25F); // the lobe of Phong's exponent
  }
  material->roughness = clamp(material->roughness, 1);
  material->metallic = clamp(material->metallic, 1);
}

void fg_import_material(const struct aiScene *scene, const struct aiMaterial *from, bool gltf,
                        fg_model_material *material) {
  *material = (fg_model_material){.color = {0.8F, 0.8F, 0.8F}, .roughness = 0.6F};
  read_maps(scene, from, material);
  read_roughness(from, material);
  if (!get_floats(from, AI_MATKEY_COLOR_DIFFUSE, material->color, 3))
    get_floats(from, AI_MATKEY_BASE_COLOR, material->color, 3);
  get_floats(from, AI_MATKEY_COLOR_EMISSIVE, material->emissive, 3);
  for (int i = 0; i < 3; i++) {
    material->color[i] = clamp(material->color[i], 1);
    material->emissive[i] = clamp(material->emissive[i], 1000);
  }
  // Other formats say nothing of sides, and their faces are often wound either way.
  material->double_sided = !gltf || get_integer(from, AI_MATKEY_TWOSIDED);
}
