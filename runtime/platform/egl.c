// Headless contexts: EGL's device platform, with no display and no surface.
#include <glad/egl.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "platform/platform.h"

enum { MAX_DEVICES = 64, DRM_DEVICE_FILE = 0x3233 };

typedef struct context {
  EGLDisplay display;
  EGLContext handle;
} context;

// The library is the process's, so its functions are too.
static struct {
  fg_get_proc get_proc;
  PFNEGLQUERYSTRINGPROC query_string;
  PFNEGLGETERRORPROC get_error;
  PFNEGLGETPLATFORMDISPLAYEXTPROC get_platform_display;
  PFNEGLINITIALIZEPROC initialize;
  PFNEGLTERMINATEPROC terminate;
  PFNEGLBINDAPIPROC bind_api;
  PFNEGLCHOOSECONFIGPROC choose_config;
  PFNEGLCREATECONTEXTPROC create_context;
  PFNEGLDESTROYCONTEXTPROC destroy_context;
  PFNEGLMAKECURRENTPROC make_current;
  EGLDeviceEXT devices[MAX_DEVICES];
  EGLint device_count;
} egl;

static bool load(fg_error *error) {
  if (egl.make_current) return true;
  const fg_symbol entry = {"eglGetProcAddress", &egl.get_proc};
  const fg_symbol symbols[] = {
      {"eglQueryString", &egl.query_string},
      {"eglGetError", &egl.get_error},
      {"eglGetPlatformDisplayEXT", &egl.get_platform_display},
      {"eglInitialize", &egl.initialize},
      {"eglTerminate", &egl.terminate},
      {"eglBindAPI", &egl.bind_api},
      {"eglChooseConfig", &egl.choose_config},
      {"eglCreateContext", &egl.create_context},
      {"eglDestroyContext", &egl.destroy_context},
      {"eglMakeCurrent", &egl.make_current},
  };
  if (!fg_dlopen_symbols("libEGL.so.1", &entry, 1, error) ||
      !fg_symbols_load(egl.get_proc, symbols, FG_COUNT(symbols), error))
    return false;

  // NVIDIA may advertise only the older name, which includes enumeration.
  const char *extensions = egl.query_string(EGL_NO_DISPLAY, EGL_EXTENSIONS);
  PFNEGLQUERYDEVICESEXTPROC query_devices =
      (PFNEGLQUERYDEVICESEXTPROC)egl.get_proc("eglQueryDevicesEXT");
  if (extensions && query_devices &&
      (strstr(extensions, "EGL_EXT_device_base") ||
       strstr(extensions, "EGL_EXT_device_enumeration")))
    query_devices(MAX_DEVICES, egl.devices, &egl.device_count);
  return true;
}

// Where EGL lists no device, Mesa's surfaceless platform stands in as the only one.
static int count_devices(fg_error *error) {
  if (!load(error)) return 0;
  return egl.device_count > 0 ? egl.device_count : 1;
}

static fg_device_listing describe_device(int device) {
  fg_device_listing listing = {0};
  PFNEGLQUERYDEVICESTRINGEXTPROC query =
      (PFNEGLQUERYDEVICESTRINGEXTPROC)egl.get_proc("eglQueryDeviceStringEXT");
  if (!query || device >= egl.device_count) return listing;
  const char *extensions = query(egl.devices[device], EGL_EXTENSIONS);
  if (!extensions) return listing;
  listing.software = strstr(extensions, "EGL_MESA_device_software") != NULL;
  if (!listing.software && strstr(extensions, "EGL_EXT_device_drm"))
    listing.drm_file = query(egl.devices[device], DRM_DEVICE_FILE);
  return listing;
}

static EGLContext create_context(EGLDisplay display) {
  const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                           EGL_NONE};
  EGLConfig config = NULL;
  EGLint configs = 0;
  if (!egl.bind_api(EGL_OPENGL_API)) return EGL_NO_CONTEXT;
  egl.choose_config(display, wanted, &config, 1, &configs);

  for (fg_context_request request = {0}; fg_next_context_request(&request);) {
    const EGLint attributes[] = {
        EGL_CONTEXT_MAJOR_VERSION,
        request.major,
        EGL_CONTEXT_MINOR_VERSION,
        request.minor,
        EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
        request.reports_resets ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY : EGL_NONE,
        EGL_LOSE_CONTEXT_ON_RESET,
        EGL_NONE,
    };
    EGLContext handle = egl.create_context(display, config, EGL_NO_CONTEXT, attributes);
    if (handle) return handle;
  }
  return EGL_NO_CONTEXT;
}

static void close_context(void *opened) {
  context *self = opened;
  if (self->handle) {
    egl.make_current(self->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    egl.destroy_context(self->display, self->handle);
  }
  if (self->display) egl.terminate(self->display);
  free(self);
}

// Returns what went wrong, or NULL.
static const char *connect(context *self, int device) {
  if (egl.device_count > 0)
    self->display = egl.get_platform_display(EGL_PLATFORM_DEVICE_EXT, egl.devices[device], NULL);
  else
    self->display =
        egl.get_platform_display(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
  if (!self->display) return "EGL found no driver";
  if (!egl.initialize(self->display, NULL, NULL)) return "EGL could not start the driver";
  self->handle = create_context(self->display);
  if (!self->handle) return "the driver has no OpenGL 3.3 core context";
  if (!egl.make_current(self->display, EGL_NO_SURFACE, EGL_NO_SURFACE, self->handle))
    return "the driver cannot render without a surface";
  return NULL;
}

static void *open_context(int device, fg_error *error) {
  if (!load(error)) return NULL;
  context *self = calloc(1, sizeof *self);
  if (!self) {
    fg_fail_memory(error);
    return NULL;
  }
  const char *problem = connect(self, device);
  if (!problem) return self;
  fg_fail(error, FG_UNAVAILABLE, "%s (EGL error 0x%04X)", problem, (unsigned)egl.get_error());
  close_context(self);
  return NULL;
}

static fg_proc get_proc(const char *name) {
  return egl.get_proc(name);
}

const fg_platform fg_platform_egl = {"egl",    count_devices, open_context,   close_context,
                                     get_proc, NULL,          describe_device};
