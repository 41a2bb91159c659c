#include "inject/id_map.h"

#include <stdlib.h>

static size_t home_of(const fg_id_map *map, uint64_t key) {
  return (size_t)(key * 0x9E3779B97F4A7C15U >> 32) & (map->capacity - 1);
}

// The key's slot, or the free one where it would go.
static struct fg_id_slot *find(const fg_id_map *map, uint64_t key) {
  size_t at = home_of(map, key);
  while (map->slots[at].value && map->slots[at].key != key)
    at = (at + 1) & (map->capacity - 1);
  return &map->slots[at];
}

void *fg_id_map_get(const fg_id_map *map, uint64_t key) {
  return map->capacity ? find(map, key)->value : NULL;
}

static bool grow(fg_id_map *map) {
  fg_id_map larger = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 16};
  larger.slots = calloc(larger.capacity, sizeof *larger.slots);
  if (!larger.slots) return false;
  for (size_t i = 0; i < map->capacity; i++)
    if (map->slots[i].value) *find(&larger, map->slots[i].key) = map->slots[i];
  free(map->slots);
  *map = larger;
  return true;
}

bool fg_id_map_add(fg_id_map *map, uint64_t key, void *value) {
  if (2 * map->count >= map->capacity && !grow(map)) return false;
  *find(map, key) = (struct fg_id_slot){key, value};
  map->count++;
  return true;
}

void *fg_id_map_remove(fg_id_map *map, uint64_t key) {
  void *value = fg_id_map_get(map, key);
  if (!value) return NULL;
  size_t mask = map->capacity - 1, at = (size_t)(find(map, key) - map->slots);
  map->slots[at].value = NULL;
  map->count--;
  // The entries after it may have been pushed past this slot.
  for (at = (at + 1) & mask; map->slots[at].value; at = (at + 1) & mask) {
    struct fg_id_slot moved = map->slots[at];
    map->slots[at].value = NULL;
    *find(map, moved.key) = moved;
  }
  return value;
}

void fg_id_map_free(fg_id_map *map, void (*release)(void *value)) {
  for (size_t i = 0; i < map->capacity; i++)
    if (map->slots[i].value) release(map->slots[i].value);
  free(map->slots);
  *map = (fg_id_map){0};
}
