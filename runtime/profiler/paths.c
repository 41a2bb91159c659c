#include "profiler/paths.h"

#include <stdlib.h>
#include <string.h>

#include "base/hints.h"

// FNV-1a, seeded with the parent.
static size_t hash(uint32_t parent, const char *name, size_t length) {
  uint32_t value = (2166136261U ^ parent) * 16777619U;
  for (size_t i = 0; i < length; i++)
    value = (value ^ (unsigned char)name[i]) * 16777619U;
  return value;
}

static bool is_child(const fg_path *node, uint32_t parent, const char *name, size_t length) {
  return node->parent == parent && node->length == length && !memcmp(node->name, name, length);
}

static uint32_t *find_bucket(const fg_paths *paths, uint32_t parent, const char *name,
                             size_t length) {
  size_t mask = paths->bucket_count - 1;
  for (size_t i = hash(parent, name, length) & mask;; i = (i + 1) & mask) {
    uint32_t *bucket = &paths->buckets[i];
    if (!*bucket) return bucket;
    if (is_child(&paths->nodes.items[*bucket], parent, name, length)) return bucket;
  }
}

static bool rehash(fg_paths *paths, size_t bucket_count) {
  uint32_t *buckets = calloc(bucket_count, sizeof *buckets);
  if (!buckets) return false;
  free(paths->buckets);
  paths->buckets = buckets;
  paths->bucket_count = bucket_count;
  for (uint32_t i = 1; i < paths->nodes.count; i++) {
    const fg_path *node = &paths->nodes.items[i];
    *find_bucket(paths, node->parent, node->name, node->length) = i;
  }
  return true;
}

// Names share blocks, which never move. A driver allocates a query at its first use, in the same
// frame as the names. An allocation for each name would space its queries unevenly, and the CPU
// would prefetch them less well in every later frame.
struct fg_name_block {
  fg_name_block *previous;
  size_t used;
  char text[4096];
};

static char *copy_name(fg_paths *paths, const char *name, size_t length) {
  fg_name_block *block = paths->names;
  if (!block || length >= sizeof block->text - block->used) {
    block = calloc(1, sizeof *block);
    if (!block) return NULL;
    block->previous = paths->names;
    paths->names = block;
  }
  char *copy = memcpy(&block->text[block->used], name, length);
  block->used += length + 1;
  return copy;
}

static bool append(fg_paths *paths, uint32_t parent, uint32_t depth, const char *name,
                   size_t length) {
  char *copy = copy_name(paths, name, length);
  return copy && FG_PUSH(paths->nodes, (fg_path){copy, (uint32_t)length, parent, depth});
}

bool fg_paths_init(fg_paths *paths) {
  *paths = (fg_paths){0};
  return rehash(paths, 64) && append(paths, FG_ROOT_PATH, 0, "frame", strlen("frame"));
}

void fg_paths_free(fg_paths *paths) {
  for (fg_name_block *previous, *block = paths->names; block; block = previous) {
    previous = block->previous;
    free(block);
  }
  free(paths->nodes.items);
  free(paths->buckets);
  *paths = (fg_paths){0};
}

FG_NOINLINE static bool find_or_add(fg_paths *paths, uint32_t parent, const char *name,
                                    size_t length, uint32_t *child, fg_error *error) {
  if (length == 0 || length > FG_MAX_SECTION_NAME)
    return fg_fail(error, FG_INVALID, "a section name must have 1 to %d bytes, not %zu",
                   FG_MAX_SECTION_NAME, length);
  *child = *find_bucket(paths, parent, name, length);
  paths->last_found = *child;
  if (*child) return true;

  uint32_t depth = paths->nodes.items[parent].depth + 1;
  if (memchr(name, 0, length))
    return fg_fail(error, FG_INVALID, "a section name cannot hold a zero byte");
  if (depth > FG_MAX_SECTION_DEPTH)
    return fg_fail(error, FG_INVALID, "sections nest deeper than the limit of %d",
                   FG_MAX_SECTION_DEPTH);
  if (paths->nodes.count > FG_MAX_PATHS)
    return fg_fail(error, FG_INVALID,
                   "more than the limit of %d different sections; does a name change every frame? "
                   "For a program, passes = { NAME = { label = \"Frame *\" } } merges such names",
                   FG_MAX_PATHS);
  if (paths->nodes.count * 2 > paths->bucket_count && !rehash(paths, paths->bucket_count * 2))
    return fg_fail_memory(error);
  if (!append(paths, parent, depth, name, length)) return fg_fail_memory(error);
  *child = (uint32_t)paths->nodes.count - 1;
  *find_bucket(paths, parent, name, length) = *child;
  return true;
}

bool fg_paths_child(fg_paths *paths, uint32_t parent, const char *name, size_t length,
                    uint32_t *child, fg_error *error) {
  uint32_t next = paths->last_found + 1;
  if (next >= paths->nodes.count || !is_child(&paths->nodes.items[next], parent, name, length))
    return find_or_add(paths, parent, name, length, child, error);
  *child = paths->last_found = next;
  return true;
}
