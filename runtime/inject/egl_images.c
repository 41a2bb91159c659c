#include "inject/egl_images.h"

#include <stdlib.h>

#include "inject/bindings.h"

// EGL_KHR_gl_image's targets. From the first to the last, they name a texture.
enum { FIRST_TEXTURE_TARGET = 0x30B1, LAST_TEXTURE_TARGET = 0x30B8, RENDERBUFFER_TARGET = 0x30B9 };

typedef struct egl_image {
  const void *display;
  fg_shared_allocation *storage;
} egl_image;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static fg_id_map images; // by handle

static void release_image(void *released) {
  egl_image *image = released;
  if (image) fg_shared_allocation_release(image->storage);
  free(image);
}

static void forget(const void *handle) {
  pthread_mutex_lock(&lock);
  release_image(fg_id_map_remove(&images, (uintptr_t)handle));
  pthread_mutex_unlock(&lock);
}

void fg_egl_images_terminate(const void *display) {
  pthread_mutex_lock(&lock);
  // A removal may move a later entry into its slot.
  for (size_t at = 0; at < images.capacity;) {
    const egl_image *image = images.slots[at].value;
    if (image && image->display == display)
      release_image(fg_id_map_remove(&images, images.slots[at].key));
    else
      at++;
  }
  pthread_mutex_unlock(&lock);
}

// A new reference, or NULL if the object has no storage that is known. The context need not be
// current.
static fg_shared_allocation *share_storage(const void *context, GLenum kind, GLuint name) {
  fg_objects objects = {0};
  if (!fg_objects_init(&objects, context)) {
    fg_allocations_spoil("out of memory");
    return NULL;
  }
  fg_objects_lock(&objects);
  fg_object *source = fg_object_find(&objects, kind, name);
  if (source && kind == GL_TEXTURE && source->held[0]) source = source->held[0]; // it is a view
  if (source && source->allocation.bytes)
    source->shared_storage = fg_allocation_share(&source->allocation);
  fg_shared_allocation *storage = source ? fg_shared_allocation_keep(source->shared_storage) : NULL;
  fg_objects_unlock(&objects);
  fg_objects_free(&objects);
  return storage;
}

static void *note_created(void *handle, const void *display, const void *context, unsigned target,
                          const void *buffer) {
  if (!handle) return NULL;
  forget(handle); // a display can end unseen, and the address be used again
  bool is_texture = target >= FIRST_TEXTURE_TARGET && target <= LAST_TEXTURE_TARGET;
  if (!is_texture && target != RENDERBUFFER_TARGET) return handle;
  egl_image *image = malloc(sizeof *image);
  GLenum kind = is_texture ? GL_TEXTURE : GL_RENDERBUFFER;
  if (image) *image = (egl_image){display, share_storage(context, kind, (GLuint)(uintptr_t)buffer)};
  pthread_mutex_lock(&lock);
  bool is_added = image && fg_id_map_add(&images, (uintptr_t)handle, image);
  pthread_mutex_unlock(&lock);
  if (!is_added) {
    release_image(image);
    fg_allocations_spoil("out of memory");
  }
  return handle;
}

void fg_egl_image_give(fg_context *context, GLenum kind, GLuint name, const void *image,
                       bool is_immutable) {
  if (name == FG_NO_OBJECT) return;
  pthread_mutex_lock(&lock);
  const egl_image *found = fg_id_map_get(&images, (uintptr_t)image);
  fg_shared_allocation *storage = found ? fg_shared_allocation_keep(found->storage) : NULL;
  pthread_mutex_unlock(&lock);
  fg_objects_lock(&context->objects);
  fg_object *object = fg_object_need(&context->objects, kind, name);
  if (object && !object->image.is_immutable) {
    fg_object_free_storage(object);
    object->shared_storage = storage;
    object->image = (fg_image){.target = object->image.target, .is_immutable = is_immutable};
  } else {
    fg_shared_allocation_release(storage);
  }
  fg_objects_unlock(&context->objects);
}

FG_EXPORT void *eglCreateImage(void *display, void *context, unsigned target, void *buffer,
                               const intptr_t *attributes) {
  void *made = FG_REAL(eglCreateImage)(display, context, target, buffer, attributes);
  return note_created(made, display, context, target, buffer);
}

FG_EXPORT void *eglCreateImageKHR(void *display, void *context, unsigned target, void *buffer,
                                  const int *attributes) {
  void *made = FG_REAL(eglCreateImageKHR)(display, context, target, buffer, attributes);
  return note_created(made, display, context, target, buffer);
}

FG_EXPORT unsigned eglDestroyImage(void *display, void *image) {
  forget(image);
  return FG_REAL(eglDestroyImage)(display, image);
}

FG_EXPORT unsigned eglDestroyImageKHR(void *display, void *image) {
  forget(image);
  return FG_REAL(eglDestroyImageKHR)(display, image);
}
