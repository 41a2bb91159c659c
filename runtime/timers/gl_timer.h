// Timestamp queries for OpenGL and OpenGL ES. It loads its own pointers, so its calls pass no
// wrapper, and it leaves the context's state and error flag as it found them.
#pragma once

#include "base/symbols.h"
#include "profiler/timer.h"

// Fills `timer` for the current context, which must be current for every later call too.
bool fg_gl_timer_create(fg_timer *timer, fg_get_proc get_proc, fg_error *error);

// Whether the context of such a timer has an extension.
bool fg_gl_timer_has_extension(const fg_timer *timer, const char *name);
