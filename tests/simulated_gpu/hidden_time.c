#include "hidden_time.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <time.h>

static const int64_t SECOND = 1000000000;

// For each thread, so that no other's clock steps back.
static _Thread_local struct {
  int64_t wall, cpu;
  bool hiding;
} hidden;

static int read_true_clock(clockid_t clock, struct timespec *time) {
  static int (*real)(clockid_t, struct timespec *);
  if (!real) real = dlsym(RTLD_NEXT, "clock_gettime");
  return real(clock, time);
}

static int64_t true_time(clockid_t clock) {
  struct timespec time;
  read_true_clock(clock, &time);
  return time.tv_sec * SECOND + time.tv_nsec;
}

void hidden_time_begin(void) {
  hidden.wall -= true_time(CLOCK_MONOTONIC);
  hidden.cpu -= true_time(CLOCK_THREAD_CPUTIME_ID);
  hidden.hiding = true;
}

void hidden_time_end(void) {
  hidden.hiding = false;
  hidden.cpu += true_time(CLOCK_THREAD_CPUTIME_ID);
  hidden.wall += true_time(CLOCK_MONOTONIC);
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int clock_gettime(clockid_t clock, struct timespec *time) {
  bool is_wall = clock == CLOCK_MONOTONIC;
  if (hidden.hiding || (!is_wall && clock != CLOCK_PROCESS_CPUTIME_ID))
    return read_true_clock(clock, time);
  int64_t shown = true_time(clock) - (is_wall ? hidden.wall : hidden.cpu);
  *time = (struct timespec){shown / SECOND, shown % SECOND};
  return 0;
}

// Nothing can be hidden from the CPU's time-stamp counter. base/stopwatch.c reads that only if it
// finds that the kernel does.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int open(const char *path, int flags, ...) {
  if (strstr(path, "/current_clocksource")) {
    errno = ENOENT;
    return -1;
  }
  va_list rest;
  va_start(rest, flags);
  bool creates = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE;
  mode_t mode = creates ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  return openat(AT_FDCWD, path, flags, mode);
}
