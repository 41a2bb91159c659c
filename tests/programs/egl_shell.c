// The game on a pbuffer, linked to EGL and OpenGL. It needs no display. More arguments:
//
//   contexts=N  plays in that many, one after the other;  threads=N  in that many at once
//   leak        exits with its context current;  release  lets go of it after every swap
//   default     takes EGL's default display;  device  takes its first device
//   vendor      prints the display's vendor
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "game.h"

typedef struct window {
  EGLSurface surface;
  EGLContext context;
} window;

static EGLDisplay display;

game_proc game_get_proc(const char *name) {
  return eglGetProcAddress(name);
}

static void swap(void *opaque) {
  const window *self = opaque;
  eglSwapBuffers(display, self->surface);
  if (!option("release", 0)) return;
  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglMakeCurrent(display, self->surface, self->surface, self->context);
}

static window open_window(void) {
  bool es = option("es", 0), core = !es && !option("old", 0);
  EGLint wanted[] = {EGL_SURFACE_TYPE,
                     EGL_PBUFFER_BIT,
                     EGL_RENDERABLE_TYPE,
                     es ? EGL_OPENGL_ES2_BIT : EGL_OPENGL_BIT,
                     EGL_RED_SIZE,
                     8,
                     EGL_NONE};
  EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, core ? 3 : 2, EGL_CONTEXT_MINOR_VERSION,
                      core ? 3 : 0, EGL_NONE};
  EGLint size[] = {EGL_WIDTH, GAME_SIZE, EGL_HEIGHT, GAME_SIZE, EGL_NONE}, count;
  EGLConfig config = NULL;
  eglChooseConfig(display, wanted, &config, 1, &count);
  eglBindAPI(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
  window made = {eglCreatePbufferSurface(display, config, size),
                 eglCreateContext(display, config, EGL_NO_CONTEXT, version)};
  if (!made.context || !eglMakeCurrent(display, made.surface, made.surface, made.context)) {
    fprintf(stderr, "no context: EGL error %#x\n", eglGetError());
    exit(1);
  }
  return made;
}

static void *play(void *unused) {
  for (int left = option("contexts", 1); left > 0; left--) {
    window opened = open_window();
    game_play(swap, &opened);
    if (option("leak", 0)) exit(0);
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display, opened.context);
    eglDestroySurface(display, opened.surface);
  }
  return unused;
}

static EGLDisplay get_display(void) {
  if (option("default", 0)) return eglGetDisplay(EGL_DEFAULT_DISPLAY);
  if (!option("device", 0)) return eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
  EGLDeviceEXT first;
  EGLint count;
  ((PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT"))(1, &first, &count);
  return ((PFNEGLGETPLATFORMDISPLAYEXTPROC)eglGetProcAddress("eglGetPlatformDisplayEXT"))(
      EGL_PLATFORM_DEVICE_EXT, first, NULL);
}

int main(int argc, char **argv) {
  (void)argc;
  game_arguments = argv;
  display = get_display();
  eglInitialize(display, NULL, NULL);
  if (option("vendor", 0))
    puts(((PFNEGLQUERYSTRINGPROC)eglGetProcAddress("eglQueryString"))(display, EGL_VENDOR));
  fflush(stdout);
  pthread_t threads[8];
  int others = (option("threads", 1) - 1) % 8;
  for (int i = 0; i < others; i++)
    pthread_create(&threads[i], NULL, play, NULL);
  play(NULL);
  for (int i = 0; i < others; i++)
    pthread_join(threads[i], NULL);
  eglTerminate(display);
  return 0;
}
