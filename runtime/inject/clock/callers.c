#include "inject/clock/callers.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fnmatch.h>
#include <link.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "inject/clock/timeline.h"

// These compare the time with a device's or a server's, or read it as often as chance has it.
static const char *const KEEP_REAL_TIME[] = {
    "libframegate*", "*_dri.so",      "libgallium*",  "libGLX*",      "libEGL*",      "libGL.so*",
    "libglapi*",     "libgbm*",       "libdrm*",      "libLLVM*",     "libvulkan*",   "libVkLayer*",
    "libvk_*",       "amdvlk*",       "libnvidia*",   "libcuda.*",    "libmali*",     "libxcb*",
    "libX11*",       "libxshmfence*", "libwayland-*", "libdbus-1*",   "libasound*",   "libpulse*",
    "libpipewire*",  "libspa-*",      "libjack*",     "libjemalloc*", "libtcmalloc*",
};

typedef struct search {
  uintptr_t address;
  const char *file;
} search;

static int find_file(struct dl_phdr_info *object, size_t size, void *data) {
  (void)size;
  search *wanted = data;
  for (int i = 0; i < object->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
    uintptr_t offset = wanted->address - object->dlpi_addr - segment->p_vaddr;
    if (segment->p_type == PT_LOAD && offset < segment->p_memsz) wanted->file = object->dlpi_name;
  }
  return wanted->file != NULL;
}

typedef enum caller_kind { REAL, FIXED, WINE } caller_kind;

// Not by dladdr, whose lock is held while a library's constructor waits for its threads.
static caller_kind kind_of(uintptr_t address) {
  search found = {address, NULL};
  dl_iterate_phdr(find_file, &found);
  const char *slash = found.file ? strrchr(found.file, '/') : NULL;
  if (!slash) return FIXED;
  for (size_t i = 0; i < FG_COUNT(KEEP_REAL_TIME); i++)
    if (fnmatch(KEEP_REAL_TIME[i], slash + 1, 0) == 0) return REAL;
  return strcmp(slash + 1, "ntdll.so") == 0 ? WINE : FIXED;
}

// The function that gives a Windows program the time also gives Wine the deadlines that it sends to
// its server, which has the real clock. Wine calls it directly, and the program through a table.
static bool serves_windows_program(const void *caller) {
  enum { X86_DIRECT_CALL = 0xE8, X86_DIRECT_CALL_SIZE = 5 };
  void *stack[5];
  int depth = backtrace(stack, FG_COUNT(stack));
  for (int i = 0; i + 1 < depth; i++)
    if (stack[i] == caller)
      return ((const unsigned char *)stack[i + 1])[-X86_DIRECT_CALL_SIZE] != X86_DIRECT_CALL;
  return false;
}

bool fg_caller_is_fixed(const void *caller) {
  if (!fg_timeline_is_on()) return false;
  // Each holds an address, with its kind in two bits below it.
  static _Atomic uint64_t answers[1021];
  uint64_t address = (uintptr_t)caller;
  _Atomic uint64_t *slot = &answers[address % FG_COUNT(answers)];
  uint64_t answer = atomic_load_explicit(slot, memory_order_relaxed);
  if (answer >> 2 != address) {
    int error = errno;
    answer = address << 2 | kind_of(address);
    atomic_store_explicit(slot, answer, memory_order_relaxed);
    errno = error;
  }
  caller_kind kind = answer & 3;
  return kind == WINE ? serves_windows_program(caller) : kind == FIXED;
}

fg_proc fg_libc_find(_Atomic(fg_proc) *cache, const char *name) {
  union {
    fg_proc code;
    void *data;
  } found = {atomic_load_explicit(cache, memory_order_relaxed)};
  if (found.code) return found.code;
  // Before glibc 2.36, dlsym gives the version for condition variables of an older layout.
  if (strcmp(name, "pthread_cond_timedwait") == 0)
    found.data = dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2");
  if (!found.data) found.data = dlsym(RTLD_NEXT, name);
  if (!found.data) abort();
  atomic_store_explicit(cache, found.code, memory_order_relaxed);
  return found.code;
}
