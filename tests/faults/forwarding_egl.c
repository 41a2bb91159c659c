#include "forwarding_egl.h"

#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// What the tests' programs that link libEGL call. eglSwapBuffers is left to a hook.
#define EGL_CALLS(X)         \
  X(eglBindAPI)              \
  X(eglChooseConfig)         \
  X(eglCreateContext)        \
  X(eglCreatePbufferSurface) \
  X(eglCreateWindowSurface)  \
  X(eglDestroyContext)       \
  X(eglDestroySurface)       \
  X(eglGetConfigAttrib)      \
  X(eglGetCurrentContext)    \
  X(eglGetCurrentDisplay)    \
  X(eglGetCurrentSurface)    \
  X(eglGetDisplay)           \
  X(eglGetError)             \
  X(eglGetPlatformDisplay)   \
  X(eglInitialize)           \
  X(eglMakeCurrent)          \
  X(eglQueryString)          \
  X(eglQuerySurface)         \
  X(eglReleaseThread)        \
  X(eglSwapInterval)         \
  X(eglTerminate)

// Each takes at most five integers or pointers, which go in registers, so one type serves all.
typedef intptr_t egl_call(intptr_t, intptr_t, intptr_t, intptr_t, intptr_t);

static void *library;
static GLADloadfunc get_proc;

// Not by dlsym: framegate's preloaded library answers that with its hooks, which lead back here.
static void *real_symbol(const char *name) {
  void *(*look_up)(void *, const char *) = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
  return (look_up ? look_up : dlsym)(library, name);
}

void forwarding_load(void) {
  if (library) return;
  forwarding_set_up();
  library = dlopen(REAL_EGL, RTLD_LAZY | RTLD_LOCAL);
  if (!library) abort();
  get_proc = (GLADloadfunc)real_symbol("eglGetProcAddress");
  for (const forwarding_hook *hook = FORWARDING_HOOKS; hook->name; hook++) {
    void *address = hook->name[0] == 'e' ? real_symbol(hook->name) : (void *)get_proc(hook->name);
    memcpy(hook->real, &address, sizeof address);
  }
}

#define FORWARD(name)                                                         \
  intptr_t name(intptr_t a, intptr_t b, intptr_t c, intptr_t d, intptr_t e) { \
    static egl_call *real;                                                    \
    forwarding_load();                                                        \
    if (!real) real = (egl_call *)real_symbol(#name);                         \
    return real(a, b, c, d, e);                                               \
  }
EGL_CALLS(FORWARD)

GLADapiproc eglGetProcAddress(const char *name) {
  forwarding_load();
#define OFFER(call) \
  if (strcmp(name, #call) == 0) return (GLADapiproc)(call);
  EGL_CALLS(OFFER)
  for (const forwarding_hook *hook = FORWARDING_HOOKS; hook->name; hook++)
    if (hook->function && strcmp(name, hook->name) == 0) return hook->function;
  return get_proc(name);
}
