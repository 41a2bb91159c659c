// EXT_meshopt_compression, decoded by meshoptimizer, which is loaded when a model first needs it.
#pragma once

#include <stddef.h>

#include "base/error.h"

typedef struct fg_meshopt_view {
  const void *bytes;
  size_t size, count, stride;
  const char *mode, *filter; // as the extension names them
} fg_meshopt_view;

// Writes count * stride bytes, to memory that is aligned for floats. FG_UNAVAILABLE means that
// there is no meshoptimizer.
bool fg_meshopt_decode(const fg_meshopt_view *view, void *decoded, fg_error *error);
