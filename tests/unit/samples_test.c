// Frame records to columns.
#include "profiler/samples.h"

#include <math.h>

#include "fake_timer.h"
#include "profiler/paths.h"

static void store(fake_timer *fake, fg_samples *samples, uint32_t index) {
  fg_record *record = fake_poll(fake);
  record->index = index;
  assert_true(fg_samples_add(samples, record));
  fg_recorder_recycle(fake->recorder, record);
}

static bool varies(const fg_samples *samples, uint32_t path, fg_metric metric) {
  return samples->sections.items[path].places[metric] != 0;
}

static double value(const fg_samples *samples, uint32_t path, fg_metric metric, size_t row) {
  return fg_section_value(&samples->sections.items[path], metric, row);
}

UNIT_TEST(repeated_entries_are_summed_and_self_time_leaves_children_out) {
  enum { OUTER = 1, INNER };
  fake_timer *fake = fake_open(64);
  fg_samples samples = {0};
  for (uint32_t frame = 0; frame < 2; frame++) {
    fake_begin(fake, FG_BOUNDARY_ASYNC, 6);
    for (int entry = 0; entry < 3; entry++) {
      fake->clock += 1;
      fg_recorder_enter(fake->recorder, OUTER, true);
      fake->clock += 10;
      fg_recorder_enter(fake->recorder, INNER, true);
      fake->clock += 100;
      fake->counters[FG_COUNTER_SCRIPT] += 4;
      fg_recorder_leave(fake->recorder, true);
      fg_recorder_leave(fake->recorder, false);
    }
    fg_recorder_end_frame(fake->recorder, false);
    store(fake, &samples, frame + 1);

    const double gpu[] = {333, 330, 300}, self[] = {3, 30, 300}, entries[] = {1, 3, 3};
    for (uint32_t path = FG_ROOT_PATH; path <= INNER; path++) {
      assert_int_equal(samples.sections.items[path].rows, frame + 1);
      assert_exactly(value(&samples, path, FG_METRIC_GPU, frame), gpu[path]);
      assert_exactly(value(&samples, path, FG_METRIC_GPU_SELF, frame), self[path]);
      assert_exactly(value(&samples, path, FG_METRIC_ENTRIES, frame), entries[path]);
      assert_exactly(value(&samples, path, FG_METRIC_COUNTERS + FG_COUNTER_SCRIPT, frame), 12);
    }
  }
  // The timeline keeps the entries apart.
  assert_int_equal(samples.frames.items[1].span_count, 7);
  fg_timeline_span last = fg_samples_span(&samples, &samples.frames.items[1], 6);
  assert_exactly(last.begin.gpu, 233);
  assert_exactly(last.end.gpu, 333);
  fg_samples_free(&samples);
  fake_close(fake);
}

UNIT_TEST(a_column_holds_one_value_until_a_second_turns_up) {
  fake_timer *fake = fake_open(64);
  fg_samples samples = {0};
  for (uint32_t index = 1; index <= 40; index++) {
    fake_frame(fake, 1, index == 30 ? 9 : 5);
    store(fake, &samples, index);
    assert_int_equal(varies(&samples, 1, FG_METRIC_GPU), index >= 30);
  }
  for (size_t row = 0; row < 40; row++)
    assert_exactly(value(&samples, 1, FG_METRIC_GPU, row), row == 29 ? 9 : 5);
  assert_false(varies(&samples, 1, FG_METRIC_ENTRIES));
  assert_int_equal(samples.spans.count, 2); // the frames share them
  fg_samples_free(&samples);
  fake_close(fake);
}

UNIT_TEST(a_missing_figure_is_a_constant_nan_and_never_zero) {
  fake_timer *fake = fake_open(0);
  fg_samples samples = {0};
  const fg_metric frame_time = FG_METRIC_GAUGES + FG_GAUGE_FRAME_TIME;
  for (uint32_t index = 1; index <= 3; index++) {
    fake_frame(fake, 1, 2)->gauges[FG_GAUGE_FRAME_TIME] = 16 * index;
    store(fake, &samples, index);
  }
  assert_false(varies(&samples, 1, FG_METRIC_GPU));
  assert_true(isnan(value(&samples, 1, FG_METRIC_GPU, 2)));
  assert_true(isnan(value(&samples, FG_ROOT_PATH, FG_METRIC_GPU_SELF, 2)));
  assert_true(isnan(value(&samples, 1, frame_time, 2)));
  assert_exactly(value(&samples, FG_ROOT_PATH, frame_time, 2), 48);
  fg_samples_free(&samples);
  fake_close(fake);
}

UNIT_TEST(only_measured_frames_in_which_a_section_ran_give_it_rows) {
  fake_timer *fake = fake_open(64);
  fg_samples samples = {0};
  fake_begin(fake, FG_BOUNDARY_ASYNC, 0);
  fg_recorder_end_frame(fake->recorder, true);
  fake_frame(fake, 100, -1);
  fake_frame(fake, 1, 2);
  for (uint32_t index = 1; index <= 3; index++)
    store(fake, &samples, index);

  assert_int_equal(samples.dropped.count, 1);
  assert_int_equal(samples.dropped.items[0].index, 2);
  assert_int_equal(samples.dropped.items[0].reason, FG_DROP_BACKWARDS);
  assert_int_equal(samples.frames.count, 2);
  assert_int_equal(samples.frames.items[1].index, 3);
  assert_int_equal(samples.sections.items[1].rows, 1);
  assert_int_equal(fg_section_frame(&samples.sections.items[1], 0), 1);
  assert_exactly(value(&samples, 1, FG_METRIC_GPU, 0), 2);
  fg_samples_free(&samples);
  fake_close(fake);
}

// Counter `i` rises by this in frame `frame`: each begins to vary later, and stops for some frames.
static uint64_t rise(int i, uint32_t frame) {
  return frame < 2U * (unsigned)i || frame % 7 == 0 ? 0 : frame + 100U * (unsigned)i;
}

UNIT_TEST(columns_that_begin_to_vary_at_different_frames_keep_every_value) {
  enum { FRAMES = 2 * FG_COUNTER_COUNT + 10 };
  fake_timer *fake = fake_open(64);
  fg_samples samples = {0};
  for (uint32_t frame = 0; frame < FRAMES; frame++) {
    fake_begin(fake, FG_BOUNDARY_ASYNC, 3);
    for (uint32_t entry = 0; entry <= frame % 3; entry++) {
      fg_recorder_enter(fake->recorder, 1, true);
      fake->clock += 5;
      for (int i = 0; i < FG_COUNTER_COUNT; i++)
        fake->counters[i] += rise(i, frame);
      fg_recorder_leave(fake->recorder, true);
    }
    fg_recorder_end_frame(fake->recorder, false);
    store(fake, &samples, frame + 1);
  }
  for (uint32_t frame = 0; frame < FRAMES; frame++) {
    uint32_t entries = frame % 3 + 1;
    assert_exactly(value(&samples, 1, FG_METRIC_ENTRIES, frame), entries);
    for (int i = 0; i < FG_COUNTER_COUNT; i++)
      assert_exactly(value(&samples, 1, FG_METRIC_COUNTERS + i, frame), entries * rise(i, frame));
    assert_int_equal(samples.frames.items[frame].span_count, entries + 1);
    assert_exactly(fg_samples_span(&samples, &samples.frames.items[frame], entries).end.gpu,
                   5 * entries);
  }
  fg_samples_free(&samples);
  fake_close(fake);
}

UNIT_TEST(a_frame_with_as_many_other_sections_keeps_its_own_timeline) {
  fake_timer *fake = fake_open(64);
  fg_samples samples = {0};
  const uint32_t paths[] = {1, 2, 2, 1};
  for (uint32_t frame = 0; frame < FG_COUNT(paths); frame++) {
    fake_begin(fake, FG_BOUNDARY_ASYNC, 1);
    fg_recorder_enter(fake->recorder, paths[frame], true);
    fake->clock += 10 + frame;
    fg_recorder_leave(fake->recorder, true);
    fg_recorder_end_frame(fake->recorder, false);
    store(fake, &samples, frame + 1);
  }
  for (uint32_t frame = 0; frame < FG_COUNT(paths); frame++) {
    fg_timeline_span span = fg_samples_span(&samples, &samples.frames.items[frame], 1);
    assert_int_equal(span.path, paths[frame]);
    assert_exactly(span.end.gpu, 10 + frame);
  }
  fg_samples_free(&samples);
  fake_close(fake);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(repeated_entries_are_summed_and_self_time_leaves_children_out),
      cmocka_unit_test(a_column_holds_one_value_until_a_second_turns_up),
      cmocka_unit_test(columns_that_begin_to_vary_at_different_frames_keep_every_value),
      cmocka_unit_test(a_frame_with_as_many_other_sections_keeps_its_own_timeline),
      cmocka_unit_test(a_missing_figure_is_a_constant_nan_and_never_zero),
      cmocka_unit_test(only_measured_frames_in_which_a_section_ran_give_it_rows),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
