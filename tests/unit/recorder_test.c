// Sections and their boundaries, on a sound timer.
#include <math.h>

#include "base/clock.h"
#include "fake_timer.h"

UNIT_TEST(boundaries_with_no_work_between_share_a_timestamp) {
  fake_timer *fake = fake_open(64);
  fg_recorder *recorder = fake->recorder;
  fake_begin(fake, FG_BOUNDARY_ASYNC, 4);
  fg_recorder_enter(recorder, 1, false);
  fg_recorder_enter(recorder, 2, false);
  fake->clock += 100;
  fg_recorder_leave(recorder, true);
  fg_recorder_enter(recorder, 3, false);
  fake->clock += 30;
  fg_recorder_leave(recorder, true);
  fg_recorder_leave(recorder, false);
  fg_recorder_enter(recorder, 4, false);
  fg_recorder_leave(recorder, false);
  fg_recorder_end_frame(recorder, false);
  assert_string_equal(fake->calls, "rsss");

  const fg_record *record = fake_poll(fake);
  const double times[] = {130, 130, 100, 30, 0};
  const uint32_t parents[] = {0, 0, 1, 1, 0};
  assert_int_equal(record->spans.count, FG_COUNT(times));
  for (size_t i = 0; i < FG_COUNT(times); i++) {
    assert_int_equal(record->spans.items[i].path, i);
    assert_int_equal(record->spans.items[i].parent, parents[i]);
    assert_exactly(span_gpu(record, i), times[i]);
  }
  fake_close(fake);
}

UNIT_TEST(serial_waits_on_both_sides_of_each_timestamp) {
  fake_timer *fake = fake_open(64);
  fake_begin(fake, FG_BOUNDARY_SERIAL, 1);
  fg_recorder_enter(fake->recorder, 1, false);
  fake->clock += 100;
  fg_recorder_leave(fake->recorder, true);
  fg_recorder_end_frame(fake->recorder, false);
  assert_string_equal(fake->calls, "rwswwsw");
  expect_measured(fake, 0, 100);
  fake_close(fake);
}

UNIT_TEST(serial_waits_are_not_cpu_time) {
  fake_timer *fake = fake_open(64);
  fake->wait_ns = 10 * MS;
  fake_begin(fake, FG_BOUNDARY_SERIAL, 0);
  fg_recorder_end_frame(fake->recorder, true);
  const fg_record *record = fake_poll(fake);
  const fg_boundary *last = &record->boundaries.items[1];
  assert_true(last->cpu >= last->cpu_net + 20 * MS);
  assert_true(record->gauges[FG_GAUGE_BOUNDARY_COST] >= 20e6);
  fake_close(fake);
}

UNIT_TEST(cpu_times_agree_with_the_system_clock) {
  fake_timer *fake = fake_open(64);
  uint64_t began = fg_now();
  fake_begin(fake, FG_BOUNDARY_ASYNC, 1);
  fg_sleep(2 * MS);
  fg_recorder_enter(fake->recorder, 1, true);
  uint64_t entered = fg_now();
  fg_sleep(5 * MS);
  uint64_t inside = fg_now() - entered;
  fg_recorder_leave(fake->recorder, true);
  const fg_boundary *points = fg_recorder_end_frame(fake->recorder, false)->boundaries.items;
  uint64_t whole = fg_now() - began;
  assert_in_range(points[2].cpu - points[1].cpu, inside / 100 * 99, whole - MS);
  fake_close(fake);
}

UNIT_TEST(without_timestamps_counters_still_include_children) {
  fake_timer *fake = fake_open(64);
  uint64_t *counter = &fake->counters[FG_COUNTER_SCRIPT];
  *counter = 1000;
  fake_begin(fake, FG_BOUNDARY_NONE, 1);
  *counter += 5;
  fg_recorder_enter(fake->recorder, 1, true);
  *counter += 7;
  fg_recorder_leave(fake->recorder, true);
  fg_recorder_end_frame(fake->recorder, true);
  const fg_record *record = fake_poll(fake);
  assert_int_equal(record->spans.items[0].counters[FG_COUNTER_SCRIPT], 12);
  assert_int_equal(record->spans.items[1].counters[FG_COUNTER_SCRIPT], 7);
  assert_true(isnan(span_gpu(record, 0)));
  assert_string_equal(fake->calls, "");
  fake_close(fake);
}

UNIT_TEST(a_frame_may_outgrow_what_was_expected) {
  enum { SECTIONS = 500 };
  fake_timer *fake = fake_open(64);
  fake_begin(fake, FG_BOUNDARY_ASYNC, 0);
  for (uint32_t i = 1; i <= SECTIONS; i++) {
    fg_recorder_enter(fake->recorder, i, true);
    fake->clock += i;
    fg_recorder_leave(fake->recorder, true);
  }
  fg_recorder_end_frame(fake->recorder, true);
  const fg_record *record = fake_poll(fake);
  assert_int_equal(record->dropped, FG_NOT_DROPPED);
  for (uint32_t i = 1; i <= SECTIONS; i++)
    assert_exactly(span_gpu(record, i), i);
  fake_close(fake);
}

UNIT_TEST(a_steady_frame_reuses_its_queries) {
  fake_timer *fake = fake_open(64);
  for (int i = 1; i <= 3; i++) {
    fake_frame(fake, i, 2 * i);
    expect_measured(fake, i, 2 * i);
  }
  assert_string_equal(fake->calls, "rssspssspsssp");
  fake_close(fake);
}

UNIT_TEST(unbalanced_sections_drop_their_frame_alone) {
  fake_timer *fake = fake_open(64);
  fake_begin(fake, FG_BOUNDARY_ASYNC, 1);
  fg_recorder_enter(fake->recorder, 1, true);
  fg_recorder_end_frame(fake->recorder, true);
  fake_begin(fake, FG_BOUNDARY_ASYNC, 1);
  fg_recorder_leave(fake->recorder, true);
  fg_recorder_end_frame(fake->recorder, true);
  expect_dropped(fake, FG_DROP_INCOMPLETE);
  expect_dropped(fake, FG_DROP_INCOMPLETE);
  fake_frame(fake, 1, 2);
  expect_measured(fake, 1, 2);
  fake_close(fake);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(boundaries_with_no_work_between_share_a_timestamp),
      cmocka_unit_test(serial_waits_on_both_sides_of_each_timestamp),
      cmocka_unit_test(serial_waits_are_not_cpu_time),
      cmocka_unit_test(cpu_times_agree_with_the_system_clock),
      cmocka_unit_test(without_timestamps_counters_still_include_children),
      cmocka_unit_test(a_frame_may_outgrow_what_was_expected),
      cmocka_unit_test(a_steady_frame_reuses_its_queries),
      cmocka_unit_test(unbalanced_sections_drop_their_frame_alone),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
