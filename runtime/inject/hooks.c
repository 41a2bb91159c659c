#include "inject/hooks.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "inject/settings.h"

typedef void *(*dlsym_function)(void *, const char *);

// ISO C has no cast between the two.
typedef union address {
  void *data;
  fg_proc code;
  dlsym_function lookup;
} address;

// A sanitizer calls dlsym while it starts, before instrumented code can run.
#define UNSANITIZED __attribute__((no_sanitize("address", "undefined")))

// dlsym's version is that of the C library when it came to this architecture, or last moved.
UNSANITIZED static dlsym_function real_dlsym(void) {
  static const char *const versions[] = {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17", "GLIBC_2.27",
                                         "GLIBC_2.4",  "GLIBC_2.3",   "GLIBC_2.0"};
  static _Atomic(dlsym_function) known;
  dlsym_function found = atomic_load_explicit(&known, memory_order_relaxed);
  for (size_t i = 0; !found && i < FG_COUNT(versions); i++)
    found = (address){dlvsym(RTLD_NEXT, "dlsym", versions[i])}.lookup;
  if (!found) abort();
  atomic_store_explicit(&known, found, memory_order_relaxed);
  return found;
}

static int compare_name(const void *name, const void *hook) {
  return strcmp(name, ((const fg_hook *)hook)->name);
}

fg_hook *fg_hook_find(const char *name) {
  return bsearch(name, fg_hooks, FG_HOOK_COUNT, sizeof *fg_hooks, compare_name);
}

static const char *file_of(const void *inside) {
  Dl_info info;
  return dladdr(inside, &info) ? info.dli_fname : NULL;
}

static bool is_ours(const void *inside) {
  return file_of(inside) == file_of(fg_hooks);
}

// Only in a library that is loaded already.
static void *lookup_in(const char *file, const char *name) {
  void *library = file ? dlopen(file, RTLD_LAZY | RTLD_NOLOAD) : NULL;
  void *found = library ? real_dlsym()(library, name) : NULL;
  if (library) dlclose(library);
  dlerror(); // the program's next call to it should not be about us
  return found && !is_ours(found) ? found : NULL;
}

fg_proc fg_lookup_beside(fg_proc sibling, const char *name) {
  return (address){lookup_in(file_of((address){.code = sibling}.data), name)}.code;
}

// What `name` would have meant to the caller without this library. A plug-in can have libraries
// that the rest of the process does not see.
static void *next_definition(const char *name, const void *caller) {
  void *found = real_dlsym()(RTLD_NEXT, name);
  dlerror();
  if (found || !caller) return found;
  return lookup_in(file_of(caller), name);
}

// The first function to be offered stays, and so its library must.
static fg_proc set_real(fg_hook *hook, void *found) {
  fg_settings_get(); // a script's groups are in place before any hook has a function to call
  const char *file = file_of(found);
  if (file) dlopen(file, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  dlerror();
  fg_proc earlier = NULL, offered = (address){found}.code;
  return atomic_compare_exchange_strong(&hook->real, &earlier, offered) ? offered : earlier;
}

// For a program whose weak reference found a hook, and that calls what no library defines.
static intptr_t do_nothing(void) {
  return 0;
}

fg_proc fg_lookup_loaded(const char *name) {
  static const char *const usual[] = {"libGL.so.1", "libOpenGL.so.0", "libGLESv2.so.2",
                                      "libGLX.so.0", "libEGL.so.1"};
  address found = {NULL};
  for (size_t i = 0; !found.data && i < FG_COUNT(usual); i++)
    found.data = lookup_in(usual[i], name);
  return found.code;
}

fg_proc fg_hook_resolve(fg_hook *hook, const void *caller) {
  void *found = next_definition(hook->name, caller);
  // After a tail call, the caller's address is not that of the library that linked to the name.
  if (!found) found = (address){.code = fg_lookup_loaded(hook->name)}.data;
  return found ? set_real(hook, found) : (fg_proc)do_nothing;
}

// For one of GLVND's libraries, an address in the dispatcher that it leads to.
static void *dispatcher_of(const char *file) {
  static const char *const fronts[] = {"/libGL.so",     "/libGLX.so", "/libOpenGL.so",
                                       "/libGLESv2.so", "/libEGL.so", "/libGLdispatch.so"};
  for (size_t i = 0; i < FG_COUNT(fronts); i++)
    if (strstr(file, fronts[i])) return lookup_in(file, "__glDispatchInit");
  return NULL;
}

static bool share_a_folder(const char *file_a, const char *file_b) {
  const char *name_a = strrchr(file_a, '/'), *name_b = strrchr(file_b, '/');
  return name_a && name_b && name_a - file_a == name_b - file_b &&
         strncmp(file_a, file_b, (size_t)(name_a - file_a)) == 0;
}

// libGL, libOpenGL and libGLESv2 each have a stub for a call, and all lead to the same place. A
// library from elsewhere, such as ANGLE or a tracer, has another function under the same name.
static bool are_equivalent(void *a, void *b) {
  const char *file_a = file_of(a), *file_b = file_of(b);
  if (!file_a || !file_b) return false;
  if (share_a_folder(file_a, file_b)) return true;
  // A program may bring some of GLVND's libraries, and take the others from the system.
  void *dispatcher = dispatcher_of(file_a);
  return dispatcher && dispatcher == dispatcher_of(file_b);
}

fg_proc fg_hook_offer(const char *name, fg_proc found) {
  fg_hook *hook = found && name ? fg_hook_find(name) : NULL;
  if (!hook || found == hook->function) return found;
  fg_settings_get();
  if (!hook->tracks && !hook->groups) return found;
  void *offered = (address){.code = found}.data;
  fg_proc real = atomic_load(&hook->real);
  if (!real) {
    void *linked = next_definition(name, NULL);
    real = set_real(hook, linked ? linked : offered);
  }
  if (found == real || found == hook->equivalent) return hook->function;
  // A stub that the dispatcher made at run time lies in no file.
  if (file_of(offered) && !are_equivalent((address){.code = real}.data, offered)) return found;
  hook->equivalent = found;
  return hook->function;
}

fg_proc fg_hook_bypass(const char *name, fg_proc loaded) {
  fg_hook *hook = fg_hook_find(name);
  return hook && loaded == hook->function ? fg_hook_real(hook, NULL) : loaded;
}

__attribute__((noinline)) static void *look_up_hooked(void *handle, const fg_hook *hook,
                                                      const void *caller) {
  address found = {real_dlsym()(handle, hook->name)};
  if (!found.data) return NULL;
  if (found.code == hook->function) found.data = next_definition(hook->name, caller);
  if (!found.data) {
    void *volatile none = real_dlsym()(RTLD_NEXT, hook->name); // for dlerror; not a tail call
    return none;
  }
  return (address){.code = fg_hook_offer(hook->name, found.code)}.data;
}

// The real one takes its caller from the return address, for RTLD_NEXT and RTLD_DEFAULT, so it must
// be reached by a tail call. Sanitizers come here before libc's string functions work.
UNSANITIZED FG_EXPORT void *dlsym(void *restrict handle, const char *restrict name) {
  const char *rest = name + (name[0] == 'e');
  bool is_gl_or_egl = rest[0] == 'g' && rest[1] == 'l' && rest[2] <= 'Z'; // not glob
  const fg_hook *hook = is_gl_or_egl && handle != RTLD_NEXT ? fg_hook_find(name) : NULL;
  if (hook) return look_up_hooked(handle, hook, __builtin_return_address(0));
  return real_dlsym()(handle, name);
}
