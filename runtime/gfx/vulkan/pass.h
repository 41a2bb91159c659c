// Targets, and Vulkan's render passes. A pass begins at the first draw or clear, and lasts until
// another target is chosen or other work cannot be done inside it.
#pragma once

#include "gfx/commands.h"
#include "gfx/vulkan/calls.h"
#include "gfx/vulkan/pipeline.h"

typedef struct fg_vulkan_pass {
  const fg_target *target;
  fg_rect viewport;
  fg_vulkan_target_key key;
  bool is_open;
} fg_vulkan_pass;

void fg_vulkan_target_create(fg_vulkan_device *device, const fg_target *target);
void fg_vulkan_target_discard(fg_vulkan_device *device, const fg_target *target);
void fg_vulkan_target_resolve(fg_vulkan_device *device, const fg_target *target);
fg_vulkan_target_key fg_vulkan_target_key_of(const fg_vulkan_device *device,
                                             const fg_target *target);

void fg_vulkan_pass_choose(fg_vulkan_device *device, const fg_target_command *command);
// The pass must not be open. This sets a barrier if its attachments need one.
void fg_vulkan_pass_begin(fg_vulkan_device *device);
void fg_vulkan_pass_clear(fg_vulkan_device *device, const fg_pass_desc *clear);
// If one is open. `calls` is one of the device's two tables.
void fg_vulkan_pass_end(fg_vulkan_device *device, const fg_vulkan_calls *calls);
