// Reads the image that is about to be presented, and sends it as the frame's picture.
#pragma once

#include "inject/vulkan/objects.h"

typedef struct fg_vk_screenshot {
  fg_vk_device *device;
  VkQueue queue;
  VkPresentInfoKHR *present; // the copy takes over its semaphores, and leaves it none
  const fg_vk_object *swapchain;
  uint32_t image;
} fg_vk_screenshot;

// For an fg_presenter, whose `self` is an fg_vk_screenshot. It waits for the GPU.
void fg_vk_send_screenshot(void *screenshot);
