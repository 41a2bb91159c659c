// The hooks that put an EGL display with no window system on the runner's device. No variable of a
// driver does that: a program names its device, or NVIDIA takes its first.
#include <stdlib.h>
#include <string.h>

#include "inject/hooks.h"
#include "inject/settings.h"

enum { PLATFORM_DEVICE = 0x313F, PLATFORM_SURFACELESS = 0x31DD, MAX_DEVICES = 64 };

typedef unsigned (*query_devices)(int room, void **devices, int *count);
typedef void *(*get_display)(unsigned platform, void *native, const int *attributes);

// NULL if the runner has chosen no device, or this EGL does not have it.
static void *chosen_display(fg_proc sibling) {
  int index = fg_settings_get()->egl_device;
  if (index < 0) return NULL;
  fg_get_proc loader = (fg_get_proc)fg_lookup_beside(sibling, "eglGetProcAddress");
  if (!loader) return NULL;
  const char *name = "eglGetPlatformDisplayEXT";
  get_display get = (get_display)fg_hook_bypass(name, loader(name));
  query_devices query = (query_devices)loader("eglQueryDevicesEXT");
  void *devices[MAX_DEVICES];
  int count = 0;
  if (!get || !query || !query(MAX_DEVICES, devices, &count) || index >= count) return NULL;
  return get(PLATFORM_DEVICE, devices[index], NULL);
}

static void *chosen_display_for(unsigned platform, fg_proc sibling) {
  bool is_headless = platform == PLATFORM_DEVICE || platform == PLATFORM_SURFACELESS;
  return is_headless ? chosen_display(sibling) : NULL;
}

static bool is_default_headless(void) {
  const char *platform = getenv("EGL_PLATFORM");
  if (platform) return strcmp(platform, "surfaceless") == 0 || strcmp(platform, "device") == 0;
  return !getenv("DISPLAY") && !getenv("WAYLAND_DISPLAY");
}

FG_EXPORT void *eglGetDisplay(void *native) {
  __typeof__(eglGetDisplay) *real = FG_REAL(eglGetDisplay);
  void *chosen = !native && is_default_headless() ? chosen_display((fg_proc)real) : NULL;
  return chosen ? chosen : real(native);
}

FG_EXPORT void *eglGetPlatformDisplay(unsigned platform, void *native, const intptr_t *attributes) {
  __typeof__(eglGetPlatformDisplay) *real = FG_REAL(eglGetPlatformDisplay);
  void *chosen = chosen_display_for(platform, (fg_proc)real);
  return chosen ? chosen : real(platform, native, attributes);
}

FG_EXPORT void *eglGetPlatformDisplayEXT(unsigned platform, void *native, const int *attributes) {
  __typeof__(eglGetPlatformDisplayEXT) *real = FG_REAL(eglGetPlatformDisplayEXT);
  void *chosen = chosen_display_for(platform, (fg_proc)real);
  return chosen ? chosen : real(platform, native, attributes);
}
