// The frame loop: balanced sections, their counts, frames in flight, and a backend that fails.
#include "fixture.h"

enum { OUTER = 1, INNER = 2 }; // paths are numbered as they are first entered

static double counted(uint32_t path, fg_counter counter) {
  assert_in_range(path, 0, samples.sections.count - 1);
  return fg_section_value(&samples.sections.items[path], FG_METRIC_COUNTERS + (int)counter, 0);
}

UNIT_TEST(every_frame_starts_with_a_clear) {
  fg_loop_record(loop);
  assert_replayed("target clear");
  assert_true(fg_gfx_in_frame(gfx));
  assert_true(submit_frame());
  assert_false(fg_gfx_in_frame(gfx));
}

UNIT_TEST(a_section_counts_its_own_work_and_its_childrens) {
  fg_handle shader = make_shader("", "");
  fg_handle compute = fg_shader_create(gfx, &(fg_shader_desc){.compute = ""});
  fg_handle buffer = make_buffer("b", 4);
  assert_int_equal(fg_loop_compute_use(loop), FG_COMPUTE_COMPILED);
  fg_loop_record(loop);
  assert_true(fg_section_open(gfx, "outer", 5));
  assert_true(fg_draw(gfx, &(fg_draw_desc){.shader = shader, .count = 6, .instances = 10}));
  assert_true(fg_section_open(gfx, "inner", 5));
  assert_true(
      fg_draw(gfx, &(fg_draw_desc){.shader = shader, .primitive = FG_TRIANGLE_STRIP, .count = 5}));
  assert_true(fg_buffer_update(gfx, buffer, 0, "abc", 3));
  assert_true(fg_section_close(gfx));
  assert_true(fg_section_close(gfx));
  assert_true(fg_dispatch(gfx, compute, (uint32_t[]){1, 1, 1}, NULL));
  assert_true(submit_frame());

  assert_exactly(counted(INNER, FG_COUNTER_TRIANGLES), 3);
  assert_exactly(counted(INNER, FG_COUNTER_UPLOAD_BYTES), 3);
  assert_exactly(counted(OUTER, FG_COUNTER_TRIANGLES), 23);
  assert_exactly(counted(OUTER, FG_COUNTER_DRAW_CALLS), 2);
  assert_exactly(counted(OUTER, FG_COUNTER_DISPATCHES), 0);
  assert_exactly(counted(FG_ROOT_PATH, FG_COUNTER_DISPATCHES), 1);
  assert_int_equal(fg_loop_entries(loop), 3);
  assert_int_equal(fg_loop_compute_use(loop), FG_COMPUTE_IN_FRAMES);
}

UNIT_TEST(a_frame_with_an_open_section_is_not_replayed) {
  fg_loop_record(loop);
  forget_replayed();
  assert_refused(fg_section_close(gfx), "no section is open");
  assert_true(fg_section_open(gfx, "shadows", 7));
  assert_refused(submit_frame(), "section \"shadows\" is still open");
  assert_replayed("");
}

UNIT_TEST(a_frame_with_an_open_pass_is_refused) {
  fg_loop_record(loop);
  assert_refused(fg_pass_end(gfx), "no pass is open");
  assert_true(fg_pass_begin(gfx, &(fg_pass_desc){0}));
  assert_refused(submit_frame(), "a pass is still open");
}

UNIT_TEST(a_frame_can_neither_read_nor_compile) {
  fg_handle buffer = make_buffer("b", 4);
  char bytes[4];
  assert_true(fg_read(gfx, buffer, 0, bytes));
  fg_loop_record(loop);
  assert_refused(fg_read(gfx, buffer, 0, bytes), "read cannot be used inside frame");
  assert_refused(fg_shader_create(gfx, &(fg_shader_desc){.compute = ""}), "made in setup");
}

UNIT_TEST(two_frames_are_in_flight_and_each_wanted_one_is_stored) {
  for (uint32_t index = 0; index < 10; index++) {
    fg_frame_plan plan = {.index = index, .destination = index < 3 ? NULL : &samples};
    fg_loop_record(loop);
    assert_true(fg_loop_submit(loop, &plan));
  }
  assert_true(fg_loop_drain(loop));
  assert_int_equal(spy.most_unwaited_fences, 2);
  assert_int_equal(spy.unwaited_fences, 0);
  assert_int_equal(samples.frames.count, 7);
  for (uint32_t i = 0; i < 7; i++)
    assert_int_equal(samples.frames.items[i].index, 3 + i);
}

UNIT_TEST(a_command_that_fails_in_replay_fails_its_frame) {
  fg_loop_record(loop);
  make_buffer("b", 4);
  spy.fail_creates = true;
  assert_fails(submit_frame(), FG_NO_MEMORY, "memory");
}

UNIT_TEST(a_device_stays_lost_after_the_driver_stops_saying_so) {
  spy.report_reset = true;
  fg_loop_record(loop);
  assert_fails(submit_frame(), FG_LOST, "the device was lost");
  spy.report_reset = false;
  assert_fails(fg_wait(gfx), FG_LOST, "the device was lost");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SCENE_TEST(every_frame_starts_with_a_clear),
      SCENE_TEST(a_section_counts_its_own_work_and_its_childrens),
      SCENE_TEST(a_frame_with_an_open_section_is_not_replayed),
      SCENE_TEST(a_frame_with_an_open_pass_is_refused),
      SCENE_TEST(a_frame_can_neither_read_nor_compile),
      SCENE_TEST(two_frames_are_in_flight_and_each_wanted_one_is_stored),
      SCENE_TEST(a_command_that_fails_in_replay_fails_its_frame),
      SCENE_TEST(a_device_stays_lost_after_the_driver_stops_saying_so),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
