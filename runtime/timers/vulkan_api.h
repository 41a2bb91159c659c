// What the Vulkan timer, its loads and its check share: a queue's handles, and loading its calls.
// No Vulkan library is linked; every call comes through the caller's `get_proc`.
#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include "base/array.h"
#include "base/symbols.h"
#include "profiler/stream.h"

typedef struct fg_vulkan_queue {
  PFN_vkGetInstanceProcAddr get_proc;
  VkInstance instance;
  VkPhysicalDevice physical_device;
  VkDevice device;
  uint32_t family;
  VkQueue queue; // only the check submits, and needs it
} fg_vulkan_queue;

// For a list of calls: a member of a table of pointers.
#define FG_VK_MEMBER(name) PFN_##name name;
#define FG_VK_INSTANCE_CALL(handles, name) \
  ((PFN_##name)(handles)->get_proc((handles)->instance, #name))

bool fg_vulkan_load_calls(const fg_vulkan_queue *queue, const fg_symbol *symbols, size_t count,
                          fg_error *error);

// Fails if the device has no such family.
bool fg_vulkan_read_family(const fg_vulkan_queue *queue, VkQueueFamilyProperties *family,
                           fg_error *error);

// A device as the frame stream names it.
typedef struct fg_vulkan_names {
  char renderer[VK_MAX_PHYSICAL_DEVICE_NAME_SIZE], vendor[16], version[32];
} fg_vulkan_names;

fg_vulkan_names fg_vulkan_name_device(const fg_vulkan_queue *queue);

// Identical cards have one name, so the runner tells them apart by this. False if there is none.
bool fg_vulkan_read_uuid(const fg_vulkan_queue *queue, PFN_vkGetPhysicalDeviceProperties2 get,
                         uint8_t uuid[FG_STREAM_UUID_SIZE]);

bool fg_vulkan_has_extension(const fg_vulkan_queue *queue, const char *name);

// The extension belongs to the physical device, so nobody need have enabled it.
bool fg_vulkan_has_memory_budget(const fg_vulkan_queue *queue);
// The process's usage and budget, which need that extension. Returns how many heaps there are.
size_t fg_vulkan_read_heaps(VkPhysicalDevice device, PFN_vkGetPhysicalDeviceMemoryProperties2 get,
                            fg_stream_heap heaps[FG_MAX_HEAPS]);

// Whether `result` is a success. If not, the error says that `what` failed.
bool fg_vulkan_succeeded(VkResult result, const char *what, fg_error *error);
