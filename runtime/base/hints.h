// What the compiler cannot know about a hot path.
#pragma once

// Keeps a function out of its caller, whose usual path then has fewer registers to save.
#ifdef __GNUC__
#define FG_NOINLINE __attribute__((noinline))
#else
#define FG_NOINLINE
#endif
