// Counting shader runs with pipeline statistics. They stall the GPU, so they are for untimed
// frames.
#pragma once

#include "gfx/gl/device.h"

enum { FG_GL_STATISTICS = 3 };

typedef struct fg_gl_statistics {
  fg_gl_device *device;
  GLuint queries[FG_GL_STATISTICS];
  int count;
  const fg_section_listener *next;
  // Adds what has run so far to the device's counters, then tells `next`. These queries cannot
  // nest, so each boundary restarts them; the recorder adds children into parents, as for any
  // counter.
  fg_section_listener listener;
} fg_gl_statistics;

// Replay with `statistics->listener` between these two.
void fg_gl_statistics_begin(fg_gl_statistics *statistics, fg_gl_device *device,
                            const fg_section_listener *next);
void fg_gl_statistics_end(fg_gl_statistics *statistics);
