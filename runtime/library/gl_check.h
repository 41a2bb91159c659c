// Runs the timer check (profiler/timer_check.h) in an engine's own context, for fg_gl_create.
#pragma once

#include "base/symbols.h"
#include "profiler/recorder.h"

// Gives the mode in which draws are timed correctly, or FG_BOUNDARY_NONE. False if the check cannot
// run: it needs OpenGL 3.3 or OpenGL ES 3. The context's state is left as it was.
bool fg_gl_check_timer(fg_get_proc get_proc, const fg_timer *timer, fg_boundary_mode *mode);
