#include "gfx/gl/translated.h"

#include <stdlib.h>

#include "shader/translate.h"

// What SPIR-V has in place of a bool and its vectors.
static const char *const UNSIGNED[] = {"uint", "uvec2", "uvec3", "uvec4"};

// The driver's log has the lines of text that the author has never seen.
static bool blame_translation(fg_error *error) {
  fg_error driver = *error;
  return fg_fail(error, FG_INVALID, "OpenGL refuses the shader once it is translated: %.3900s",
                 driver.message);
}

static bool build(fg_gl_device *device, GLuint program, const fg_program *linked,
                  const fg_shader *shader, fg_error *error) {
  int units[(FG_UNIFORM_STORAGE + 1) * FG_MAX_UNITS];
  for (size_t i = 0; i < shader->binding_count; i++)
    units[i] = shader->uniforms.items[i].location;
  int version = device->gl.VERSION_4_5 ? 450 : 430;
  fg_shader_desc translated = {0};
  bool ok = true;
  for (int stage = 0; ok && stage < FG_STAGE_COUNT; stage++) {
    if (!linked->stages[stage].words) continue;
    translated.glsl[stage] = fg_program_translate(linked, stage, units, version, error);
    ok = translated.glsl[stage] != NULL;
  }
  if (ok && !fg_gl_build_program(&device->gl, program, &translated, error))
    ok = blame_translation(error);
  for (int stage = 0; stage < FG_STAGE_COUNT; stage++)
    free((char *)translated.glsl[stage]);
  return ok;
}

// Also sets each, since a stage in OpenGL's GLSL may have had initialisers.
static bool locate_values(fg_gl_device *device, GLuint program, const fg_program *linked,
                          fg_shader *shader, fg_error *error) {
  for (size_t i = 0; i < linked->values.count; i++) {
    const fg_program_value *value = &linked->values.items[i];
    fg_uniform *uniform = &shader->uniforms.items[shader->binding_count + i];
    uniform->location = device->raw.GetUniformLocation(program, value->opengl_name);
    uniform->transposed = value->transposed;
    if (value->type[0] == 'b') uniform->type = fg_glsl_type_find(UNSIGNED[value->rows - 1]);
    size_t size = sizeof(uint32_t) * value->elements * value->columns * value->rows;
    fg_uniform_command *command = calloc(1, sizeof *command + size);
    if (!command) return fg_fail_memory(error);
    command->shader = shader;
    command->uniform = uniform;
    command->elements = (int)value->elements;
    fg_program_load(value, linked->blocks[value->block].initial, command->values);
    fg_gl_set_uniform(device, command);
    free(command);
  }
  return true;
}

bool fg_gl_build_translated(fg_gl_device *device, GLuint program, const fg_shader_desc *desc,
                            fg_reflection *reflection) {
  fg_error *error = reflection->error;
  if (!device->gl.VERSION_4_3)
    return fg_fail(error, FG_UNAVAILABLE,
                   "SPIR-V, HLSL and Vulkan's GLSL need OpenGL 4.3, and this device has %s; "
                   "requires = \"compute\" skips a test here",
                   device->base.version);
  fg_program linked;
  fg_link_target target = {.opengl = true, .unformatted_writes = true};
  if (!fg_program_link(&target, desc->glsl, desc->spirv, &linked, error)) return false;
  bool ok = fg_reflect_program(reflection, &linked) &&
            build(device, program, &linked, reflection->shader, error) &&
            locate_values(device, program, &linked, reflection->shader, error);
  fg_program_free(&linked);
  return ok;
}
