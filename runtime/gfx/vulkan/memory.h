// Device memory for buffers and images. Small ones share blocks, since a driver may allow no more
// than 4,096 allocations, and takes long over each.
#pragma once

#include "timers/vulkan_api.h"

typedef struct fg_vulkan_device fg_vulkan_device;
typedef struct fg_vulkan_block fg_vulkan_block;

typedef struct fg_vulkan_blocks {
  fg_vulkan_block *first;
} fg_vulkan_blocks;

// Zero is none.
typedef struct fg_vulkan_allocation {
  fg_vulkan_block *block;
  VkDeviceMemory memory;
  VkDeviceSize offset, size;
} fg_vulkan_allocation;

// The first of the `allowed` types that has all of `wanted`, or -1. Drivers list the fastest first.
int fg_vulkan_memory_type(const fg_vulkan_device *device, uint32_t allowed,
                          VkMemoryPropertyFlags wanted);

// In the device's own memory.
bool fg_vulkan_allocate(fg_vulkan_device *device, VkMemoryRequirements needs, bool is_image,
                        fg_vulkan_allocation *allocation);
// The GPU must be done with it.
void fg_vulkan_free(fg_vulkan_device *device, fg_vulkan_allocation allocation);
// Gives the driver back the blocks that are kept although nothing is in them.
void fg_vulkan_free_empty_blocks(fg_vulkan_device *device);
