// Lua's allocator. It counts memory, so that a runaway script ends in an error and not in a
// swapping runner. It also keeps small freed blocks for reuse: each draw makes and drops a few
// tables, and the collector frees them by the thousand, which is far more than malloc keeps at
// hand.
#include "base/hints.h"
#include "host.h"

#ifdef FG_SANITIZE
static const size_t MOST_SPARE_BYTES = 0; // a spare block would hide a use after it was freed
#else
static const size_t MOST_SPARE_BYTES = 1 << 20; // of each size
#endif

// Tables and closures come in whole words.
static bool is_kept(size_t size) {
  return size % sizeof(void *) == 0 && size <= FGL_SPARE_WORDS * sizeof(void *);
}

// Not inlined, so that reusing a block saves no registers.
FG_NOINLINE static void *reallocate(fgl_memory *memory, void *block, size_t held, size_t size) {
  void *moved = memory->allocate(memory->context, block, held, size);
  if (moved || size == 0) memory->used += size - held;
  return moved;
}

static void *release(fgl_memory *memory, void *block, size_t size) {
  if (!is_kept(size)) return reallocate(memory, block, size, 0);
  fgl_spare_blocks *spares = &memory->spares[size / sizeof(void *)];
  if (spares->bytes >= MOST_SPARE_BYTES) return reallocate(memory, block, size, 0);
  *(void **)block = spares->first;
  spares->first = block;
  spares->bytes += size;
  memory->used -= size;
  return NULL;
}

static void *acquire(fgl_memory *memory, size_t size) {
  if (!is_kept(size)) return reallocate(memory, NULL, 0, size);
  fgl_spare_blocks *spares = &memory->spares[size / sizeof(void *)];
  if (!spares->first) return reallocate(memory, NULL, 0, size);
  void **block = spares->first;
  spares->first = *block;
  __builtin_prefetch(*block, 1);
  spares->bytes -= size;
  memory->used += size;
  return block;
}

static void *allocate(void *self, void *block, size_t old_size, size_t size) {
  fgl_memory *memory = self;
  if (size == 0) return block ? release(memory, block, old_size) : NULL;
  size_t held = block ? old_size : 0; // for a new block, Lua passes its type instead
  size_t room = memory->limit > memory->used ? memory->limit - memory->used : 0;
  if (memory->limit && size > held && size - held > room) return NULL;
  return block ? reallocate(memory, block, held, size) : acquire(memory, size);
}

void fgl_use_allocator(lua_State *L, fgl_memory *memory) {
  memory->allocate = lua_getallocf(L, &memory->context);
  memory->used = (size_t)lua_gc(L, LUA_GCCOUNT) * 1024 + (size_t)lua_gc(L, LUA_GCCOUNTB);
  lua_setallocf(L, allocate, memory);
}
