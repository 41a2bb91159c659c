// OpenGL's names for the formats and scalar types of gfx/formats.h.
#pragma once

#include <glad/gl.h>

#include "gfx/formats.h"

typedef struct fg_gl_format {
  GLenum internal_format;
  GLenum layout, type; // of data that is uploaded or read back
} fg_gl_format;

extern const fg_gl_format fg_gl_formats[FG_FORMAT_COUNT];
extern const GLenum fg_gl_scalar_types[FG_SCALAR_COUNT];
