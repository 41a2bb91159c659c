// The hooks for GLX. Its types are spelled out, so that building needs no X headers.
#include "inject/frames.h"

typedef unsigned long xid;

static void *surface_of(xid drawable) {
  return (void *)drawable; // NOLINT(performance-no-int-to-ptr): it is only compared
}

FG_EXPORT fg_proc glXGetProcAddress(const char *name) {
  return fg_hook_offer(name, FG_REAL(glXGetProcAddress)(name));
}

FG_EXPORT fg_proc glXGetProcAddressARB(const char *name) {
  return fg_hook_offer(name, FG_REAL(glXGetProcAddressARB)(name));
}

FG_EXPORT void *glXCreateContext(void *display, void *visual, void *shared, int direct) {
  return fg_context_created(display, shared,
                            FG_REAL(glXCreateContext)(display, visual, shared, direct));
}

FG_EXPORT void *glXCreateNewContext(void *display, void *config, int type, void *shared,
                                    int direct) {
  return fg_context_created(display, shared,
                            FG_REAL(glXCreateNewContext)(display, config, type, shared, direct));
}

FG_EXPORT void *glXCreateContextAttribsARB(void *display, void *config, void *shared, int direct,
                                           const int *attributes) {
  return fg_context_created(
      display, shared,
      FG_REAL(glXCreateContextAttribsARB)(display, config, shared, direct, attributes));
}

FG_EXPORT void glXDestroyContext(void *display, void *context) {
  if (context) fg_context_ending(display, context);
  FG_REAL(glXDestroyContext)(display, context);
}

FG_EXPORT void glXDestroyWindow(void *display, xid window) {
  fg_windows_forget(surface_of(window));
  FG_REAL(glXDestroyWindow)(display, window);
}

static bool read_size(const fg_context *context, int *width, int *height) {
  enum { GLX_WIDTH = 0x801D, GLX_HEIGHT = 0x801E };
  xid (*get_read)(void) =
      (xid(*)(void))fg_lookup_beside(context->make_current, "glXGetCurrentReadDrawable");
  void (*query)(void *, xid, int, int *) = (void (*)(void *, xid, int, int *))fg_lookup_beside(
      context->make_current, "glXQueryDrawable");
  if (!get_read || !query || surface_of(get_read()) != context->surface) return false;
  query(context->display, get_read(), GLX_WIDTH, width);
  query(context->display, get_read(), GLX_HEIGHT, height);
  return true;
}

static int note_binding(int made, size_t hook, void *display, xid drawable, void *context) {
  static const fg_window_system glx = {"glXGetProcAddressARB", "glXGetCurrentContext", read_size};
  if (made) fg_context_bound(&glx, fg_hooks[hook].real, display, context, surface_of(drawable));
  return made;
}

FG_EXPORT int glXMakeCurrent(void *display, xid drawable, void *context) {
  fg_context_leaving(context, surface_of(drawable));
  int made = FG_REAL(glXMakeCurrent)(display, drawable, context);
  return note_binding(made, FG_HOOK_glXMakeCurrent, display, drawable, context);
}

FG_EXPORT int glXMakeContextCurrent(void *display, xid draw, xid read, void *context) {
  fg_context_leaving(context, surface_of(draw));
  int made = FG_REAL(glXMakeContextCurrent)(display, draw, read, context);
  return note_binding(made, FG_HOOK_glXMakeContextCurrent, display, draw, context);
}

FG_EXPORT int glXMakeCurrentReadSGI(void *display, xid draw, xid read, void *context) {
  fg_context_leaving(context, surface_of(draw));
  int made = FG_REAL(glXMakeCurrentReadSGI)(display, draw, read, context);
  return note_binding(made, FG_HOOK_glXMakeCurrentReadSGI, display, draw, context);
}

FG_EXPORT void glXSwapBuffers(void *display, xid drawable) {
  __typeof__(glXSwapBuffers) *real = FG_REAL(glXSwapBuffers);
  fg_delimiting call = fg_frames_before(FG_SWAP, FG_HOOK_glXSwapBuffers, surface_of(drawable));
  real(display, drawable);
  fg_frames_after(call);
}

FG_EXPORT void glXSwapIntervalEXT(void *display, xid drawable, int interval) {
  FG_REAL(glXSwapIntervalEXT)(display, drawable, fg_settings_get()->wanted ? 0 : interval);
}

FG_EXPORT int glXSwapIntervalMESA(unsigned interval) {
  return FG_REAL(glXSwapIntervalMESA)(fg_settings_get()->wanted ? 0 : interval);
}

// This one cannot turn vsync off, so it is only kept from turning it on.
FG_EXPORT int glXSwapIntervalSGI(int interval) {
  return fg_settings_get()->wanted && interval > 0 ? 0 : FG_REAL(glXSwapIntervalSGI)(interval);
}
