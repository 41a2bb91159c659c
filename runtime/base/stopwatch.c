#include "base/stopwatch.h"

#if defined(__x86_64__) && defined(__linux__)

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

static bool kernel_uses_counter(void) {
  int saved_errno = errno; // this may run inside a user's program
  char name[8] = "";
  int file = open("/sys/devices/system/clocksource/clocksource0/current_clocksource",
                  O_RDONLY | O_CLOEXEC);
  bool found = file >= 0 && read(file, name, sizeof name - 1) > 0 && strcmp(name, "tsc\n") == 0;
  if (file >= 0) close(file);
  errno = saved_errno;
  return found;
}

static bool has_counter(void) {
  static enum { UNKNOWN, YES, NO } _Atomic answer;
  if (answer == UNKNOWN) answer = kernel_uses_counter() ? YES : NO;
  return answer == YES;
}

#else

static bool has_counter(void) {
  return false;
}

#endif

void fg_stopwatch_start(fg_stopwatch *watch) {
  watch->has_counter = has_counter();
  watch->began = fg_now();
  watch->first = watch->has_counter ? FG_READ_COUNTER() : watch->began;
  watch->count = 0;
}

double fg_stopwatch_scale(fg_stopwatch *watch) {
  uint64_t count = watch->has_counter ? fg_stopwatch_read(watch) : 0;
  return count ? (double)(fg_now() - watch->began) / (double)count : 1;
}
