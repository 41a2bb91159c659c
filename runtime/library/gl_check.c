#include "library/gl_check.h"

#include "profiler/timer_check.h"
#include "timers/gl_loads.h"

bool fg_gl_check_timer(fg_get_proc get_proc, const fg_timer *timer, fg_boundary_mode *mode) {
  fg_loads loads;
  fg_error error;
  if (!fg_gl_loads_create(&loads, get_proc, FG_GL_ENGINE_CONTEXT, &error)) return false;
  fg_timer_check check;
  bool finished = fg_timer_check_run(timer, &loads, &check, &error);
  loads.destroy(loads.self);
  if (!finished && error.status == FG_NO_MEMORY) return false;
  // Timestamps that never arrive are as useless as wrong ones.
  *mode = finished ? check.verdict[FG_LOAD_DRAW] : FG_BOUNDARY_NONE;
  return true;
}
