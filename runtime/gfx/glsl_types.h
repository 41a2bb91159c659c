// The GLSL types that a uniform or a vertex input may have.
#pragma once

#include "gfx/gfx.h"

typedef struct fg_glsl_type {
  const char *name;
  fg_uniform_kind kind;
  fg_scalar scalar;
  int components;          // of a value: columns times rows
  int columns;             // above 1 for a matrix
  fg_texture_kind texture; // of a sampler or an image
  bool shadow;
} fg_glsl_type;

// By its name in GLSL, such as "vec3". NULL for a type that scripts cannot set.
const fg_glsl_type *fg_glsl_type_find(const char *name);
