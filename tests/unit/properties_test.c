// What must hold for any tree of sections, on seeded random frames with random faults.
#include "fake_timer.h"
#include "profiler/paths.h"
#include "profiler/samples.h"

enum { FRAMES = 400, DEEPEST = 5, BRANCHES = 3 };

static uint32_t below(uint64_t *seed, uint32_t count) {
  *seed = *seed * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)(*seed >> 33) % count;
}

// Whether there was any work.
static bool work(fake_timer *fake, uint64_t *seed) {
  uint32_t ticks = below(seed, 3) ? 1 + below(seed, 20) : 0;
  fake->clock += ticks;
  return ticks > 0;
}

// A section's path is its place in a full tree, so that one path always has the same parent.
static void random_frame(fake_timer *fake, uint64_t *seed) {
  fake_begin(fake, FG_BOUNDARY_ASYNC, below(seed, 8));
  uint32_t path = FG_ROOT_PATH;
  int depth = 0;
  for (uint32_t steps = below(seed, 40); steps || depth; steps -= steps > 0) {
    if (steps && depth < DEEPEST && (!depth || below(seed, 2))) {
      path = path * BRANCHES + 1 + below(seed, BRANCHES);
      depth++;
      fg_recorder_enter(fake->recorder, path, work(fake, seed));
    } else {
      path = (path - 1) / BRANCHES;
      depth--;
      fg_recorder_leave(fake->recorder, work(fake, seed));
    }
  }
  fg_recorder_end_frame(fake->recorder, work(fake, seed));
}

static void collect(fake_timer *fake, fg_samples *samples) {
  for (fg_record *record; (record = fg_recorder_poll(fake->recorder));) {
    assert_true(fg_samples_add(samples, record));
    fg_recorder_recycle(fake->recorder, record);
  }
}

static fg_samples measure(uint64_t seed) {
  static const fg_timer_status statuses[] = {FG_TIMER_PENDING, FG_TIMER_PENDING, FG_TIMER_DISJOINT};
  fake_timer *fake = fake_open(32);
  fake->clock = UINT32_MAX - 5000; // it wraps on the way
  fg_samples samples = {0};
  for (int frame = 0; frame < FRAMES; frame++) {
    random_frame(fake, &seed);
    uint32_t roll = below(&seed, 12);
    fake->status = roll < FG_COUNT(statuses) ? statuses[roll] : FG_TIMER_READY;
    collect(fake, &samples);
  }
  fake->status = FG_TIMER_READY;
  collect(fake, &samples);
  fake_close(fake);
  return samples;
}

UNIT_TEST(every_frame_is_measured_or_dropped) {
  for (uint64_t seed = 1; seed <= 20; seed++) {
    fg_samples samples = measure(seed);
    assert_int_equal(samples.frames.count + samples.dropped.count, FRAMES);
    assert_in_range(samples.dropped.count, 1, FRAMES / 2);
    fg_samples_free(&samples);
  }
}

UNIT_TEST(children_lie_within_their_parents) {
  for (uint64_t seed = 1; seed <= 20; seed++) {
    fg_samples samples = measure(seed);
    for (size_t frame = 0; frame < samples.frames.count; frame++) {
      const fg_stored_frame *stored = &samples.frames.items[frame];
      for (size_t i = 1; i < stored->span_count; i++) {
        fg_timeline_span span = fg_samples_span(&samples, stored, i);
        fg_timeline_span parent = fg_samples_span(&samples, stored, span.parent);
        assert_int_equal(parent.path, (span.path - 1) / BRANCHES);
        assert_true(parent.begin.gpu <= span.begin.gpu);
        assert_true(span.begin.gpu <= span.end.gpu);
        assert_true(span.end.gpu <= parent.end.gpu);
        assert_true(parent.begin.cpu <= span.begin.cpu);
        assert_true(span.begin.cpu <= span.end.cpu);
        assert_true(span.end.cpu <= parent.end.cpu);
      }
    }
    fg_samples_free(&samples);
  }
}

UNIT_TEST(self_times_add_up_to_the_frame) {
  for (uint64_t seed = 1; seed <= 20; seed++) {
    fg_samples samples = measure(seed);
    double sums[FRAMES] = {0};
    for (size_t path = 0; path < samples.sections.count; path++) {
      const fg_section_samples *section = &samples.sections.items[path];
      for (size_t row = 0; row < section->rows; row++) {
        double self = fg_section_value(section, FG_METRIC_GPU_SELF, row);
        assert_true(self >= 0);
        sums[fg_section_frame(section, row)] += self;
      }
    }
    const fg_section_samples *whole = &samples.sections.items[FG_ROOT_PATH];
    for (size_t frame = 0; frame < samples.frames.count; frame++)
      assert_exactly(sums[frame], fg_section_value(whole, FG_METRIC_GPU, frame));
    fg_samples_free(&samples);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_frame_is_measured_or_dropped),
      cmocka_unit_test(children_lie_within_their_parents),
      cmocka_unit_test(self_times_add_up_to_the_frame),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
