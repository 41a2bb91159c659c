#include "gfx/glsl_types.h"

#include <string.h>

#define VALUE(name, scalar, columns, rows) \
  { name, FG_UNIFORM_VALUE, scalar, (columns) * (rows), columns, FG_TEXTURE_2D, false }
#define VECTORS(name, prefix, scalar)                            \
  VALUE(name, scalar, 1, 1), VALUE(prefix "vec2", scalar, 1, 2), \
      VALUE(prefix "vec3", scalar, 1, 3), VALUE(prefix "vec4", scalar, 1, 4)
#define TEXTURE(name, kind, scalar, texture) \
  { name, kind, scalar, 1, 1, texture, false }
#define TEXTURES(name, kind, scalar)                           \
  TEXTURE(name "2D", kind, scalar, FG_TEXTURE_2D),             \
      TEXTURE(name "2DArray", kind, scalar, FG_TEXTURE_ARRAY), \
      TEXTURE(name "Cube", kind, scalar, FG_TEXTURE_CUBE),     \
      TEXTURE(name "3D", kind, scalar, FG_TEXTURE_3D)
#define SHADOW(name, texture) \
  { name, FG_UNIFORM_SAMPLER, FG_F32, 1, 1, texture, true }

static const fg_glsl_type types[] = {
    VECTORS("float", "", FG_F32),
    VECTORS("int", "i", FG_I32),
    VECTORS("uint", "u", FG_U32),
    VECTORS("bool", "b", FG_I32),
    VALUE("mat2", FG_F32, 2, 2),
    VALUE("mat3", FG_F32, 3, 3),
    VALUE("mat4", FG_F32, 4, 4),
    VALUE("mat2x3", FG_F32, 2, 3),
    VALUE("mat2x4", FG_F32, 2, 4),
    VALUE("mat3x2", FG_F32, 3, 2),
    VALUE("mat3x4", FG_F32, 3, 4),
    VALUE("mat4x2", FG_F32, 4, 2),
    VALUE("mat4x3", FG_F32, 4, 3),
    TEXTURES("sampler", FG_UNIFORM_SAMPLER, FG_F32),
    TEXTURES("isampler", FG_UNIFORM_SAMPLER, FG_I32),
    TEXTURES("usampler", FG_UNIFORM_SAMPLER, FG_U32),
    TEXTURES("image", FG_UNIFORM_IMAGE, FG_F32),
    TEXTURES("iimage", FG_UNIFORM_IMAGE, FG_I32),
    TEXTURES("uimage", FG_UNIFORM_IMAGE, FG_U32),
    SHADOW("sampler2DShadow", FG_TEXTURE_2D),
    SHADOW("sampler2DArrayShadow", FG_TEXTURE_ARRAY),
    SHADOW("samplerCubeShadow", FG_TEXTURE_CUBE),
};

const fg_glsl_type *fg_glsl_type_find(const char *name) {
  for (size_t i = 0; i < FG_COUNT(types); i++)
    if (strcmp(types[i].name, name) == 0) return &types[i];
  return NULL;
}
