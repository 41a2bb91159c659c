// Pipeline statistics for single draws. One such query can be active at a time, so the layer has
// none while the program has its own.
#pragma once

#include "inject/vulkan/commands.h"

#define FG_VK_STATISTICS_FLAGS                                 \
  (VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_PRIMITIVES_BIT | \
   VK_QUERY_PIPELINE_STATISTIC_FRAGMENT_SHADER_INVOCATIONS_BIT)

// A query's result.
typedef struct fg_vk_statistics {
  uint64_t primitives, fragments;
} fg_vk_statistics;

// Calls `create`. If the run wants draws, it turns the feature on, and sets `has_statistics`.
VkResult fg_vk_create_device_with_statistics(fg_vk_device *device, PFN_vkCreateDevice create,
                                             const VkDeviceCreateInfo *info,
                                             const VkAllocationCallbacks *allocator,
                                             VkDevice *handle);

void fg_vk_add_query_pool(fg_vk_device *device, VkQueryPool pool,
                          const VkQueryPoolCreateInfo *info);
// The program has begun or ended a query of its own.
void fg_vk_note_query(fg_vk_commands *commands, VkQueryPool pool, bool is_active);

// The query's `width` is 0 if there can be none here. Ending it then does nothing.
fg_vk_stamp fg_vk_begin_statistics(fg_vk_commands *commands);
void fg_vk_end_statistics(const fg_vk_commands *commands, fg_vk_stamp query);
