#include "profiler/timer_check_resolution.h"

#include <math.h>

enum { ROUNDS = 7, MOST_NARROW_LOOPS = 4096 };
// Whole ticks are rounded to nanoseconds, so equal counts can differ by this much.
static const double ROUNDING_NS = 2;

// What one of a row of such sections reads, in the round with the least noise. NAN if every frame
// was dropped. The first of a frame is left out, since it may have to wake the GPU.
static bool time_small_sections(fg_checker *checker, fg_boundary_mode mode, fg_load load,
                                double *least) {
  const fg_load sections[FG_CHECK_MAX_SECTIONS] = {load, load, load, load};
  *least = NAN;
  for (int round = 0; round < ROUNDS; round++) {
    fg_check_frame frame;
    if (!fg_check_time_frame(checker, mode, sections, FG_COUNT(sections), &frame)) return false;
    if (!frame.measured) continue;
    double mean = (frame.times[1] + frame.times[2] + frame.times[3]) / 3;
    if (isnan(*least) || mean < *least) *least = mean;
  }
  return true;
}

// Work that is long but far from filling the GPU. If four more units of it take less time than the
// first, they ran beside it.
static bool find_overlap(fg_checker *checker, fg_timer_check *check) {
  const fg_load *unit = &check->loads[0].work;
  int64_t loops = (int64_t)unit->rows * unit->loops / 4;
  if (loops > MOST_NARROW_LOOPS) loops = MOST_NARROW_LOOPS;
  const fg_load sections[] = {{.kind = unit->kind, .units = 1, .rows = 1, .loops = (int)loops},
                              {.kind = unit->kind, .units = 4, .rows = 1, .loops = (int)loops}};
  int overlapping = 0;
  for (int round = 0; round < ROUNDS; round++) {
    fg_check_frame frame;
    if (!fg_check_time_frame(checker, FG_BOUNDARY_ASYNC, sections, FG_COUNT(sections), &frame))
      return false;
    if (frame.measured && frame.times[1] < frame.times[0]) overlapping++;
  }
  check->overlaps = overlapping >= ROUNDS - 1;
  if (!checker->timer->drain) return true;
  fg_load nothing = {.kind = unit->kind};
  return time_small_sections(checker, FG_BOUNDARY_DRAINED, nothing, &check->drain_cost);
}

// Drivers do not say how coarse their clock is, but no two readings differ by less than a tick.
static double find_tick(fg_checker *checker) {
  size_t count = checker->reading_count;
  if (count > FG_CHECK_KEPT_READINGS) count = FG_CHECK_KEPT_READINGS;
  fg_check_median(checker->readings, count);
  double tick = INFINITY, last = 0;
  for (size_t i = 0; i < count; i++) {
    double step = checker->readings[i] - last;
    if (step > ROUNDING_NS && step < tick) tick = step;
    last = checker->readings[i];
  }
  return isinf(tick) ? NAN : tick;
}

bool fg_check_find_resolution(fg_checker *checker, fg_timer_check *check) {
  fg_load_kind kind = check->loads[0].work.kind;
  fg_load one_pixel = {.kind = kind, .units = 1, .loops = 1};
  if (check->async.agrees[kind]) {
    if (!time_small_sections(checker, FG_BOUNDARY_ASYNC, one_pixel, &check->async.error) ||
        !find_overlap(checker, check))
      return false;
  }
  if (check->serial.agrees[kind] &&
      !time_small_sections(checker, FG_BOUNDARY_SERIAL, one_pixel, &check->serial.error))
    return false;
  check->tick = find_tick(checker);
  if (check->async.error < check->tick) check->async.error = check->tick;
  if (check->serial.error < check->tick) check->serial.error = check->tick;
  return true;
}
