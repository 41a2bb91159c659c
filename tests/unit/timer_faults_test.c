// Whatever the timer does, a frame comes back exact, or dropped with its reason, or not at all.
#include <math.h>

#include "base/clock.h"
#include "fake_timer.h"

static const unsigned WIDTHS[] = {30, 32, 36, 64};

UNIT_TEST(a_wrap_anywhere_in_the_frame_is_exact) {
  const uint64_t ticks_to_wrap[] = {1, 500, 1000, 2000, 4000, 4001};
  for (size_t width = 0; width < FG_COUNT(WIDTHS); width++) {
    fake_timer *fake = fake_open(WIDTHS[width]);
    for (size_t i = 0; i < FG_COUNT(ticks_to_wrap); i++) {
      fake->clock = 0 - ticks_to_wrap[i];
      fake_frame(fake, 1000, 3000);
      expect_measured(fake, 1000, 3000);
    }
    fake_close(fake);
  }
}

UNIT_TEST(a_frame_that_outlasts_the_counter_is_dropped) {
  fake_timer *fake = fake_open(30);
  // Its stamps are those of a frame of 4 us.
  fake_frame(fake, 1000, (1 << 30) + 3000)->began -= 1100 * MS;
  expect_dropped(fake, FG_DROP_WRAPPED);
  fake_close(fake);
}

UNIT_TEST(zero_bits_give_no_gpu_time_and_no_queries) {
  fake_timer *fake = fake_open(0);
  fake_frame(fake, 1000, 3000);
  const fg_record *record = fake_poll(fake);
  assert_int_equal(record->dropped, FG_NOT_DROPPED);
  assert_true(isnan(span_gpu(record, 0)));
  assert_true(isnan(span_gpu(record, 1)));
  assert_string_equal(fake->calls, "");
  fake_close(fake);
}

UNIT_TEST(a_fractional_period_is_not_rounded) {
  fake_timer *fake = fake_open(36);
  fake->nanoseconds_per_tick = 1e9 / 19.2e6; // 52.0833
  fake->clock = (uint64_t)-5000;
  fake_frame(fake, 1920, 9600);
  expect_measured(fake, 100000, 500000);
  fake_close(fake);
}

UNIT_TEST(disjoint_voids_every_frame_in_flight_and_no_other) {
  fake_timer *fake = fake_open(64);
  fake_frame(fake, 1, 2);
  expect_measured(fake, 1, 2);
  for (int i = 0; i < 3; i++)
    fake_frame(fake, 10, 20);
  fake->status = FG_TIMER_DISJOINT;
  expect_dropped(fake, FG_DROP_DISJOINT);
  fake_frame(fake, 3, 4);
  expect_dropped(fake, FG_DROP_DISJOINT);
  expect_dropped(fake, FG_DROP_DISJOINT);
  expect_measured(fake, 3, 4);
  assert_null(fg_recorder_poll(fake->recorder));
  fake_close(fake);
}

UNIT_TEST(late_results_arrive_whole_and_in_order) {
  enum { FRAMES = 200 };
  fake_timer *fake = fake_open(64);
  fake->status = FG_TIMER_PENDING;
  for (int i = 1; i <= FRAMES; i++) {
    fake_frame(fake, i, 7 * i);
    assert_null(fg_recorder_poll(fake->recorder));
  }
  assert_int_equal(fg_recorder_in_flight(fake->recorder), FRAMES);
  fake->status = FG_TIMER_READY;
  for (int i = 1; i <= FRAMES; i++)
    expect_measured(fake, i, 7 * i);
  assert_int_equal(fg_recorder_in_flight(fake->recorder), 0);
  fake_close(fake);
}

UNIT_TEST(a_clock_that_runs_backwards_drops_that_frame_alone) {
  for (size_t width = 0; width < FG_COUNT(WIDTHS); width++) {
    fake_timer *fake = fake_open(WIDTHS[width]);
    fake_frame(fake, 5000, -1); // the whole frame still looks sound
    fake_frame(fake, -9000, 100);
    fake_frame(fake, 10, 20);
    expect_dropped(fake, FG_DROP_BACKWARDS);
    expect_dropped(fake, FG_DROP_BACKWARDS);
    expect_measured(fake, 10, 20);
    fake_close(fake);
  }
}

UNIT_TEST(a_jump_that_the_wall_clock_did_not_see_is_dropped) {
  fake_timer *fake = fake_open(64);
  fake_frame(fake, 1000, (int64_t)(91000 * MS));
  expect_dropped(fake, FG_DROP_TOO_LONG);
  fake_close(fake);
}

UNIT_TEST(a_stopped_clock_is_told_from_a_frame_within_one_tick) {
  fake_timer *fake = fake_open(64);
  fake_frame(fake, 10, 20);
  expect_measured(fake, 10, 20);
  fake_frame(fake, 0, 0);
  expect_dropped(fake, FG_DROP_DISJOINT);
  fake->clock += 1;
  fake_frame(fake, 0, 0);
  expect_measured(fake, 0, 0);
  fake_close(fake);
}

UNIT_TEST(a_true_spike_is_kept) {
  for (size_t width = 0; width < FG_COUNT(WIDTHS); width++) {
    fake_timer *fake = fake_open(WIDTHS[width]);
    fake->clock = 0 - 50 * MS;
    for (int i = 0; i < 50; i++) {
      fake_frame(fake, 1000, 3000);
      expect_measured(fake, 1000, 3000);
    }
    fake_frame(fake, 1000, (int64_t)(100 * MS));
    fg_sleep(100 * MS);
    expect_measured(fake, 1000, 100e6);
    fake_close(fake);
  }
}

UNIT_TEST(a_lost_device_yields_nothing_ever_again) {
  fake_timer *fake = fake_open(64);
  fake_frame(fake, 1, 2);
  fake_frame(fake, 3, 4);
  expect_measured(fake, 1, 2);
  assert_false(fg_recorder_lost(fake->recorder));
  fake->status = FG_TIMER_LOST;
  assert_null(fg_recorder_poll(fake->recorder));
  fake->status = FG_TIMER_READY;
  fake_frame(fake, 5, 6);
  assert_null(fg_recorder_poll(fake->recorder));
  assert_true(fg_recorder_lost(fake->recorder));
  fake_close(fake);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_wrap_anywhere_in_the_frame_is_exact),
      cmocka_unit_test(a_frame_that_outlasts_the_counter_is_dropped),
      cmocka_unit_test(zero_bits_give_no_gpu_time_and_no_queries),
      cmocka_unit_test(a_fractional_period_is_not_rounded),
      cmocka_unit_test(disjoint_voids_every_frame_in_flight_and_no_other),
      cmocka_unit_test(late_results_arrive_whole_and_in_order),
      cmocka_unit_test(a_clock_that_runs_backwards_drops_that_frame_alone),
      cmocka_unit_test(a_jump_that_the_wall_clock_did_not_see_is_dropped),
      cmocka_unit_test(a_stopped_clock_is_told_from_a_frame_within_one_tick),
      cmocka_unit_test(a_true_spike_is_kept),
      cmocka_unit_test(a_lost_device_yields_nothing_ever_again),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
