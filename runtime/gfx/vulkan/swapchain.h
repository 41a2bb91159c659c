// Showing pictures in a platform's window. It is for `framegate view`, where no measured frame is
// in flight meanwhile, so it waits for each step and needs no semaphore.
#pragma once

#include "gfx/vulkan/device.h"

// Fills in the device's `swapchain`. The instance needs the window's extensions, and the device
// VK_KHR_swapchain.
bool fg_vulkan_swapchain_open(fg_vulkan_device *device, const fg_device_window *window,
                              fg_error *error);
// Whether or not it has one, once the GPU is idle.
void fg_vulkan_swapchain_close(fg_vulkan_device *device);

// Stretches the target's first colour over the window. A window that has no area, or is being
// resized, misses a picture.
void fg_vulkan_swapchain_show(fg_vulkan_device *device, const fg_target *from);
