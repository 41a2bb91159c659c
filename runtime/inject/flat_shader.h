// Gives one draw a fragment shader that writes a constant, whose red is 1. The program's own shader
// program is not touched: a twin is linked from its other stages, and gets its uniforms' values.
#pragma once

#include "inject/gl_functions.h"

// Zero is the state of a new context.
typedef struct fg_flat_shader {
  GLuint for_fixed_functions, for_pipelines; // made when first needed
  bool is_in_use;
  GLuint pipeline, original; // to put back
} fg_flat_shader;

// Returns why it cannot, or NULL. It changes nothing for a draw that has no fragment shader, unless
// `even_without` is set.
const char *fg_flat_shader_use(const fg_gl *gl, fg_flat_shader *flat, bool even_without);
void fg_flat_shader_restore(const fg_gl *gl, fg_flat_shader *flat);
