#include "fake_timer.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"

typedef FG_ARRAY(uint64_t) stamps;

static void note(fake_timer *fake, char call) {
  size_t length = strlen(fake->calls);
  if (length + 1 >= sizeof fake->calls) return;
  fake->calls[length] = call;
  fake->calls[length + 1] = 0;
}

static bool reserve(void *self, void **batch, size_t count) {
  fake_timer *fake = self;
  note(fake, 'r');
  if (!*batch) {
    *batch = calloc(1, sizeof(stamps));
    fake->live_batches++;
  }
  stamps *queries = *batch;
  if (!queries || !FG_RESERVE(*queries, count)) return false;
  queries->count = count;
  return true;
}

static void free_batch(void *self, void *batch) {
  fake_timer *fake = self;
  stamps *queries = batch;
  fake->live_batches--;
  free(queries->items);
  free(queries);
}

static void stamp(void *self, void *batch, size_t index) {
  fake_timer *fake = self;
  stamps *queries = batch;
  note(fake, 's');
  assert_true(index < queries->count);
  queries->items[index] = fake->clock & (UINT64_MAX >> (64 - fake->table.valid_bits));
}

static fg_timer_status read_batch(void *self, void *batch, size_t count, uint64_t *ticks,
                                  double *nanoseconds_per_tick) {
  fake_timer *fake = self;
  const stamps *queries = batch;
  note(fake, 'p');
  // Plausible figures come with every status, so that only the status can keep them out.
  memcpy(ticks, queries->items, count * sizeof *ticks);
  *nanoseconds_per_tick = fake->nanoseconds_per_tick;
  fg_timer_status status = fake->status;
  if (status == FG_TIMER_DISJOINT) fake->status = FG_TIMER_READY;
  return status;
}

static void wait_idle(void *self) {
  fake_timer *fake = self;
  note(fake, 'w');
  fg_sleep(fake->wait_ns);
}

fake_timer *fake_open(unsigned valid_bits) {
  fake_timer *fake = test_malloc(sizeof *fake);
  *fake = (fake_timer){
      .table = {.self = fake,
                .valid_bits = valid_bits,
                .reserve = reserve,
                .free_batch = free_batch,
                .stamp = stamp,
                .read = read_batch,
                .wait_idle = wait_idle},
      .nanoseconds_per_tick = 1,
      .status = FG_TIMER_READY,
  };
  fake->recorder = fg_recorder_create(&fake->table, fake->counters);
  assert_non_null(fake->recorder);
  return fake;
}

void fake_close(fake_timer *fake) {
  fg_recorder_destroy(fake->recorder);
  assert_int_equal(fake->live_batches, 0);
  test_free(fake);
}

void fake_begin(fake_timer *fake, fg_boundary_mode mode, size_t expected_sections) {
  assert_true(fg_recorder_begin_frame(fake->recorder, mode, expected_sections));
}

fg_record *fake_frame(fake_timer *fake, int64_t before, int64_t inside) {
  fake_begin(fake, FG_BOUNDARY_ASYNC, 1);
  fake->clock += (uint64_t)before;
  fg_recorder_enter(fake->recorder, 1, true);
  fake->clock += (uint64_t)inside;
  fg_recorder_leave(fake->recorder, true);
  return fg_recorder_end_frame(fake->recorder, false);
}

fg_record *fake_poll(fake_timer *fake) {
  fg_record *record = fg_recorder_poll(fake->recorder);
  assert_non_null(record);
  return record;
}

double span_gpu(const fg_record *record, size_t span) {
  const fg_span *entry = &record->spans.items[span];
  return record->boundaries.items[entry->end].gpu - record->boundaries.items[entry->begin].gpu;
}

void expect_measured(fake_timer *fake, double before, double inside) {
  fg_record *record = fake_poll(fake);
  assert_int_equal(record->dropped, FG_NOT_DROPPED);
  assert_exactly(span_gpu(record, 0), before + inside);
  assert_exactly(span_gpu(record, 1), inside);
  fg_recorder_recycle(fake->recorder, record);
}

void expect_dropped(fake_timer *fake, fg_drop_reason reason) {
  fg_record *record = fake_poll(fake);
  assert_int_equal(record->dropped, reason);
  fg_recorder_recycle(fake->recorder, record);
}
