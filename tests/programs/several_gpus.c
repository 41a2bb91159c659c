// A libEGL.so.1 that shows the real driver's surfaceless display as three devices: two cards that
// differ only in their UUIDs and DRM files, and a software renderer. Each display that is
// initialised adds its device's number to the file "opened" in the current folder.
//
//   GPUS_STUCK_ON=N  every display is on that device, whichever was asked for
//   GPUS_NO_UUID     the cards give none
//   GPUS_NVIDIA      their version is that of NVIDIA's driver
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEVICES = 3, SOFTWARE = 2, NUM_DEVICE_UUIDS = 0x9596, UUID_SIZE = 16 };

typedef void (*proc)(void);

static int numbers[DEVICES] = {0, 1, 2}, current;

static proc real(const char *name) {
  static PFNEGLGETPROCADDRESSPROC get_proc;
  if (!get_proc)
    get_proc = __extension__(PFNEGLGETPROCADDRESSPROC)
        dlsym(dlopen(REAL_EGL, RTLD_LAZY | RTLD_LOCAL), "eglGetProcAddress");
  return get_proc(name);
}

#define REAL(name) ((__typeof__(name) *)real(#name))

static EGLBoolean query_devices(EGLint room, EGLDeviceEXT *devices, EGLint *count) {
  for (*count = 0; *count < DEVICES && *count < room; ++*count)
    devices[*count] = &numbers[*count];
  return EGL_TRUE;
}

static const char *query_device_string(EGLDeviceEXT device, EGLint name) {
  int number = *(int *)device;
  if (name == EGL_EXTENSIONS)
    return number == SOFTWARE ? "EGL_MESA_device_software" : "EGL_EXT_device_drm";
  return number == 0 ? "/dev/dri/card0" : "/dev/dri/card1";
}

static EGLDisplay get_display(EGLenum platform, void *native, const void *attributes) {
  (void)attributes;
  const char *stuck = getenv("GPUS_STUCK_ON");
  current = platform == EGL_PLATFORM_DEVICE_EXT ? *(int *)native : 0;
  if (stuck) current = stuck[0] - '0';
  return REAL(eglGetPlatformDisplay)(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
}

static EGLBoolean initialize(EGLDisplay display, EGLint *major, EGLint *minor) {
  FILE *log = fopen("opened", "a");
  if (!log) abort();
  fprintf(log, "%d", current);
  fclose(log);
  return REAL(eglInitialize)(display, major, minor);
}

static const GLubyte *get_string(GLenum name) {
  if (current != SOFTWARE && name == GL_RENDERER) return (const GLubyte *)"Twin";
  if (current != SOFTWARE && name == GL_VERSION && getenv("GPUS_NVIDIA"))
    return (const GLubyte *)"4.5.0 NVIDIA 560.35.03";
  return ((PFNGLGETSTRINGPROC)real("glGetString"))(name);
}

static void get_integers(GLenum name, GLint *values) {
  ((PFNGLGETINTEGERVPROC)real("glGetIntegerv"))(name, values);
  if (name == NUM_DEVICE_UUIDS && getenv("GPUS_NO_UUID")) *values = 0;
}

static void get_uuid(GLenum name, GLuint index, GLubyte *uuid) {
  (void)name, (void)index;
  memset(uuid, 1 + current, UUID_SIZE);
}

proc eglGetProcAddress(const char *procname) {
  static const struct {
    const char *name;
    proc function;
  } own[] = {
      {"eglQueryDevicesEXT", (proc)query_devices},
      {"eglQueryDeviceStringEXT", (proc)query_device_string},
      {"eglGetPlatformDisplayEXT", (proc)get_display},
      {"eglInitialize", (proc)initialize},
      {"glGetString", (proc)get_string},
      {"glGetIntegerv", (proc)get_integers},
      {"glGetUnsignedBytei_vEXT", (proc)get_uuid},
  };
  for (size_t i = 0; i < sizeof own / sizeof *own; i++)
    if (strcmp(procname, own[i].name) == 0) return own[i].function;
  return real(procname);
}

// The rest is what egl_shell.c links to.

EGLDisplay eglGetDisplay(EGLNativeDisplayType display_id) {
  (void)display_id;
  return get_display(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
}

EGLDisplay eglGetPlatformDisplay(EGLenum platform, void *native_display,
                                 const EGLAttrib *attrib_list) {
  return get_display(platform, native_display, attrib_list);
}

EGLBoolean eglInitialize(EGLDisplay dpy, EGLint *major, EGLint *minor) {
  return initialize(dpy, major, minor);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the lists bring their own
#define FORWARD(result, name, parameters, arguments) \
  result name parameters {                           \
    return REAL(name) arguments;                     \
  }

// NOLINTEND(bugprone-macro-parentheses)

FORWARD(EGLBoolean, eglBindAPI, (EGLenum api), (api))
FORWARD(EGLBoolean, eglChooseConfig,
        (EGLDisplay dpy, const EGLint *attrib_list, EGLConfig *configs, EGLint config_size,
         EGLint *num_config),
        (dpy, attrib_list, configs, config_size, num_config))
FORWARD(EGLContext, eglCreateContext,
        (EGLDisplay dpy, EGLConfig config, EGLContext share_context, const EGLint *attrib_list),
        (dpy, config, share_context, attrib_list))
FORWARD(EGLSurface, eglCreatePbufferSurface,
        (EGLDisplay dpy, EGLConfig config, const EGLint *attrib_list), (dpy, config, attrib_list))
FORWARD(EGLBoolean, eglDestroyContext, (EGLDisplay dpy, EGLContext ctx), (dpy, ctx))
FORWARD(EGLBoolean, eglDestroySurface, (EGLDisplay dpy, EGLSurface surface), (dpy, surface))
FORWARD(EGLContext, eglGetCurrentContext, (void), ())
FORWARD(EGLint, eglGetError, (void), ())
FORWARD(EGLBoolean, eglMakeCurrent,
        (EGLDisplay dpy, EGLSurface draw, EGLSurface read, EGLContext ctx), (dpy, draw, read, ctx))
FORWARD(EGLBoolean, eglSwapBuffers, (EGLDisplay dpy, EGLSurface surface), (dpy, surface))
FORWARD(EGLBoolean, eglTerminate, (EGLDisplay dpy), (dpy))
