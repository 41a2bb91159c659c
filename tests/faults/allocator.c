// Preloaded, this watches the allocations that the executable's own code makes, and not those of
// Lua or the driver. While $ALLOCATION_LOG is set, it appends a character for each to that file:
// + a new block, = a grown one, - a freed one, and ! the one that $FAIL_ALLOCATION had it fail,
// which is counted from the start of the file. $UNWATCHED_CODE is the offset and the size, in
// hexadecimal, of a function of the executable that is not its own.
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_LIVE = 4096 };

static uintptr_t load_address, code_start, code_end;
static void *live[MOST_LIVE];
static int places_used; // every free searches these
static long made;

static int find_code(struct dl_phdr_info *executable, size_t size, void *unused) {
  (void)size, (void)unused;
  load_address = executable->dlpi_addr;
  for (int i = 0; i < executable->dlpi_phnum; i++)
    if (executable->dlpi_phdr[i].p_type == PT_LOAD && (executable->dlpi_phdr[i].p_flags & PF_X)) {
      code_start = executable->dlpi_addr + executable->dlpi_phdr[i].p_vaddr;
      code_end = code_start + executable->dlpi_phdr[i].p_memsz;
    }
  return 1; // it comes first
}

__attribute__((constructor)) static void start(void) {
  dl_iterate_phdr(find_code, NULL);
}

static bool is_unwatched(uintptr_t caller) {
  char *text = getenv("UNWATCHED_CODE");
  if (!text) return false;
  uintptr_t first = load_address + strtoul(text, &text, 16);
  return caller >= first && caller < first + strtoul(text, NULL, 16);
}

static bool watched(const void *caller) {
  return (uintptr_t)caller >= code_start && (uintptr_t)caller < code_end &&
         getenv("ALLOCATION_LOG") && !is_unwatched((uintptr_t)caller);
}

static void note(char event) {
  const char *path = getenv("ALLOCATION_LOG");
  int log = path ? open(path, O_WRONLY | O_APPEND) : -1;
  if (log < 0) return;
  if (lseek(log, 0, SEEK_END) == 0) made = 0;
  if (event && write(log, &event, 1) != 1) abort();
  close(log);
}

static bool must_fail(void) {
  const char *wanted = getenv("FAIL_ALLOCATION");
  note(0);
  if (!wanted || ++made != strtol(wanted, NULL, 10)) return false;
  note('!');
  return true;
}

// Puts `to` in the place of `from`, which is NULL for a free place.
static bool replace(const void *from, void *to) {
  for (int i = 0; i <= places_used && i < MOST_LIVE; i++)
    if (live[i] == from) {
      live[i] = to;
      places_used += i == places_used;
      return true;
    }
  return false;
}

static void *track(const void *old, void *block) {
  if (replace(old, block) || old) note(old ? '=' : '+');
  return block;
}

#define REAL(name)               \
  static __typeof__(name) *real; \
  if (!real) *(void **)&real = dlsym(RTLD_NEXT, #name)

void *malloc(size_t size) {
  REAL(malloc);
  if (!watched(__builtin_return_address(0))) return real(size);
  return must_fail() ? NULL : track(NULL, real(size));
}

void *calloc(size_t nmemb, size_t size) {
  REAL(calloc);
  if (!watched(__builtin_return_address(0))) return real(nmemb, size);
  return must_fail() ? NULL : track(NULL, real(nmemb, size));
}

void *realloc(void *ptr, size_t size) {
  REAL(realloc);
  if (!watched(__builtin_return_address(0))) return real(ptr, size);
  return must_fail() ? NULL : track(ptr, real(ptr, size));
}

// The caller is not checked: a function that ends in free returns to its own caller.
void free(void *ptr) {
  // dlsym frees the last error's text, and so comes back here.
  static _Thread_local volatile bool finding __attribute__((tls_model("initial-exec")));
  if (finding) return;
  finding = true;
  REAL(free);
  finding = false;
  if (ptr && gettid() == getpid() && getenv("ALLOCATION_LOG") && replace(ptr, NULL)) note('-');
  real(ptr);
}

typedef void *lua_allocator(void *context, void *block, size_t old_size, size_t size);

static void *allocate_for_lua(void *context, void *block, size_t old_size, size_t size) {
  (void)context, (void)old_size;
  REAL(realloc);
  return block || size ? real(block, size) : NULL;
}

// Lua's own allocator ends in a jump to realloc, which would seem to come from the executable.
lua_allocator *lua_getallocf(void *state, void **context) {
  (void)state, (void)context;
  return allocate_for_lua;
}
