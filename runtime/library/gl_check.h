// The timer check, for a context that the runner has not seen: times known draws in each boundary
// mode, against the CPU clock between fences.
#pragma once

#include "base/symbols.h"
#include "profiler/recorder.h"

// Gives the first mode that agrees, or FG_BOUNDARY_NONE. False if the check cannot run: it needs
// OpenGL 3.3 or OpenGL ES 3. The context's state is left as it was.
bool fg_gl_check_timer(fg_get_proc get_proc, const fg_timer *timer, fg_boundary_mode *mode);
