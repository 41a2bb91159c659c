#include "profiler/timer_check_frames.h"

#include <math.h>
#include <stdlib.h>

#include "base/clock.h"

enum { POLL_INTERVAL_NS = 100000 };

static double time_between_fences(const fg_checker *checker, const fg_load *work) {
  checker->timer->wait_idle(checker->timer->self);
  uint64_t began = fg_now();
  if (work) checker->loads->issue(checker->loads->self, work);
  checker->timer->wait_idle(checker->timer->self);
  return (double)(fg_now() - began);
}

void fg_check_time_empty_fence(fg_checker *checker) {
  for (int i = 0; i < 3; i++) {
    double time = time_between_fences(checker, NULL);
    if (time < checker->empty_fence) checker->empty_fence = time;
  }
}

double fg_check_time_fenced(const fg_checker *checker, const fg_load *work) {
  double time = time_between_fences(checker, work) - checker->empty_fence;
  return time > 1 ? time : 1;
}

// Waits for the one frame in flight. NULL on failure.
static fg_record *wait_for_record(const fg_checker *checker) {
  checker->timer->wait_idle(checker->timer->self);
  uint64_t deadline = fg_now() + FG_LATEST_RESULT_NS;
  do {
    fg_record *record = fg_recorder_poll(checker->recorder);
    if (record) return record;
    if (fg_recorder_lost(checker->recorder)) {
      fg_fail(checker->error, FG_LOST, "the device was lost (a GPU reset or a driver fault)");
      return NULL;
    }
    fg_sleep(POLL_INTERVAL_NS);
  } while (fg_now() < deadline);
  fg_fail(checker->error, FG_UNAVAILABLE,
          "the driver finished a frame, but never delivered its timestamps");
  return NULL;
}

bool fg_check_time_frame(fg_checker *checker, fg_boundary_mode mode, const fg_load *sections,
                         size_t count, fg_check_frame *frame) {
  const fg_loads *loads = checker->loads;
  if (!fg_recorder_begin_frame(checker->recorder, mode, count))
    return fg_fail_memory(checker->error);
  for (size_t i = 0; i < count; i++) {
    fg_recorder_enter(checker->recorder, (uint32_t)i + 1, false);
    loads->issue(loads->self, &sections[i]);
    fg_recorder_leave(checker->recorder, true);
  }
  if (loads->end_pass) loads->end_pass(loads->self);
  fg_recorder_end_frame(checker->recorder, false);

  fg_record *record = wait_for_record(checker);
  if (!record) return false;
  frame->measured = record->dropped == FG_NOT_DROPPED;
  if (frame->measured) {
    const fg_boundary *boundaries = record->boundaries.items;
    for (size_t i = 0; i < count; i++) {
      frame->times[i] = boundaries[i + 1].gpu - boundaries[i].gpu;
      checker->readings[checker->reading_count++ % FG_CHECK_KEPT_READINGS] = frame->times[i];
    }
    frame->boundary_cost = record->gauges[FG_GAUGE_BOUNDARY_COST] / (double)(count + 1);
  }
  fg_recorder_recycle(checker->recorder, record);
  return true;
}

static int ascending(const void *left, const void *right) {
  double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

double fg_check_median(double *values, size_t count) {
  if (count == 0) return NAN;
  qsort(values, count, sizeof *values, ascending);
  return (values[(count - 1) / 2] + values[count / 2]) / 2;
}
