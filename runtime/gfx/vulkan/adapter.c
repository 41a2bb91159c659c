// What Vulkan says about the adapter under a device: which it is, and how full.
#include "gfx/vulkan/device.h"

_Static_assert((int)FG_UUID_SIZE == (int)FG_STREAM_UUID_SIZE, "this many bytes are written");

bool fg_vulkan_read_adapter_uuid(const fg_device *base, uint8_t uuid[FG_UUID_SIZE]) {
  const fg_vulkan_queue *handles = &((const fg_vulkan_device *)base)->handles;
  return fg_vulkan_read_uuid(handles, FG_VK_INSTANCE_CALL(handles, vkGetPhysicalDeviceProperties2),
                             uuid);
}

size_t fg_vulkan_read_own_heaps(const fg_device *base, fg_stream_heap heaps[FG_MAX_HEAPS]) {
  const fg_vulkan_device *device = (const fg_vulkan_device *)base;
  const fg_vulkan_queue *handles = &device->handles;
  if (!device->features.memory_budget) return 0;
  return fg_vulkan_read_heaps(handles->physical_device,
                              FG_VK_INSTANCE_CALL(handles, vkGetPhysicalDeviceMemoryProperties2),
                              heaps);
}

// A heap's budget is what this process could have in all, so the rest is in use elsewhere.
bool fg_vulkan_read_adapter_memory(const fg_device *base, fg_device_memory *memory) {
  const fg_vulkan_device *device = (const fg_vulkan_device *)base;
  fg_stream_heap heaps[FG_MAX_HEAPS];
  size_t count = fg_vulkan_read_own_heaps(base, heaps);
  // The largest local heap: a smaller one is a window into the same memory.
  *memory = (fg_device_memory){.extension = VK_EXT_MEMORY_BUDGET_EXTENSION_NAME};
  for (size_t i = 0; i < count; i++) {
    int64_t size = (int64_t)device->memory_types.memoryHeaps[i].size;
    if (!heaps[i].local || size <= memory->total) continue;
    memory->total = size;
    memory->free =
        heaps[i].budget > heaps[i].usage ? (int64_t)(heaps[i].budget - heaps[i].usage) : 0;
  }
  return memory->total > 0 && memory->free <= memory->total;
}
