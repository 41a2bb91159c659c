// The hooks for EGL. A call of ours to EGL would clear its error, so each comes before the
// program's.
#include "inject/egl_images.h"
#include "inject/frames.h"

static bool read_size(const fg_context *context, int *width, int *height) {
  enum { EGL_HEIGHT = 0x3056, EGL_WIDTH = 0x3057, EGL_READ = 0x305A };
  void *(*get_surface)(int) =
      (void *(*)(int))fg_lookup_beside(context->make_current, "eglGetCurrentSurface");
  unsigned (*query)(void *, void *, int, int *) =
      (unsigned (*)(void *, void *, int, int *))fg_lookup_beside(context->make_current,
                                                                 "eglQuerySurface");
  if (!get_surface || !query || get_surface(EGL_READ) != context->surface) return false;
  query(context->display, context->surface, EGL_WIDTH, width);
  query(context->display, context->surface, EGL_HEIGHT, height);
  return true;
}

static const fg_window_system EGL = {"eglGetProcAddress", "eglGetCurrentContext", read_size};

FG_EXPORT fg_proc eglGetProcAddress(const char *name) {
  return fg_hook_offer(name, FG_REAL(eglGetProcAddress)(name));
}

FG_EXPORT void *eglCreateContext(void *display, void *config, void *shared, const int *attributes) {
  return fg_context_created(display, shared,
                            FG_REAL(eglCreateContext)(display, config, shared, attributes));
}

FG_EXPORT unsigned eglDestroyContext(void *display, void *context) {
  if (context) fg_context_ending(display, context);
  return FG_REAL(eglDestroyContext)(display, context);
}

FG_EXPORT unsigned eglDestroySurface(void *display, void *surface) {
  fg_windows_forget(surface);
  return FG_REAL(eglDestroySurface)(display, surface);
}

FG_EXPORT unsigned eglTerminate(void *display) {
  fg_context_ending(display, NULL);
  fg_egl_images_terminate(display);
  return FG_REAL(eglTerminate)(display);
}

FG_EXPORT unsigned eglMakeCurrent(void *display, void *draw, void *read, void *context) {
  __typeof__(eglMakeCurrent) *real = FG_REAL(eglMakeCurrent);
  fg_context_leaving(context, draw);
  unsigned made = real(display, draw, read, context);
  if (made) fg_context_bound(&EGL, (fg_proc)real, display, context, draw);
  return made;
}

FG_EXPORT unsigned eglReleaseThread(void) {
  if (fg_current && fg_current->system == &EGL) {
    fg_context_leaving(NULL, NULL);
    fg_context_bound(NULL, NULL, NULL, NULL, NULL);
  }
  return FG_REAL(eglReleaseThread)();
}

FG_EXPORT unsigned eglSwapInterval(void *display, int interval) {
  return FG_REAL(eglSwapInterval)(display, fg_settings_get()->wanted ? 0 : interval);
}

// A surface starts with vsync on.
static fg_delimiting before_swap(size_t hook, void *display, void *surface) {
  fg_context *context = fg_current;
  if (!context) return (fg_delimiting){0}; // unlike GLX, EGL refuses such a swap
  if (!context->inside_hook && context->unsynced_surface != surface) {
    if (!context->set_interval)
      context->set_interval = fg_lookup_beside(context->make_current, "eglSwapInterval");
    if (context->set_interval) ((__typeof__(eglSwapInterval) *)context->set_interval)(display, 0);
    context->unsynced_surface = surface;
  }
  return fg_frames_before(FG_SWAP, hook, surface);
}

FG_EXPORT unsigned eglSwapBuffers(void *display, void *surface) {
  __typeof__(eglSwapBuffers) *real = FG_REAL(eglSwapBuffers);
  fg_delimiting call = before_swap(FG_HOOK_eglSwapBuffers, display, surface);
  unsigned swapped = real(display, surface);
  fg_frames_after(call);
  return swapped;
}

typedef unsigned (*partial_swap)(void *display, void *surface, const int *rectangles, int count);

static unsigned swap_partly(size_t hook, void *display, void *surface, const int *rectangles,
                            int count) {
  partial_swap real = (partial_swap)fg_hook_real(&fg_hooks[hook], NULL);
  fg_delimiting call = before_swap(hook, display, surface);
  unsigned swapped = real(display, surface, rectangles, count);
  fg_frames_after(call);
  return swapped;
}

FG_EXPORT unsigned eglSwapBuffersWithDamageEXT(void *display, void *surface, const int *rectangles,
                                               int count) {
  return swap_partly(FG_HOOK_eglSwapBuffersWithDamageEXT, display, surface, rectangles, count);
}

FG_EXPORT unsigned eglSwapBuffersWithDamageKHR(void *display, void *surface, const int *rectangles,
                                               int count) {
  return swap_partly(FG_HOOK_eglSwapBuffersWithDamageKHR, display, surface, rectangles, count);
}
