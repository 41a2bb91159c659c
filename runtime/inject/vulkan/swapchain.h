// A program's swapchains: vsync is turned off, a present ends a frame, and its picture can be read.
#pragma once

#include "inject/vulkan/device.h"

void fg_vk_remove_swapchain(fg_vk_device *device, VkSwapchainKHR swapchain);
