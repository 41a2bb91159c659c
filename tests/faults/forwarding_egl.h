// The body of a libEGL.so.1 that forwards to the real one, with hooks in place of some functions.
// The library that links it defines the two names at the end.
#pragma once

#include <glad/gl.h>

typedef struct forwarding_hook {
  const char *name;
  void *real;           // a function pointer, which gets the driver's function
  GLADapiproc function; // what callers get; NULL leaves them the driver's
} forwarding_hook;

// Loads the real library and fills in every hook's `real`, once. Each EGL function does so first.
void forwarding_load(void);

extern const forwarding_hook FORWARDING_HOOKS[]; // ends with one that has no name
void forwarding_set_up(void);                    // called once, before the real library is loaded
