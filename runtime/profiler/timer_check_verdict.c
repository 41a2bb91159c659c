#include "profiler/timer_check_verdict.h"

#include <math.h>
#include <stdlib.h>

enum { FEWEST_ATTEMPTS = 3, MOST_ATTEMPTS = 5 }; // before a timer is refused
static const double TOLERANCE = 1.5, LONG_WORK_NS = 6e6;

// One figure from each round that has it.
typedef struct series {
  double values[FG_TIMER_CHECK_MAX_ROUNDS];
  size_t count;
} series;

static void append(series *figures, double value) {
  figures->values[figures->count++] = value;
}

static int ascending(const void *left, const void *right) {
  double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

static double median(series *figures) {
  size_t count = figures->count;
  if (count == 0) return NAN;
  qsort(figures->values, count, sizeof *figures->values, ascending);
  return (figures->values[(count - 1) / 2] + figures->values[count / 2]) / 2;
}

static const fg_check_frame *frame_in(const fg_check_round *round, fg_boundary_mode mode) {
  return mode == FG_BOUNDARY_ASYNC ? &round->async : &round->serial;
}

static bool has_compute(const fg_timer_check *check) {
  return check->loads[check->load_count - 1].work.kind == FG_LOAD_COMPUTE;
}

static fg_checked_mode judge_mode(const fg_timer_check *check, const fg_check_round *rounds,
                                  size_t count, fg_boundary_mode mode) {
  series costs = {0};
  for (size_t round = 0; round < count; round++) {
    const fg_check_frame *frame = frame_in(&rounds[round], mode);
    if (frame->measured) append(&costs, frame->boundary_cost);
  }
  fg_checked_mode result = {.measured = costs.count > count / 3, .boundary_cost = median(&costs)};
  if (!result.measured) return result;

  result.agrees[FG_LOAD_DRAW] = true;
  result.agrees[FG_LOAD_COMPUTE] = has_compute(check);
  for (size_t load = 0; load < check->load_count; load++) {
    series times = {0}, ratios = {0};
    for (size_t round = 0; round < count; round++) {
      const fg_check_frame *frame = frame_in(&rounds[round], mode);
      if (!frame->measured) continue;
      append(&times, frame->times[load]);
      append(&ratios, frame->times[load] / rounds[round].reference[load]);
    }
    result.times[load] = median(&times);
    result.ratios[load] = median(&ratios);
    if (result.ratios[load] > TOLERANCE || result.ratios[load] < 1 / TOLERANCE)
      result.agrees[check->loads[load].work.kind] = false;
  }
  // A run that dispatches usually draws as well.
  if (!result.agrees[FG_LOAD_DRAW]) result.agrees[FG_LOAD_COMPUTE] = false;
  return result;
}

// Async comes first, since it does not slow the work that it measures.
static fg_boundary_mode best_mode(const fg_timer_check *check, fg_load_kind kind) {
  if (check->async.agrees[kind]) return FG_BOUNDARY_ASYNC;
  if (check->serial.agrees[kind]) return FG_BOUNDARY_SERIAL;
  return FG_BOUNDARY_NONE;
}

void fg_timer_check_judge(fg_timer_check *check, const fg_check_round *rounds, size_t count) {
  for (size_t load = 0; load < check->load_count; load++) {
    series references = {0};
    for (size_t round = 0; round < count; round++)
      append(&references, rounds[round].reference[load]);
    check->loads[load].reference = median(&references);
  }
  check->async = judge_mode(check, rounds, count, FG_BOUNDARY_ASYNC);
  check->serial = judge_mode(check, rounds, count, FG_BOUNDARY_SERIAL);
  check->verdict[FG_LOAD_DRAW] = best_mode(check, FG_LOAD_DRAW);
  check->verdict[FG_LOAD_COMPUTE] = best_mode(check, FG_LOAD_COMPUTE);
}

// The first load whose kind has no mode, which is also the shortest of that kind; or NULL.
static const fg_checked_load *load_in_doubt(const fg_timer_check *check) {
  for (size_t i = 0; i < check->load_count; i++)
    if (check->verdict[check->loads[i].work.kind] == FG_BOUNDARY_NONE) return &check->loads[i];
  return NULL;
}

bool fg_timer_check_is_unanimous(const fg_timer_check *check, const fg_check_round *rounds,
                                 size_t count) {
  fg_timer_check first = *check, other = *check;
  fg_timer_check_judge(&first, rounds, 1);
  for (size_t round = 1; round < count; round++) {
    fg_timer_check_judge(&other, &rounds[round], 1);
    for (int kind = 0; kind < FG_LOAD_KIND_COUNT; kind++)
      if (other.verdict[kind] != first.verdict[kind]) return false;
  }
  return load_in_doubt(&first) == NULL;
}

// On a busy machine, waits for a core can drown short work, and can make short work look long while
// it is sized. A wrong timer spoils long work too, so only long work is grounds for a refusal.
bool fg_timer_check_is_final(const fg_timer_check *check, int attempts) {
  const fg_checked_load *in_doubt = load_in_doubt(check);
  if (!in_doubt) return true;
  return attempts >= (in_doubt->reference < LONG_WORK_NS ? MOST_ATTEMPTS : FEWEST_ATTEMPTS);
}
