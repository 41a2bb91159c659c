// Apart from symbols.c, so that what never loads a library need not link dlopen.
#include "base/symbols.h"

#include <dlfcn.h>
#include <string.h>

bool fg_dlopen_symbols(const char *file, const fg_symbol *symbols, size_t count, fg_error *error) {
  void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
  if (!library) return fg_fail(error, FG_UNAVAILABLE, "%s", dlerror());
  for (size_t i = 0; i < count; i++) {
    void *address = dlsym(library, symbols[i].name);
    if (!address) return fg_fail(error, FG_UNAVAILABLE, "%s lacks %s", file, symbols[i].name);
    memcpy(symbols[i].pointer, &address, sizeof address);
  }
  return true;
}
