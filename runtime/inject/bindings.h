// Follows which objects a context has bound. object_calls.lua says which hook calls which.
#pragma once

#include "inject/context.h"

void fg_bind_texture(fg_context *context, unsigned unit, GLenum target, GLuint name);
// Each to its own target. NULL or a 0 among them unbinds the unit.
void fg_bind_textures(fg_context *context, GLuint first_unit, GLsizei count, const GLuint *names);
void fg_create_textures(fg_context *context, GLenum target, GLsizei count, const GLuint *names);
void fg_bind_buffer(fg_context *context, GLenum target, GLuint name);

// These give FG_NO_OBJECT for a target that holds none, such as a proxy.
#define FG_NO_OBJECT UINT32_MAX
GLuint fg_bound_texture(fg_context *context, unsigned unit, GLenum target);
GLuint fg_bound_buffer(fg_context *context, GLenum target);
// What the buffers on that target are for, as in "vertex buffers".
const char *fg_buffer_use(GLenum target);

void fg_delete_objects(fg_context *context, GLenum kind, GLsizei count, const GLuint *names);

static inline bool fg_is_cube_face(GLenum target) {
  return target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
}
