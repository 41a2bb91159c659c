// A program's OpenGL objects, followed from outside, since asking about them stalls a threaded
// driver. This file has who owns them; storage.h, containers.h and shaders.h have the rest.
#pragma once

#include <glad/gl.h>
#include <stdatomic.h>

#include "inject/allocations.h"
#include "inject/descriptions.h"
#include "inject/formats.h"
#include "inject/id_map.h"

typedef struct fg_context fg_context;

enum {
  FG_MAX_LEVELS = 17,
  FG_TEXTURE_UNITS = 192,
  FG_TEXTURE_TARGETS = 12,
  FG_BUFFER_TARGETS = 13,
  FG_ARRAY_BUFFER_PLACE = 0, // among those
  FG_UNPACK_BUFFER_PLACE = 5
};
enum { FG_STAGES = 6, FG_COMPUTE_STAGE = 5 }; // in the order of glUseProgramStages' bits

// Where a container holds other objects. A framebuffer has eight colours, depth and stencil, and a
// texture has one slot, for its buffer or for the texture that it is a view of.
enum { FG_FEEDBACK_SLOTS = 4, FG_VERTEX_BINDINGS = 32, FG_COORDINATE_SETS = 8 };
enum {
  FG_SLOT_ELEMENTS = FG_VERTEX_BINDINGS,
  FG_SLOT_VERTEX, // and the other arrays of the fixed pipeline
  FG_SLOT_NORMAL,
  FG_SLOT_COLOR,
  FG_SLOT_SECOND_COLOR,
  FG_SLOT_COLOR_INDEX,
  FG_SLOT_FOG,
  FG_SLOT_EDGE_FLAG,
  FG_SLOT_COORDINATES,
  FG_VERTEX_ARRAY_SLOTS = FG_SLOT_COORDINATES + FG_COORDINATE_SETS
};

// A texture or a renderbuffer.
typedef struct fg_image {
  GLenum target;
  fg_gl_format format;
  uint32_t width, height, depth, samples; // of level 0
  uint64_t face_bytes[FG_MAX_LEVELS];
  uint8_t faces[FG_MAX_LEVELS]; // a bit for each that has been given
  bool is_immutable;
} fg_image;

// Its `kind` is as glObjectLabel names it: GL_TEXTURE, GL_BUFFER and so on.
typedef struct fg_object {
  GLenum kind;
  GLuint name;
  atomic_bool is_deleted; // its name may be another's by now
  unsigned references;    // one for its name, and one for each slot that holds it
  char label[FG_LABEL_SIZE];
  fg_allocation allocation;
  fg_shared_allocation *shared_storage; // in its place: see egl_images.h
  struct fg_sources *sources;           // of a shader or a program, if they are kept
  bool is_restart_free;                 // of a buffer: see restart_indices.h
  union {
    fg_image image;
    const char *buffer_use;
    GLint levels[FG_MAX_ATTACHMENTS]; // of a framebuffer's attachments
    uint32_t stages[FG_STAGES];       // of a program pipeline: their shaders' descriptions
    struct {
      uint64_t hash;                  // of a shader's source, or of a program's shaders when linked
      GLuint attached[2 * FG_STAGES]; // to a program
      uint32_t description;           // 0 until it is first used
    } code;
  };
  size_t slots;
  struct fg_object *held[];
} fg_object;

// What one context has bound, and the objects that it shares with no other.
typedef struct fg_objects {
  struct fg_share_group *shared;
  fg_id_map own;
  unsigned unit, client_unit;
  GLuint textures[FG_TEXTURE_UNITS][FG_TEXTURE_TARGETS], buffers[FG_BUFFER_TARGETS];
  GLuint renderbuffer, read_framebuffer, vertex_array, feedback, program, pipeline;
  bool has_unseen_bindings; // display lists and the attribute stack change them with no hook
  uint32_t shader;          // the description of `program`
  uint32_t viewport[2];     // its far corner
} fg_objects;

// `shared` is the handle of a context whose objects the new one shares, or NULL.
void fg_objects_context_created(const void *display, const void *handle, const void *shared);
// With no handle, all the contexts of the display.
void fg_objects_context_destroyed(const void *display, const void *handle);

// False if memory runs out. Freeing is safe even then.
bool fg_objects_init(fg_objects *objects, const void *handle);
void fg_objects_free(fg_objects *objects);

// An object may be used only between these two.
void fg_objects_lock(fg_objects *objects);
void fg_objects_unlock(fg_objects *objects);

// NULL if it is not known.
fg_object *fg_object_find(fg_objects *objects, GLenum kind, GLuint name);
// The same for a shader or a program, which share one pool of names.
fg_object *fg_object_find_code(fg_objects *objects, GLuint name);
// Adds it if it is not known. NULL if memory runs out.
fg_object *fg_object_need(fg_objects *objects, GLenum kind, GLuint name);
// Frees the name. The object and its storage last while a container holds it.
void fg_object_delete(fg_objects *objects, GLenum kind, GLuint name);
// Its own, or its share of an EGL image's.
void fg_object_free_storage(fg_object *object);
// In place of what the slot held. `object` may be NULL.
void fg_object_hold(fg_object *container, size_t slot, fg_object *object);

// `viewport` is x, y, width and height.
static inline void fg_objects_set_viewport(fg_objects *objects, const GLint *viewport) {
  for (int i = 0; i < 2; i++) {
    int64_t corner = (int64_t)viewport[i] + viewport[i + 2];
    objects->viewport[i] = corner > 0 ? (uint32_t)corner : 0;
  }
}
