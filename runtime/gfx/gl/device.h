// An OpenGL context as the backend's files share it, and the entries of its table.
#pragma once

#include <glad/gl.h>

#include "gfx/backend.h"
#include "gfx/gl/state.h"

struct fg_gl_device {
  fg_device base;
  GladGLContext gl;  // for a scene's work: the meter times these
  GladGLContext raw; // for the runner's own calls, which count in no metric
  fg_get_proc get_proc;
  fg_gl_state state;
  GLuint empty_vertex_array; // for draws with no mesh
  const fg_replay *replay;   // the one that is running
};

// A resource's `backend_data`.
typedef struct fg_gl_object {
  GLuint name; // of a target, the framebuffer that is drawn to
  // The state's `writes` when a shader last wrote to it, and when a draw or dispatch last used it.
  uint64_t written, used;
  // A texture's sampling state, as the driver has it.
  int sampled_level;
  bool compares;
  // A multisampled target's.
  GLuint resolve_framebuffer, renderbuffers[FG_MAX_ATTACHMENTS];
} fg_gl_object;

static inline fg_gl_object *fg_gl_object_of(const fg_resource *resource) {
  return resource->backend_data;
}

static inline GLenum fg_gl_texture_target(const fg_texture *texture) {
  static const GLenum targets[] = {[FG_TEXTURE_2D] = GL_TEXTURE_2D,
                                   [FG_TEXTURE_ARRAY] = GL_TEXTURE_2D_ARRAY,
                                   [FG_TEXTURE_CUBE] = GL_TEXTURE_CUBE_MAP,
                                   [FG_TEXTURE_3D] = GL_TEXTURE_3D};
  return targets[texture->desc.kind];
}

// Blocks until all work so far is done. `gl` is one of the device's two tables.
void fg_gl_wait_idle(fg_gl_device *device, const GladGLContext *gl);

// Written by counters/generate_wrappers.lua.
extern const fg_call_table fg_gl_calls;

// The table's entries that are not in device.c. gfx/backend.h says what each does.
bool fg_gl_compile_shader(fg_device *base, const fg_shader_desc *desc, fg_reflection *reflection);
bool fg_gl_replay(fg_device *base, const fg_replay *replay);
void fg_gl_read(fg_device *base, fg_resource *resource, int level, void *data);
void fg_gl_destroy_resource(fg_device *base, fg_resource *resource);
void fg_gl_present(fg_device *base, const fg_target *from, const fg_target *to, fg_rect area);
bool fg_gl_read_uuid(const fg_device *base, uint8_t uuid[FG_UUID_SIZE]);
bool fg_gl_read_memory(const fg_device *base, fg_device_memory *memory);
