// The table of hooks, and the driver's functions behind them.
//
// A program reaches a hook in three ways: by linking to its name, through a GetProcAddress
// function, or through dlsym.
#pragma once

#include <stdatomic.h>
#include <stdint.h>

#include "base/symbols.h"
#include "hook_numbers.h"

#define FG_EXPORT __attribute__((visibility("default")))

typedef struct fg_hook {
  const char *name;
  fg_proc function;
  _Atomic(fg_proc) real;       // NULL until first needed
  _Atomic(fg_proc) equivalent; // the last function that was found to be its equal
  uint32_t groups;             // a bit for each counter that its time adds to
  bool tracks;                 // it does more than take the time
  bool has_rule;               // it does so at least in a run with draws or experiments
} fg_hook;

// Generated from calls.lua, and sorted by name.
extern fg_hook fg_hooks[FG_HOOK_COUNT];

// NULL if there is none.
fg_hook *fg_hook_find(const char *name);

// Never NULL. `caller` is an address in the code that called the hook.
fg_proc fg_hook_resolve(fg_hook *hook, const void *caller);

static inline fg_proc fg_hook_real(fg_hook *hook, const void *caller) {
  fg_proc real = atomic_load_explicit(&hook->real, memory_order_acquire);
  return real ? real : fg_hook_resolve(hook, caller);
}

// Inside a hook: the driver's function, by number, or by name and with its type.
#define FG_REAL_AT(number) fg_hook_real(&fg_hooks[number], __builtin_return_address(0))
#define FG_REAL(name) ((__typeof__(name) *)FG_REAL_AT(FG_HOOK_##name))

// What to give a program that has looked `name` up and would have got `found`.
fg_proc fg_hook_offer(const char *name, fg_proc found);

// The driver's function, if `loaded` is a hook.
fg_proc fg_hook_bypass(const char *name, fg_proc loaded);

// Looks `name` up, unhooked, in those of OpenGL's usual libraries that are loaded.
fg_proc fg_lookup_loaded(const char *name);

// Looks `name` up, unhooked, in the library that holds `sibling` and in those that it needs.
fg_proc fg_lookup_beside(fg_proc sibling, const char *name);
