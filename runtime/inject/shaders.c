#include "inject/shaders.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_UNIFORMS = 1024, NAME_SIZE = 128 };

void fg_create_code(fg_context *context, GLenum kind, GLuint name) {
  if (!name) return;
  fg_objects_lock(&context->objects);
  fg_object_delete(&context->objects, GL_SHADER, name);
  fg_object_delete(&context->objects, GL_PROGRAM, name);
  fg_object_need(&context->objects, kind, name);
  fg_objects_unlock(&context->objects);
}

// A deleted shader may still be linked, so its entry stays until its name is used again.
void fg_delete_code(fg_context *context, GLuint name) {
  fg_objects_lock(&context->objects);
  fg_object_delete(&context->objects, GL_PROGRAM, name);
  fg_objects_unlock(&context->objects);
}

void fg_set_source(fg_context *context, GLuint name, GLsizei count, const GLchar *const *texts,
                   const GLint *lengths) {
  uint64_t hash = FG_HASH_START;
  for (GLsizei i = 0; texts && i < count && texts[i]; i++)
    hash =
        fg_hash(hash, texts[i], lengths && lengths[i] >= 0 ? (size_t)lengths[i] : strlen(texts[i]));
  fg_objects_lock(&context->objects);
  fg_object *object = fg_object_find_code(&context->objects, name);
  if (object) object->code.hash = hash;
  fg_objects_unlock(&context->objects);
}

void fg_set_shader_binary(fg_context *context, GLsizei count, const GLuint *names,
                          const void *binary, GLsizei length) {
  const GLchar *bytes = binary;
  for (GLsizei i = 0; names && length >= 0 && i < count; i++)
    fg_set_source(context, names[i], 1, &bytes, &length);
}

void fg_replace_shader(fg_context *context, GLuint program, GLuint from, GLuint to) {
  fg_objects_lock(&context->objects);
  fg_object *object = fg_object_find(&context->objects, GL_PROGRAM, program);
  for (size_t i = 0; object && i < FG_COUNT(object->code.attached); i++) {
    if (object->code.attached[i] != from) continue;
    object->code.attached[i] = to;
    break;
  }
  fg_objects_unlock(&context->objects);
}

// A driver's binary differs from one process to the next, so it gives no hash.
void fg_link_program(fg_context *context, GLuint program, bool from_binary) {
  fg_objects *objects = &context->objects;
  fg_objects_lock(objects);
  fg_object *object = fg_object_find(objects, GL_PROGRAM, program);
  if (object) object->code.hash = object->code.description = 0;
  for (size_t i = 0; object && !from_binary && i < FG_COUNT(object->code.attached); i++) {
    const fg_object *shader = fg_object_find(objects, GL_SHADER, object->code.attached[i]);
    if (shader) object->code.hash += shader->code.hash; // in whatever order they were attached
  }
  fg_objects_unlock(objects);
  if (program == objects->program) fg_use_program(context, program);
}

// This asks the driver, once for each link, when the program has to wait for that link anyway.
static uint32_t describe(GLuint name, const fg_object *program) {
  PFNGLGETPROGRAMIVPROC get = (PFNGLGETPROGRAMIVPROC)fg_context_get_proc("glGetProgramiv");
  PFNGLGETACTIVEUNIFORMPROC get_uniform =
      (PFNGLGETACTIVEUNIFORMPROC)fg_context_get_proc("glGetActiveUniform");
  GLint count = 0;
  if (get && get_uniform) get(name, GL_ACTIVE_UNIFORMS, &count);
  if (count > MOST_UNIFORMS) count = MOST_UNIFORMS;
  char(*names)[NAME_SIZE] = calloc((size_t)count + 1, NAME_SIZE);
  const char **uniforms = calloc((size_t)count + 1, sizeof *uniforms);
  fg_shader_description shader = {program->code.hash, program->label, uniforms, 0};
  for (GLint i = 0; names && uniforms && i < count; i++) {
    GLint size;
    GLenum type;
    get_uniform(name, (GLuint)i, NAME_SIZE, NULL, &size, &type, names[i]);
    uniforms[shader.uniform_count++] = names[i];
    if (!program->code.hash) shader.hash += fg_hash(FG_HASH_START, names[i], strlen(names[i]));
  }
  uint32_t number = fg_describe_shader(&shader);
  free((void *)uniforms);
  free(names);
  return number;
}

static uint32_t description_of(fg_context *context, GLuint name) {
  if (!name || context->in_begin) return 0;
  fg_objects_lock(&context->objects);
  fg_object *program = fg_object_find(&context->objects, GL_PROGRAM, name);
  if (program && !program->code.description) program->code.description = describe(name, program);
  uint32_t number = program ? program->code.description : 0;
  fg_objects_unlock(&context->objects);
  return number;
}

void fg_use_program(fg_context *context, GLuint program) {
  context->objects.program = program;
  context->objects.shader = description_of(context, program);
}

void fg_use_stages(fg_context *context, GLuint pipeline, GLbitfield stages, GLuint program) {
  uint32_t shader = description_of(context, program);
  fg_object *object = fg_object_need(&context->objects, GL_PROGRAM_PIPELINE, pipeline);
  for (int stage = 0; object && stage < FG_STAGES; stage++)
    if (stages >> stage & 1) object->stages[stage] = shader;
}

void fg_current_shaders(fg_context *context, bool of_dispatch, uint32_t shaders[FG_STAGES]) {
  fg_objects *objects = &context->objects;
  memset(shaders, 0, FG_STAGES * sizeof *shaders);
  shaders[0] = objects->shader;
  if (objects->program || !objects->pipeline) return;
  const fg_object *pipeline = fg_object_find(objects, GL_PROGRAM_PIPELINE, objects->pipeline);
  if (pipeline && of_dispatch)
    shaders[0] = pipeline->stages[FG_COMPUTE_STAGE];
  else if (pipeline)
    memcpy(shaders, pipeline->stages, FG_COMPUTE_STAGE * sizeof *shaders);
}
