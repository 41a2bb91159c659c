// The hooks for the two calls that can end a frame in place of a swap.
#include "inject/frames.h"

static void pass_on(fg_proc real, fg_milestone milestone, size_t hook) {
  fg_delimiting call = fg_frames_before(milestone, hook, NULL);
  real();
  fg_frames_after(call);
}

FG_EXPORT void glFinish(void) {
  pass_on(FG_REAL(glFinish), FG_FINISH, FG_HOOK_glFinish);
}

FG_EXPORT void glFlush(void) {
  pass_on(FG_REAL(glFlush), FG_FLUSH, FG_HOOK_glFlush);
}
