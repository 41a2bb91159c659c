// A profiler for one Vulkan queue. It records into your command buffers. It submits nothing, but
// for the timer check in fg_vulkan_create.
//
// - Call fg_frame_begin and fg_frame_end outside render passes. Sections may begin and end inside
//   one, but not where Vulkan allows no timestamp: with multiview; in a subpass or a rendering
//   whose contents are secondary command buffers (name the secondary one instead); or between a
//   suspended rendering and its resumption.
// - Submit a frame's command buffers all or none, once, in the order in which the profiler's calls
//   went into them, and frames in order. A frame that is never submitted is dropped.
// - Vulkan lets timestamps be compared only within one submission, unless the device has calibrated
//   timestamps enabled. So submit a frame in one call, or enable that extension.
// - The queue must have finished them all before fg_profiler_destroy.
#ifndef FRAMEGATE_VULKAN_H
#define FRAMEGATE_VULKAN_H

#include <vulkan/vulkan_core.h>

#include "framegate.h"

#ifdef __cplusplus
extern "C" {
#endif

// What happens where a section begins or ends.
typedef enum fg_vulkan_timer {
  FG_VULKAN_TIMER_AUTO,  // the first of these two whose timestamps agree with known work
  FG_VULKAN_TIMER_ASYNC, // a timestamp: right on GPUs that work in order
  FG_VULKAN_TIMER_SERIAL // a timestamp and a wait on the GPU: for drivers that put work off
} fg_vulkan_timer;

typedef struct fg_vulkan_desc {
  PFN_vkGetInstanceProcAddr get_proc; // required, as the three handles are
  VkInstance instance; // of Vulkan 1.1 or later, or with VK_KHR_get_physical_device_properties2
  VkPhysicalDevice physical_device;
  VkDevice device;
  uint32_t queue_family; // one that has timestamps, and graphics or compute
  uint32_t max_sections; // entered in one frame; 0 means 1024
  void *reserved[6];
  // Of that family, for the timer check. No other thread may use it during fg_vulkan_create.
  // Without it, FG_VULKAN_TIMER_AUTO takes the runner's verdict, and with no runner is async.
  VkQueue queue;
  fg_vulkan_timer timer; // the runner's choice beats this one
} fg_vulkan_desc;

FG_API fg_profiler *fg_vulkan_create(const fg_vulkan_desc *desc);

// Names the command buffer, which must be recording, that the following calls write into. Call it
// before each fg_frame_begin, and again whenever the frame moves on to another.
FG_API bool fg_vulkan_set_commands(fg_profiler *profiler, VkCommandBuffer commands);

#ifdef FG_DISABLE
FG_API fg_profiler *fg_vulkan_create(const fg_vulkan_desc *desc) {
  return fg_disabled_profiler(desc);
}
FG_API bool fg_vulkan_set_commands(fg_profiler *profiler, VkCommandBuffer commands) {
  (void)profiler;
  (void)commands;
  return true;
}
#endif

#ifdef __cplusplus
}
#endif

#endif
