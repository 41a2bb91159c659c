// Draws and dispatches. Each gives the command buffer only what differs from the last one's.
#pragma once

#include "gfx/vulkan/device.h"

void fg_vulkan_set_uniform(const fg_uniform_command *command);
void fg_vulkan_draw(fg_vulkan_device *device, const fg_draw_command *command);
void fg_vulkan_dispatch(fg_vulkan_device *device, const fg_dispatch_command *command);
