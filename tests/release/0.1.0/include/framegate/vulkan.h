// A profiler for one Vulkan queue. It records into your command buffers, and submits nothing.
//
// - Call fg_frame_begin and fg_frame_end outside render passes. Sections may lie inside one, unless
//   it uses multiview.
// - Submit a frame's command buffers once, in the order in which the profiler's calls went into
//   them, and frames in order. A frame that is never submitted is dropped.
// - The queue must have finished them all before fg_profiler_destroy.
#ifndef FRAMEGATE_VULKAN_H
#define FRAMEGATE_VULKAN_H

#include <vulkan/vulkan_core.h>

#include "framegate.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fg_vulkan_desc {
  PFN_vkGetInstanceProcAddr get_proc; // required, as the three handles are
  VkInstance instance; // of Vulkan 1.1 or later, or with VK_KHR_get_physical_device_properties2
  VkPhysicalDevice physical_device;
  VkDevice device;
  uint32_t queue_family; // one that has timestamps, and graphics or compute
  uint32_t max_sections; // entered in one frame; 0 means 1024
  void *reserved[8];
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
