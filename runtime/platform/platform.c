#include "platform/platform.h"

#include <string.h>

static const fg_platform *const platforms[] = {
    &fg_platform_egl,
#ifdef FG_WITH_GLFW
    &fg_platform_glfw,
#endif
#ifdef FG_WITH_SDL
    &fg_platform_sdl,
#endif
    NULL,
};

const fg_platform *fg_platform_find(const char *name, fg_error *error) {
  for (const fg_platform *const *platform = platforms; *platform; platform++)
    if (strcmp((*platform)->name, name) == 0) return *platform;
  fg_fail(error, FG_UNAVAILABLE, "this build of framegate has no %s platform", name);
  return NULL;
}

// NVIDIA gives exactly the version asked for, so ask from the top. Not every driver reports resets.
bool fg_next_context_request(fg_context_request *request) {
  if (request->major == 0)
    *request = (fg_context_request){4, 6, true};
  else if (request->reports_resets)
    request->reports_resets = false;
  else if (request->major == 4 && request->minor > 0)
    *request = (fg_context_request){4, request->minor - 1, true};
  else if (request->major == 4)
    *request = (fg_context_request){3, 3, true};
  else
    return false;
  return true;
}
