// Making and ending an fg_gfx, and reporting its errors.
#include <stdlib.h>

#include "gfx/filter.h"

static bool create_own_target(fg_gfx *gfx, int width, int height) {
  fg_texture_desc texture = {.label = "run target", .width = width, .height = height};
  gfx->picture = fg_texture_create(gfx, &texture);
  if (!gfx->picture) return false;
  texture.format = FG_DEPTH24;
  fg_handle depth = fg_texture_create(gfx, &texture);
  if (!depth) return false;
  fg_target_desc target = {.label = texture.label,
                           .colors = {{.texture = gfx->picture}},
                           .color_count = 1,
                           .depth = {.texture = depth}};
  fg_handle handle = fg_target_create(gfx, &target);
  if (!handle) return false;
  gfx->passes[0] = (fg_pass){fg_handles_get(&gfx->handles, handle), handle, {0, 0, width, height}};
  return true;
}

fg_gfx *fg_gfx_create(fg_device *device, int width, int height, fg_error *error) {
  fg_gfx *gfx = calloc(1, sizeof *gfx);
  if (!gfx) {
    fg_fail_memory(error);
    return NULL;
  }
  gfx->device = device;
  gfx->counters = device->meter->counters;
  if (!fg_paths_init(&gfx->paths) || !fg_memory_init(&gfx->memory))
    fg_fail_memory(&gfx->error);
  else if (create_own_target(gfx, width, height))
    return gfx;
  *error = gfx->error;
  fg_gfx_destroy(gfx);
  return NULL;
}

void fg_gfx_destroy(fg_gfx *gfx) {
  if (!gfx) return;
  fg_resources_destroy_all(gfx);
  // An error that this scene left behind must not be blamed on the next one.
  fg_device_check(gfx->device, &gfx->error);
  fg_handles_free(&gfx->handles);
  fg_paths_free(&gfx->paths);
  fg_memory_free(&gfx->memory);
  fg_filter_destroy(gfx->filter);
  fg_pipeline_log_destroy(gfx->pipeline_log);
  free(gfx->commands.items);
  free(gfx->readback.items);
  free(gfx);
}

fg_error *fg_gfx_error(fg_gfx *gfx) {
  return &gfx->error;
}

bool fg_gfx_in_frame(const fg_gfx *gfx) {
  return gfx->in_frame;
}

fg_handle fg_gfx_picture(const fg_gfx *gfx) {
  return gfx->picture;
}

bool fg_gfx_check(fg_gfx *gfx) {
  bool driver_ok = fg_device_check(gfx->device, &gfx->error);
  if (gfx->replay_error.status == FG_OK) return driver_ok;
  // The replay's error says more than a refused driver call, and less than a lost device.
  if (driver_ok || gfx->error.status == FG_INVALID) gfx->error = gfx->replay_error;
  gfx->replay_error.status = FG_OK;
  return false;
}
