// Where a Vulkan program's frames end, and what it counts outside command buffers.
#pragma once

#include "inject/vulkan/objects.h"
#include "inject/windows.h"
#include "profiler/stream_handover.h"

// Adds a call that began at that count of fg_vk_now to the open frame.
void fg_vk_report_call(size_t call, uint64_t began);

// The device has submitted work. False if the frames are another device's, whose timer this is not.
bool fg_vk_note_work(fg_vk_device *device);

// These two end a frame if they are the delimiter.
void fg_vk_after_submit(fg_vk_device *device);
void fg_vk_after_wait(fg_vk_device *device);

typedef struct fg_vk_presenting {
  fg_vk_device *device;
  fg_swap_effect effect;
  VkExtent2D size;
  uint64_t began;
} fg_vk_presenting;

// For each swapchain of a present: whether it is the one that ends the frame.
bool fg_vk_is_main_present(fg_vk_presenting *presenting, const fg_vk_swapchain *swapchain);
// The driver's present goes between these two.
void fg_vk_before_present(fg_vk_presenting *presenting, void (*send_picture)(void *), void *self);
void fg_vk_after_present(const fg_vk_presenting *presenting);

// A linked engine's frame has begun, in a submit. Returns whether it is the program's frame. That
// ends once `owes_frame_end` is set: at the next present, or without a swapchain, after the submit.
bool fg_vk_begin_linked_frame(fg_vk_device *device, const void *profiler);
// For the last one, if no present follows it.
void fg_vk_end_owed_frame(fg_vk_device *device);

// What FG_VULKAN_HANDOVER_CALL gives.
const fg_handover *fg_vk_handover(void);
