// The tree of section names. A path is a number: the same name under the same parent has the same
// one.
#pragma once

#include <stdint.h>

#include "base/array.h"
#include "base/error.h"

enum {
  FG_ROOT_PATH = 0, // "frame"
  FG_MAX_SECTION_NAME = 255,
  FG_MAX_SECTION_DEPTH = 64, // below the root
  FG_MAX_PATHS = 50000,
  FG_MAX_ENTRIES = 100000, // into sections, in one frame
};

typedef struct fg_path {
  char *name;
  uint32_t length, parent, depth;
} fg_path;

// A parent's number is always below its children's.
typedef struct fg_paths {
  FG_ARRAY(fg_path) nodes;
  uint32_t *buckets; // open addressing; 0 is empty, since the root is never looked up
  size_t bucket_count;
  uint32_t last_found;
} fg_paths;

bool fg_paths_init(fg_paths *paths);
void fg_paths_free(fg_paths *paths);

// Finds or adds a child. Fails on an empty name, and past the limits above.
bool fg_paths_child(fg_paths *paths, uint32_t parent, const char *name, size_t length,
                    uint32_t *child, fg_error *error);
