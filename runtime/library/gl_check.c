#include "library/gl_check.h"

#include <math.h>

#include "base/clock.h"
#include "library/gl_load.h"

enum { ROUNDS = 7, SECTIONS = 2, MOST_LOOPS = 1 << 16, MOST_POLLS = 100 };
enum { FEWEST_ATTEMPTS = 3, MOST_ATTEMPTS = 5 };
static const int UNITS[SECTIONS] = {1, 3}, RETRY_GROWTH = 4;
static const double UNIT_NS = 5e5, LONG_WORK_NS = 6e6, TOLERANCE = 1.5;

typedef struct check {
  const fg_timer *timer;
  fg_recorder *recorder;
  fg_gl_load *load;
  int loops;
} check;

static double fenced(const check *self, int units) {
  self->timer->wait_idle(self->timer->self);
  uint64_t began = fg_now();
  fg_gl_load_draw(self->load, self->loops, units);
  self->timer->wait_idle(self->timer->self);
  return (double)(fg_now() - began);
}

static double best_fenced(const check *self, int units) {
  return fmin(fenced(self, units), fmin(fenced(self, units), fenced(self, units)));
}

// Leaves `times` alone if the frame is dropped.
static void time_as_sections(const check *self, fg_boundary_mode mode, double times[SECTIONS]) {
  if (!fg_recorder_begin_frame(self->recorder, mode, SECTIONS)) return;
  for (uint32_t i = 0; i < SECTIONS; i++) {
    fg_recorder_enter(self->recorder, i + 1, false);
    fg_gl_load_draw(self->load, self->loops, UNITS[i]);
    fg_recorder_leave(self->recorder, true);
  }
  fg_recorder_end_frame(self->recorder, false);
  self->timer->wait_idle(self->timer->self);

  fg_record *record;
  for (int polls = 0; !(record = fg_recorder_poll(self->recorder)); fg_sleep(100000))
    if (++polls == MOST_POLLS) fg_recorder_give_up(self->recorder);
  for (size_t i = 0; i < SECTIONS && !record->dropped; i++)
    times[i] = record->boundaries.items[i + 1].gpu - record->boundaries.items[i].gpu;
  fg_recorder_recycle(self->recorder, record);
}

// Whether each section's median ratio to its reference is within the tolerance.
static bool agrees(const check *self, fg_boundary_mode mode) {
  int low[SECTIONS] = {0}, high[SECTIONS] = {0};
  for (int round = 0; round < ROUNDS; round++) {
    double times[SECTIONS] = {0}, empty = best_fenced(self, 0);
    time_as_sections(self, mode, times);
    for (int i = 0; i < SECTIONS; i++) {
      double reference = fenced(self, UNITS[i]) - empty;
      bool too_high = times[i] > reference * TOLERANCE;
      high[i] += too_high;
      low[i] += !too_high && times[i] < reference / TOLERANCE;
      if (high[i] > ROUNDS / 2 || low[i] > ROUNDS / 2) return false;
    }
  }
  return true;
}

static fg_boundary_mode choose(check *self) {
  fenced(self, 1); // drivers compile at first use
  double empty = best_fenced(self, 0);
  while (self->loops < MOST_LOOPS && best_fenced(self, 1) - empty < UNIT_NS)
    self->loops *= 2;
  // On a busy machine, waits for a core can drown short work. A wrong timer spoils long work too.
  for (int attempt = 1; attempt <= MOST_ATTEMPTS; attempt++, self->loops *= RETRY_GROWTH) {
    if (agrees(self, FG_BOUNDARY_ASYNC)) return FG_BOUNDARY_ASYNC;
    if (agrees(self, FG_BOUNDARY_SERIAL)) return FG_BOUNDARY_SERIAL;
    // Such waits may also have made the unit look long while it was sized.
    if (attempt >= FEWEST_ATTEMPTS && best_fenced(self, 1) >= LONG_WORK_NS) break;
  }
  return FG_BOUNDARY_NONE;
}

bool fg_gl_check_timer(fg_get_proc get_proc, const fg_timer *timer, fg_boundary_mode *mode) {
  check self = {timer, fg_recorder_create(timer, NULL), fg_gl_load_open(get_proc), 2};
  bool possible = self.recorder && self.load;
  if (possible) *mode = choose(&self);
  fg_gl_load_close(self.load);
  fg_recorder_destroy(self.recorder);
  return possible;
}
