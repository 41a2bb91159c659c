#include "fixture.h"

#include <stdio.h>

#include "gfx/backend.h"
#include "gfx/null/backend.h"

fg_gfx *gfx;
fg_loop *loop;
fg_samples samples;
spy_notes spy;

fg_device *device;

static void note_command(const fg_command *command) {
  static const char *const names[] = {
      [FG_COMMAND_ENTER] = "enter",       [FG_COMMAND_LEAVE] = "leave",
      [FG_COMMAND_CREATE] = "create",     [FG_COMMAND_UPDATE] = "update",
      [FG_COMMAND_MIPMAPS] = "mipmaps",   [FG_COMMAND_READBACK] = "readback",
      [FG_COMMAND_RELEASE] = "release",   [FG_COMMAND_RESOLVE] = "resolve",
      [FG_COMMAND_TARGET] = "target",     [FG_COMMAND_CLEAR] = "clear",
      [FG_COMMAND_UNIFORM] = "uniform",   [FG_COMMAND_DRAW] = "draw",
      [FG_COMMAND_DISPATCH] = "dispatch", [FG_COMMAND_WAIT] = "wait"};
  size_t used = strlen(spy.commands);
  snprintf(spy.commands + used, sizeof spy.commands - used, "%s%s", used ? " " : "",
           names[command->kind]);
  if (command->kind != FG_COMMAND_UPDATE) return;
  const fg_data_command *update = (const fg_data_command *)command;
  const void *bytes = update->borrowed ? update->borrowed : update->copied;
  snprintf(spy.uploaded, sizeof spy.uploaded, "%.*s", (int)update->size, (const char *)bytes);
}

static bool spy_replay(fg_device *self, const fg_replay *replay) {
  for (size_t word = 0; word < replay->word_count;) {
    const fg_command *command = (const fg_command *)&replay->words[word];
    word += command->size / sizeof(uint64_t);
    note_command(command);
    if (spy.fail_creates && command->kind == FG_COMMAND_CREATE) fg_fail_memory(replay->error);
  }
  return fg_null_backend.replay(self, replay);
}

static bool spy_check(fg_device *self, fg_error *error) {
  return spy.report_reset ? fg_device_lose(self, error) : true;
}

static void spy_destroy_resource(fg_device *self, fg_resource *resource) {
  spy.destroyed++;
  fg_null_backend.destroy_resource(self, resource);
}

static fg_fence *spy_submit(fg_device *self) {
  spy.unwaited_fences++;
  if (spy.unwaited_fences > spy.most_unwaited_fences)
    spy.most_unwaited_fences = spy.unwaited_fences;
  return fg_null_backend.submit(self);
}

static void spy_wait(fg_device *self, fg_fence *fence) {
  if (fence) spy.unwaited_fences--;
  fg_null_backend.wait(self, fence);
}

int open_scene(void **state) {
  static fg_gfx_backend backend;
  static fg_breadcrumbs breadcrumbs;
  (void)state;
  backend = fg_null_backend;
  backend.replay = spy_replay;
  backend.check = spy_check;
  backend.destroy_resource = spy_destroy_resource;
  backend.submit = spy_submit;
  backend.wait = spy_wait;

  fg_error error;
  spy = (spy_notes){0};
  breadcrumbs = (fg_breadcrumbs){0};
  device = fg_device_create(&backend, &(fg_device_request){0}, &error);
  assert_non_null(device);
  gfx = fg_gfx_create(device, SIDE, SIDE, &error);
  assert_non_null(gfx);
  loop = fg_loop_create(gfx, &breadcrumbs);
  assert_non_null(loop);
  forget_replayed();
  return 0;
}

int close_scene(void **state) {
  (void)state;
  fg_loop_destroy(loop);
  fg_gfx_destroy(gfx);
  fg_device_destroy(device);
  fg_samples_free(&samples);
  loop = NULL;
  gfx = NULL;
  device = NULL;
  samples = (fg_samples){0};
  return 0;
}

void forget_replayed(void) {
  spy.commands[0] = 0;
}

bool submit_frame(void) {
  fg_frame_plan plan = {
      .mode = FG_BOUNDARY_NONE, .index = (uint32_t)samples.frames.count, .destination = &samples};
  return fg_loop_submit(loop, &plan) && fg_loop_drain(loop);
}

static fg_handle made(fg_handle handle) {
  if (!handle) fail_msg("%s", fg_gfx_error(gfx)->message);
  return handle;
}

fg_handle make_buffer(const char *label, size_t size) {
  return made(fg_buffer_create(gfx, &(fg_buffer_desc){.label = label, .size = size}));
}

fg_handle make_texture(fg_format format) {
  return made(
      fg_texture_create(gfx, &(fg_texture_desc){.format = format, .width = 4, .height = 4}));
}

fg_handle make_target(fg_handle color, int samples_per_pixel) {
  fg_target_desc desc = {
      .colors = {{.texture = color}}, .color_count = 1, .samples = samples_per_pixel};
  return made(fg_target_create(gfx, &desc));
}

fg_handle make_shader(const char *vertex, const char *fragment) {
  return made(fg_shader_create(gfx, &(fg_shader_desc){.vertex = vertex, .fragment = fragment}));
}

fg_handle make_triangle(void) {
  static const float positions[] = {0, 0, 1, 0, 0, 1};
  fg_mesh_desc desc = {.label = "triangle",
                       .attributes = {{"position", positions, sizeof positions, .components = 2}},
                       .attribute_count = 1};
  return made(fg_mesh_create(gfx, &desc));
}
