// CPU clocks, in nanoseconds.
#pragma once

#include <stdint.h>
#include <time.h>

#ifdef _WIN32

uint64_t fg_now(void);
void fg_sleep(uint64_t nanoseconds);

#else

// In the timespec that a call is to fill in, this tells a program's fixed clock (inject/clock) that
// the caller is framegate, even where that is linked into the program.
#define FG_REAL_CLOCK_MARK (-0x66677263L)

static inline uint64_t fg_clock_read(clockid_t clock) {
  struct timespec now = {0, FG_REAL_CLOCK_MARK};
  clock_gettime(clock, &now);
  return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

static inline uint64_t fg_now(void) {
  return fg_clock_read(CLOCK_MONOTONIC);
}

static inline void fg_sleep(uint64_t nanoseconds) {
  struct timespec span = {(time_t)(nanoseconds / 1000000000U), (long)(nanoseconds % 1000000000U)};
  nanosleep(&span, &(struct timespec){0, FG_REAL_CLOCK_MARK});
}

#endif
