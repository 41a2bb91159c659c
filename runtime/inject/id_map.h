// A hash table from numbers to pointers. It owns none of them.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Zero is the empty map.
typedef struct fg_id_map {
  struct fg_id_slot {
    uint64_t key;
    void *value; // NULL in a free slot
  } * slots;
  size_t count, capacity;
} fg_id_map;

// NULL if the key has no value.
void *fg_id_map_get(const fg_id_map *map, uint64_t key);
// The key must have none yet. False if memory runs out.
bool fg_id_map_add(fg_id_map *map, uint64_t key, void *value);
// Returns the value that the key had.
void *fg_id_map_remove(fg_id_map *map, uint64_t key);
// Gives each value to `release`, and leaves the map empty.
void fg_id_map_free(fg_id_map *map, void (*release)(void *value));
