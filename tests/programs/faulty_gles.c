// A layer to preload behind framegate's, with faults that no driver here produces:
//
//   DISJOINT_AT=N     the GPU's clock is disturbed at that swap
//   DISJOINT_AFTER=N  the same, just after the flag is next read
//   LOST_AT=N         from that swap on, queries write nothing
//
// It also prints each swap interval that reaches it. It finds the driver with RTLD_NEXT, and so
// would find itself if the hook for dlsym lost its caller.
#include <EGL/egl.h>
#include <GLES2/gl2.h>
#include <GLES2/gl2ext.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NEXT(name) (__extension__(__typeof__(name) *) dlsym(RTLD_NEXT, #name))

static long swaps;
static bool disjoint, lost;

static bool is_at(const char *name) {
  const char *text = getenv(name);
  return text && strtol(text, NULL, 10) == swaps;
}

EGLBoolean eglSwapBuffers(EGLDisplay dpy, EGLSurface surface) {
  swaps++;
  disjoint |= is_at("DISJOINT_AT");
  lost |= is_at("LOST_AT");
  return NEXT(eglSwapBuffers)(dpy, surface);
}

EGLBoolean eglSwapInterval(EGLDisplay dpy, EGLint interval) {
  printf("swap interval %d\n", interval);
  return NEXT(eglSwapInterval)(dpy, interval);
}

// The library that binds a context is the one that is asked for its functions.
EGLBoolean eglMakeCurrent(EGLDisplay dpy, EGLSurface draw, EGLSurface read, EGLContext ctx) {
  return NEXT(eglMakeCurrent)(dpy, draw, read, ctx);
}

EGLContext eglGetCurrentContext(void) {
  return NEXT(eglGetCurrentContext)();
}

static void get_integers(GLenum pname, GLint *data) {
  if (pname != GL_GPU_DISJOINT_EXT) {
    NEXT(glGetIntegerv)(pname, data);
    return;
  }
  static bool done;
  *data = disjoint;
  disjoint = !done && is_at("DISJOINT_AFTER");
  done |= disjoint;
}

void glGetIntegerv(GLenum pname, GLint *data) {
  get_integers(pname, data);
}

static void get_result(GLuint query, GLenum name, GLuint64 *result) {
  if (!lost)
    ((PFNGLGETQUERYOBJECTUI64VEXTPROC)NEXT(eglGetProcAddress)("glGetQueryObjectui64vEXT"))(
        query, name, result);
}

__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char *procname) {
  if (strcmp(procname, "glGetQueryObjectui64vEXT") == 0) return (void (*)(void))get_result;
  if (strcmp(procname, "glGetIntegerv") == 0) return (void (*)(void))get_integers;
  return NEXT(eglGetProcAddress)(procname);
}
