// The timer check finds the boundary mode in which a device's timestamps can be trusted. It times
// known work as sections in each mode, and compares that with the CPU clock between fences.
//
// The runner and the C library both use it. It knows no graphics API: an API supplies an fg_timer
// and an fg_loads. docs/measuring.md describes the method.
#pragma once

#include "base/error.h"
#include "profiler/recorder.h"
#include "profiler/timer_check_loads.h"

enum { FG_TIMER_CHECK_MAX_LOADS = 3 };

// Here and below, times are medians over the rounds, in nanoseconds.
typedef struct fg_checked_load {
  const char *name; // static
  fg_load work;
  double reference; // alone, on the CPU clock
  double quickest;  // of those
} fg_checked_load;

typedef struct fg_checked_mode {
  bool measured; // false if most frames were dropped; `times` and `ratios` are then not set
  double times[FG_TIMER_CHECK_MAX_LOADS];
  double ratios[FG_TIMER_CHECK_MAX_LOADS]; // to the reference
  double boundary_cost;                    // of one boundary; NAN if every frame was dropped
  bool agrees[FG_LOAD_KIND_COUNT];         // for compute, the draws must agree as well
  // What it adds to one section, or cannot tell of it: the larger of the tick and of what a draw of
  // one pixel reads. NAN if the mode does not agree.
  double error;
} fg_checked_mode;

typedef struct fg_timer_check {
  size_t load_count; // 0 if the device has no timestamps
  fg_checked_load loads[FG_TIMER_CHECK_MAX_LOADS];
  fg_checked_mode async, serial;
  // The mode to use for each kind of work, or FG_BOUNDARY_NONE.
  fg_boundary_mode verdict[FG_LOAD_KIND_COUNT];
  double tick;   // no coarser than this is the clock; NAN if it gave no readings
  bool overlaps; // in async, small draws of neighbouring sections run side by side
  // What an empty FG_BOUNDARY_DRAINED section reads; NAN if the timer has no drain.
  double drain_cost;
} fg_timer_check;

// A wrong timer is a verdict, not a failure. It fails if memory runs out, if timestamps never
// arrive, or with FG_LOST. Its frames go through a recorder of its own, so no counter sees them.
bool fg_timer_check_run(const fg_timer *timer, const fg_loads *loads, fg_timer_check *result,
                        fg_error *error);
