// Follows what vertex arrays, framebuffers, transform feedback objects and textures hold. OpenGL
// keeps a deleted object's storage until the last of them lets it go. container_calls.lua says
// which hook calls which.
#pragma once

#include "inject/context.h"

// These take one of the slots in objects.h, or a binding's index. The name 0 empties it.
void fg_hold_in_vertex_array(fg_context *context, GLuint array, unsigned slot, GLuint buffer);
// `buffers` may be NULL, which empties them all.
void fg_hold_vertex_buffers(fg_context *context, GLuint array, GLuint first, GLsizei count,
                            const GLuint *buffers);
void fg_hold_feedback_buffers(fg_context *context, GLuint feedback, GLuint first, GLsizei count,
                              const GLuint *buffers);

void fg_hold_texture_buffer(fg_context *context, GLuint texture, GLuint buffer);
void fg_hold_viewed_texture(fg_context *context, GLuint view, GLenum target, GLuint original);

// Before its deletion, which detaches an object from the containers that this context has bound,
// and from no others. With the lock.
void fg_detach_from_bound(fg_context *context, GLenum kind, GLuint name);

// These give FG_VERTEX_ARRAY_SLOTS, which holds nothing, for an index that no driver has.
static inline unsigned fg_attribute_slot(GLuint index) {
  return index < FG_VERTEX_BINDINGS ? index : FG_VERTEX_ARRAY_SLOTS;
}

static inline unsigned fg_coordinates_slot(GLuint unit) {
  return unit < FG_COORDINATE_SETS ? FG_SLOT_COORDINATES + unit : FG_VERTEX_ARRAY_SLOTS;
}
