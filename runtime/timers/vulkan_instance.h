// An instance of the runner's own, from Vulkan's loader, which is loaded at run time.
#pragma once

#include "timers/vulkan_api.h"
#include "timers/vulkan_devices.h"

typedef struct fg_vulkan_instance {
  fg_vulkan_queue handles; // with `get_proc` and `instance` alone
  uint32_t count;
  VkPhysicalDevice found[FG_MAX_VULKAN_DEVICES];
} fg_vulkan_instance;

// After a failure there is nothing to close.
bool fg_vulkan_open_instance(fg_vulkan_instance *instance, uint32_t version,
                             const char *const *extensions, uint32_t extension_count,
                             fg_error *error);
void fg_vulkan_close_instance(const fg_vulkan_queue *handles);
