// Sends the command list to the driver, in one tight loop. Private to gfx/.
#pragma once

#include "gfx/commands.h"

// Told of each section, with `after_work` as the profiler means it.
typedef struct fg_section_listener {
  void *self;
  void (*enter)(void *self, uint32_t path, bool after_work);
  void (*leave)(void *self, bool after_work);
} fg_section_listener;

// Empties the list. `listener` may be NULL. Returns whether any command came after the last
// section's boundary. A failure waits for fg_gfx_check.
bool fg_replay(fg_gfx *gfx, const fg_section_listener *listener);
