// A profiler for an OpenGL or OpenGL ES context. It includes no OpenGL header, so any loader will
// do.
#ifndef FRAMEGATE_GL_H
#define FRAMEGATE_GL_H

#include "framegate.h"

#ifdef __cplusplus
extern "C" {
#endif

// The type of eglGetProcAddress and glfwGetProcAddress. Cast SDL_GL_GetProcAddress to it.
typedef void (*fg_gl_proc)(void);
typedef fg_gl_proc (*fg_gl_get_proc)(const char *name);

// What happens where a section begins or ends.
typedef enum fg_gl_timer {
  FG_GL_TIMER_AUTO,  // the first of these two whose timestamps agree with known work
  FG_GL_TIMER_ASYNC, // a timestamp: right on GPUs that work in order
  FG_GL_TIMER_SERIAL // a wait, a timestamp and a wait: for tile-based and software renderers
} fg_gl_timer;

typedef struct fg_gl_desc {
  fg_gl_get_proc get_proc; // required; it must give the functions of OpenGL 1.1 too
  fg_gl_timer timer;       // the runner's choice beats this one
  void *reserved[8];
} fg_gl_desc;

// The context must be current now, and in every later call on the profiler. With FG_GL_TIMER_AUTO,
// this draws and dispatches off screen for a moment and puts back the state that it changes, which
// holds for all draw buffers and viewports alike. So call it early, outside queries and transform
// feedback.
FG_API fg_profiler *fg_gl_create(const fg_gl_desc *desc);

#ifdef FG_DISABLE
FG_API fg_profiler *fg_gl_create(const fg_gl_desc *desc) {
  return fg_disabled_profiler(desc);
}
#endif

#ifdef __cplusplus
}
#endif

#endif
