// A scene's memory accounts hold exactly the bytes of its live resources.
#include "fixture.h"

static uint32_t child_named(uint32_t parent, const char *name) {
  const fg_paths *names = &fg_loop_memory(loop)->names;
  for (uint32_t i = 1; i < names->nodes.count; i++)
    if (names->nodes.items[i].parent == parent && strcmp(names->nodes.items[i].name, name) == 0)
      return i;
  fail_msg("there is no account \"%s\"", name);
  return 0;
}

// A NULL label gives the whole kind.
static fg_account account(const char *kind, const char *label) {
  uint32_t found = child_named(FG_ROOT_PATH, kind);
  if (label) found = child_named(found, label);
  return fg_loop_memory(loop)->accounts.items[found];
}

static size_t total_bytes(void) {
  return fg_loop_memory(loop)->accounts.items[FG_ROOT_PATH].bytes;
}

UNIT_TEST(bytes_add_up_by_label_and_kind_and_a_release_leaves_the_peak) {
  fg_handle first = make_buffer("lights", 100);
  make_buffer("lights", 20);
  make_buffer("bones", 3);
  assert_int_equal(account("buffer", "lights").resources, 2);
  assert_int_equal(account("buffer", NULL).bytes, 123);
  assert_true(fg_release(gfx, first));
  assert_int_equal(account("buffer", "lights").bytes, 20);
  assert_int_equal(account("buffer", "lights").peak, 120);
  assert_int_equal(account("buffer", "lights").resources, 1);
  assert_int_equal(total_bytes(), OWN_TARGET_BYTES + 23);
}

UNIT_TEST(levels_faces_samples_and_a_meshs_buffers_all_count) {
  fg_texture_desc sky = {.label = "sky",
                         .kind = FG_TEXTURE_CUBE,
                         .format = FG_RG16F,
                         .width = 4,
                         .height = 4,
                         .levels = FG_ALL_LEVELS};
  assert_true(fg_texture_create(gfx, &sky));
  assert_int_equal(account("texture", "sky").bytes, 6 * (16 + 4 + 1) * 4);
  make_target(make_texture(FG_RGBA8), 4);
  assert_int_equal(account("target", NULL).bytes, 4 * 16 * 4);
  fg_handle mesh = make_triangle();
  assert_int_equal(account("mesh", "triangle").bytes, 6 * sizeof(float));
  assert_true(fg_release(gfx, mesh));
  assert_int_equal(account("mesh", "triangle").bytes, 0);
}

UNIT_TEST(a_resource_that_fails_half_way_leaves_nothing) {
  static const float positions[] = {0, 0, 1, 0, 0, 1};
  static const uint32_t indices[] = {0, 1, 3};
  fg_mesh_desc desc = {.attributes = {{"position", positions, sizeof positions, .components = 2}},
                       .attribute_count = 1,
                       .indices = indices,
                       .index_count = 3};
  assert_refused(fg_mesh_create(gfx, &desc), "index 3");
  assert_int_equal(total_bytes(), OWN_TARGET_BYTES);
  spy.fail_creates = true;
  assert_fails(fg_buffer_create(gfx, &(fg_buffer_desc){.size = 4}), FG_NO_MEMORY, "memory");
  assert_int_equal(total_bytes(), OWN_TARGET_BYTES);
}

UNIT_TEST(a_frame_reports_its_own_peak) {
  fg_loop_record(loop);
  assert_true(fg_release(gfx, make_buffer("scratch", 1000)));
  assert_true(submit_frame());
  fg_loop_record(loop);
  assert_true(submit_frame());
  const fg_section_samples *frame = &samples.sections.items[FG_ROOT_PATH];
  assert_exactly(fg_section_value(frame, FG_METRIC_GAUGES + FG_GAUGE_MEMORY, 0),
                 OWN_TARGET_BYTES + 1000);
  assert_exactly(fg_section_value(frame, FG_METRIC_GAUGES + FG_GAUGE_MEMORY, 1), OWN_TARGET_BYTES);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SCENE_TEST(bytes_add_up_by_label_and_kind_and_a_release_leaves_the_peak),
      SCENE_TEST(levels_faces_samples_and_a_meshs_buffers_all_count),
      SCENE_TEST(a_resource_that_fails_half_way_leaves_nothing),
      SCENE_TEST(a_frame_reports_its_own_peak),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
