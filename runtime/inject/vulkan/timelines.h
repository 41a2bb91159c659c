// Follows timeline semaphores, on which a submit may wait for a value that the program has yet to
// give. The layer must not wait for such work: the program would never get to give it.
#pragma once

#include "inject/vulkan/device.h"

void fg_vk_add_semaphore(fg_vk_device *device, VkSemaphore semaphore,
                         const VkSemaphoreCreateInfo *info);
void fg_vk_remove_semaphore(fg_vk_device *device, VkSemaphore semaphore);

// The host has given the value, or a submit will.
void fg_vk_note_signal(fg_vk_device *device, VkSemaphore semaphore, uint64_t value);
void fg_vk_note_semaphores(fg_vk_device *device, const VkSubmitInfo *batch);
void fg_vk_note_semaphores2(fg_vk_device *device, const VkSubmitInfo2 *batch);

// Whether some submitted work waits for a value that nothing so far will give.
static inline bool fg_vk_is_held_up(const fg_vk_device *device) {
  return device->unsignalled_semaphores > 0;
}
