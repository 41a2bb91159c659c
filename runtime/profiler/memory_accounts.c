#include "profiler/memory_accounts.h"

#include <stdlib.h>
#include <string.h>

bool fg_memory_init(fg_memory_accounts *memory) {
  return fg_paths_init(&memory->names) && FG_PUSH(memory->accounts, (fg_account){0});
}

void fg_memory_free(fg_memory_accounts *memory) {
  fg_paths_free(&memory->names);
  free(memory->accounts.items);
}

// Moves `account` down to its child of that name, if there can be one.
static bool descend(fg_memory_accounts *memory, uint32_t *account, const char *name) {
  fg_error error;
  uint32_t child;
  if (!FG_RESERVE(memory->accounts, memory->accounts.count + 1)) return false;
  if (!fg_paths_child(&memory->names, *account, name, strlen(name), &child, &error))
    return error.status != FG_NO_MEMORY;
  if (child == memory->accounts.count)
    memory->accounts.items[memory->accounts.count++] = (fg_account){0};
  *account = child;
  return true;
}

bool fg_memory_charge(fg_memory_accounts *memory, const char *kind, const char *label, size_t bytes,
                      uint32_t *account) {
  *account = FG_ROOT_PATH;
  if (!descend(memory, account, kind)) return false;
  if (*account != FG_ROOT_PATH && !descend(memory, account, label)) return false;
  for (uint32_t at = *account;; at = memory->names.nodes.items[at].parent) {
    fg_account *charged = &memory->accounts.items[at];
    charged->resources++;
    charged->bytes += bytes;
    if (charged->bytes > charged->peak) charged->peak = charged->bytes;
    if (at != FG_ROOT_PATH) continue;
    if (charged->bytes > memory->recent_peak) memory->recent_peak = charged->bytes;
    return true;
  }
}

void fg_memory_refund(fg_memory_accounts *memory, uint32_t account, size_t bytes) {
  for (uint32_t at = account;; at = memory->names.nodes.items[at].parent) {
    memory->accounts.items[at].resources--;
    memory->accounts.items[at].bytes -= bytes;
    if (at == FG_ROOT_PATH) return;
  }
}
