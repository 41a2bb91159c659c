// The timer check's two ways to time loads: on the CPU clock between fences, and as the sections of
// a frame. Private to the check. Times are in nanoseconds.
#pragma once

#include "profiler/timer_check.h"

enum { FG_CHECK_MAX_SECTIONS = 4, FG_CHECK_KEPT_READINGS = 256 };

typedef struct fg_checker {
  const fg_timer *timer;
  const fg_loads *loads;
  fg_recorder *recorder;
  fg_error *error;
  double empty_fence; // the quickest so far, since noise only adds time
  // The last that the timer gave for any section, from which its tick is found.
  double readings[FG_CHECK_KEPT_READINGS];
  size_t reading_count;
} fg_checker;

typedef struct fg_check_frame {
  bool measured; // false if it was dropped
  double times[FG_CHECK_MAX_SECTIONS];
  double boundary_cost; // the CPU's, for one boundary
} fg_check_frame;

// Brings `empty_fence` up to date.
void fg_check_time_empty_fence(fg_checker *checker);

// The work alone between fences, less an empty fence. It is at least 1, so that it can divide.
double fg_check_time_fenced(const fg_checker *checker, const fg_load *work);

// One frame, with each load as a section. Neighbours share the timestamp between them.
bool fg_check_time_frame(fg_checker *checker, fg_boundary_mode mode, const fg_load *sections,
                         size_t count, fg_check_frame *frame);

// Sorts the values. NAN if there are none.
double fg_check_median(double *values, size_t count);
