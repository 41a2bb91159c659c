// The gauges that cover the time from the end of one frame to the end of the next.
#pragma once

#include "base/clock.h"
#include "profiler/record.h"

// Zero has not begun.
typedef struct fg_interval {
  uint64_t began, cpu_time;
} fg_interval;

// Begins the next one, and gives the figures of the last to `record`, if there is one. The load
// costs a system call, and Windows counts it in steps of about a frame, so it has none.
static inline void fg_interval_next(fg_interval *interval, fg_record *record, bool with_load) {
  fg_interval last = *interval;
#ifndef _WIN32
  if (with_load) interval->cpu_time = fg_clock_read(CLOCK_PROCESS_CPUTIME_ID);
#endif
  interval->began = fg_now();
  if (!record) return;
  double length = (double)(interval->began - last.began);
  record->gauges[FG_GAUGE_FRAME_TIME] = length;
  if (with_load && interval->cpu_time)
    record->gauges[FG_GAUGE_CPU_LOAD] = 100 * (double)(interval->cpu_time - last.cpu_time) / length;
}
