// Gives one draw or dispatch textures of one texel in place of those that it samples. What the
// stages before the fragment shader read stays, since that may place the geometry.
#pragma once

#include "inject/gl_functions.h"

enum { FG_SAMPLER_TYPES = 32, FG_MOST_REPLACED = 64 };

// Zero is the state of a new context.
typedef struct fg_tiny_textures {
  GLuint textures[FG_SAMPLER_TYPES]; // made when first needed
  size_t count;                      // of those that are replaced now
  struct fg_replaced_texture {
    GLuint unit, texture;
    GLenum target;
  } replaced[FG_MOST_REPLACED];
} fg_tiny_textures;

// Returns why some texture stays, or NULL. The others are replaced even then.
const char *fg_tiny_textures_bind(const fg_gl *gl, fg_tiny_textures *tiny, bool of_dispatch);
void fg_tiny_textures_restore(const fg_gl *gl, fg_tiny_textures *tiny);
