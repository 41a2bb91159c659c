// Preloaded into a program that asks for X events once a frame, with the call that $TURNS_AT names.
// There it waits for a byte from the pipe $TURNS.go, and writes to $TURNS.took how many nanoseconds
// the last frame took. It hooks nothing that a profiler or a tracer does, so their time is all
// inside.
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"

typedef union next_call {
  void *data;
  int (*pending)(void *);
  void *(*poll)(void *);
} next_call;

static int open_pipe(const char *suffix, int flags) {
  char path[4096];
  snprintf(path, sizeof path, "%s.%s", getenv("TURNS"), suffix);
  return open(path, flags);
}

static void take_turn(const char *call) {
  static int go, took;
  static uint64_t began;
  uint64_t ended = fg_now();
  const char *wanted = getenv("TURNS_AT");
  if (!wanted || strcmp(call, wanted) != 0) return;
  if (!began) {
    go = open_pipe("go", O_RDONLY);
    took = open_pipe("took", O_WRONLY);
  }
  dprintf(took, "%llu\n", (unsigned long long)(began ? ended - began : 0));
  char byte;
  if (read(go, &byte, 1) != 1) _exit(1);
  began = fg_now();
}

int XPending(void *display) {
  static next_call real;
  if (!real.data) real.data = dlsym(RTLD_NEXT, __func__);
  take_turn(__func__);
  return real.pending(display);
}

// A program asks until there is none.
void *xcb_poll_for_event(void *connection) {
  static next_call real;
  if (!real.data) real.data = dlsym(RTLD_NEXT, __func__);
  void *event = real.poll(connection);
  if (!event) take_turn(__func__);
  return event;
}
