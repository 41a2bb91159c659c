#include "inject/clock/polling.h"

#include <sched.h>

#include "inject/clock/callers.h"
#include "inject/clock/timeline.h"

enum {
  // A longer sleep takes about as long as it asks for.
  BRIEF_NS = 500000,
  // Fewer in a frame are no loop.
  FREE_PAUSES = 8,
  // The most that a pause is lengthened by. Larger gains come from waits that took their own time.
  MOST_ADDED_NS = 10000,
};

static _Thread_local struct {
  int64_t frame, pauses;
  int64_t readings, now; // at the last pause
  int64_t excess;        // the real time of the pauses, less what the fixed time has gained
} self;

static bool is_brief(const struct timespec *length) {
  return length && length->tv_sec == 0 && length->tv_nsec >= 0 && length->tv_nsec < BRIEF_NS;
}

fg_pause fg_pause_begin(bool is_fixed, const struct timespec *length) {
  if (!is_fixed || !is_brief(length)) return (fg_pause){0};
  int64_t now = fg_timeline_now(), frame = fg_timeline_frame(), readings = fg_timeline_readings();
  if (frame != self.frame) self.pauses = self.readings = self.excess = 0;
  self.frame = frame;
  // A loop that does not look at the clock waits for something else, and must not spin.
  if (readings == self.readings) return (fg_pause){0};
  self.excess -= now - self.now;
  if (self.excess < -MOST_ADDED_NS) self.excess = 0;
  self.readings = readings;
  self.now = now;
  if (++self.pauses > FREE_PAUSES && self.excess > 0) return (fg_pause){.is_left_out = true};
  return (fg_pause){.began = fg_real_time(CLOCK_MONOTONIC)};
}

void fg_pause_end(const fg_pause *pause) {
  if (!pause->began) return;
  // With nothing else to run, a yield is quicker than the fixed time's gain.
  int64_t taken;
  while ((taken = fg_real_time(CLOCK_MONOTONIC) - pause->began) < -self.excess)
    FG_LIBC(sched_yield)();
  self.excess += taken;
}
