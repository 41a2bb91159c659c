// A bad call is refused with its cause, and nothing of it reaches the backend.
#include "fixture.h"

static fg_handle try_texture(fg_texture_desc desc) {
  return fg_texture_create(gfx, &desc);
}

static bool try_draw(fg_draw_desc desc) {
  return fg_draw(gfx, &desc);
}

UNIT_TEST(sizes_are_checked_against_the_device) {
  assert_fails(fg_buffer_create(gfx, &(fg_buffer_desc){0}), FG_TOO_LARGE, "a buffer of 0 bytes");
  assert_refused(try_texture((fg_texture_desc){.width = 4}), "4x0 is empty");
  assert_fails(try_texture((fg_texture_desc){.width = 16385, .height = 1}), FG_TOO_LARGE,
               "limit of 16384x16384");
  assert_fails(try_texture((fg_texture_desc){.kind = FG_TEXTURE_3D, .width = 2049, .height = 1}),
               FG_TOO_LARGE, "limit of 2048x2048");
  assert_refused(try_texture((fg_texture_desc){.kind = FG_TEXTURE_CUBE, .width = 4, .height = 2}),
                 "must be square");
  assert_refused(try_texture((fg_texture_desc){.width = 4, .height = 4, .levels = 4}),
                 "1 to 3 mip levels");
  assert_refused(try_texture((fg_texture_desc){.width = 1, .height = 1, .data = "abc", .size = 3}),
                 "the data has 3 bytes");
  assert_replayed("");
}

UNIT_TEST(an_update_must_fit) {
  fg_handle buffer = make_buffer("b", 4);
  fg_handle texture = make_texture(FG_R8);
  forget_replayed();
  assert_refused(fg_buffer_update(gfx, buffer, 1, "abcd", 4), "the buffer has 4");
  assert_refused(fg_buffer_update(gfx, buffer, SIZE_MAX, "ab", 2), "out of range");
  assert_refused(fg_texture_update(gfx, texture, (fg_region){.rect = {3, 0, 2, 1}}, "ab", 2),
                 "level 0 is 4x4");
  assert_refused(fg_texture_update(gfx, texture, (fg_region){.level = 1}, "abcd", 4),
                 "mip level 1");
  assert_replayed("");
  assert_true(fg_texture_update(gfx, texture, (fg_region){.rect = {2, 0, 2, 1}}, "ab", 2));
  assert_replayed("update");
}

UNIT_TEST(a_stale_handle_is_refused_even_when_its_slot_is_reused) {
  fg_handle old = make_buffer("old", 4);
  assert_true(fg_release(gfx, old));
  fg_handle fresh = make_buffer("fresh", 4);
  assert_int_equal((uint32_t)fresh, (uint32_t)old);
  assert_refused(fg_buffer_update(gfx, old, 0, "a", 1), "the buffer was released");
  assert_refused(fg_release(gfx, old), "released already");
  assert_refused(fg_texture_generate_mipmaps(gfx, fresh),
                 "a texture is needed, not a buffer (fresh)");
}

UNIT_TEST(a_released_texture_is_caught_wherever_it_was_kept) {
  fg_handle shader = make_shader("", "uniform sampler2D image;");
  fg_handle texture = make_texture(FG_RGBA8);
  fg_handle target = make_target(texture, 1);
  assert_true(fg_set_resource(gfx, shader, fg_shader_find(gfx, shader, "image"), texture, 0));
  assert_true(fg_pass_begin(gfx, &(fg_pass_desc){.target = target}));
  assert_refused(try_draw((fg_draw_desc){.shader = shader}),
                 "samples the texture that this pass draws to");
  assert_refused(fg_release(gfx, texture), "an open pass draws into this texture");
  assert_true(fg_pass_end(gfx));
  assert_true(fg_release(gfx, texture));
  assert_refused(try_draw((fg_draw_desc){.shader = shader}),
                 "last given to \"image\" was released");
  assert_refused(fg_pass_begin(gfx, &(fg_pass_desc){.target = target}), "a texture of the target");
}

UNIT_TEST(a_pass_may_sample_only_another_level_of_its_target) {
  fg_handle shader = make_shader("", "uniform sampler2D image;");
  int image = fg_shader_find(gfx, shader, "image");
  fg_handle texture = try_texture((fg_texture_desc){.width = 4, .height = 4, .levels = 3});
  assert_true(fg_pass_begin(gfx, &(fg_pass_desc){.target = make_target(texture, 1)}));
  for (int level = FG_ALL_LEVELS; level <= 0; level++) {
    assert_true(fg_set_resource(gfx, shader, image, texture, level));
    assert_refused(try_draw((fg_draw_desc){.shader = shader}), "give it one other level");
  }
  assert_true(fg_set_resource(gfx, shader, image, texture, 1));
  assert_true(try_draw((fg_draw_desc){.shader = shader}));
  assert_true(fg_pass_end(gfx));
}

UNIT_TEST(a_uniform_takes_only_its_type) {
  fg_handle shader = make_shader("uniform vec2 at[2];", "uniform usampler2D ids;");
  int at = fg_shader_find(gfx, shader, "at");
  int ids = fg_shader_find(gfx, shader, "ids");
  fg_handle colors = make_texture(FG_RGBA8);
  const float numbers[6] = {0};
  assert_true(fg_set_values(gfx, shader, at, numbers, 4));
  assert_refused(fg_set_values(gfx, shader, at, numbers, 3), "is 2 x vec2");
  assert_refused(fg_set_values(gfx, shader, at, numbers, 6), "6 numbers do not fit");
  assert_refused(fg_set_values(gfx, shader, ids, numbers, 1), "takes no numbers");
  assert_refused(fg_set_resource(gfx, shader, at, colors, 0), "takes numbers");
  assert_refused(fg_set_resource(gfx, shader, ids, colors, 0), "cannot take the 2D rgba8 texture");
  assert_refused(try_draw((fg_draw_desc){.shader = shader}), "has never given it a texture");
  assert_true(fg_set_resource(gfx, shader, ids, make_texture(FG_R32UI), 0));
  assert_true(try_draw((fg_draw_desc){.shader = shader}));
}

UNIT_TEST(a_draw_must_fit_its_mesh) {
  fg_handle shader = make_shader("in vec2 position;", "");
  fg_handle lit = make_shader("in vec2 position;\nin vec3 normal;", "");
  fg_handle mesh = make_triangle();
  forget_replayed();
  assert_refused(try_draw((fg_draw_desc){.shader = shader}), "the draw needs a mesh");
  assert_refused(try_draw((fg_draw_desc){.shader = lit, .mesh = mesh}),
                 "\"normal\", which the mesh (triangle) lacks; it has: position");
  assert_refused(try_draw((fg_draw_desc){.shader = shader, .mesh = mesh, .first = 1, .count = 3}),
                 "the mesh has 3 vertices");
  assert_replayed("");
}

UNIT_TEST(what_a_backend_reflects_is_checked_too) {
  fg_shader_desc matrix_input = {.vertex = "in mat3 turn;", .fragment = ""};
  assert_refused(fg_shader_create(gfx, &matrix_input), "must be a scalar, a vector or a mat4");
  fg_shader_desc nine_blocks = {.compute =
                                    "buffer A {\nbuffer B {\nbuffer C {\nbuffer D {\nbuffer E {\n"
                                    "buffer F {\nbuffer G {\nbuffer H {\nbuffer I {"};
  assert_refused(fg_shader_create(gfx, &nine_blocks), "\"I\" is past the limit of 8 bindings");
}

UNIT_TEST(only_compute_is_dispatched_and_within_limits) {
  fg_handle compute = fg_shader_create(gfx, &(fg_shader_desc){.compute = ""});
  const uint32_t one[3] = {1, 1, 1};
  const uint32_t too_many[3] = {1, 65536, 1};
  assert_refused(try_draw((fg_draw_desc){.shader = compute}), "dispatched, not drawn");
  assert_refused(fg_dispatch(gfx, make_shader("", ""), one, NULL), "only a compute shader");
  assert_fails(fg_dispatch(gfx, compute, too_many, NULL), FG_TOO_LARGE, "65536 groups along y");
  assert_true(fg_dispatch(gfx, compute, one, NULL));
  assert_replayed("dispatch");
}

UNIT_TEST(what_the_device_lacks_is_unavailable) {
  fg_handle buffer = make_buffer("arguments", 16);
  fg_draw_desc draw = {.shader = make_shader("", ""), .indirect = {buffer, .count_buffer = buffer}};
  forget_replayed();
  device->features[FG_FEATURE_INDIRECT_COUNT] = false;
  assert_fails(try_draw(draw), FG_UNAVAILABLE, "requires = \"indirect_count\" skips");
  memset(device->features, 0, sizeof device->features);
  assert_fails(try_draw(draw), FG_UNAVAILABLE, "requires = \"indirect\" skips");
  assert_fails(try_texture((fg_texture_desc){.format = FG_BC7, .width = 4, .height = 4}),
               FG_UNAVAILABLE, "requires = \"bc\" skips");
  assert_replayed("");
  fg_shader_desc geometry = {.vertex = "", .geometry = "", .fragment = ""};
  assert_fails(fg_shader_create(gfx, &geometry), FG_UNAVAILABLE, "requires = \"geometry\" skips");
  fg_shader_desc patches = {
      .vertex = "", .tess_control = "", .tess_evaluation = "", .fragment = ""};
  assert_fails(fg_shader_create(gfx, &patches), FG_UNAVAILABLE,
               "requires = \"tessellation\" skips");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SCENE_TEST(sizes_are_checked_against_the_device),
      SCENE_TEST(an_update_must_fit),
      SCENE_TEST(a_stale_handle_is_refused_even_when_its_slot_is_reused),
      SCENE_TEST(a_released_texture_is_caught_wherever_it_was_kept),
      SCENE_TEST(a_pass_may_sample_only_another_level_of_its_target),
      SCENE_TEST(a_uniform_takes_only_its_type),
      SCENE_TEST(a_draw_must_fit_its_mesh),
      SCENE_TEST(what_a_backend_reflects_is_checked_too),
      SCENE_TEST(only_compute_is_dispatched_and_within_limits),
      SCENE_TEST(what_the_device_lacks_is_unavailable),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
