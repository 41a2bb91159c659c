// Who gets the fixed clock, and libc's functions behind the hooks.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

#include "base/symbols.h"

#define FG_CLOCK_HOOK __attribute__((visibility("default")))

// Whether the code at this address gets the fixed clock. Drivers keep the real one, and so do
// processes that draw no frames.
bool fg_caller_is_fixed(const void *caller);
// Inside a hook.
#define FG_IS_FIXED() fg_caller_is_fixed(__builtin_return_address(0))

fg_proc fg_libc_find(_Atomic(fg_proc) *cache, const char *name);
// The function that a hook hides, with its type.
#define FG_LIBC(name)                                \
  __extension__({                                    \
    static _Atomic(fg_proc) cache;                   \
    (__typeof__(name) *)fg_libc_find(&cache, #name); \
  })
