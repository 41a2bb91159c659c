// Turns each command into Vulkan's commands. Unless it waits, a frame reaches the GPU only when all
// of it has been recorded.
#include "gfx/vulkan/barriers.h"
#include "gfx/vulkan/draw.h"
#include "gfx/vulkan/images.h"
#include "gfx/vulkan/shader.h"
#include "gfx/vulkan/statistics.h"
#include "gfx/vulkan/transfer.h"

// Work from outside frames is gathered, until it holds this much.
enum { MOST_HELD_BYTES = 64 << 20, MOST_REPLAYS = 1024 };

typedef struct replayer {
  fg_vulkan_device *device;
  const fg_replay *replay;
  const fg_command *last;      // that was executed
  const fg_command *next_work; // the first after some boundary that needs or ends a pass
  bool has_all_pipelines;
} replayer;

// NULL at the end of the list.
static const fg_command *after(const replayer *self, const fg_command *command) {
  const uint64_t *next = (const uint64_t *)command + command->size / sizeof(uint64_t);
  return next < self->replay->words + self->replay->word_count ? (const fg_command *)next : NULL;
}

static void discard(fg_vulkan_device *device, const fg_resource *resource) {
  fg_vulkan_object *object = fg_vulkan_object_of(resource);
  // A pass refers to its target and their textures until it ends.
  if (resource->kind == FG_TARGET || resource->kind == FG_TEXTURE)
    fg_vulkan_pass_end(device, &device->vk);
  if (resource->kind == FG_BUFFER)
    fg_vulkan_discard(device, (fg_vulkan_garbage){.buffer = object->buffer.handle,
                                                  .memory = object->buffer.memory});
  if (resource->kind == FG_TEXTURE) fg_vulkan_image_discard(device, &object->image);
  if (resource->kind == FG_TARGET) fg_vulkan_target_discard(device, (const fg_target *)resource);
  if (resource->kind == FG_SHADER) fg_vulkan_program_discard(device, object->program);
  // Sets are told apart by their resources' addresses, which may now come again.
  device->set_generation++;
}

void fg_vulkan_destroy_resource(fg_device *base, fg_resource *resource) {
  fg_vulkan_device *device = (fg_vulkan_device *)base;
  discard(device, resource);
  fg_vulkan_collect_garbage(device);
  if (resource->next) return;
  fg_vulkan_scratch_trim(device, false);
  fg_vulkan_free_empty_blocks(device);
}

// Once part of a frame has been sent, the GPU's clock runs while the rest is recorded. So the
// pipelines that the rest needs are made first.
static void make_later_pipelines(replayer *self) {
  if (self->has_all_pipelines) return;
  self->has_all_pipelines = true;
  fg_vulkan_device *device = self->device;
  fg_vulkan_target_key target = device->pass.key;
  for (const fg_command *command = self->last; command; command = after(self, command)) {
    const fg_draw_command *draw = (const fg_draw_command *)command;
    fg_vulkan_pipeline_key key;
    if (command->kind == FG_COMMAND_TARGET)
      target = fg_vulkan_target_key_of(device, ((const fg_target_command *)command)->target);
    else if (command->kind == FG_COMMAND_DRAW &&
             fg_vulkan_pipeline_key_of(device, draw, &target, &key))
      fg_vulkan_pipeline(device, draw->shader, &key);
  }
}

static void create(fg_vulkan_device *device, const fg_data_command *command) {
  if (command->resource->kind == FG_TARGET)
    fg_vulkan_target_create(device, (const fg_target *)command->resource);
  else
    fg_vulkan_transfer_create(device, command);
}

static inline void execute(void *context, const fg_command *head) {
  replayer *self = context;
  fg_vulkan_device *device = self->device;
  const void *command = self->last = head;
  switch (head->kind) {
  case FG_COMMAND_DRAW:
    fg_vulkan_draw(device, command);
    break;
  case FG_COMMAND_UNIFORM:
    fg_vulkan_set_uniform(command);
    break;
  case FG_COMMAND_DISPATCH:
    fg_vulkan_dispatch(device, command);
    break;
  case FG_COMMAND_TARGET:
    fg_vulkan_pass_choose(device, command);
    break;
  case FG_COMMAND_CLEAR:
    fg_vulkan_pass_clear(device, &((const fg_clear_command *)command)->pass);
    break;
  case FG_COMMAND_RESOLVE:
    fg_vulkan_target_resolve(device, (const fg_target *)fg_command_resource(head));
    break;
  case FG_COMMAND_CREATE:
    create(device, command);
    break;
  case FG_COMMAND_UPDATE:
    fg_vulkan_transfer_update(device, command);
    break;
  case FG_COMMAND_MIPMAPS:
    fg_vulkan_transfer_mipmaps(device, (const fg_texture *)fg_command_resource(head));
    break;
  case FG_COMMAND_READBACK:
    make_later_pipelines(self);
    fg_vulkan_read(&device->base, fg_command_resource(head), 0, self->replay->readback);
    break;
  case FG_COMMAND_RELEASE:
    discard(device, fg_command_resource(head));
    break;
  case FG_COMMAND_WAIT:
    make_later_pipelines(self);
    fg_vulkan_finish(device, &device->vk);
    break;
  case FG_COMMAND_ENTER:
  case FG_COMMAND_LEAVE:
    break;
  }
}

// Whether the next work goes into the open pass.
static bool pass_goes_on(replayer *self) {
  const fg_command *next = self->next_work;
  if (!next || next <= self->last) {
    next = after(self, self->last);
    while (next && (next->kind == FG_COMMAND_ENTER || next->kind == FG_COMMAND_LEAVE ||
                    next->kind == FG_COMMAND_UNIFORM))
      next = after(self, next);
    self->next_work = next;
  }
  if (!next) return false;
  if (next->kind == FG_COMMAND_TARGET)
    return ((const fg_target_command *)next)->target == self->device->pass.target;
  return next->kind == FG_COMMAND_DRAW || next->kind == FG_COMMAND_CLEAR;
}

// The end of a pass is work, which belongs to the section that drew last and not to the next one.
static void before_boundary(replayer *self) {
  fg_vulkan_device *device = self->device;
  if (device->is_counting)
    fg_vulkan_finish(device, &device->raw);
  else if (device->pass.is_open && !pass_goes_on(self))
    fg_vulkan_pass_end(device, &device->vk);
}

static void enter_section(void *context, uint32_t path, bool after_work) {
  replayer *self = context;
  if (after_work) before_boundary(self);
  self->replay->listener->enter(self->replay->listener->self, path, after_work);
}

static void leave_section(void *context, bool after_work) {
  replayer *self = context;
  if (after_work) before_boundary(self);
  self->replay->listener->leave(self->replay->listener->self, after_work);
}

// The barrier is the runner's, so that no frame pays for waiting on what came before it.
static void end_outside_frame(fg_vulkan_device *device) {
  if (device->span_has_work) fg_vulkan_barrier(device, &device->raw);
  const fg_vulkan_submissions *gathered = &device->submissions;
  if (gathered->held_bytes > MOST_HELD_BYTES || gathered->replays > MOST_REPLAYS)
    fg_vulkan_finish(device, &device->raw);
}

bool fg_vulkan_replay(fg_device *base, const fg_replay *replay) {
  fg_vulkan_device *device = (fg_vulkan_device *)base;
  replayer self = {.device = device, .replay = replay};
  fg_section_listener listener = {&self, enter_section, leave_section};
  fg_replay own = *replay;
  if (replay->listener) own.listener = &listener;
  // Another scene, or the timer check, may have had the command buffer since the last replay.
  device->bound = (fg_vulkan_bound){0};
  device->in_frame = replay->listener != NULL;
  if (replay->count_shader_runs) fg_vulkan_statistics_start(device);
  bool after_work = fg_replay_each(&own, execute, &self);
  fg_vulkan_pass_end(device, &device->vk);
  if (device->is_counting) {
    fg_vulkan_statistics_stop(device);
    fg_vulkan_finish(device, &device->raw);
    fg_vulkan_statistics_add(device);
  }
  device->submissions.replays++;
  if (!device->in_frame) end_outside_frame(device);
  device->in_frame = false;
  return after_work;
}
