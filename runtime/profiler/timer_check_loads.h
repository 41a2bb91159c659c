// What the timer check needs from a graphics API besides its timer: GPU work of a chosen size.
// timers/gl_loads.h and timers/vulkan_loads.h fill this table.
#pragma once

#include <stdbool.h>

// A driver may time one kind correctly and not the other, so each gets its own verdict.
typedef enum fg_load_kind { FG_LOAD_DRAW, FG_LOAD_COMPUTE, FG_LOAD_KIND_COUNT } fg_load_kind;

// The target of the draws. Even one row has more tiles than a software renderer has threads: with a
// thread for each tile, a tile-based renderer would pass for one that works in order.
enum { FG_LOAD_WIDTH = 4096, FG_LOAD_HEIGHT = 256, FG_LOAD_GROUP_SIZE = 64 };

// A unit of work is one draw or dispatch of a shader that does nothing but loop.
typedef struct fg_load {
  fg_load_kind kind;
  int units;
  int rows;  // of FG_LOAD_WIDTH shader runs, in each unit. 0 is one pixel, or one group
  int loops; // in each run of the shader
} fg_load;

// A unit in shader runs. Rows beyond the target's height cover it again, as further layers.
typedef struct fg_load_extent {
  int width, height, layers;
} fg_load_extent;

static inline fg_load_extent fg_load_extent_of(const fg_load *load) {
  if (load->rows == 0) return (fg_load_extent){1, 1, 1};
  if (load->rows <= FG_LOAD_HEIGHT) return (fg_load_extent){FG_LOAD_WIDTH, load->rows, 1};
  return (fg_load_extent){FG_LOAD_WIDTH, FG_LOAD_HEIGHT, load->rows / FG_LOAD_HEIGHT};
}

// The groups of one layer of a dispatch.
static inline unsigned fg_load_groups(fg_load_extent extent) {
  return (unsigned)(extent.width * extent.height + FG_LOAD_GROUP_SIZE - 1) / FG_LOAD_GROUP_SIZE;
}

typedef struct fg_loads {
  void *self;
  bool has_draws, has_compute;

  // Issues the work where the timer stamps and waits, and does not wait for it.
  void (*issue)(void *self, const fg_load *load);
  // Comes before a frame ends, for an API in which draws leave a render pass open. May be NULL.
  void (*end_pass)(void *self);
  void (*destroy)(void *self);
} fg_loads;
