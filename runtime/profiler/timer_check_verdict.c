#include "profiler/timer_check_verdict.h"

#include <math.h>

enum { FEWEST_ATTEMPTS = 3, MOST_ATTEMPTS = 5 }; // before a verdict in doubt is kept
static const double TOLERANCE = 1.5, FAR_OFF = 2.5, SHORT_WORK_NS = 2.5e5, LONG_WORK_NS = 6e6;

// One figure from each round that has it.
typedef struct series {
  double values[FG_TIMER_CHECK_MAX_ROUNDS];
  size_t count;
} series;

static void append(series *figures, double value) {
  figures->values[figures->count++] = value;
}

static double median(series *figures) {
  return fg_check_median(figures->values, figures->count);
}

// The factor by which a ratio is off, whichever way.
static double distance(double ratio) {
  return ratio < 1 ? 1 / ratio : ratio;
}

static const fg_check_frame *frame_in(const fg_check_round *round, fg_boundary_mode mode) {
  return mode == FG_BOUNDARY_ASYNC ? &round->async : &round->serial;
}

static void judge_load(const fg_timer_check *check, const fg_check_round *rounds, size_t count,
                       fg_boundary_mode mode, size_t load, fg_checked_mode *result) {
  series times = {0}, ratios = {0};
  for (size_t round = 0; round < count; round++) {
    const fg_check_frame *frame = frame_in(&rounds[round], mode);
    if (!frame->measured) continue;
    append(&times, frame->times[load]);
    append(&ratios, frame->times[load] / rounds[round].reference[load]);
  }
  result->times[load] = median(&times);
  // A busy CPU delays a software renderer's timestamps along with the reference, so those are best
  // compared round by round. On a GPU it delays the reference alone, whose quickest is then the
  // truth.
  double paired = median(&ratios), to_quickest = result->times[load] / check->loads[load].quickest;
  result->ratios[load] = distance(to_quickest) < distance(paired) ? to_quickest : paired;
}

static fg_checked_mode judge_mode(const fg_timer_check *check, const fg_check_round *rounds,
                                  size_t count, fg_boundary_mode mode) {
  series costs = {0};
  for (size_t round = 0; round < count; round++) {
    const fg_check_frame *frame = frame_in(&rounds[round], mode);
    if (frame->measured) append(&costs, frame->boundary_cost);
  }
  fg_checked_mode result = {
      .measured = costs.count > count / 3, .boundary_cost = median(&costs), .error = NAN};
  if (!result.measured) return result;

  // Draws come first, and count for compute too: a run that dispatches usually draws as well.
  bool all_agree = true;
  for (size_t load = 0; load < check->load_count; load++) {
    judge_load(check, rounds, count, mode, load, &result);
    if (distance(result.ratios[load]) > TOLERANCE) all_agree = false;
    result.agrees[check->loads[load].work.kind] = all_agree;
  }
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
    check->loads[load].quickest = references.values[0];
  }
  check->async = judge_mode(check, rounds, count, FG_BOUNDARY_ASYNC);
  check->serial = judge_mode(check, rounds, count, FG_BOUNDARY_SERIAL);
  check->verdict[FG_LOAD_DRAW] = best_mode(check, FG_LOAD_DRAW);
  check->verdict[FG_LOAD_COMPUTE] = best_mode(check, FG_LOAD_COMPUTE);
}

static fg_boundary_mode verdict_on(const fg_timer_check *check, size_t load) {
  return check->verdict[check->loads[load].work.kind];
}

bool fg_timer_check_is_unanimous(const fg_timer_check *check, const fg_check_round *rounds,
                                 size_t count) {
  fg_timer_check first = *check, other = *check;
  fg_timer_check_judge(&first, rounds, 1);
  for (size_t round = 0; round < count; round++) {
    fg_timer_check_judge(&other, &rounds[round], 1);
    for (size_t load = 0; load < check->load_count; load++) {
      fg_boundary_mode verdict = verdict_on(&other, load);
      if (verdict == FG_BOUNDARY_NONE || verdict != verdict_on(&first, load)) return false;
    }
  }
  return true;
}

// The second load is three of the first. If the CPU clock does not find it so, it is all noise, or
// the work does not fill the GPU.
static bool is_reference_sound(const fg_timer_check *check) {
  return distance(check->loads[1].quickest / (3 * check->loads[0].quickest)) < TOLERANCE;
}

// Whether async is too wrong about this kind of work for noise to explain it.
static bool is_async_far_off(const fg_timer_check *check, fg_load_kind kind) {
  if (!check->async.measured) return true;
  if (!is_reference_sound(check)) return false;
  for (size_t i = 0; i < check->load_count && check->loads[i].work.kind <= kind; i++) {
    // The reference of short work is mostly its submission and the wake-up after it.
    bool is_long_enough = check->loads[i].quickest >= SHORT_WORK_NS;
    if (is_long_enough && distance(check->async.ratios[i]) > FAR_OFF) return true;
  }
  return false;
}

// The first load, which is also the shortest of its kind, whose verdict longer work might improve.
static const fg_checked_load *load_in_doubt(const fg_timer_check *check) {
  for (size_t i = 0; i < check->load_count; i++) {
    fg_boundary_mode verdict = verdict_on(check, i);
    if (verdict == FG_BOUNDARY_NONE ||
        (verdict == FG_BOUNDARY_SERIAL && !is_async_far_off(check, check->loads[i].work.kind)))
      return &check->loads[i];
  }
  return NULL;
}

// On a busy machine, waits for a core can drown short work, and can make short work look long while
// it is sized. A wrong timer spoils long work too, so only long work is grounds for a refusal.
bool fg_timer_check_is_final(const fg_timer_check *check, int attempts) {
  const fg_checked_load *in_doubt = load_in_doubt(check);
  if (!in_doubt) return true;
  return attempts >= (in_doubt->quickest < LONG_WORK_NS ? MOST_ATTEMPTS : FEWEST_ATTEMPTS);
}
