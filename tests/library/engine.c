// An engine that never polls, for the specs: engine FRAMES
// [crash|misuse|open|seldom_open|unmarked|threads|es|noswap]
#include <framegate/gl.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>

#include "setup/gl_setup.h"

static int frames;
static const char *habit = "";

static bool is(const char *name) {
  return strcmp(habit, name) == 0;
}

static void *run(void *name) {
  open_context(is("es"));
  fg_profiler *profiler =
      fg_gl_create(&(fg_gl_desc){.get_proc = eglGetProcAddress, .timer = FG_GL_TIMER_SERIAL});
  if (!profiler) quit(fg_last_error());
  for (int index = 1; index <= frames; index++) {
    if (!is("unmarked")) fg_frame_begin(profiler);
    if (is("open") || (is("seldom_open") && index % 4 == 0))
      fg_section_begin(profiler, "left open");
    fg_section_begin(profiler, index <= 2 ? "loading" : name);
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "a debug group");
    draw(2);
    glPopDebugGroup();
    fg_section_end(profiler);
    if (is("misuse") && index == 4) fg_section_end(profiler);
    fg_frame_end(profiler);
    if (!is("noswap")) eglSwapBuffers(eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW));
  }
  if (is("crash")) raise(SIGKILL);
  fg_profiler_destroy(profiler);
  eglReleaseThread();
  return NULL;
}

int main(int argc, char **argv) {
  frames = argc > 1 ? atoi(argv[1]) : 0;
  if (argc > 2) habit = argv[2];
  pthread_t other;
  bool threaded = is("threads") && pthread_create(&other, NULL, run, "other") == 0;
  run("world");
  if (threaded) pthread_join(other, NULL);
  return 0;
}
