#include "inject/uniforms.h"

#include <stdio.h>
#include <string.h>

enum { NAME_SIZE = 256 };

typedef struct fg_uniform_type {
  GLenum type, component;
  const char *setter;
} uniform_type;

// clang-format off
#define VECTORS(type, component, suffix) \
  {GL_##type, component, "glUniform1" suffix}, {GL_##type##_VEC2, component, "glUniform2" suffix}, \
  {GL_##type##_VEC3, component, "glUniform3" suffix}, {GL_##type##_VEC4, component, "glUniform4" suffix}
#define MATRICES(shape) \
  {GL_FLOAT_MAT##shape, GL_FLOAT, "glUniformMatrix" #shape "fv"}, \
  {GL_DOUBLE_MAT##shape, GL_DOUBLE, "glUniformMatrix" #shape "dv"}

// The first also stands for samplers and images.
static const uniform_type TYPES[] = {
    VECTORS(INT, GL_INT, "iv"), VECTORS(BOOL, GL_INT, "iv"), VECTORS(FLOAT, GL_FLOAT, "fv"),
    VECTORS(UNSIGNED_INT, GL_UNSIGNED_INT, "uiv"), VECTORS(DOUBLE, GL_DOUBLE, "dv"),
    MATRICES(2), MATRICES(3), MATRICES(4), MATRICES(2x3), MATRICES(2x4), MATRICES(3x2),
    MATRICES(3x4), MATRICES(4x2), MATRICES(4x3)};
// clang-format on

void fg_uniforms_list(GLuint program, void (*take)(void *self, const fg_uniform *uniform),
                      void *self) {
  PFNGLGETUNIFORMLOCATIONPROC locate = FG_GL(GETUNIFORMLOCATION, "glGetUniformLocation");
  GLint count = 0;
  FG_GL(GETPROGRAMIV, "glGetProgramiv")(program, GL_ACTIVE_UNIFORMS, &count);
  for (GLuint index = 0; index < (GLuint)count; index++) {
    char name[NAME_SIZE + 16] = "";
    GLint size = 0;
    fg_uniform uniform = {.name = name, .index = index};
    FG_GL(GETACTIVEUNIFORM, "glGetActiveUniform")
    (program, index, NAME_SIZE, NULL, &size, &uniform.type, name);
    size_t length = strlen(name);
    if (length > 3 && strcmp(name + length - 3, "[0]") == 0) length -= 3;
    for (GLint element = 0; element < size; element++) {
      if (size > 1) snprintf(name + length, sizeof name - length, "[%d]", element);
      uniform.location = locate(program, name);
      if (uniform.location >= 0) take(self, &uniform);
    }
  }
}

static union fg_uniform_value read_value(const fg_gl *gl, const fg_uniform_copy *copy,
                                         GLuint program, GLint place) {
  static const GLenum BINDING = GL_BUFFER_BINDING;
  union fg_uniform_value value = {{0}};
  if (copy->block_kind == GL_UNIFORM_BLOCK)
    gl->GetActiveUniformBlockiv(program, (GLuint)place, GL_UNIFORM_BLOCK_BINDING, value.integers);
  else if (copy->block_kind)
    gl->GetProgramResourceiv(program, copy->block_kind, (GLuint)place, 1, &BINDING, 1, NULL,
                             value.integers);
  else if (copy->type->component == GL_FLOAT)
    gl->GetUniformfv(program, place, value.floats);
  else if (copy->type->component == GL_DOUBLE)
    gl->GetUniformdv(program, place, value.doubles);
  else if (copy->type->component == GL_UNSIGNED_INT)
    gl->GetUniformuiv(program, place, value.naturals);
  else
    gl->GetUniformiv(program, place, value.integers);
  return value;
}

static void write_value(const fg_gl *gl, const fg_uniform_copy *copy, GLuint program) {
  const union fg_uniform_value *value = &copy->value;
  if (copy->block_kind == GL_UNIFORM_BLOCK)
    gl->UniformBlockBinding(program, (GLuint)copy->to, value->naturals[0]);
  else if (copy->block_kind)
    gl->ShaderStorageBlockBinding(program, (GLuint)copy->to, value->naturals[0]);
  else if (copy->type->setter[strlen("glUniform")] == 'M')
    ((void (*)(GLint, GLsizei, GLboolean, const void *))copy->set)(copy->to, 1, GL_FALSE, value);
  else
    ((void (*)(GLint, GLsizei, const void *))copy->set)(copy->to, 1, value);
}

typedef struct pairing {
  const fg_gl *gl;
  GLuint from, to;
  fg_uniform_copies *copies;
  bool failed;
} pairing;

static void add_copy(pairing *self, fg_uniform_copy copy) {
  if (copy.from < 0) return;
  copy.value = read_value(self->gl, &copy, self->to, copy.to);
  if (!FG_PUSH(*self->copies, copy)) self->failed = true;
}

static void pair_uniform(void *data, const fg_uniform *uniform) {
  pairing *self = data;
  const uniform_type *type = TYPES;
  for (size_t i = 0; i < FG_COUNT(TYPES); i++)
    if (TYPES[i].type == uniform->type) type = &TYPES[i];
  GLint from = FG_GL(GETUNIFORMLOCATION, "glGetUniformLocation")(self->from, uniform->name);
  add_copy(self, (fg_uniform_copy){.type = type,
                                   .from = from,
                                   .to = uniform->location,
                                   .set = fg_context_get_proc(type->setter)});
}

static void pair_uniform_blocks(pairing *self) {
  GLint count = 0;
  FG_GL(GETPROGRAMIV, "glGetProgramiv")(self->to, GL_ACTIVE_UNIFORM_BLOCKS, &count);
  for (GLint i = 0; i < count; i++) {
    char name[NAME_SIZE] = "";
    FG_GL(GETACTIVEUNIFORMBLOCKNAME, "glGetActiveUniformBlockName")
    (self->to, (GLuint)i, NAME_SIZE, NULL, name);
    GLuint from = FG_GL(GETUNIFORMBLOCKINDEX, "glGetUniformBlockIndex")(self->from, name);
    add_copy(self, (fg_uniform_copy){.block_kind = GL_UNIFORM_BLOCK, .from = (GLint)from, .to = i});
  }
}

static void pair_storage_blocks(pairing *self) {
  GLenum kind = GL_SHADER_STORAGE_BLOCK;
  GLint count = 0;
  FG_GL(GETPROGRAMINTERFACEIV, "glGetProgramInterfaceiv")
  (self->to, kind, GL_ACTIVE_RESOURCES, &count);
  for (GLint i = 0; i < count; i++) {
    char name[NAME_SIZE] = "";
    FG_GL(GETPROGRAMRESOURCENAME, "glGetProgramResourceName")
    (self->to, kind, (GLuint)i, NAME_SIZE, NULL, name);
    GLuint from =
        FG_GL(GETPROGRAMRESOURCEINDEX, "glGetProgramResourceIndex")(self->from, kind, name);
    add_copy(self, (fg_uniform_copy){.block_kind = kind, .from = (GLint)from, .to = i});
  }
}

bool fg_uniforms_pair(const fg_gl *gl, GLuint from, GLuint to, fg_uniform_copies *copies) {
  pairing self = {gl, from, to, copies, false};
  fg_uniforms_list(to, pair_uniform, &self);
  if (fg_gl_is_from(gl, 31, 30)) pair_uniform_blocks(&self);
  if (fg_gl_is_from(gl, 43, FG_NEVER)) pair_storage_blocks(&self);
  return !self.failed;
}

// Only what differs is set, which also leaves alone the images of OpenGL ES, which cannot be.
void fg_uniforms_copy(const fg_gl *gl, GLuint from, GLuint to, fg_uniform_copy *copies,
                      size_t count) {
  for (fg_uniform_copy *copy = copies; copy < copies + count; copy++) {
    union fg_uniform_value value = read_value(gl, copy, from, copy->from);
    if (memcmp((const char *)&value, (const char *)&copy->value, sizeof value) == 0) continue;
    copy->value = value;
    write_value(gl, copy, to);
  }
}
