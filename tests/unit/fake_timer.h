// A recorder on a timer table whose clock and faults the test controls.
#pragma once

#include "profiler/recorder.h"
#include "unit.h"

typedef struct fake_timer {
  fg_timer table;
  fg_recorder *recorder;
  uint64_t counters[FG_COUNTER_COUNT];

  uint64_t clock; // in ticks; stamps hold only its valid bits
  double nanoseconds_per_tick;
  fg_timer_status status; // of every read; disjoint clears itself, as a driver's flag does
  uint64_t wait_ns;       // how long each wait blocks

  char calls[64]; // the first of them: r(eserve), s(tamp), w(ait), p(oll)
  int live_batches;
} fake_timer;

fake_timer *fake_open(unsigned valid_bits);
// Fails the test if a batch has leaked.
void fake_close(fake_timer *fake);

void fake_begin(fake_timer *fake, fg_boundary_mode mode, size_t expected_sections);
// An asynchronous frame: `before` ticks of work, then a section of `inside` ticks.
fg_record *fake_frame(fake_timer *fake, int64_t before, int64_t inside);

// These take the next finished frame, which must be as they say. Times are in nanoseconds.
void expect_measured(fake_timer *fake, double before, double inside);
void expect_dropped(fake_timer *fake, fg_drop_reason reason);

fg_record *fake_poll(fake_timer *fake);
double span_gpu(const fg_record *record, size_t span);
