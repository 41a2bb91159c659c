// The commands that gfx/ records and a backend replays. They are checked when recorded, so that
// replay has nothing to decide. They lie end to end in one array, each starting with an fg_command.
#pragma once

#include "gfx/resources.h"

enum { FG_MAX_COMMAND_BYTES = 1 << 30 };

typedef enum fg_command_kind {
  FG_COMMAND_ENTER,    // fg_section_command
  FG_COMMAND_LEAVE,    // fg_section_command
  FG_COMMAND_CREATE,   // fg_data_command
  FG_COMMAND_UPDATE,   // fg_data_command
  FG_COMMAND_MIPMAPS,  // fg_resource_command
  FG_COMMAND_READBACK, // fg_resource_command
  FG_COMMAND_RELEASE,  // fg_resource_command
  FG_COMMAND_RESOLVE,  // fg_resource_command
  FG_COMMAND_TARGET,   // fg_target_command
  FG_COMMAND_CLEAR,    // fg_clear_command
  FG_COMMAND_UNIFORM,  // fg_uniform_command
  FG_COMMAND_DRAW,     // fg_draw_command
  FG_COMMAND_DISPATCH, // fg_dispatch_command
  FG_COMMAND_WAIT,     // fg_command
} fg_command_kind;

typedef struct fg_command {
  fg_command_kind kind;
  uint32_t size; // to the next command
} fg_command;

typedef struct fg_section_command {
  fg_command head;
  uint32_t path;
  uint64_t script; // counts of the scene's stopwatch, since the frame's recording began
} fg_section_command;

typedef struct fg_resource_command {
  fg_command head;
  fg_resource *resource;
} fg_resource_command;

typedef struct fg_data_command {
  fg_command head;
  fg_resource *resource;
  size_t offset;        // in a buffer
  fg_region region;     // of a texture
  size_t size;          // 0 creates it full of zeros. A compressed texture gets all its levels
  const void *borrowed; // outside a frame the caller's bytes last long enough, and are not copied
  uint64_t copied[];
} fg_data_command;

typedef struct fg_target_command {
  fg_command head;
  fg_target *target;
  fg_rect viewport;
} fg_target_command;

typedef struct fg_clear_command {
  fg_command head;
  fg_pass_desc pass;
} fg_clear_command;

typedef struct fg_uniform_command {
  fg_command head;
  const fg_shader *shader;
  const fg_uniform *uniform;
  int elements;
  uint32_t values[];
} fg_uniform_command;

// One for each of a shader's first `binding_count` uniforms.
typedef struct fg_binding {
  fg_resource *resource;
  int level;
} fg_binding;

// An fg_indirect_desc with its defaults filled in. Everything is aligned, and inside its buffer.
typedef struct fg_indirect {
  fg_resource *buffer;       // NULL if the call is not indirect
  fg_resource *count_buffer; // or NULL
  uint32_t offset, count, stride, count_offset;
} fg_indirect;

typedef struct fg_draw_command {
  fg_command head;
  const fg_shader *shader;
  fg_mesh *mesh;
  uint32_t layout;
  fg_primitive primitive;
  uint32_t first, count, instances; // unused if it is indirect
  uint32_t patch_size;              // 0 unless the primitive is FG_PATCHES
  fg_draw_state state;
  uint32_t zero; // in place of padding, since a backend may compare commands byte by byte
  fg_indirect indirect;
  fg_binding bindings[];
} fg_draw_command;

typedef struct fg_dispatch_command {
  fg_command head;
  const fg_shader *shader;
  uint32_t groups[3]; // unused if it is indirect
  fg_indirect indirect;
  fg_binding bindings[];
} fg_dispatch_command;
