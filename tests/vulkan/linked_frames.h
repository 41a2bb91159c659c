// Frames of an engine that links the C library: sections of 1, 4 and 2 units of work, in four
// forms.
#pragma once

#include <framegate/vulkan.h>

#include "draws.h"

typedef enum form { ONE_PASS, PASSES, DISPATCHES, MIXED, FORM_COUNT } form;
static const char *const FORM_NAMES[FORM_COUNT] = {"one-pass", "passes", "dispatches", "mixed"};

enum { SECTION_COUNT = 3 };
static const struct {
  const char *name;
  int units;
} SECTIONS[SECTION_COUNT] = {{"one", 1}, {"four", 4}, {"two", 2}};

static inline fg_profiler *make_profiler(const engine *vk, VkQueue queue, fg_vulkan_timer timer) {
  fg_profiler *made = fg_vulkan_create(&(fg_vulkan_desc){.get_proc = vkGetInstanceProcAddr,
                                                         .instance = vk->instance,
                                                         .physical_device = vk->physical_device,
                                                         .device = vk->device,
                                                         .queue_family = vk->family,
                                                         .queue = queue,
                                                         .timer = timer});
  if (!made) quit(fg_last_error());
  return made;
}

// One section's work by itself, outside any render pass.
static inline void record_alone(const engine *vk, const draws *target, VkCommandBuffer commands,
                                form kind, int section) {
  if (kind == DISPATCHES || (kind == MIXED && section == 1)) {
    dispatch_times(vk, commands, SECTIONS[section].units);
    return;
  }
  begin_pass(target, commands);
  draw_times(commands, SECTIONS[section].units);
  vkCmdEndRenderPass(commands);
}

static inline void run_frame(engine *vk, const draws *target, fg_profiler *profiler, form kind) {
  VkCommandBuffer commands = begin_commands(vk);
  fg_vulkan_set_commands(profiler, commands);
  fg_frame_begin(profiler);
  if (kind == ONE_PASS) begin_pass(target, commands);
  for (int section = 0; section < SECTION_COUNT; section++) {
    fg_section_begin(profiler, SECTIONS[section].name);
    if (kind == ONE_PASS)
      draw_times(commands, SECTIONS[section].units);
    else
      record_alone(vk, target, commands, kind, section);
    fg_section_end(profiler);
  }
  if (kind == ONE_PASS) vkCmdEndRenderPass(commands);
  fg_frame_end(profiler);
  submit(vk, commands);
  finish(vk);
}
