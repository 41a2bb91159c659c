// A frame from the parts of several contexts.
#include "profiler/assembly.h"

#include <math.h>

#include "fake_timer.h"

static fg_paths all, own;
static uint32_t other, pass;
static fg_assembly assembly;
static fake_timer *fake;

static int set_up(void **state) {
  (void)state;
  fg_error error;
  fake = fake_open(64);
  return !(fg_paths_init(&all) && fg_paths_init(&own) && fg_assembly_clear(&assembly) &&
           fg_paths_child(&all, FG_ROOT_PATH, "context 2", 9, &other, &error) &&
           fg_paths_child(&own, FG_ROOT_PATH, "pass", 4, &pass, &error));
}

static int tear_down(void **state) {
  (void)state;
  fake_close(fake);
  fg_paths_free(&all);
  fg_paths_free(&own);
  return 0;
}

// A part that starts at `start` on a clock of nanoseconds since 1970, and is one section
// throughout.
static void add(uint32_t section, uint64_t start, int64_t length) {
  fake->clock = UINT64_C(1800000000000000001) + start;
  fake_frame(fake, 0, length);
  fg_record *part = fake_poll(fake);
  fg_assembly_add(&assembly, &all, section, part, &own);
  fg_recorder_recycle(fake->recorder, part);
}

UNIT_TEST(the_frame_is_the_union_of_its_parts_in_whatever_order_they_come) {
  add(FG_ROOT_PATH, 5000, 300);
  add(other, 150, 100); // 50 of it after the next
  add(FG_ROOT_PATH, 0, 200);
  add(other, 5100, 100); // within the first
  const fg_record *frame = fg_assembly_finish(&assembly, true);
  assert_int_equal(frame->dropped, FG_NOT_DROPPED);
  assert_exactly(span_gpu(frame, 0), 550);

  const struct {
    const char *name;
    uint32_t parent;
    double start, length;
  } spans[] = {{"pass", 0, 250, 300}, {"context 2", 0, 150, 100}, {"pass", 2, 150, 100},
               {"pass", 0, 0, 200},   {"context 2", 0, 350, 100}, {"pass", 5, 350, 100}};
  assert_int_equal(frame->spans.count, 1 + FG_COUNT(spans));
  for (size_t i = 0; i < FG_COUNT(spans); i++) {
    const fg_span *span = &frame->spans.items[i + 1];
    assert_string_equal(all.nodes.items[span->path].name, spans[i].name);
    assert_int_equal(span->parent, spans[i].parent);
    assert_exactly(frame->boundaries.items[span->begin].gpu, spans[i].start);
    assert_exactly(span_gpu(frame, i + 1), spans[i].length);
  }
}

UNIT_TEST(one_part_without_times_leaves_the_frame_without) {
  add(FG_ROOT_PATH, 0, 200);
  fake_begin(fake, FG_BOUNDARY_NONE, 0);
  fg_recorder_end_frame(fake->recorder, true);
  fg_assembly_add(&assembly, &all, other, fake_poll(fake), &own);
  assert_true(isnan(span_gpu(fg_assembly_finish(&assembly, true), 0)));
}

UNIT_TEST(one_dropped_part_drops_the_frame) {
  fake->status = FG_TIMER_DISJOINT;
  add(other, 0, 100);
  add(FG_ROOT_PATH, 500, 200);
  assert_int_equal(fg_assembly_finish(&assembly, true)->dropped, FG_DROP_DISJOINT);
}

int main(void) {
#define WITH_SET_UP(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)
  const struct CMUnitTest tests[] = {
      WITH_SET_UP(the_frame_is_the_union_of_its_parts_in_whatever_order_they_come),
      WITH_SET_UP(one_part_without_times_leaves_the_frame_without),
      WITH_SET_UP(one_dropped_part_drops_the_frame),
  };
  int failed = cmocka_run_group_tests(tests, NULL, NULL);
  fg_assembly_free(&assembly);
  return failed;
}
