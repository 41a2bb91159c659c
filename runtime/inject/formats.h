// OpenGL's internal formats: their names, as scenes spell them, and their sizes.
#pragma once

#include <glad/gl.h>

typedef struct fg_gl_format {
  const char *name;
  unsigned bits; // of a texel, or of a block; 0 if not known
  unsigned block_width, block_height;
} fg_gl_format;

// `type` settles a format that has no size of its own, such as GL_RGBA. It may be 0.
fg_gl_format fg_gl_format_of(GLenum internal_format, GLenum type);
