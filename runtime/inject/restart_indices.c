#include "inject/restart_indices.h"

#include <string.h>

#include "inject/bindings.h"

atomic_bool fg_has_restart_free_buffers;

void fg_restart_note_new(fg_context *context, GLsizei count, const GLuint *buffers) {
  if (context->restarts != FG_RESTART_AT_FIXED_INDEX || !buffers) return;
  fg_has_restart_free_buffers = true;
  fg_objects_lock(&context->objects);
  for (GLsizei i = 0; i < count; i++) {
    fg_object *buffer = fg_object_need(&context->objects, GL_BUFFER, buffers[i]);
    if (buffer) buffer->is_restart_free = true;
  }
  fg_objects_unlock(&context->objects);
}

void fg_restart_note_exposed(fg_context *context, GLsizei count, const GLuint *buffers) {
  fg_objects_lock(&context->objects);
  for (GLsizei i = 0; buffers && i < count; i++) {
    fg_object *buffer = fg_object_find(&context->objects, GL_BUFFER, buffers[i]);
    if (buffer) buffer->is_restart_free = false;
  }
  fg_objects_unlock(&context->objects);
}

// With the lock. NULL unless the bound index buffer is free of restarts.
static fg_object *restart_free_buffer(fg_context *context) {
  GLuint name = fg_bound_buffer(context, GL_ELEMENT_ARRAY_BUFFER);
  fg_object *buffer = fg_object_find(&context->objects, GL_BUFFER, name);
  return buffer && buffer->is_restart_free ? buffer : NULL;
}

// The restart index has all its bits set, whether it has 16 or 32.
static bool has_pair_of_full_bytes(const unsigned char *bytes, size_t size) {
  const unsigned char *end = bytes + size;
  for (const unsigned char *at = bytes; (at = memchr(at, 0xFF, (size_t)(end - at))); at++)
    if ((at - bytes) % 2 == 0 && at + 1 < end && at[1] == 0xFF) return true;
  return false;
}

void fg_restart_note_data(fg_context *context, int64_t offset, int64_t size, const void *data) {
  if (!data || size <= 0) return;
  fg_objects_lock(&context->objects);
  fg_object *buffer = restart_free_buffer(context);
  bool splits_an_index = offset % 2 || size % 2;
  if (buffer && (splits_an_index || has_pair_of_full_bytes(data, (size_t)size)))
    buffer->is_restart_free = false;
  fg_objects_unlock(&context->objects);
}

void fg_restart_note_unseen_write(fg_context *context) {
  fg_objects_lock(&context->objects);
  fg_object *buffer = restart_free_buffer(context);
  if (buffer) buffer->is_restart_free = false;
  fg_objects_unlock(&context->objects);
}

bool fg_restart_is_possible(fg_context *context, GLenum type) {
  if (context->restarts != FG_RESTART_AT_FIXED_INDEX || type == GL_UNSIGNED_BYTE) return true;
  fg_objects_lock(&context->objects);
  bool is_free = restart_free_buffer(context) != NULL;
  fg_objects_unlock(&context->objects);
  return !is_free;
}
