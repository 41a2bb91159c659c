// Timestamp queries for OpenGL and OpenGL ES. It loads its own pointers, so its calls pass no
// wrapper, and it leaves the context's state and error flag as it found them.
#pragma once

#include "base/symbols.h"
#include "profiler/timer.h"

// Fills `timer` for the current context, which must be current for every later call too.
bool fg_gl_timer_create(fg_timer *timer, fg_get_proc get_proc, fg_error *error);

typedef struct fg_gl_version {
  fg_get_proc get_proc;
  bool es;
  long number; // such as 33; 0 if the context does not answer
} fg_gl_version;

// These two are about the current context, and need no timer.
fg_gl_version fg_gl_read_version(fg_get_proc get_proc);
bool fg_gl_has_extension(const fg_gl_version *version, const char *name);
