// The timer check's measurements: it sizes the loads, then times them in rounds.
// timer_check_verdict.c judges the rounds.
#include "profiler/timer_check.h"

#include "base/clock.h"
#include "profiler/timer_check_verdict.h"

enum { MOST_LOOPS = 1 << 20, RETRY_GROWTH = 4, POLL_INTERVAL_NS = 100000 };
static const double UNIT_NS = 5e5; // long enough to dwarf the cost of a fence

// The sections of a frame. Compute is last, so that it can be left out.
static const fg_checked_load LOADS[FG_TIMER_CHECK_MAX_LOADS] = {
    {.name = "draw 1 unit", .work = {.kind = FG_LOAD_DRAW, .units = 1}},
    {.name = "draw 3 units", .work = {.kind = FG_LOAD_DRAW, .units = 3}},
    {.name = "compute 2 units", .work = {.kind = FG_LOAD_COMPUTE, .units = 2}},
};

// Rounds take these orders in turn, so that no method always runs right after the same other one.
typedef enum method { REFERENCE, ASYNC, SERIAL, METHOD_COUNT } method;
static const method ORDERS[][METHOD_COUNT] = {
    {ASYNC, SERIAL, REFERENCE}, {SERIAL, REFERENCE, ASYNC}, {REFERENCE, SERIAL, ASYNC},
    {SERIAL, ASYNC, REFERENCE}, {ASYNC, REFERENCE, SERIAL}, {REFERENCE, ASYNC, SERIAL},
};

typedef struct checker {
  const fg_timer *timer;
  const fg_loads *loads;
  fg_recorder *recorder;
  fg_timer_check *result;
  fg_error *error;
} checker;

// The CPU time from one fence to the next, with `work` between them, or nothing if it is NULL.
static double time_fenced(const checker *self, const fg_load *work) {
  self->timer->wait_idle(self->timer->self);
  uint64_t began = fg_now();
  if (work) self->loads->issue(self->loads->self, work);
  self->timer->wait_idle(self->timer->self);
  return (double)(fg_now() - began);
}

static double best_of_three(const checker *self, const fg_load *work) {
  double best = time_fenced(self, work);
  for (int i = 1; i < 3; i++) {
    double time = time_fenced(self, work);
    if (time < best) best = time;
  }
  return best;
}

// Grows one unit of work until it takes UNIT_NS, and gives its size to the loads of its kind.
static void size_loads(const checker *self, fg_load_kind kind) {
  fg_load unit = {.kind = kind, .units = 1, .loops = self->loads->first_loops};
  time_fenced(self, &unit); // drivers compile at first use
  double empty = best_of_three(self, NULL);
  while (unit.loops < MOST_LOOPS && best_of_three(self, &unit) - empty < UNIT_NS)
    unit.loops *= 2;
  for (size_t i = 0; i < self->result->load_count; i++) {
    fg_load *work = &self->result->loads[i].work;
    if (work->kind == kind) work->loops = unit.loops;
  }
}

// Each load alone between fences, less the cost of an empty fence.
static void time_references(const checker *self, double *references) {
  double empty = best_of_three(self, NULL);
  for (size_t i = 0; i < self->result->load_count; i++) {
    double time = time_fenced(self, &self->result->loads[i].work) - empty;
    references[i] = time > 1 ? time : 1; // it will be a divisor
  }
}

// Waits for the one frame in flight. NULL on failure.
static fg_record *wait_for_record(const checker *self) {
  self->timer->wait_idle(self->timer->self);
  uint64_t deadline = fg_now() + FG_LATEST_RESULT_NS;
  do {
    fg_record *record = fg_recorder_poll(self->recorder);
    if (record) return record;
    if (fg_recorder_lost(self->recorder)) {
      fg_fail(self->error, FG_LOST, "the device was lost (a GPU reset or a driver fault)");
      return NULL;
    }
    fg_sleep(POLL_INTERVAL_NS);
  } while (fg_now() < deadline);
  fg_fail(self->error, FG_UNAVAILABLE,
          "the driver finished a frame, but never delivered its timestamps");
  return NULL;
}

// All loads in one frame, each as a section. Neighbours share the timestamp between them.
static bool time_frame(const checker *self, fg_boundary_mode mode, fg_check_frame *frame) {
  size_t count = self->result->load_count;
  if (!fg_recorder_begin_frame(self->recorder, mode, count)) return fg_fail_memory(self->error);
  for (size_t i = 0; i < count; i++) {
    fg_recorder_enter(self->recorder, (uint32_t)i + 1, false);
    self->loads->issue(self->loads->self, &self->result->loads[i].work);
    fg_recorder_leave(self->recorder, true);
  }
  fg_recorder_end_frame(self->recorder, false);

  fg_record *record = wait_for_record(self);
  if (!record) return false;
  frame->measured = record->dropped == FG_NOT_DROPPED;
  if (frame->measured) {
    const fg_boundary *boundaries = record->boundaries.items;
    for (size_t i = 0; i < count; i++)
      frame->times[i] = boundaries[i + 1].gpu - boundaries[i].gpu;
    frame->boundary_cost = record->gauges[FG_GAUGE_BOUNDARY_COST] / (double)(count + 1);
  }
  fg_recorder_recycle(self->recorder, record);
  return true;
}

static bool time_round(const checker *self, const method *order, fg_check_round *round) {
  for (int i = 0; i < METHOD_COUNT; i++) {
    bool ok = true;
    if (order[i] == REFERENCE)
      time_references(self, round->reference);
    else if (order[i] == ASYNC)
      ok = time_frame(self, FG_BOUNDARY_ASYNC, &round->async);
    else
      ok = time_frame(self, FG_BOUNDARY_SERIAL, &round->serial);
    if (!ok) return false;
  }
  return true;
}

// Times and judges the loads at their present size. On a quiet machine, each order once is enough.
static bool attempt(const checker *self) {
  fg_check_round rounds[FG_TIMER_CHECK_MAX_ROUNDS];
  size_t count = 0;
  while (count < FG_COUNT(rounds)) {
    if (!time_round(self, ORDERS[count % FG_COUNT(ORDERS)], &rounds[count])) return false;
    count++;
    if (count == FG_COUNT(ORDERS) && fg_timer_check_is_unanimous(self->result, rounds, count))
      break;
  }
  fg_timer_check_judge(self->result, rounds, count);
  return true;
}

static bool find_verdict(const checker *self) {
  fg_timer_check *result = self->result;
  for (size_t i = 0; i < FG_COUNT(LOADS); i++)
    if (LOADS[i].work.kind == FG_LOAD_DRAW || self->loads->has_compute)
      result->loads[result->load_count++] = LOADS[i];
  size_loads(self, FG_LOAD_DRAW);
  if (self->loads->has_compute) size_loads(self, FG_LOAD_COMPUTE);

  for (int attempts = 1;; attempts++) {
    if (!attempt(self)) return false;
    if (fg_timer_check_is_final(result, attempts)) return true;
    for (size_t i = 0; i < result->load_count; i++)
      result->loads[i].work.loops *= RETRY_GROWTH;
  }
}

bool fg_timer_check_run(const fg_timer *timer, const fg_loads *loads, fg_timer_check *result,
                        fg_error *error) {
  *result = (fg_timer_check){0};
  if (timer->valid_bits == 0) return true;
  checker self = {timer, loads, fg_recorder_create(timer, NULL), result, error};
  if (!self.recorder) return fg_fail_memory(error);
  bool ok = find_verdict(&self);
  fg_recorder_destroy(self.recorder);
  return ok;
}
