// Submissions: a command buffer, with all that must last until the GPU has run it.
#pragma once

#include "gfx/vulkan/calls.h"
#include "gfx/vulkan/memory.h"

// Objects to destroy. Those that are null are passed over.
typedef struct fg_vulkan_garbage {
  VkPipeline pipeline;
  VkPipelineLayout layout;
  VkDescriptorSetLayout set_layout;
  VkImageView view;
  VkImage image;
  VkBuffer buffer;
  fg_vulkan_allocation memory;
} fg_vulkan_garbage;

typedef struct fg_vulkan_submission {
  uint64_t number; // from 1, in the order submitted
  VkCommandPool pool;
  VkCommandBuffer commands;
  VkFence fence;
  FG_ARRAY(VkDescriptorPool) set_pools;
  size_t full_set_pools;
  FG_ARRAY(fg_vulkan_garbage) garbage;
} fg_vulkan_submission;

enum { FG_VULKAN_SUBMISSIONS = 4 }; // one is recorded while the others may be in flight

typedef struct fg_vulkan_submissions {
  fg_vulkan_submission ring[FG_VULKAN_SUBMISSIONS]; // by their numbers
  fg_vulkan_submission *recording;
  uint64_t finished; // the number of the last that is known to be done
  // Of the one that is being recorded: the replays in it, and the memory that it keeps in use.
  size_t replays, held_bytes;
} fg_vulkan_submissions;

bool fg_vulkan_queue_open(fg_vulkan_device *device);
void fg_vulkan_queue_close(fg_vulkan_device *device);

// In these three, `calls` is one of the device's two tables.
// Sends what has been recorded, begins another command buffer, and gives the number of the first.
uint64_t fg_vulkan_submit(fg_vulkan_device *device, const fg_vulkan_calls *calls);
void fg_vulkan_wait(fg_vulkan_device *device, const fg_vulkan_calls *calls, uint64_t number);
void fg_vulkan_finish(fg_vulkan_device *device, const fg_vulkan_calls *calls);

// Destroys them once the GPU has run all that has been recorded.
void fg_vulkan_discard(fg_vulkan_device *device, fg_vulkan_garbage garbage);
// Does that now, and waits if it must.
void fg_vulkan_collect_garbage(fg_vulkan_device *device);

// A set that lasts as long as the submission that is being recorded. Null on failure.
VkDescriptorSet fg_vulkan_take_set(fg_vulkan_device *device, VkDescriptorSetLayout layout);
