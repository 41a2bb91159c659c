// Preloaded into glmark2, which asks for X events once a frame. There it waits for a byte from the
// pipe $TURNS.go, and writes to $TURNS.took how many nanoseconds the last frame took. It hooks
// nothing that a profiler or a tracer does, so their time is all inside.
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"

static int open_pipe(const char *suffix, int flags) {
  char path[4096];
  snprintf(path, sizeof path, "%s.%s", getenv("TURNS"), suffix);
  return open(path, flags);
}

int XPending(void *display) {
  static union {
    void *data;
    int (*code)(void *);
  } real;
  static int go, took;
  static uint64_t began;
  uint64_t ended = fg_now();
  if (!real.data) {
    real.data = dlsym(RTLD_NEXT, "XPending");
    go = open_pipe("go", O_RDONLY);
    took = open_pipe("took", O_WRONLY);
  }
  dprintf(took, "%llu\n", (unsigned long long)(began ? ended - began : 0));
  char byte;
  if (read(go, &byte, 1) != 1) _exit(1);
  began = fg_now();
  return real.code(display);
}
