#include "profiler/timer_check_sizing.h"

#include <math.h>

#include "base/clock.h"

// The most rows are 4 million shader runs: some twenty times what the widest GPU holds at once.
enum { FIRST_ROWS = 4, MOST_ROWS = 1024, FIRST_LOOPS = 16, MOST_LOOPS = 1 << 20 };
static const double UNIT_NS = 5e5; // long enough to dwarf the cost of a fence

// A device that needs fewer rows than this is as slow as a CPU, and has no clock to wait for.
enum { ROWS_OF_A_GPU = 64 };
enum { RAMP_WINDOW_NS = 50000000, STEADY_WINDOWS = 2, MOST_WINDOWS = 40 };
static const double STILL_RISING = 0.98;

// The GPU is filled before the loop is lengthened. A longer loop adds latency but no occupancy, so
// a wide GPU would run the draws of two sections side by side, and right timestamps would look
// wrong.
static bool double_load(fg_load *load) {
  if (load->rows < MOST_ROWS)
    load->rows *= 2;
  else if (load->loops < MOST_LOOPS)
    load->loops *= 2;
  else
    return false;
  return true;
}

static double best_of_three(const fg_checker *checker, const fg_load *work) {
  double best = INFINITY;
  for (int i = 0; i < 3; i++) {
    double time = fg_check_time_fenced(checker, work);
    if (time < best) best = time;
  }
  return best;
}

static void grow_to_unit(const fg_checker *checker, fg_load *unit) {
  while (best_of_three(checker, unit) < UNIT_NS && double_load(unit))
    continue;
}

// Keeps the GPU busy for a moment, and gives the best time of the work.
static double best_in_window(const fg_checker *checker, const fg_load *work) {
  double best = INFINITY;
  for (uint64_t ends = fg_now() + RAMP_WINDOW_NS; fg_now() < ends;) {
    double time = fg_check_time_fenced(checker, work);
    if (time < best) best = time;
  }
  return best;
}

// An idle GPU runs at a fraction of its speed, and takes a while under load to come up.
static void wait_out_ramp(const fg_checker *checker, fg_load work) {
  work.units = 4;
  double best = INFINITY;
  for (int window = 0, steady = 0; window < MOST_WINDOWS && steady < STEADY_WINDOWS; window++) {
    double time = best_in_window(checker, &work);
    if (time < STILL_RISING * best) {
      best = time;
      steady = 0;
    } else {
      steady++;
    }
  }
}

fg_load fg_check_size_unit(fg_checker *checker, fg_load_kind kind, bool wait_for_clock) {
  fg_load unit = {.kind = kind, .units = 1, .rows = FIRST_ROWS, .loops = FIRST_LOOPS};
  fg_check_time_fenced(checker, &unit); // drivers compile at first use
  fg_check_time_empty_fence(checker);
  grow_to_unit(checker, &unit);
  if (wait_for_clock && unit.rows >= ROWS_OF_A_GPU) {
    wait_out_ramp(checker, unit);
    grow_to_unit(checker, &unit);
  }
  return unit;
}

// Three slow wake-ups in a row can end the sizing at a thousandth of a unit.
void fg_check_grow_loads(fg_timer_check *check) {
  double unit_time = 0;
  for (size_t i = 0; i < check->load_count; i++) {
    fg_checked_load *load = &check->loads[i];
    // Loads of one kind keep one unit, by the time of the first.
    if (i == 0 || load->work.kind != check->loads[i - 1].work.kind)
      unit_time = load->quickest / load->work.units;
    double factor = 1;
    while ((factor < 4 || factor * unit_time < UNIT_NS) && double_load(&load->work))
      factor *= 2;
  }
}
