// The course of the timer check: it lists the loads, and times them in rounds until the verdict is
// final. The other timer_check_*.c files size the loads, judge the rounds and find the resolution.
#include "profiler/timer_check.h"

#include <math.h>

#include "profiler/timer_check_resolution.h"
#include "profiler/timer_check_sizing.h"
#include "profiler/timer_check_verdict.h"

// Rounds take these orders in turn, so that no method always runs right after the same other one.
typedef enum method { REFERENCE, ASYNC, SERIAL, METHOD_COUNT } method;
static const method ORDERS[][METHOD_COUNT] = {
    {ASYNC, SERIAL, REFERENCE}, {SERIAL, REFERENCE, ASYNC}, {REFERENCE, SERIAL, ASYNC},
    {SERIAL, ASYNC, REFERENCE}, {ASYNC, REFERENCE, SERIAL}, {REFERENCE, ASYNC, SERIAL},
};

static void add_load(fg_timer_check *check, const char *name, fg_load unit, int units) {
  unit.units = units;
  check->loads[check->load_count++] = (fg_checked_load){.name = name, .work = unit};
}

static void list_loads(fg_checker *checker, fg_timer_check *check) {
  if (!checker->loads->has_draws) {
    fg_load dispatch = fg_check_size_unit(checker, FG_LOAD_COMPUTE, true);
    add_load(check, "compute 1 unit", dispatch, 1);
    add_load(check, "compute 3 units", dispatch, 3);
    return;
  }
  fg_load draw = fg_check_size_unit(checker, FG_LOAD_DRAW, true);
  add_load(check, "draw 1 unit", draw, 1);
  add_load(check, "draw 3 units", draw, 3);
  if (checker->loads->has_compute)
    add_load(check, "compute 2 units", fg_check_size_unit(checker, FG_LOAD_COMPUTE, false), 2);
}

static bool time_round(fg_checker *checker, const fg_timer_check *check, const method *order,
                       fg_check_round *round) {
  size_t count = check->load_count;
  fg_load works[FG_TIMER_CHECK_MAX_LOADS];
  for (size_t i = 0; i < count; i++)
    works[i] = check->loads[i].work;
  for (int step = 0; step < METHOD_COUNT; step++) {
    bool ok = true;
    if (order[step] == ASYNC) {
      ok = fg_check_time_frame(checker, FG_BOUNDARY_ASYNC, works, count, &round->async);
    } else if (order[step] == SERIAL) {
      ok = fg_check_time_frame(checker, FG_BOUNDARY_SERIAL, works, count, &round->serial);
    } else {
      fg_check_time_empty_fence(checker);
      for (size_t i = 0; i < count; i++)
        round->reference[i] = fg_check_time_fenced(checker, &works[i]);
    }
    if (!ok) return false;
  }
  return true;
}

// Times and judges the loads at their present size. On a quiet machine, each order once is enough.
static bool attempt(fg_checker *checker, fg_timer_check *check) {
  fg_check_round rounds[FG_TIMER_CHECK_MAX_ROUNDS];
  size_t count = 0;
  while (count < FG_COUNT(rounds)) {
    if (!time_round(checker, check, ORDERS[count % FG_COUNT(ORDERS)], &rounds[count])) return false;
    count++;
    if (count == FG_COUNT(ORDERS) && fg_timer_check_is_unanimous(check, rounds, count)) break;
  }
  fg_timer_check_judge(check, rounds, count);
  return true;
}

static bool find_verdict(fg_checker *checker, fg_timer_check *check) {
  for (int attempts = 1;; attempts++) {
    if (!attempt(checker, check)) return false;
    if (fg_timer_check_is_final(check, attempts)) return true;
    fg_check_grow_loads(check);
  }
}

bool fg_timer_check_run(const fg_timer *timer, const fg_loads *loads, fg_timer_check *result,
                        fg_error *error) {
  *result =
      (fg_timer_check){.async.error = NAN, .serial.error = NAN, .tick = NAN, .drain_cost = NAN};
  if (timer->valid_bits == 0) return true;
  fg_checker checker = {.timer = timer,
                        .loads = loads,
                        .recorder = fg_recorder_create(timer, NULL),
                        .error = error,
                        .empty_fence = INFINITY};
  if (!checker.recorder) return fg_fail_memory(error);
  list_loads(&checker, result);
  bool ok = find_verdict(&checker, result) && fg_check_find_resolution(&checker, result);
  fg_recorder_destroy(checker.recorder);
  return ok;
}
