// Times two sections of each frame on OpenGL, and prints them. The argument is how many frames.
#include <framegate/gl.h>

#include "setup/gl_setup.h"
#include "setup/gl_work.h"

static void print_finished(fg_profiler *profiler) {
  for (const fg_frame *frame; (frame = fg_frame_poll(profiler)); fg_frame_recycle(profiler, frame))
    fg_frame_print(frame, stdout);
}

int main(int argc, char **argv) {
  open_context(false);
  int layers = layers_for_this_device();
  fg_profiler *profiler = fg_gl_create(&(fg_gl_desc){.get_proc = eglGetProcAddress});
  if (!profiler) quit(fg_last_error());

  for (int frames = argc > 1 ? atoi(argv[1]) : 3; frames > 0; frames--) {
    fg_frame_begin(profiler);
    fg_section_begin(profiler, "shadows");
    draw_layers(1, layers);
    fg_section_end(profiler);
    fg_section_begin(profiler, "lighting");
    draw_layers(4, layers);
    fg_section_end(profiler);
    fg_frame_end(profiler);

    eglSwapBuffers(eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW));
    print_finished(profiler);
  }

  fg_profiler_wait(profiler);
  print_finished(profiler);
  fg_profiler_destroy(profiler);
  return 0;
}
