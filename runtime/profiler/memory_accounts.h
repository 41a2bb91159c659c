// Exact accounting of the bytes in live resources, by kind and by label.
#pragma once

#include "profiler/paths.h"

typedef struct fg_account {
  size_t bytes, peak, resources;
} fg_account;

// The accounts form a tree of names: the total, under it the kinds, and under each its labels.
typedef struct fg_memory_accounts {
  fg_paths names;
  FG_ARRAY(fg_account) accounts;
  size_t recent_peak; // the highest total since its owner last reset it
} fg_memory_accounts;

bool fg_memory_init(fg_memory_accounts *memory);
void fg_memory_free(fg_memory_accounts *memory);

// Gives the account to refund. Past the limit on names, a new label counts in its kind alone.
bool fg_memory_charge(fg_memory_accounts *memory, const char *kind, const char *label, size_t bytes,
                      uint32_t *account);
void fg_memory_refund(fg_memory_accounts *memory, uint32_t account, size_t bytes);
