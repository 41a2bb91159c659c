#include "inject/clock/readings.h"

#include <sys/time.h>

#include "base/clock.h"
#include "inject/clock/callers.h"
#include "inject/clock/timeline.h"

bool fg_read_fixed(clockid_t clock, struct timespec *time) {
  switch (clock) {
  case CLOCK_REALTIME:
  case CLOCK_REALTIME_COARSE:
  case CLOCK_REALTIME_ALARM:
  case CLOCK_TAI:
    *time = fg_timespec(FG_WALL_START + fg_timeline_read());
    return true;
  case CLOCK_MONOTONIC:
  case CLOCK_MONOTONIC_RAW:
  case CLOCK_MONOTONIC_COARSE:
  case CLOCK_BOOTTIME:
  case CLOCK_BOOTTIME_ALARM:
    *time = fg_timespec(FG_MONOTONIC_START + fg_timeline_read());
    return true;
  default:
    return false;
  }
}

FG_CLOCK_HOOK int clock_gettime(clockid_t clock, struct timespec *time) {
  if (FG_IS_FIXED() && time->tv_nsec != FG_REAL_CLOCK_MARK && fg_read_fixed(clock, time)) return 0;
  return FG_LIBC(clock_gettime)(clock, time);
}

FG_CLOCK_HOOK int timespec_get(struct timespec *time, int base) {
  if (base != TIME_UTC || !FG_IS_FIXED()) return FG_LIBC(timespec_get)(time, base);
  fg_read_fixed(CLOCK_REALTIME, time);
  return base;
}

FG_CLOCK_HOOK int gettimeofday(struct timeval *restrict time, void *restrict zone) {
  // The header says that it is never NULL, but the kernel allows that.
  struct timeval *volatile wanted = time;
  int result = FG_LIBC(gettimeofday)(time, zone);
  struct timespec now;
  if (result == 0 && wanted && FG_IS_FIXED() && fg_read_fixed(CLOCK_REALTIME, &now))
    *time = (struct timeval){now.tv_sec, now.tv_nsec / 1000};
  return result;
}

FG_CLOCK_HOOK time_t time(time_t *copy) {
  if (!FG_IS_FIXED()) return FG_LIBC(time)(copy);
  time_t now = (FG_WALL_START + fg_timeline_read()) / FG_SECOND;
  if (copy) *copy = now;
  return now;
}
