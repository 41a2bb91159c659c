// How a backend tells gfx/ what a shader takes, while it compiles one. Bindings must all be added
// before any value. Each function fails with the reflection's `error`.
#pragma once

#include "gfx/device.h"
#include "gfx/resources.h"
#include "shader/program.h"

enum { FG_MAX_UNITS = 32 }; // of each kind of binding, in one shader

typedef struct fg_reflection {
  fg_shader *shader;
  fg_error *error;
  const fg_device_limits *limits;
  const char *const *readonly; // as in fg_shader_desc
  int units_taken[FG_UNIFORM_STORAGE + 1];
} fg_reflection;

// These two give the unit that the backend must bind it to: the next one of its kind. Bindings in
// the source are overridden, since scripts bind by name.
bool fg_reflect_texture(fg_reflection *reflection, const char *name, const fg_glsl_type *type,
                        int *unit);
bool fg_reflect_block(fg_reflection *reflection, const char *name, fg_uniform_kind kind,
                      size_t size, int *unit);

bool fg_reflect_value(fg_reflection *reflection, const char *name, const fg_glsl_type *type,
                      int elements, int location);
// `type` is NULL for one that glsl_types.h does not have.
bool fg_reflect_input(fg_reflection *reflection, const char *name, const fg_glsl_type *type,
                      int elements, int location);

// All of the above for a linked program, in its own order. A value's location is its index there.
bool fg_reflect_program(fg_reflection *reflection, const fg_program *program);
