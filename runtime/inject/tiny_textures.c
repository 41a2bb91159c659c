#include "inject/tiny_textures.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "inject/sources.h"
#include "inject/uniforms.h"

typedef enum texel { COLOR, SIGNED, UNSIGNED, DEPTH } texel;

typedef struct sampler_type {
  GLenum type, target, binding;
  texel texel;
} sampler_type;

// clang-format off
#define SAMPLER(type, target, texel) {type, GL_TEXTURE_##target, GL_TEXTURE_BINDING_##target, texel}
#define SAMPLERS(shape, target) SAMPLER(GL_SAMPLER_##shape, target, COLOR), \
  SAMPLER(GL_INT_SAMPLER_##shape, target, SIGNED), SAMPLER(GL_UNSIGNED_INT_SAMPLER_##shape, target, UNSIGNED)
#define WITH_SHADOW(shape, target) SAMPLERS(shape, target), SAMPLER(GL_SAMPLER_##shape##_SHADOW, target, DEPTH)

static const sampler_type TYPES[] = {
    WITH_SHADOW(1D, 1D), WITH_SHADOW(2D, 2D), SAMPLERS(3D, 3D), WITH_SHADOW(CUBE, CUBE_MAP),
    WITH_SHADOW(2D_RECT, RECTANGLE), WITH_SHADOW(1D_ARRAY, 1D_ARRAY), WITH_SHADOW(2D_ARRAY, 2D_ARRAY),
    WITH_SHADOW(CUBE_MAP_ARRAY, CUBE_MAP_ARRAY)};
static const GLenum IRREPLACEABLE[] = {
    GL_SAMPLER_2D_MULTISAMPLE, GL_INT_SAMPLER_2D_MULTISAMPLE, GL_UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE,
    GL_SAMPLER_2D_MULTISAMPLE_ARRAY, GL_INT_SAMPLER_2D_MULTISAMPLE_ARRAY,
    GL_UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE_ARRAY, GL_SAMPLER_EXTERNAL_OES};
// clang-format on
_Static_assert(FG_COUNT(TYPES) <= FG_SAMPLER_TYPES, "there is a texture for each");

typedef struct fg_sampler_list {
  bool has_irreplaceable;
  size_t count;
  struct sampler {
    const sampler_type *type;
    GLint location;
  } samplers[FG_MOST_REPLACED];
} sampler_list;

// To the texture that is bound: grey and opaque, or as far away as can be.
static void give_texel(const fg_gl *gl, const sampler_type *type) {
  static const struct {
    GLint internal;
    GLenum format, type;
    uint8_t bytes[4];
  } TEXELS[] = {
      [COLOR] = {GL_RGBA, GL_RGBA, GL_UNSIGNED_BYTE, {128, 128, 128, 255}},
      [SIGNED] = {GL_RGBA8I, GL_RGBA_INTEGER, GL_BYTE, {0}},
      [UNSIGNED] = {GL_RGBA8UI, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE, {0}},
      [DEPTH] = {GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, {255, 255, 255, 255}}};
  uint8_t data[6 * 8]; // six faces, whose rows may be aligned to 8 bytes
  for (size_t i = 0; i < sizeof data; i++)
    data[i] = TEXELS[type->texel].bytes[i % 4];
  GLint internal = TEXELS[type->texel].internal;
  GLenum format = TEXELS[type->texel].format, kind = TEXELS[type->texel].type;
  GLenum target = type->target;
  if (type->texel == DEPTH && !fg_gl_is_from(gl, 14, 30)) internal = GL_DEPTH_COMPONENT;
  PFNGLTEXIMAGE2DPROC image_2d = FG_GL(TEXIMAGE2D, "glTexImage2D");
  if (target == GL_TEXTURE_1D) {
    FG_GL(TEXIMAGE1D, "glTexImage1D")(target, 0, internal, 1, 0, format, kind, data);
  } else if (target == GL_TEXTURE_CUBE_MAP) {
    for (GLenum face = 0; face < 6; face++)
      image_2d(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, internal, 1, 1, 0, format, kind, data);
  } else if (target == GL_TEXTURE_3D || target == GL_TEXTURE_2D_ARRAY ||
             target == GL_TEXTURE_CUBE_MAP_ARRAY) {
    GLsizei layers = target == GL_TEXTURE_CUBE_MAP_ARRAY ? 6 : 1;
    FG_GL(TEXIMAGE3D, "glTexImage3D")(target, 0, internal, 1, 1, layers, 0, format, kind, data);
  } else {
    image_2d(target, 0, internal, 1, 1, 0, format, kind, data);
  }
  PFNGLTEXPARAMETERIPROC set = FG_GL(TEXPARAMETERI, "glTexParameteri");
  set(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  set(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  if (type->texel == DEPTH) set(target, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
}

static void give_texel_from_memory(const fg_gl *gl, const sampler_type *type) {
  static const GLenum SETTINGS[] = {GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS,
                                    GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_IMAGES,
                                    GL_UNPACK_IMAGE_HEIGHT};
  GLint saved[FG_COUNT(SETTINGS)] = {0}, buffer = 0;
  if (fg_gl_is_from(gl, 21, 30)) buffer = fg_gl_integer(gl, GL_PIXEL_UNPACK_BUFFER_BINDING);
  if (buffer) FG_GL(BINDBUFFER, "glBindBuffer")(GL_PIXEL_UNPACK_BUFFER, 0);
  for (size_t i = 0; fg_gl_is_from(gl, 12, 30) && i < FG_COUNT(SETTINGS); i++) {
    saved[i] = fg_gl_integer(gl, SETTINGS[i]);
    if (saved[i]) FG_GL(PIXELSTOREI, "glPixelStorei")(SETTINGS[i], 0);
  }
  give_texel(gl, type);
  for (size_t i = 0; i < FG_COUNT(SETTINGS); i++)
    if (saved[i]) FG_GL(PIXELSTOREI, "glPixelStorei")(SETTINGS[i], saved[i]);
  if (buffer) FG_GL(BINDBUFFER, "glBindBuffer")(GL_PIXEL_UNPACK_BUFFER, (GLuint)buffer);
}

// On the active unit.
static void replace(const fg_gl *gl, fg_tiny_textures *tiny, GLuint unit,
                    const sampler_type *type) {
  GLuint bound = (GLuint)fg_gl_integer(gl, type->binding), *texture = &tiny->textures[type - TYPES];
  if (bound == *texture && bound) return;
  if (!bound || tiny->count == FG_MOST_REPLACED) return;
  tiny->replaced[tiny->count++] = (struct fg_replaced_texture){unit, bound, type->target};
  bool is_new = !*texture;
  if (is_new) FG_GL_NEW_NAME("Textures", texture);
  gl->BindTexture(type->target, *texture);
  if (is_new) give_texel_from_memory(gl, type);
}

typedef struct listing {
  const fg_gl *gl;
  GLuint program;
  const fg_sources *sources;
  sampler_list *list;
} listing;

static bool places_geometry(const listing *self, const fg_uniform *uniform) {
  static const GLenum STAGES[] = {GL_REFERENCED_BY_VERTEX_SHADER, GL_REFERENCED_BY_GEOMETRY_SHADER,
                                  GL_REFERENCED_BY_TESS_CONTROL_SHADER,
                                  GL_REFERENCED_BY_TESS_EVALUATION_SHADER};
  GLint uses[FG_COUNT(STAGES)] = {0};
  if (fg_gl_is_from(self->gl, 43, 31)) {
    GLsizei count = fg_gl_is_from(self->gl, 43, 32) ? FG_COUNT(STAGES) : 1;
    self->gl->GetProgramResourceiv(self->program, GL_UNIFORM, uniform->index, count, STAGES, count,
                                   NULL, uses);
    return uses[0] || uses[1] || uses[2] || uses[3];
  }
  char name[256];
  snprintf(name, sizeof name, "%.*s", (int)strcspn(uniform->name, "[."), uniform->name);
  return fg_sources_contain(self->sources, FG_SOURCE_VERTEX, name) &&
         !fg_sources_contain(self->sources, FG_SOURCE_FRAGMENT, name);
}

static void add_sampler(void *data, const fg_uniform *uniform) {
  const listing *self = data;
  sampler_list *list = self->list;
  for (size_t i = 0; i < FG_COUNT(IRREPLACEABLE); i++)
    if (uniform->type == IRREPLACEABLE[i]) list->has_irreplaceable = true;
  for (const sampler_type *type = TYPES; type < TYPES + FG_COUNT(TYPES); type++) {
    if (type->type != uniform->type || places_geometry(self, uniform)) continue;
    if (list->count == FG_MOST_REPLACED)
      list->has_irreplaceable = true;
    else
      list->samplers[list->count++] = (struct sampler){type, uniform->location};
  }
}

// With the lock.
static const char *replace_sampled(const fg_gl *gl, fg_tiny_textures *tiny, GLuint program) {
  fg_sources *sources = fg_sources_of(gl->context, program);
  if (!sources) return "a shader program was deleted while in use";
  if (!sources->samplers) {
    sources->samplers = calloc(1, sizeof *sources->samplers);
    if (!sources->samplers) return "out of memory";
    fg_uniforms_list(program, add_sampler, &(listing){gl, program, sources, sources->samplers});
  }
  const sampler_list *list = sources->samplers;
  for (const struct sampler *at = list->samplers; at < list->samplers + list->count; at++) {
    GLint unit = 0;
    gl->GetUniformiv(program, at->location, &unit);
    gl->ActiveTexture(GL_TEXTURE0 + (GLuint)unit);
    replace(gl, tiny, (GLuint)unit, at->type);
  }
  if (fg_sources_contain(sources, FG_SOURCE_FRAGMENT, "bindless_texture"))
    return "bindless textures cannot be replaced";
  return list->has_irreplaceable ? "multisampled and external textures cannot be replaced" : NULL;
}

static void replace_enabled(const fg_gl *gl, fg_tiny_textures *tiny) {
  for (GLuint unit = 0, units = (GLuint)fg_gl_integer(gl, GL_MAX_TEXTURE_UNITS); unit < units;
       unit++) {
    gl->ActiveTexture(GL_TEXTURE0 + unit);
    for (const sampler_type *type = TYPES; type->target != GL_TEXTURE_1D_ARRAY; type++) {
      bool exists = type->target == GL_TEXTURE_2D ||
                    fg_gl_is_from(gl, type->target == GL_TEXTURE_RECTANGLE ? 31 : 13, FG_NEVER);
      if (type->texel == COLOR && exists && gl->IsEnabled(type->target))
        replace(gl, tiny, unit, type);
    }
  }
}

const char *fg_tiny_textures_bind(const fg_gl *gl, fg_tiny_textures *tiny, bool of_dispatch) {
  GLuint programs[FG_SOURCE_STAGES];
  fg_sources_programs(gl->context, of_dispatch, programs);
  GLuint program = programs[of_dispatch ? FG_SOURCE_COMPUTE : FG_SOURCE_FRAGMENT];
  GLenum active = (GLenum)fg_gl_integer(gl, GL_ACTIVE_TEXTURE);
  const char *problem = NULL;
  if (program) {
    fg_objects_lock(&gl->context->objects);
    problem = replace_sampled(gl, tiny, program);
    fg_objects_unlock(&gl->context->objects);
  } else if (!gl->context->needs_program) {
    replace_enabled(gl, tiny);
  }
  gl->ActiveTexture(active);
  return problem;
}

void fg_tiny_textures_restore(const fg_gl *gl, fg_tiny_textures *tiny) {
  if (tiny->count == 0) return;
  GLenum active = (GLenum)fg_gl_integer(gl, GL_ACTIVE_TEXTURE);
  while (tiny->count > 0) {
    const struct fg_replaced_texture *replaced = &tiny->replaced[--tiny->count];
    gl->ActiveTexture(GL_TEXTURE0 + replaced->unit);
    gl->BindTexture(replaced->target, replaced->texture);
  }
  gl->ActiveTexture(active);
}
