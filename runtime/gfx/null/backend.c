#include "gfx/null/backend.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gfx/backend.h"

static void do_nothing(void *self) {
  (void)self;
}

static bool open_device(fg_device *device, const fg_device_request *request, fg_error *error) {
  (void)request, (void)error;
  device->renderer = "null";
  device->vendor = "framegate";
  device->version = "none";
  device->compute = true;
  for (int feature = 0; feature < FG_FEATURE_COUNT; feature++)
    device->features[feature] = true;
  device->timer = (fg_timer){.wait_idle = do_nothing};
  device->limits = (fg_device_limits){.texture_size = 16384,
                                      .texture_3d_size = 2048,
                                      .cube_size = 16384,
                                      .layers = 2048,
                                      .samples = 4,
                                      .color_attachments = FG_MAX_COLOR_ATTACHMENTS,
                                      .texture_units = 16,
                                      .image_units = 8,
                                      .uniform_blocks = 12,
                                      .storage_blocks = 8,
                                      .groups = {65535, 65535, 65535},
                                      .patch_size = 32,
                                      .indirect_draws = 65535,
                                      .storage_block_size = 1 << 24};
  return true;
}

static void close_device(fg_device *device) {
  (void)device;
}

static bool check(fg_device *device, fg_error *error) {
  (void)device, (void)error;
  return true;
}

// With no timestamps to check, no load is ever run.
static bool open_loads(fg_device *device, fg_loads *loads, fg_error *error) {
  (void)device, (void)error;
  *loads = (fg_loads){.destroy = do_nothing};
  return true;
}

// The words of one line of source. Those that it lacks are empty.
typedef struct declaration {
  char qualifier[16], type[FG_MAX_NAME], name[FG_MAX_NAME], length[16];
} declaration;

static bool add_binding(fg_reflection *to, const declaration *line) {
  int unit;
  bool uniform = strcmp(line->qualifier, "uniform") == 0;
  if (strcmp(line->name, "{") == 0) {
    if (uniform) return fg_reflect_block(to, line->type, FG_UNIFORM_BLOCK, 0, &unit);
    if (strcmp(line->qualifier, "buffer") != 0) return true;
    return fg_reflect_block(to, line->type, FG_UNIFORM_STORAGE, 0, &unit);
  }
  const fg_glsl_type *type = fg_glsl_type_find(line->type);
  if (!uniform || !type || type->kind == FG_UNIFORM_VALUE) return true;
  return fg_reflect_texture(to, line->name, type, &unit);
}

static int elements_of(const declaration *line) {
  return line->length[0] ? (int)strtol(line->length, NULL, 10) : 1;
}

static bool add_value(fg_reflection *to, const declaration *line) {
  const fg_glsl_type *type = fg_glsl_type_find(line->type);
  if (strcmp(line->qualifier, "uniform") != 0 || !type || type->kind != FG_UNIFORM_VALUE)
    return true;
  return fg_reflect_value(to, line->name, type, elements_of(line), (int)to->shader->uniforms.count);
}

static bool add_input(fg_reflection *to, const declaration *line) {
  if (strcmp(line->qualifier, "in") != 0) return true;
  return fg_reflect_input(to, line->name, fg_glsl_type_find(line->type), elements_of(line),
                          to->shader->input_count);
}

// `source` may be NULL.
static bool each_line(const char *source, fg_reflection *to,
                      bool (*add)(fg_reflection *to, const declaration *line)) {
  while (source && *source) {
    char text[512];
    size_t length = strcspn(source, "\n");
    snprintf(text, sizeof text, "%.*s", (int)length, source);
    source += length;
    if (*source) source++;
    declaration line = {0};
    int words = sscanf(text, "%15s %127s %127[^[; ][%15[0-9]", line.qualifier, line.type, line.name,
                       line.length);
    if (words >= 3 && !add(to, &line)) return false;
  }
  return true;
}

static bool compile_shader(fg_device *device, const fg_shader_desc *desc,
                           fg_reflection *reflection) {
  (void)device;
  for (int stage = 0; stage < FG_STAGE_COUNT; stage++)
    if (!each_line(desc->glsl[stage], reflection, add_binding)) return false;
  for (int stage = 0; stage < FG_STAGE_COUNT; stage++)
    if (!each_line(desc->glsl[stage], reflection, add_value)) return false;
  return each_line(desc->vertex, reflection, add_input);
}

static void execute(void *self, const fg_command *command) {
  (void)self, (void)command;
}

static bool replay_commands(fg_device *device, const fg_replay *replay) {
  return fg_replay_each(replay, execute, device);
}

static void read_zeros(fg_device *device, fg_resource *resource, int level, void *data) {
  (void)device;
  size_t size = resource->bytes;
  if (resource->kind == FG_TEXTURE) {
    const fg_texture *texture = (const fg_texture *)resource;
    size = fg_region_size(texture, fg_texture_level(texture, level));
  }
  memset(data, 0, size);
}

static void destroy_resource(fg_device *device, fg_resource *resource) {
  (void)device, (void)resource;
}

// There is no work, so a fence holds nothing. It only has to differ from NULL.
static fg_fence *submit(fg_device *device) {
  return (fg_fence *)device;
}

static void wait_for_fence(fg_device *device, fg_fence *fence) {
  (void)device, (void)fence;
}

static void present(fg_device *device, const fg_target *from, const fg_target *to, fg_rect area) {
  (void)device, (void)from, (void)to, (void)area;
}

static const fg_call_table no_calls = {NULL, 0};

const fg_gfx_backend fg_null_backend = {
    .device_size = sizeof(fg_device),
    .calls = &no_calls,
    .open = open_device,
    .close = close_device,
    .check = check,
    .open_loads = open_loads,
    .compile_shader = compile_shader,
    .replay = replay_commands,
    .read = read_zeros,
    .destroy_resource = destroy_resource,
    .submit = submit,
    .wait = wait_for_fence,
    .present = present,
};
