// The tree of section names. A path is a number: the same name under the same parent has the same
// one.
#pragma once

#include <stdint.h>
#include <string.h>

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

typedef struct fg_name_block fg_name_block;

// A parent's number is always below its children's.
typedef struct fg_paths {
  FG_ARRAY(fg_path) nodes;
  fg_name_block *names;
  uint32_t *buckets; // open addressing; 0 is empty, since the root is never looked up
  size_t bucket_count;
  uint32_t
      last_found; // frames mostly ask for their sections in the order that the first added them
} fg_paths;

bool fg_paths_init(fg_paths *paths);
void fg_paths_free(fg_paths *paths);

// Finds or adds a child. Fails on an empty name, and past the limits above.
bool fg_paths_child(fg_paths *paths, uint32_t parent, const char *name, size_t length,
                    uint32_t *child, fg_error *error);

// A short cut for a C string: the child if it is the one after `last_found`, and otherwise 0.
static inline uint32_t fg_paths_guess_child(fg_paths *paths, uint32_t parent, const char *name) {
  uint32_t next = paths->last_found + 1;
  if (next >= paths->nodes.count) return 0;
  const fg_path *node = &paths->nodes.items[next];
  if (node->parent != parent || strcmp(node->name, name) != 0) return 0;
  return paths->last_found = next;
}
