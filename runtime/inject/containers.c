#include "inject/containers.h"

#include "inject/bindings.h"

// Programs set the same pointers again for each draw, so that case takes no lock: the container is
// the context's own, and what it holds cannot go away.
static void hold_buffer(fg_objects *objects, GLenum kind, GLuint name, size_t slot, GLuint buffer) {
  fg_object *container = fg_object_need(objects, kind, name);
  if (!container || slot >= container->slots) return;
  const fg_object *held = container->held[slot];
  if (held ? held->name == buffer && !held->is_deleted : !buffer) return;
  fg_objects_lock(objects);
  fg_object_hold(container, slot, buffer ? fg_object_need(objects, GL_BUFFER, buffer) : NULL);
  fg_objects_unlock(objects);
}

void fg_hold_in_vertex_array(fg_context *context, GLuint array, unsigned slot, GLuint buffer) {
  hold_buffer(&context->objects, GL_VERTEX_ARRAY, array, slot, buffer);
}

void fg_hold_vertex_buffers(fg_context *context, GLuint array, GLuint first, GLsizei count,
                            const GLuint *buffers) {
  if ((int64_t)first + count > FG_VERTEX_BINDINGS) return;
  for (GLsizei i = 0; i < count; i++)
    fg_hold_in_vertex_array(context, array, first + (GLuint)i, buffers ? buffers[i] : 0);
}

void fg_hold_feedback_buffers(fg_context *context, GLuint feedback, GLuint first, GLsizei count,
                              const GLuint *buffers) {
  if ((int64_t)first + count > FG_FEEDBACK_SLOTS) return;
  for (GLsizei i = 0; i < count; i++)
    hold_buffer(&context->objects, GL_TRANSFORM_FEEDBACK, feedback, first + (GLuint)i,
                buffers ? buffers[i] : 0);
}

void fg_hold_texture_buffer(fg_context *context, GLuint texture, GLuint buffer) {
  if (texture == FG_NO_OBJECT) return;
  fg_objects *objects = &context->objects;
  fg_objects_lock(objects);
  fg_object *container = fg_object_need(objects, GL_TEXTURE, texture);
  if (container && !container->image.is_immutable) {
    container->image.target = GL_TEXTURE_BUFFER;
    fg_object_hold(container, 0, buffer ? fg_object_need(objects, GL_BUFFER, buffer) : NULL);
  }
  fg_objects_unlock(objects);
}

// A view of a view holds the texture that has the storage.
void fg_hold_viewed_texture(fg_context *context, GLuint view, GLenum target, GLuint original) {
  fg_objects *objects = &context->objects;
  fg_objects_lock(objects);
  fg_object *viewed = fg_object_find(objects, GL_TEXTURE, original);
  bool is_possible = view && viewed && viewed->image.is_immutable;
  fg_object *container = is_possible ? fg_object_need(objects, GL_TEXTURE, view) : NULL;
  if (container && !container->image.target) {
    container->image.target = target;
    container->image.is_immutable = true;
    fg_object_hold(container, 0, viewed->held[0] ? viewed->held[0] : viewed);
  }
  fg_objects_unlock(objects);
}

static void detach(fg_object *container, const fg_object *object) {
  for (size_t slot = 0; container && slot < container->slots; slot++)
    if (container->held[slot] == object) fg_object_hold(container, slot, NULL);
}

void fg_detach_from_bound(fg_context *context, GLenum kind, GLuint name) {
  fg_objects *objects = &context->objects;
  const fg_object *object = fg_object_find(objects, kind, name);
  if (!object || object->references == 1) return;
  detach(fg_object_find(objects, GL_VERTEX_ARRAY, objects->vertex_array), object);
  detach(fg_object_find(objects, GL_TRANSFORM_FEEDBACK, objects->feedback), object);
  detach(fg_object_find(objects, GL_FRAMEBUFFER, context->draw_framebuffer), object);
  detach(fg_object_find(objects, GL_FRAMEBUFFER, objects->read_framebuffer), object);
}
