// Which commands the backend is given, when, and in what order.
#include "fixture.h"

// Leaves out the clear that starts every frame.
static void begin_frame(void) {
  fg_loop_record(loop);
  forget_replayed();
}

static bool draw(void *shader) {
  return fg_draw(gfx, &(fg_draw_desc){.shader = *(fg_handle *)shader});
}

UNIT_TEST(outside_a_frame_calls_take_effect_at_once) {
  fg_texture_desc desc = {
      .format = FG_R8, .width = 2, .height = 2, .levels = FG_ALL_LEVELS, .data = "abcd", .size = 4};
  fg_handle texture = fg_texture_create(gfx, &desc);
  assert_replayed("create mipmaps");
  assert_true(fg_section_open(gfx, "a", 1));
  assert_true(fg_readback(gfx, texture));
  assert_true(fg_section_close(gfx));
  assert_replayed("readback");
}

UNIT_TEST(a_frame_reaches_the_backend_whole_and_in_order) {
  fg_handle shader = make_shader("", "");
  begin_frame();
  assert_true(fg_section_open(gfx, "a", 1));
  fg_handle buffer = make_buffer("b", 4);
  assert_true(draw(&shader));
  assert_true(draw(&shader));
  assert_true(fg_section_close(gfx));
  assert_true(fg_release(gfx, buffer));
  assert_true(fg_wait(gfx));
  assert_replayed("");
  assert_true(submit_frame());
  assert_replayed("enter create target draw draw leave release wait");
}

UNIT_TEST(an_update_in_a_frame_keeps_the_bytes_that_it_was_given) {
  fg_handle buffer = make_buffer("b", 4);
  char bytes[] = "abcd";
  begin_frame();
  assert_true(fg_buffer_update(gfx, buffer, 0, bytes, 4));
  memset(bytes, 'x', 4);
  assert_true(submit_frame());
  assert_string_equal(spy.uploaded, "abcd");
}

UNIT_TEST(a_uniform_is_recorded_only_when_it_changes) {
  fg_handle shader = make_shader("uniform float size;", "");
  const float sizes[] = {0, 0, 2, 2};
  begin_frame();
  for (size_t i = 0; i < FG_COUNT(sizes); i++) {
    assert_true(fg_set_values(gfx, shader, 0, &sizes[i], 1));
    assert_true(draw(&shader));
  }
  assert_true(submit_frame());
  assert_replayed("uniform target draw draw uniform draw draw");
}

UNIT_TEST(a_multisampled_pass_resolves_and_the_outer_pass_goes_on) {
  fg_handle shader = make_shader("", "");
  fg_handle target = make_target(make_texture(FG_RGBA8), 4);
  begin_frame();
  assert_true(draw(&shader));
  assert_true(fg_pass_begin(gfx, &(fg_pass_desc){.target = target, .clear_color = true}));
  assert_int_equal(fg_pass_viewport(gfx).width, 4);
  assert_true(draw(&shader));
  assert_true(fg_pass_end(gfx));
  assert_int_equal(fg_pass_viewport(gfx).width, SIDE);
  assert_true(draw(&shader));
  assert_true(submit_frame());
  assert_replayed("target draw target clear draw resolve target draw");
}

UNIT_TEST(deferred_work_keeps_its_place) {
  fg_handle shader = make_shader("", "");
  begin_frame();
  assert_true(fg_defer(gfx, draw, &shader));
  assert_true(fg_wait(gfx));
  assert_true(fg_defer(gfx, draw, &shader));
  assert_true(submit_frame());
  assert_replayed("target draw wait draw");
}

UNIT_TEST(a_mesh_releases_its_own_buffer_and_not_the_callers) {
  fg_handle buffer = make_buffer("b", 24);
  fg_mesh_desc desc = {.attributes = {{"position", .buffer = buffer, .components = 2}},
                       .attribute_count = 1};
  fg_handle borrowing = fg_mesh_create(gfx, &desc);
  fg_handle owning = make_triangle();
  forget_replayed();
  assert_true(fg_release(gfx, borrowing));
  assert_replayed("release");
  assert_int_equal(fg_data_size(gfx, buffer, 0), 24);
  assert_true(fg_release(gfx, owning));
  assert_replayed("release release");
}

UNIT_TEST(ending_a_scene_destroys_each_resource_that_the_backend_still_has) {
  assert_true(fg_release(gfx, make_buffer("release was replayed", 4)));
  make_buffer("live", 4);
  fg_handle pending = make_buffer("release is only recorded", 4);
  begin_frame();
  assert_true(fg_release(gfx, pending));
  close_scene(NULL);
  assert_int_equal(spy.destroyed, 2 + 3); // the scene's own target has two textures
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SCENE_TEST(outside_a_frame_calls_take_effect_at_once),
      SCENE_TEST(a_frame_reaches_the_backend_whole_and_in_order),
      SCENE_TEST(an_update_in_a_frame_keeps_the_bytes_that_it_was_given),
      SCENE_TEST(a_uniform_is_recorded_only_when_it_changes),
      SCENE_TEST(a_multisampled_pass_resolves_and_the_outer_pass_goes_on),
      SCENE_TEST(deferred_work_keeps_its_place),
      SCENE_TEST(a_mesh_releases_its_own_buffer_and_not_the_callers),
      SCENE_TEST(ending_a_scene_destroys_each_resource_that_the_backend_still_has),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
