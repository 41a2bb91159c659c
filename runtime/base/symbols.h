// Shared libraries loaded on demand, so that a missing one costs only the feature that needs it.
#pragma once

#include <stddef.h>

#include "base/error.h"

typedef void (*fg_proc)(void);
typedef fg_proc (*fg_get_proc)(const char *name);

// For a list of functions: a member of a table of pointers, and the entry that fills it.
#define FG_SYMBOL_MEMBER(name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses)
#define FG_SYMBOL_ENTRY(table, name) {#name, &(table).name},

typedef struct fg_symbol {
  const char *name;
  void *pointer; // the address of a function pointer
} fg_symbol;

// Loads `file` for the life of the process and fills every symbol.
bool fg_dlopen_symbols(const char *file, const fg_symbol *symbols, size_t count, fg_error *error);

// Fills symbols through a driver's own loader.
bool fg_symbols_load(fg_get_proc get_proc, const fg_symbol *symbols, size_t count, fg_error *error);
