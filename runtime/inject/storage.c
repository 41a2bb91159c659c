#include "inject/storage.h"

#include <stdio.h>
#include <string.h>

#include "inject/shaders.h"

// No driver accepts more, so the call has failed.
enum { LARGEST_SIDE = 1 << (FG_MAX_LEVELS - 1), MOST_SAMPLES = 64 };
static const uint64_t MOST_BYTES = (uint64_t)1 << 38;

enum { COLOR_POINTS = 8, DEPTH_POINT = 8, STENCIL_POINT = 9, ALL_FACES = 0x3F };

static uint32_t at_level(uint32_t side, int level) {
  return side >> level ? side >> level : 1;
}

// Layers do not shrink from level to level.
static uint64_t level_bytes(const fg_image *image, int level) {
  fg_gl_format format = image->format;
  uint64_t width = at_level(image->width, level);
  uint64_t height = at_level(image->height, image->target == GL_TEXTURE_1D_ARRAY ? 0 : level);
  uint64_t depth = at_level(image->depth, image->target == GL_TEXTURE_3D ? level : 0);
  if (!format.bits) fg_allocations_spoil("the program has a texture of an unusual format");
  uint64_t blocks = (width + format.block_width - 1) / format.block_width *
                    ((height + format.block_height - 1) / format.block_height);
  return blocks * depth * at_level(image->samples, 0) * format.bits / 8;
}

// One with no label of its own goes by what it is, so that a leak of many alike stands out.
static void charge(fg_object *object, uint64_t bytes) {
  if (bytes > MOST_BYTES) return;
  const char *kind = "buffer", *label = object->label;
  char shape[64];
  if (object->kind != GL_BUFFER) {
    const fg_image *image = &object->image;
    kind = object->kind == GL_TEXTURE ? "texture" : "target";
    snprintf(shape, sizeof shape, "%ux%u %s", image->width, image->height, image->format.name);
  }
  if (!*label) label = object->kind == GL_BUFFER ? object->buffer_use : shape;
  fg_allocation_set(&object->allocation, kind, label, bytes);
}

static uint64_t image_bytes(const fg_image *image) {
  uint64_t bytes = 0;
  for (int level = 0; level < FG_MAX_LEVELS; level++)
    bytes += image->face_bytes[level] * __builtin_popcount(image->faces[level]);
  return bytes;
}

// New storage is the object's alone. Any EGL image keeps the old.
static void charge_image(fg_object *object) {
  if (object->shared_storage) fg_object_free_storage(object);
  charge(object, image_bytes(&object->image));
}

static bool is_possible(const fg_image_storage *given) {
  const GLsizei sides[] = {given->width, given->height, given->depth};
  for (size_t i = 0; i < FG_COUNT(sides); i++)
    if (sides[i] < 0 || sides[i] > LARGEST_SIDE) return false;
  return given->level >= 0 && given->level < FG_MAX_LEVELS && given->levels >= 0 &&
         given->levels <= FG_MAX_LEVELS && given->samples >= 0 && given->samples <= MOST_SAMPLES &&
         given->image_size >= 0;
}

static void store(fg_image *image, const fg_image_storage *given) {
  bool is_face = fg_is_cube_face(given->target);
  if (given->target) image->target = is_face ? GL_TEXTURE_CUBE_MAP : given->target;
  fg_image level = {.target = image->target,
                    .format = fg_gl_format_of(given->format, given->type),
                    .width = (uint32_t)given->width,
                    .height = (uint32_t)given->height,
                    .depth = (uint32_t)given->depth,
                    .samples = (uint32_t)given->samples};
  if (given->level == 0 || !image->width) {
    image->format = level.format;
    image->width = level.width << given->level;
    image->height = level.height << given->level;
    image->depth = level.depth;
    image->samples = level.samples;
  }
  if (given->levels) {
    image->is_immutable = true;
    memset(image->faces, 0, sizeof image->faces);
    for (int i = 0; i < given->levels; i++) {
      image->face_bytes[i] = level_bytes(image, i);
      image->faces[i] = image->target == GL_TEXTURE_CUBE_MAP ? ALL_FACES : 1;
    }
    return;
  }
  uint64_t bytes = given->image_size ? (uint64_t)given->image_size : level_bytes(&level, 0);
  image->face_bytes[given->level] = level.width && level.height && level.depth ? bytes : 0;
  image->faces[given->level] |= 1U
                                << (is_face ? given->target - GL_TEXTURE_CUBE_MAP_POSITIVE_X : 0);
}

void fg_store_image(fg_context *context, GLenum kind, GLuint name, fg_image_storage storage) {
  if (name == FG_NO_OBJECT || !is_possible(&storage)) return;
  fg_objects_lock(&context->objects);
  fg_object *object = fg_object_need(&context->objects, kind, name);
  if (object && !object->image.is_immutable) {
    store(&object->image, &storage);
    charge_image(object);
  }
  fg_objects_unlock(&context->objects);
}

void fg_store_mipmaps(fg_context *context, GLuint name) {
  fg_objects_lock(&context->objects);
  fg_object *object = fg_object_find(&context->objects, GL_TEXTURE, name);
  if (object && !object->image.is_immutable && object->image.face_bytes[0]) {
    fg_image *image = &object->image;
    uint64_t before = image_bytes(image);
    uint32_t sides = image->width;
    if (image->target != GL_TEXTURE_1D_ARRAY) sides |= image->height;
    if (image->target == GL_TEXTURE_3D) sides |= image->depth;
    for (int level = 1; level < FG_MAX_LEVELS && sides >> level; level++) {
      image->face_bytes[level] = level_bytes(image, level);
      image->faces[level] = image->faces[0];
    }
    if (image_bytes(image) != before) charge_image(object);
  }
  fg_objects_unlock(&context->objects);
}

void fg_store_buffer(fg_context *context, GLuint name, GLenum target, int64_t bytes) {
  if (!name || name == FG_NO_OBJECT || bytes < 0) return;
  fg_objects_lock(&context->objects);
  fg_object *buffer = fg_object_need(&context->objects, GL_BUFFER, name);
  if (buffer && buffer->allocation.bytes != (size_t)bytes) {
    buffer->buffer_use = fg_buffer_use(target);
    charge(buffer, (uint64_t)bytes);
  }
  fg_objects_unlock(&context->objects);
}

void fg_label_object(fg_context *context, GLenum kind, GLuint name, GLsizei length,
                     const GLchar *label) {
  if (kind == GL_BUFFER_OBJECT_EXT) kind = GL_BUFFER;
  if (kind == GL_PROGRAM_OBJECT_EXT) kind = GL_PROGRAM;
  if (kind == GL_SHADER_OBJECT_EXT) kind = GL_SHADER;
  if (kind == GL_VERTEX_ARRAY_OBJECT_EXT) kind = GL_VERTEX_ARRAY;
  fg_objects *objects = &context->objects;
  fg_objects_lock(objects);
  bool may_be_new = kind == GL_VERTEX_ARRAY || kind == GL_TEXTURE || kind == GL_RENDERBUFFER ||
                    kind == GL_BUFFER || kind == GL_FRAMEBUFFER;
  fg_object *object = (may_be_new ? fg_object_need : fg_object_find)(objects, kind, name);
  if (object) {
    snprintf(object->label, sizeof object->label, "%.*s", (int)length, label ? label : "");
    if (object->allocation.bytes) charge(object, object->allocation.bytes);
    if (kind == GL_PROGRAM) object->code.description = 0;
  }
  fg_objects_unlock(objects);
  if (kind == GL_PROGRAM && name == objects->program) fg_use_program(context, name);
}

static void attach_at(fg_object *framebuffer, size_t slot, fg_object *image, GLint level) {
  fg_object_hold(framebuffer, slot, image);
  framebuffer->levels[slot] = level;
}

void fg_attach(fg_context *context, GLuint framebuffer, GLenum point, fg_attachment image) {
  // A call that detaches ignores its level.
  if (!framebuffer || (image.name && (image.level < 0 || image.level >= FG_MAX_LEVELS))) return;
  fg_objects *objects = &context->objects;
  fg_object *object = fg_object_need(objects, GL_FRAMEBUFFER, framebuffer);
  if (!object) return;
  fg_objects_lock(objects);
  fg_object *attached = image.name ? fg_object_need(objects, image.kind, image.name) : NULL;
  if (point - GL_COLOR_ATTACHMENT0 < COLOR_POINTS)
    attach_at(object, point - GL_COLOR_ATTACHMENT0, attached, image.level);
  if (point == GL_DEPTH_ATTACHMENT || point == GL_DEPTH_STENCIL_ATTACHMENT)
    attach_at(object, DEPTH_POINT, attached, image.level);
  if (point == GL_STENCIL_ATTACHMENT || point == GL_DEPTH_STENCIL_ATTACHMENT)
    attach_at(object, STENCIL_POINT, attached, image.level);
  fg_objects_unlock(objects);
}

// The first attachment gives the size, and the label if the framebuffer has none.
void fg_describe_framebuffer(fg_context *context, GLuint framebuffer,
                             struct fg_pass_target *target) {
  fg_objects *objects = &context->objects;
  const fg_object *object = fg_object_find(objects, GL_FRAMEBUFFER, framebuffer);
  *target = (struct fg_pass_target){.formats = {framebuffer ? NULL : "window"}};
  if (!framebuffer || !object) return;
  memcpy(target->label, object->label, sizeof target->label);
  fg_objects_lock(objects);
  const fg_object *previous = NULL;
  for (size_t point = 0, count = 0; point < FG_MAX_ATTACHMENTS; point++) {
    const fg_object *attached = object->held[point];
    if (!attached || !attached->image.width || (point == STENCIL_POINT && attached == previous))
      continue;
    if (count == 0) {
      target->width = at_level(attached->image.width, object->levels[point]);
      target->height = at_level(attached->image.height, object->levels[point]);
      target->samples = attached->image.samples;
      if (!*target->label) memcpy(target->label, attached->label, sizeof target->label);
    }
    target->formats[count++] = attached->image.format.name;
    previous = attached;
  }
  fg_objects_unlock(objects);
}
