// Lists a program's uniforms, and copies their values to another program.
#pragma once

#include "inject/gl_functions.h"

// One of them, or one element of an array.
typedef struct fg_uniform {
  const char *name;
  GLuint index; // among the active ones
  GLenum type;
  GLint location;
} fg_uniform;

// Calls `take` for each that has a location.
void fg_uniforms_list(GLuint program, void (*take)(void *self, const fg_uniform *uniform),
                      void *self);

// A uniform or a block, in the program that it is read from and in the one that it is written to.
typedef struct fg_uniform_copy {
  const struct fg_uniform_type *type; // NULL for a block
  GLenum block_kind;
  GLint from, to;
  fg_proc set;
  union fg_uniform_value {
    GLdouble doubles[16];
    GLfloat floats[16];
    GLint integers[4];
    GLuint naturals[4];
  } value; // that `to` has
} fg_uniform_copy;

typedef FG_ARRAY(fg_uniform_copy) fg_uniform_copies;

// Adds a copy for everything that `to` uses. False if memory runs out.
bool fg_uniforms_pair(const fg_gl *gl, GLuint from, GLuint to, fg_uniform_copies *copies);
// `to` must be in use.
void fg_uniforms_copy(const fg_gl *gl, GLuint from, GLuint to, fg_uniform_copy *copies,
                      size_t count);
