// A cheap clock for the many CPU readings within one frame. clock_gettime waits for the CPU's
// pipeline to drain, which would be most of a section's cost. So where the kernel itself trusts the
// time-stamp counter, readings are raw counts. The system's clock, read at both ends of the frame,
// turns them into nanoseconds.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/clock.h"

#if defined(__x86_64__) && defined(__linux__)
#define FG_READ_COUNTER() __builtin_ia32_rdtsc()
#else
#define FG_READ_COUNTER() fg_now()
#endif

typedef struct fg_stopwatch {
  bool has_counter;
  uint64_t began; // fg_now()
  uint64_t first, count;
} fg_stopwatch;

void fg_stopwatch_start(fg_stopwatch *watch);

// A reading in two steps, for a caller that can leave the second for later.
static inline uint64_t fg_stopwatch_raw(const fg_stopwatch *watch) {
  return watch->has_counter ? FG_READ_COUNTER() : fg_now();
}

// Counts since the start. They never fall, even if the thread moves to another core.
static inline uint64_t fg_stopwatch_count(fg_stopwatch *watch, uint64_t raw) {
  uint64_t count = raw - watch->first;
  if ((int64_t)count > (int64_t)watch->count) watch->count = count;
  return watch->count;
}

static inline uint64_t fg_stopwatch_read(fg_stopwatch *watch) {
  return fg_stopwatch_count(watch, fg_stopwatch_raw(watch));
}

// The nanoseconds in a count, as measured from the start until now.
double fg_stopwatch_scale(fg_stopwatch *watch);

static inline uint64_t fg_stopwatch_nanoseconds(uint64_t count, double scale) {
  // Signed conversions are the fast ones.
  return (uint64_t)(int64_t)((double)(int64_t)count * scale);
}
