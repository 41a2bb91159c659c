// The timer check, on a model of a device. The test owns the CPU's clock too, so that every figure
// is exact and no test takes real time.
#include "profiler/timer_check.h"

#include <math.h>
#include <time.h>

#include "fake_timer.h"
#include "profiler/timer_check_verdict.h"

enum { FIRST_STEPS = 4 * 16, FENCE_NS = 20000, PIXEL_NS = 700, ALL_ROUNDS = 15, FEWEST_ROUNDS = 6 };

static uint64_t cpu_clock;

// These two stand in for libc's, under fg_now and fg_sleep.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved
int clock_gettime(clockid_t clock, struct timespec *now) {
  (void)clock;
  *now = (struct timespec){(time_t)(cpu_clock / 1000000000), (long)(cpu_clock % 1000000000)};
  return 0;
}

int nanosleep(const struct timespec *span, struct timespec *left) {
  (void)left;
  cpu_clock += (uint64_t)span->tv_sec * 1000000000 + (uint64_t)span->tv_nsec;
  return 0;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

// A test sets the ways in which its device differs from a sound one.
typedef struct model {
  bool no_compute, no_timestamps;
  bool tile_based;        // draws run at the next wait, and not before a bare timestamp
  fg_timer_status status; // of every read, if not FG_TIMER_PENDING
  bool never_delivers;
  double speed[FG_LOAD_KIND_COUNT];      // of the GPU's clock during such work; 0 is 1
  uint64_t unit_ns[FG_LOAD_KIND_COUNT];  // at the first size; 0 is 125 us, which two doublings size
  uint64_t delay_ns;                     // added to the timestamps around each "draw 1 unit"
  uint32_t noisy_frames, dropped_frames; // bit n: the frames of round n read a tenth, or drop
  uint64_t wake_ns;                      // a busy CPU adds it to most fenced times
  uint64_t tick_ns;                      // of the timestamps, if it is coarse
  int fast_after_sizing; // sizing was misled by this factor: a busy machine made work look long
} model;

typedef struct outcome {
  bool finished;
  fg_error error;
  fg_timer_check check;
  int rounds, attempts;
} outcome;

static struct {
  model is;
  fake_timer *timer;
  fg_timer table; // the fake's own, before `wait_idle` and `read` are replaced
  uint64_t deferred_ticks;
  int frames, attempts, fences;
  int64_t steps_of_attempt;
  bool sized, worked, is_probe;
} device;

static bool is_round_in(uint32_t rounds) {
  int round = device.frames / 2;
  return round < 32 && (rounds >> round & 1);
}

static void issue(void *self, const fg_load *load) {
  (void)self;
  const model *is = &device.is;
  int64_t steps = (int64_t)load->rows * load->loops;
  device.is_probe = load->rows <= 1; // of the resolution, after the verdict
  device.worked = true;
  if (load->kind == FG_LOAD_DRAW && load->units == 3 && steps != device.steps_of_attempt) {
    device.steps_of_attempt = steps;
    device.attempts++;
  }
  uint64_t unit_ns = is->unit_ns[load->kind] ? is->unit_ns[load->kind] : 125000;
  uint64_t nanoseconds = unit_ns * (uint64_t)load->units * (uint64_t)steps / FIRST_STEPS;
  if (steps == 0) nanoseconds = PIXEL_NS;
  if (is->fast_after_sizing && device.sized) nanoseconds /= (uint64_t)is->fast_after_sizing;
  cpu_clock += nanoseconds;

  double speed = is->speed[load->kind] > 0 ? is->speed[load->kind] : 1;
  if (is_round_in(is->noisy_frames)) speed /= 10;
  uint64_t ticks = (uint64_t)((double)nanoseconds * speed);
  if (load->kind == FG_LOAD_DRAW && load->units == 1 && !device.is_probe) ticks += is->delay_ns;
  if (is->tile_based && load->kind == FG_LOAD_DRAW)
    device.deferred_ticks += ticks;
  else
    device.timer->clock += ticks;
}

static void wait_idle(void *self) {
  (void)self;
  cpu_clock += FENCE_NS;
  if (device.worked && device.sized && ++device.fences % 5 != 0) cpu_clock += device.is.wake_ns;
  device.worked = false;
  device.timer->clock += device.deferred_ticks;
  device.deferred_ticks = 0;
}

static void stamp(void *self, void *batch, size_t index) {
  device.sized = true;
  uint64_t exact = device.timer->clock;
  if (device.is.tick_ns) device.timer->clock -= exact % device.is.tick_ns;
  device.table.stamp(self, batch, index);
  device.timer->clock = exact;
}

static fg_timer_status read_batch(void *self, void *batch, size_t count, uint64_t *ticks,
                                  double *nanoseconds_per_tick) {
  if (device.is.never_delivers) return FG_TIMER_PENDING;
  if (device.is.status != FG_TIMER_PENDING) return device.is.status;
  bool dropped = is_round_in(device.is.dropped_frames);
  if (!device.is_probe) device.frames++;
  cpu_clock += 10000 * MS; // or a fast clock's frames would be dropped as too long, and not judged
  if (dropped) return FG_TIMER_DISJOINT;
  return device.table.read(self, batch, count, ticks, nanoseconds_per_tick);
}

static outcome run_check(model is) {
  fake_timer *timer = fake_open(is.no_timestamps ? 0 : 64);
  device = (__typeof__(device)){.is = is, .timer = timer, .table = timer->table};
  fg_timer table = timer->table;
  table.wait_idle = wait_idle;
  table.stamp = stamp;
  table.read = read_batch;
  fg_loads loads = {.has_draws = true, .has_compute = !is.no_compute, .issue = issue};

  outcome result = {0};
  result.finished = fg_timer_check_run(&table, &loads, &result.check, &result.error);
  result.rounds = device.frames / 2;
  result.attempts = device.attempts;
  fake_close(timer);
  return result;
}

static void expect_verdict(const outcome *result, fg_boundary_mode draw, fg_boundary_mode compute,
                           int attempts) {
  assert_true(result->finished);
  assert_int_equal(result->check.verdict[FG_LOAD_DRAW], draw);
  assert_int_equal(result->check.verdict[FG_LOAD_COMPUTE], compute);
  assert_int_equal(result->attempts, attempts);
}

UNIT_TEST(a_sound_timer_gets_async_in_the_fewest_rounds) {
  outcome result = run_check((model){0});
  expect_verdict(&result, FG_BOUNDARY_ASYNC, FG_BOUNDARY_ASYNC, 1);
  assert_int_equal(result.rounds, FEWEST_ROUNDS);

  const char *names[] = {"draw 1 unit", "draw 3 units", "compute 2 units"};
  const double times[] = {5e5, 15e5, 10e5};
  assert_int_equal(result.check.load_count, 3);
  for (size_t i = 0; i < 3; i++) {
    assert_string_equal(result.check.loads[i].name, names[i]);
    assert_exactly(result.check.loads[i].reference, times[i]);
    assert_exactly(result.check.async.times[i], times[i]);
    assert_exactly(result.check.serial.ratios[i], 1);
  }
}

UNIT_TEST(a_device_without_compute_needs_no_verdict_on_it) {
  outcome result = run_check((model){.no_compute = true, .delay_ns = 100000});
  expect_verdict(&result, FG_BOUNDARY_ASYNC, FG_BOUNDARY_NONE, 1);
  assert_int_equal(result.rounds, FEWEST_ROUNDS);
  assert_int_equal(result.check.load_count, 2);
  assert_exactly(result.check.async.ratios[0], 1.2);
}

UNIT_TEST(each_kind_of_work_is_sized_on_its_own) {
  outcome result = run_check((model){.unit_ns = {1000, 2 * MS}});
  assert_exactly(result.check.loads[0].reference, 512000);
  assert_exactly(result.check.loads[2].reference, 4e6);
}

UNIT_TEST(the_gpu_is_filled_before_the_loop_is_lengthened) {
  outcome result = run_check((model){.unit_ns = {1000, 64000}});
  assert_int_equal(result.check.loads[0].work.rows, 1024);
  assert_int_equal(result.check.loads[0].work.loops, 32);
  assert_int_equal(result.check.loads[2].work.rows, 32);
  assert_int_equal(result.check.loads[2].work.loops, 16);
}

UNIT_TEST(a_busy_cpu_that_delays_most_fences_does_not_hide_a_sound_timer) {
  outcome result = run_check((model){.wake_ns = 3 * MS});
  expect_verdict(&result, FG_BOUNDARY_ASYNC, FG_BOUNDARY_ASYNC, 1);
}

UNIT_TEST(serial_is_final_at_once_only_if_async_is_far_off) {
  fg_timer_check check = {.load_count = 2,
                          .loads = {{.quickest = 5e5}, {.quickest = 15e5}},
                          .async = {.measured = true, .ratios = {0.5, 1}},
                          .verdict = {FG_BOUNDARY_SERIAL}};
  assert_false(fg_timer_check_is_final(&check, 1));
  assert_true(fg_timer_check_is_final(&check, 5));
  check.async.ratios[0] = 0.3;
  assert_true(fg_timer_check_is_final(&check, 1));
  check.loads[1].quickest = 7e5; // so the reference is mostly noise
  assert_false(fg_timer_check_is_final(&check, 1));
}

UNIT_TEST(a_mode_s_error_is_its_tick_or_what_one_pixel_reads) {
  outcome result = run_check((model){0});
  assert_exactly(result.check.async.error, PIXEL_NS);
  assert_false(result.check.overlaps);

  result = run_check((model){.tick_ns = 1000});
  assert_exactly(result.check.tick, 1000);
  assert_exactly(result.check.async.error, 1000);

  result = run_check((model){.tile_based = true});
  assert_true(isnan(result.check.async.error));
  assert_exactly(result.check.serial.error, PIXEL_NS);
}

UNIT_TEST(a_tile_based_device_gets_serial) {
  outcome result = run_check((model){.tile_based = true});
  expect_verdict(&result, FG_BOUNDARY_SERIAL, FG_BOUNDARY_SERIAL, 1);
  // Async times the dispatch correctly, but a run that dispatches draws as well.
  assert_exactly(result.check.async.ratios[2], 1);
  assert_false(result.check.async.agrees[FG_LOAD_COMPUTE]);
}

UNIT_TEST(a_ratio_may_be_off_by_a_factor_of_one_and_a_half) {
  const struct {
    double speed;
    fg_boundary_mode verdict;
  } cases[] = {{1.5, FG_BOUNDARY_ASYNC},
               {1.51, FG_BOUNDARY_NONE},
               {0.67, FG_BOUNDARY_ASYNC},
               {0.66, FG_BOUNDARY_NONE}};
  for (size_t i = 0; i < FG_COUNT(cases); i++) {
    outcome result = run_check((model){.speed = {cases[i].speed}});
    assert_int_equal(result.check.verdict[FG_LOAD_DRAW], cases[i].verdict);
  }
}

UNIT_TEST(a_timer_that_is_wrong_about_long_work_is_refused_at_the_third_attempt) {
  outcome result = run_check((model){.speed = {2, 2}});
  expect_verdict(&result, FG_BOUNDARY_NONE, FG_BOUNDARY_NONE, 3);
  assert_int_equal(result.rounds, 3 * ALL_ROUNDS);
  assert_exactly(result.check.loads[0].reference, 8e6);
  assert_exactly(result.check.serial.ratios[0], 2);

  result = run_check((model){.speed = {1, 0.01}});
  expect_verdict(&result, FG_BOUNDARY_ASYNC, FG_BOUNDARY_NONE, 3);
}

UNIT_TEST(longer_work_outweighs_the_delays_of_a_busy_machine) {
  outcome result = run_check((model){.delay_ns = 2 * MS});
  expect_verdict(&result, FG_BOUNDARY_ASYNC, FG_BOUNDARY_ASYNC, 3);

  result = run_check((model){.delay_ns = 2 * MS, .fast_after_sizing = 4});
  expect_verdict(&result, FG_BOUNDARY_ASYNC, FG_BOUNDARY_ASYNC, 4);
}

UNIT_TEST(work_that_noise_left_far_too_short_is_sized_again) {
  outcome result = run_check((model){.delay_ns = 100000, .fast_after_sizing = 1000});
  expect_verdict(&result, FG_BOUNDARY_ASYNC, FG_BOUNDARY_ASYNC, 2);
  assert_true(result.check.loads[0].reference >= 5e5);
}

UNIT_TEST(short_work_is_no_grounds_for_serial) {
  outcome result = run_check((model){.tile_based = true, .fast_after_sizing = 100});
  expect_verdict(&result, FG_BOUNDARY_SERIAL, FG_BOUNDARY_SERIAL, 2);
}

UNIT_TEST(it_goes_on_up_to_a_bound_while_the_work_in_doubt_is_short) {
  outcome result = run_check((model){.speed = {2, 1}, .fast_after_sizing = 100});
  expect_verdict(&result, FG_BOUNDARY_NONE, FG_BOUNDARY_NONE, 4);

  // The draws are long, but they are not in doubt.
  result = run_check((model){.speed = {1, 2}, .unit_ns = {20 * MS}, .fast_after_sizing = 50});
  expect_verdict(&result, FG_BOUNDARY_ASYNC, FG_BOUNDARY_NONE, 4);
  assert_true(result.check.loads[0].reference > 6e6);
}

UNIT_TEST(rounds_that_disagree_are_outvoted_by_the_full_count) {
  outcome result = run_check((model){.noisy_frames = 0x7F}); // 7 of 15
  expect_verdict(&result, FG_BOUNDARY_ASYNC, FG_BOUNDARY_ASYNC, 1);
  assert_int_equal(result.rounds, ALL_ROUNDS);

  result = run_check((model){.noisy_frames = 1 << 5});
  assert_int_equal(result.rounds, ALL_ROUNDS);

  result = run_check((model){.noisy_frames = 0xFF}); // 8 of 15
  expect_verdict(&result, FG_BOUNDARY_ASYNC, FG_BOUNDARY_ASYNC, 2);
}

UNIT_TEST(a_mode_needs_more_than_a_third_of_its_frames) {
  outcome result = run_check((model){.dropped_frames = 0x1FF}); // 6 are left
  expect_verdict(&result, FG_BOUNDARY_ASYNC, FG_BOUNDARY_ASYNC, 1);

  result = run_check((model){.dropped_frames = 0x3FF}); // 5 are left
  expect_verdict(&result, FG_BOUNDARY_ASYNC, FG_BOUNDARY_ASYNC, 2);
}

UNIT_TEST(a_timer_that_drops_every_frame_has_no_figures) {
  outcome result =
      run_check((model){.status = FG_TIMER_DISJOINT, .no_compute = true, .fast_after_sizing = 100});
  expect_verdict(&result, FG_BOUNDARY_NONE, FG_BOUNDARY_NONE, 4);
  assert_false(result.check.async.measured);
  assert_false(result.check.serial.measured);
  assert_true(isnan(result.check.async.boundary_cost));
}

UNIT_TEST(a_device_without_timestamps_is_given_no_work) {
  outcome result = run_check((model){.no_timestamps = true});
  expect_verdict(&result, FG_BOUNDARY_NONE, FG_BOUNDARY_NONE, 0);
  assert_int_equal(result.check.load_count, 0);
}

UNIT_TEST(a_lost_device_ends_the_check) {
  outcome result = run_check((model){.status = FG_TIMER_LOST});
  assert_false(result.finished);
  assert_int_equal(result.error.status, FG_LOST);
}

UNIT_TEST(timestamps_that_never_arrive_end_the_check_after_one_wait) {
  uint64_t began = cpu_clock;
  outcome result = run_check((model){.never_delivers = true});
  assert_false(result.finished);
  assert_int_equal(result.error.status, FG_UNAVAILABLE);
  assert_in_range(cpu_clock - began, FG_LATEST_RESULT_NS, FG_LATEST_RESULT_NS + 100 * MS);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_sound_timer_gets_async_in_the_fewest_rounds),
      cmocka_unit_test(a_device_without_compute_needs_no_verdict_on_it),
      cmocka_unit_test(each_kind_of_work_is_sized_on_its_own),
      cmocka_unit_test(the_gpu_is_filled_before_the_loop_is_lengthened),
      cmocka_unit_test(a_busy_cpu_that_delays_most_fences_does_not_hide_a_sound_timer),
      cmocka_unit_test(serial_is_final_at_once_only_if_async_is_far_off),
      cmocka_unit_test(a_mode_s_error_is_its_tick_or_what_one_pixel_reads),
      cmocka_unit_test(a_tile_based_device_gets_serial),
      cmocka_unit_test(a_ratio_may_be_off_by_a_factor_of_one_and_a_half),
      cmocka_unit_test(a_timer_that_is_wrong_about_long_work_is_refused_at_the_third_attempt),
      cmocka_unit_test(longer_work_outweighs_the_delays_of_a_busy_machine),
      cmocka_unit_test(work_that_noise_left_far_too_short_is_sized_again),
      cmocka_unit_test(short_work_is_no_grounds_for_serial),
      cmocka_unit_test(it_goes_on_up_to_a_bound_while_the_work_in_doubt_is_short),
      cmocka_unit_test(rounds_that_disagree_are_outvoted_by_the_full_count),
      cmocka_unit_test(a_mode_needs_more_than_a_third_of_its_frames),
      cmocka_unit_test(a_timer_that_drops_every_frame_has_no_figures),
      cmocka_unit_test(a_device_without_timestamps_is_given_no_work),
      cmocka_unit_test(a_lost_device_ends_the_check),
      cmocka_unit_test(timestamps_that_never_arrive_end_the_check_after_one_wait),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
