#include "inject/clock/waits.h"

#include <unistd.h>

#include "inject/clock/callers.h"
#include "inject/clock/timeline.h"

enum { PAUSE_NS = 25000000, MOST_PAUSES = 40 };

// A wrong time is the kernel's to refuse, and one that lies centuries ahead means "never".
static bool is_usable(const struct timespec *time) {
  return time && time->tv_sec >= 0 && time->tv_sec < INT64_MAX / FG_SECOND / 2 &&
         time->tv_nsec >= 0 && time->tv_nsec < FG_SECOND;
}

fg_wait fg_wait_for(bool is_fixed, const struct timespec *length) {
  if (!is_fixed || !is_usable(length) || fg_nanoseconds(*length) == 0) return (fg_wait){0};
  return (fg_wait){.counts = true,
                   .is_relative = true,
                   .deadline = fg_timeline_now() + fg_nanoseconds(*length),
                   .began = fg_real_time(CLOCK_MONOTONIC)};
}

static const struct timespec *translate(fg_wait *wait, clockid_t clock, int64_t start,
                                        const struct timespec *deadline) {
  wait->counts = true;
  wait->deadline = fg_nanoseconds(*deadline) - start;
  wait->began = fg_real_time(CLOCK_MONOTONIC);
  int64_t left = wait->deadline - fg_timeline_now();
  wait->real_deadline = fg_timespec(fg_real_time(clock) + (left > 0 ? left : 0));
  return &wait->real_deadline;
}

// A condition variable or a timer does not say which clock it has, but the two are decades apart.
const struct timespec *fg_wait_until(fg_wait *wait, bool is_fixed,
                                     const struct timespec *deadline) {
  bool is_wall = is_fixed && deadline && deadline->tv_sec > FG_WALL_START / FG_SECOND / 2;
  return fg_wait_until_on(wait, is_fixed, is_wall ? CLOCK_REALTIME : CLOCK_MONOTONIC, deadline);
}

const struct timespec *fg_wait_until_on(fg_wait *wait, bool is_fixed, clockid_t clock,
                                        const struct timespec *deadline) {
  *wait = (fg_wait){0};
  if (!is_fixed || !is_usable(deadline)) return deadline;
  if (clock == CLOCK_REALTIME || clock == CLOCK_TAI)
    return translate(wait, clock, FG_WALL_START, deadline);
  if (clock == CLOCK_MONOTONIC || clock == CLOCK_BOOTTIME)
    return translate(wait, clock, FG_MONOTONIC_START, deadline);
  return deadline;
}

// Whether a new window's first events come before an animation starts, or after, is a race that
// shifts every later frame. While the program loads, a pause lets the events win.
void fg_wait_let_events_arrive(void) {
  static int pauses;
  if (fg_timeline_frame() > 0 || gettid() != getpid() || pauses == MOST_PAUSES) return;
  pauses++;
  FG_LIBC(nanosleep)(&(struct timespec){0, PAUSE_NS}, NULL);
}

void fg_wait_end(const fg_wait *wait, bool ran_out) {
  if (!wait->counts) return;
  // A loop that sleeps without looking at the clock waits for something else, such as a loader
  // thread, and chance decides how often it goes round.
  if (wait->is_relative && !fg_timeline_was_read()) return;
  if (ran_out)
    fg_timeline_reach(wait->deadline);
  else
    fg_timeline_waited(wait->deadline, fg_real_time(CLOCK_MONOTONIC) - wait->began);
}
