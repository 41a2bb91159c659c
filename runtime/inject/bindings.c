#include "inject/bindings.h"

#include <string.h>

#include "inject/containers.h"
#include "inject/tracking.h"

typedef struct binding_point {
  GLenum target, query;
  const char *use;
} binding_point;

#define TEXTURE(name) \
  { GL_TEXTURE_##name, GL_TEXTURE_BINDING_##name, NULL }
#define BUFFER(name, use) \
  { GL_##name##_BUFFER, GL_##name##_BUFFER_BINDING, use }

// clang-format off
static const binding_point TEXTURES[FG_TEXTURE_TARGETS] = {
    TEXTURE(2D), TEXTURE(CUBE_MAP), TEXTURE(2D_ARRAY), TEXTURE(3D), TEXTURE(1D), TEXTURE(1D_ARRAY),
    TEXTURE(RECTANGLE), TEXTURE(CUBE_MAP_ARRAY), TEXTURE(2D_MULTISAMPLE), TEXTURE(2D_MULTISAMPLE_ARRAY),
    TEXTURE(BUFFER), TEXTURE(EXTERNAL_OES)};
static const binding_point BUFFERS[FG_BUFFER_TARGETS] = {
    [FG_ARRAY_BUFFER_PLACE] = BUFFER(ARRAY, "vertex buffers"), BUFFER(UNIFORM, "uniform buffers"),
    BUFFER(SHADER_STORAGE, "storage buffers"), BUFFER(TEXTURE, "texture buffers"),
    BUFFER(PIXEL_PACK, "pixel buffers"), [FG_UNPACK_BUFFER_PLACE] = BUFFER(PIXEL_UNPACK, "pixel buffers"),
    BUFFER(DRAW_INDIRECT, "indirect buffers"), BUFFER(DISPATCH_INDIRECT, "indirect buffers"),
    BUFFER(TRANSFORM_FEEDBACK, "feedback buffers"), BUFFER(ATOMIC_COUNTER, NULL),
    BUFFER(COPY_READ, NULL), BUFFER(COPY_WRITE, NULL), BUFFER(QUERY, NULL)};
// clang-format on

// -1 if it is none of them.
static int place_of(const binding_point *points, int count, GLenum target) {
  for (int i = 0; i < count; i++)
    if (points[i].target == target) return i;
  return -1;
}

void fg_bind_texture(fg_context *context, unsigned unit, GLenum target, GLuint name) {
  int place = place_of(TEXTURES, FG_TEXTURE_TARGETS, target);
  if (place >= 0 && unit < FG_TEXTURE_UNITS) context->objects.textures[unit][place] = name;
}

void fg_bind_textures(fg_context *context, GLuint first_unit, GLsizei count, const GLuint *names) {
  fg_objects *objects = &context->objects;
  fg_objects_lock(objects);
  for (GLsizei i = 0; i < count && (size_t)first_unit + (size_t)i < FG_TEXTURE_UNITS; i++) {
    GLuint unit = first_unit + (GLuint)i, name = names ? names[i] : 0;
    const fg_object *texture = fg_object_find(objects, GL_TEXTURE, name);
    if (!name)
      memset(objects->textures[unit], 0, sizeof objects->textures[unit]);
    else if (texture && texture->image.target)
      fg_bind_texture(context, unit, texture->image.target, name);
    else
      objects->has_unseen_bindings = true;
  }
  fg_objects_unlock(objects);
}

void fg_create_textures(fg_context *context, GLenum target, GLsizei count, const GLuint *names) {
  fg_objects_lock(&context->objects);
  for (GLsizei i = 0; names && i < count; i++) {
    fg_object *texture = fg_object_need(&context->objects, GL_TEXTURE, names[i]);
    if (texture) texture->image.target = target;
  }
  fg_objects_unlock(&context->objects);
}

void fg_bind_buffer(fg_context *context, GLenum target, GLuint name) {
  int place = place_of(BUFFERS, FG_BUFFER_TARGETS, target);
  if (place >= 0)
    context->objects.buffers[place] = name;
  else if (target == GL_ELEMENT_ARRAY_BUFFER)
    fg_hold_in_vertex_array(context, context->objects.vertex_array, FG_SLOT_ELEMENTS, name);
}

static GLuint ask_driver(fg_context *context, GLenum query) {
  GLint name = 0;
  if (context->get_integers && !context->in_begin) context->get_integers(query, &name);
  return (GLuint)name;
}

GLuint fg_bound_texture(fg_context *context, unsigned unit, GLenum target) {
  const fg_objects *objects = &context->objects;
  if (fg_is_cube_face(target)) target = GL_TEXTURE_CUBE_MAP;
  int place = place_of(TEXTURES, FG_TEXTURE_TARGETS, target);
  if (place < 0 || unit >= FG_TEXTURE_UNITS) return FG_NO_OBJECT;
  if (objects->has_unseen_bindings && unit == objects->unit)
    return ask_driver(context, TEXTURES[place].query);
  return objects->textures[unit][place];
}

GLuint fg_bound_buffer(fg_context *context, GLenum target) {
  fg_objects *objects = &context->objects;
  int place = place_of(BUFFERS, FG_BUFFER_TARGETS, target);
  GLuint name = 0;
  if (place >= 0) {
    name = objects->has_unseen_bindings ? ask_driver(context, BUFFERS[place].query)
                                        : objects->buffers[place];
  } else if (target == GL_ELEMENT_ARRAY_BUFFER && objects->has_unseen_bindings) {
    name = ask_driver(context, GL_ELEMENT_ARRAY_BUFFER_BINDING);
  } else if (target == GL_ELEMENT_ARRAY_BUFFER) {
    const fg_object *array = fg_object_find(objects, GL_VERTEX_ARRAY, objects->vertex_array);
    const fg_object *held = array ? array->held[FG_SLOT_ELEMENTS] : NULL;
    name = held && !held->is_deleted ? held->name : 0;
  }
  return name ? name : FG_NO_OBJECT;
}

const char *fg_buffer_use(GLenum target) {
  if (target == GL_ELEMENT_ARRAY_BUFFER) return "index buffers";
  int place = place_of(BUFFERS, FG_BUFFER_TARGETS, target);
  return place >= 0 && BUFFERS[place].use ? BUFFERS[place].use : "other buffers";
}

static void unbind(fg_objects *objects, GLenum kind, GLsizei count, const GLuint *names) {
  if (kind == GL_FRAMEBUFFER) fg_track_delete(&objects->read_framebuffer, count, names);
  if (kind == GL_RENDERBUFFER) fg_track_delete(&objects->renderbuffer, count, names);
  if (kind == GL_VERTEX_ARRAY) fg_track_delete(&objects->vertex_array, count, names);
  if (kind == GL_TRANSFORM_FEEDBACK) fg_track_delete(&objects->feedback, count, names);
  if (kind == GL_PROGRAM_PIPELINE) fg_track_delete(&objects->pipeline, count, names);
  for (int place = 0; kind == GL_BUFFER && place < FG_BUFFER_TARGETS; place++)
    fg_track_delete(&objects->buffers[place], count, names);
  for (int unit = 0; kind == GL_TEXTURE && unit < FG_TEXTURE_UNITS; unit++)
    for (int place = 0; place < FG_TEXTURE_TARGETS; place++)
      if (objects->textures[unit][place])
        fg_track_delete(&objects->textures[unit][place], count, names);
}

void fg_delete_objects(fg_context *context, GLenum kind, GLsizei count, const GLuint *names) {
  unbind(&context->objects, kind, count, names);
  fg_objects_lock(&context->objects);
  for (GLsizei i = 0; names && i < count; i++) {
    if (!names[i]) continue;
    fg_detach_from_bound(context, kind, names[i]);
    fg_object_delete(&context->objects, kind, names[i]);
  }
  fg_objects_unlock(&context->objects);
}
