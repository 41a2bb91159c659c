#include "inject/clock/polling.h"

#include "inject/clock/timeline.h"

enum {
  // A longer sleep takes about as long as it asks for.
  BRIEF_NS = 500000,
  // Fewer in a frame are no loop.
  FREE_PAUSES = 8,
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
  int64_t gained = now - self.now;
  self.excess = self.excess > gained ? self.excess - gained : 0;
  self.readings = readings;
  self.now = now;
  if (++self.pauses > FREE_PAUSES && self.excess > 0) return (fg_pause){.is_left_out = true};
  return (fg_pause){.began = fg_real_time(CLOCK_MONOTONIC)};
}

void fg_pause_end(const fg_pause *pause) {
  if (pause->began) self.excess += fg_real_time(CLOCK_MONOTONIC) - pause->began;
}
