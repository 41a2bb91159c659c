// What the driver was last told, so that replay can skip repeats, and what shaders have written, so
// that it can place barriers.
#pragma once

#include <glad/gl.h>

#include "gfx/commands.h"
#include "gfx/reflection.h"

typedef struct fg_gl_device fg_gl_device;

// Each way of reading what a shader wrote has a barrier bit of its own.
typedef enum fg_gl_use {
  FG_USE_VERTICES,
  FG_USE_ARGUMENTS, // of an indirect call
  FG_USE_SAMPLER,
  FG_USE_IMAGE,
  FG_USE_BLOCK,
  FG_USE_STORAGE,
  FG_USE_ATTACHMENT,
  FG_USE_BUFFER_TRANSFER,
  FG_USE_TEXTURE_TRANSFER,
  FG_USE_COUNT,
} fg_gl_use;

// All bits set means unknown.
typedef struct fg_gl_bound {
  GLuint program, vertex_array, active_unit;
  GLuint textures[FG_MAX_UNITS + 1]; // the last unit is for editing
  GLuint images[FG_MAX_UNITS], blocks[FG_MAX_UNITS], storage[FG_MAX_UNITS];
  int image_levels[FG_MAX_UNITS];
  int blend, depth, cull, depth_writes, scissored;
  int patch_size;
  fg_rect scissor;
} fg_gl_bound;

typedef struct fg_gl_state {
  fg_gl_bound bound;
  // Never unknown: most scenes use none of these, so each replay restores those that it changed.
  fg_stencil stencil;
  uint8_t masked_channels;
  GLenum blend_equation; // 0 for the default
  const fg_target *target;
  uint64_t writes;                // draws and dispatches so far
  uint64_t visible[FG_USE_COUNT]; // `writes` at the last barrier for each use
  GLbitfield barriers;            // needed, and not yet issued
} fg_gl_state;

// After anything else has used the context, or an object was deleted and its name may come back.
void fg_gl_state_forget(fg_gl_state *state);

// Notes a coming use; fg_gl_state_barrier then issues one barrier for all that need it.
void fg_gl_state_need(fg_gl_state *state, const fg_resource *resource, fg_gl_use use);
void fg_gl_state_barrier(fg_gl_device *device);

void fg_gl_state_use_program(fg_gl_device *device, const fg_shader *shader);
void fg_gl_state_bind_vertex_array(fg_gl_device *device, GLuint vertex_array);
void fg_gl_state_edit_texture(fg_gl_device *device, const fg_texture *texture);
void fg_gl_state_sample_level(fg_gl_device *device, fg_texture *texture, int level);
void fg_gl_state_set_scissor(fg_gl_device *device, bool scissored, fg_rect scissor);
void fg_gl_state_set_depth_writes(fg_gl_device *device, bool writes);
void fg_gl_state_mask_channels(fg_gl_device *device, uint8_t masked);
// With the test off, all bits can be written, as a clear needs.
void fg_gl_state_set_stencil(fg_gl_device *device, const fg_stencil *stencil);
void fg_gl_state_set_draw(fg_gl_device *device, const fg_draw_state *draw);
void fg_gl_state_set_patch_size(fg_gl_device *device, uint32_t vertices);
// Ends a replay.
void fg_gl_state_restore_defaults(fg_gl_device *device);

// Readies a shader and its resources for one draw or dispatch, barriers included.
void fg_gl_state_bind(fg_gl_device *device, const fg_shader *shader, const fg_binding *bindings);
