#include <string.h>

#include "base/symbols.h"

bool fg_symbols_load(fg_get_proc get_proc, const fg_symbol *symbols, size_t count,
                     fg_error *error) {
  for (size_t i = 0; i < count; i++) {
    fg_proc address = get_proc(symbols[i].name);
    if (!address) return fg_fail(error, FG_UNAVAILABLE, "the driver lacks %s", symbols[i].name);
    memcpy(symbols[i].pointer, &address, sizeof address);
  }
  return true;
}
