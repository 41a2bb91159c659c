// What the timer check needs from a graphics API besides its timer: GPU work of a chosen length.
// timers/gl_loads.h fills this table for OpenGL.
#pragma once

#include <stdbool.h>

// A driver may time one kind correctly and not the other, so each gets its own verdict.
typedef enum fg_load_kind { FG_LOAD_DRAW, FG_LOAD_COMPUTE, FG_LOAD_KIND_COUNT } fg_load_kind;

// A unit of work is one draw or dispatch of a shader that does nothing but loop.
typedef struct fg_load {
  fg_load_kind kind;
  int units;
  int loops; // of the shader, in each unit
} fg_load;

typedef struct fg_loads {
  void *self;
  bool has_compute;
  int first_loops; // few enough for a unit to be short even on a software renderer

  // Issues the work where the timer stamps and waits, and does not wait for it.
  void (*issue)(void *self, const fg_load *load);
  void (*destroy)(void *self);
} fg_loads;
