// Timestamp queries for one Vulkan queue, recorded into the caller's command buffers.
#pragma once

#include "profiler/timer.h"
#include "timers/vulkan_api.h"

// Where the timer records.
typedef struct fg_vulkan_recording fg_vulkan_recording;
struct fg_vulkan_recording {
  VkCommandBuffer commands; // the one that is being recorded, whenever the timer writes
  // The timer's `wait_idle`, if the caller lets it have one.
  void (*submit_and_wait)(fg_vulkan_recording *recording);
  // Both or neither, from a caller whose render passes may be split. The second sets a barrier for
  // all work, after ending the pass. Serial boundaries are then made of these.
  void (*end_pass)(fg_vulkan_recording *recording);
  void (*barrier)(fg_vulkan_recording *recording);
};

// As `most_stamps`: each batch has as many as were reserved before its frame began. It needs
// `submit_and_wait`.
enum { FG_VULKAN_ANY_STAMPS = 0 };

// Queries cannot be reset inside a render pass, so a batch cannot grow in mid-frame: each has
// `most_stamps`, and the caller must take no more. `recording` must outlive the timer.
bool fg_vulkan_timer_create(fg_timer *timer, const fg_vulkan_queue *queue,
                            fg_vulkan_recording *recording, uint32_t most_stamps, fg_error *error);
