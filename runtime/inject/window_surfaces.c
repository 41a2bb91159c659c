// The hooks that learn which X window a surface draws to.
#include <string.h>

#include "inject/hooks.h"
#include "inject/window_placement.h"

FG_EXPORT uintptr_t glXCreateWindow(void *display, void *config, uintptr_t window,
                                    const int *attributes) {
  uintptr_t made = FG_REAL(glXCreateWindow)(display, config, window, attributes);
  fg_placement_note_surface((void *)made, (uint32_t)window); // NOLINT(performance-no-int-to-ptr)
  return made;
}

// On other window systems, the argument is a pointer.
FG_EXPORT void *eglCreateWindowSurface(void *display, void *config, uintptr_t window,
                                       const int *attributes) {
  void *made = FG_REAL(eglCreateWindowSurface)(display, config, window, attributes);
  if (made) fg_placement_note_surface(made, window <= UINT32_MAX ? (uint32_t)window : 0);
  return made;
}

// On X, `window` points to a window's number. Wayland's object starts with one that is no window's.
static void *note_platform_surface(void *made, const void *window) {
  uint32_t number = 0;
  if (made && window) memcpy(&number, window, sizeof number);
  if (made) fg_placement_note_surface(made, number);
  return made;
}

FG_EXPORT void *eglCreatePlatformWindowSurface(void *display, void *config, void *window,
                                               const void *attributes) {
  return note_platform_surface(
      FG_REAL(eglCreatePlatformWindowSurface)(display, config, window, attributes), window);
}

FG_EXPORT void *eglCreatePlatformWindowSurfaceEXT(void *display, void *config, void *window,
                                                  const void *attributes) {
  return note_platform_surface(
      FG_REAL(eglCreatePlatformWindowSurfaceEXT)(display, config, window, attributes), window);
}
