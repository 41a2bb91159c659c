#include "gfx/gl/reflect.h"

#include <stdio.h>
#include <string.h>

#include "shader/dialect.h"

enum { MAX_UNIFORM_NAME = 1024 };

#define NAMED(type, name) \
  { type, name }
#define VECTORS(type, name, prefix)                                                        \
  NAMED(type, name), NAMED(type##_VEC2, prefix "vec2"), NAMED(type##_VEC3, prefix "vec3"), \
      NAMED(type##_VEC4, prefix "vec4")
#define TEXTURES(type, name)                                           \
  NAMED(type##_2D, name "2D"), NAMED(type##_2D_ARRAY, name "2DArray"), \
      NAMED(type##_CUBE, name "Cube"), NAMED(type##_3D, name "3D")

static const struct {
  GLenum type;
  const char *name;
} TYPE_NAMES[] = {
    VECTORS(GL_FLOAT, "float", ""),
    VECTORS(GL_INT, "int", "i"),
    VECTORS(GL_UNSIGNED_INT, "uint", "u"),
    VECTORS(GL_BOOL, "bool", "b"),
    {GL_FLOAT_MAT2, "mat2"},
    {GL_FLOAT_MAT3, "mat3"},
    {GL_FLOAT_MAT4, "mat4"},
    {GL_FLOAT_MAT2x3, "mat2x3"},
    {GL_FLOAT_MAT2x4, "mat2x4"},
    {GL_FLOAT_MAT3x2, "mat3x2"},
    {GL_FLOAT_MAT3x4, "mat3x4"},
    {GL_FLOAT_MAT4x2, "mat4x2"},
    {GL_FLOAT_MAT4x3, "mat4x3"},
    TEXTURES(GL_SAMPLER, "sampler"),
    TEXTURES(GL_INT_SAMPLER, "isampler"),
    TEXTURES(GL_UNSIGNED_INT_SAMPLER, "usampler"),
    TEXTURES(GL_IMAGE, "image"),
    TEXTURES(GL_INT_IMAGE, "iimage"),
    TEXTURES(GL_UNSIGNED_INT_IMAGE, "uimage"),
    {GL_SAMPLER_2D_SHADOW, "sampler2DShadow"},
    {GL_SAMPLER_2D_ARRAY_SHADOW, "sampler2DArrayShadow"},
    {GL_SAMPLER_CUBE_SHADOW, "samplerCubeShadow"},
};

static const fg_glsl_type *find_type(GLenum type) {
  for (size_t i = 0; i < FG_COUNT(TYPE_NAMES); i++)
    if (TYPE_NAMES[i].type == type) return fg_glsl_type_find(TYPE_NAMES[i].name);
  return NULL;
}

// Each element of an array of samplers or images is a uniform of its own.
static bool add_textures(const GladGLContext *gl, GLuint program, fg_reflection *to,
                         const char *name, bool array, int elements, const fg_glsl_type *type) {
  for (int i = 0; i < elements; i++) {
    char element[MAX_UNIFORM_NAME + 16];
    snprintf(element, sizeof element, array ? "%s[%d]" : "%s", name, i);
    GLint location = gl->GetUniformLocation(program, element);
    fg_glsl_restore_names(element);
    int unit;
    if (!fg_reflect_texture(to, element, type, &unit)) return false;
    gl->Uniform1i(location, unit);
  }
  return true;
}

typedef enum uniform_group { TAKING_TEXTURES, TAKING_VALUES } uniform_group;

// Adds one group of the uniforms that are outside blocks.
static bool add_uniforms(const GladGLContext *gl, GLuint program, fg_reflection *to,
                         uniform_group wanted) {
  GLint count = 0;
  gl->GetProgramiv(program, GL_ACTIVE_UNIFORMS, &count);
  for (GLuint i = 0; i < (GLuint)count; i++) {
    char name[MAX_UNIFORM_NAME] = "";
    GLint elements = 0, block = -1;
    GLenum gl_type = 0;
    gl->GetActiveUniform(program, i, sizeof name, NULL, &elements, &gl_type, name);
    gl->GetActiveUniformsiv(program, 1, &i, GL_UNIFORM_BLOCK_INDEX, &block);
    if (block >= 0 || strncmp(name, "gl_", 3) == 0) continue;
    const fg_glsl_type *type = find_type(gl_type);
    if (!type)
      return fg_fail(to->error, FG_INVALID,
                     "uniform \"%s\" has a type that scripts cannot set (0x%04X)", name, gl_type);
    uniform_group group = type->kind == FG_UNIFORM_VALUE ? TAKING_VALUES : TAKING_TEXTURES;
    if (group != wanted) continue;

    size_t length = strlen(name);
    bool array = length > 3 && strcmp(name + length - 3, "[0]") == 0;
    if (array) name[length - 3] = 0;
    bool added;
    if (group == TAKING_VALUES) {
      GLint location = gl->GetUniformLocation(program, name);
      fg_glsl_restore_names(name);
      added = fg_reflect_value(to, name, type, elements, location);
    } else {
      added = add_textures(gl, program, to, name, array, elements, type);
    }
    if (!added) return false;
  }
  return true;
}

static bool add_uniform_blocks(const GladGLContext *gl, GLuint program, fg_reflection *to) {
  GLint count = 0;
  gl->GetProgramiv(program, GL_ACTIVE_UNIFORM_BLOCKS, &count);
  for (GLuint i = 0; i < (GLuint)count; i++) {
    char name[MAX_UNIFORM_NAME] = "";
    GLint size = 0;
    gl->GetActiveUniformBlockName(program, i, sizeof name, NULL, name);
    gl->GetActiveUniformBlockiv(program, i, GL_UNIFORM_BLOCK_DATA_SIZE, &size);
    int unit;
    if (!fg_reflect_block(to, name, FG_UNIFORM_BLOCK, (size_t)size, &unit)) return false;
    gl->UniformBlockBinding(program, i, (GLuint)unit);
  }
  return true;
}

static bool add_storage_blocks(const GladGLContext *gl, GLuint program, fg_reflection *to) {
  if (!gl->VERSION_4_3) return true;
  GLint count = 0;
  gl->GetProgramInterfaceiv(program, GL_SHADER_STORAGE_BLOCK, GL_ACTIVE_RESOURCES, &count);
  for (GLuint i = 0; i < (GLuint)count; i++) {
    char name[MAX_UNIFORM_NAME] = "";
    GLint size = 0;
    gl->GetProgramResourceName(program, GL_SHADER_STORAGE_BLOCK, i, sizeof name, NULL, name);
    gl->GetProgramResourceiv(program, GL_SHADER_STORAGE_BLOCK, i, 1, &(GLenum){GL_BUFFER_DATA_SIZE},
                             1, NULL, &size);
    int unit;
    if (!fg_reflect_block(to, name, FG_UNIFORM_STORAGE, (size_t)size, &unit)) return false;
    gl->ShaderStorageBlockBinding(program, i, (GLuint)unit);
  }
  return true;
}

static bool add_inputs(const GladGLContext *gl, GLuint program, fg_reflection *to) {
  if (to->shader->compute) return true;
  GLint count = 0;
  gl->GetProgramiv(program, GL_ACTIVE_ATTRIBUTES, &count);
  for (GLuint i = 0; i < (GLuint)count; i++) {
    char name[FG_MAX_NAME] = "";
    GLint elements = 0;
    GLenum type = 0;
    gl->GetActiveAttrib(program, i, sizeof name, NULL, &elements, &type, name);
    if (strncmp(name, "gl_", 3) == 0) continue;
    if (!fg_reflect_input(to, fg_glsl_original_name(name), find_type(type), elements,
                          gl->GetAttribLocation(program, name)))
      return false;
  }
  return true;
}

static int vertices_of(GLint primitive) {
  switch (primitive) {
  case GL_POINTS:
    return 1;
  case GL_LINES:
  case GL_ISOLINES:
    return 2;
  case GL_LINES_ADJACENCY:
    return 4;
  case GL_TRIANGLES_ADJACENCY:
    return 6;
  default:
    return 3; // quads are tessellated into triangles too
  }
}

static void note_primitives(const GladGLContext *gl, GLuint program, fg_shader *shader) {
  GLint primitive = 0, as_points = 0;
  if (shader->has_geometry) {
    gl->GetProgramiv(program, GL_GEOMETRY_INPUT_TYPE, &primitive);
    shader->geometry_vertices = vertices_of(primitive);
  }
  if (!shader->tessellates) return;
  gl->GetProgramiv(program, GL_TESS_GEN_MODE, &primitive);
  gl->GetProgramiv(program, GL_TESS_GEN_POINT_MODE, &as_points);
  shader->tessellated_vertices = as_points ? 1 : vertices_of(primitive);
}

bool fg_gl_reflect(const GladGLContext *gl, GLuint program, fg_reflection *reflection) {
  gl->UseProgram(program);
  note_primitives(gl, program, reflection->shader);
  return add_uniforms(gl, program, reflection, TAKING_TEXTURES) &&
         add_uniform_blocks(gl, program, reflection) &&
         add_storage_blocks(gl, program, reflection) &&
         add_uniforms(gl, program, reflection, TAKING_VALUES) &&
         add_inputs(gl, program, reflection);
}
