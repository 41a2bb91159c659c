#include "timers/vulkan_api.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FAMILIES = 64 };

bool fg_vulkan_load_calls(const fg_vulkan_queue *queue, const fg_symbol *symbols, size_t count,
                          fg_error *error) {
  PFN_vkGetDeviceProcAddr get_proc = FG_VK_INSTANCE_CALL(queue, vkGetDeviceProcAddr);
  for (size_t i = 0; i < count; i++) {
    PFN_vkVoidFunction address = get_proc ? get_proc(queue->device, symbols[i].name) : NULL;
    if (!address) return fg_fail(error, FG_UNAVAILABLE, "the driver lacks %s", symbols[i].name);
    memcpy(symbols[i].pointer, &address, sizeof address);
  }
  return true;
}

bool fg_vulkan_read_family(const fg_vulkan_queue *queue, VkQueueFamilyProperties *family,
                           fg_error *error) {
  PFN_vkGetPhysicalDeviceQueueFamilyProperties get_families =
      FG_VK_INSTANCE_CALL(queue, vkGetPhysicalDeviceQueueFamilyProperties);
  if (!get_families || !FG_VK_INSTANCE_CALL(queue, vkGetPhysicalDeviceProperties))
    return fg_fail(error, FG_INVALID, "get_proc does not give the functions of Vulkan 1.0");
  VkQueueFamilyProperties families[MOST_FAMILIES];
  uint32_t count = 0;
  get_families(queue->physical_device, &count, NULL);
  if (count > MOST_FAMILIES) count = MOST_FAMILIES;
  get_families(queue->physical_device, &count, families);
  if (queue->family >= count)
    return fg_fail(error, FG_INVALID, "queue_family is %u, but the device has only %u",
                   queue->family, count);
  *family = families[queue->family];
  return true;
}

fg_vulkan_names fg_vulkan_name_device(const fg_vulkan_queue *queue) {
  VkPhysicalDeviceProperties device;
  FG_VK_INSTANCE_CALL(queue, vkGetPhysicalDeviceProperties)(queue->physical_device, &device);
  fg_vulkan_names names;
  snprintf(names.renderer, sizeof names.renderer, "%s", device.deviceName);
  snprintf(names.vendor, sizeof names.vendor, "0x%04x", device.vendorID);
  snprintf(names.version, sizeof names.version, "Vulkan %u.%u.%u",
           VK_VERSION_MAJOR(device.apiVersion), VK_VERSION_MINOR(device.apiVersion),
           VK_VERSION_PATCH(device.apiVersion));
  return names;
}

bool fg_vulkan_read_uuid(const fg_vulkan_queue *queue, PFN_vkGetPhysicalDeviceProperties2 get,
                         uint8_t uuid[FG_STREAM_UUID_SIZE]) {
  if (!get) return false;
  VkPhysicalDeviceIDProperties ids = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
  VkPhysicalDeviceProperties2 properties = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                            .pNext = &ids};
  get(queue->physical_device, &properties);
  memcpy(uuid, ids.deviceUUID, FG_STREAM_UUID_SIZE);
  static const uint8_t unwritten[FG_STREAM_UUID_SIZE] = {0}; // a driver of Vulkan 1.0 may skip it
  return memcmp(uuid, unwritten, sizeof unwritten) != 0;
}

bool fg_vulkan_has_extension(const fg_vulkan_queue *queue, const char *name) {
  PFN_vkEnumerateDeviceExtensionProperties list =
      FG_VK_INSTANCE_CALL(queue, vkEnumerateDeviceExtensionProperties);
  uint32_t count = 0;
  if (!list || list(queue->physical_device, NULL, &count, NULL) != VK_SUCCESS || !count)
    return false;
  VkExtensionProperties *extensions = calloc(count, sizeof *extensions);
  bool found = false;
  if (extensions && list(queue->physical_device, NULL, &count, extensions) >= VK_SUCCESS)
    for (uint32_t i = 0; i < count && !found; i++)
      found = strcmp(extensions[i].extensionName, name) == 0;
  free(extensions);
  return found;
}

bool fg_vulkan_has_memory_budget(const fg_vulkan_queue *queue) {
  return fg_vulkan_has_extension(queue, VK_EXT_MEMORY_BUDGET_EXTENSION_NAME);
}

size_t fg_vulkan_read_heaps(VkPhysicalDevice device, PFN_vkGetPhysicalDeviceMemoryProperties2 get,
                            fg_stream_heap heaps[FG_MAX_HEAPS]) {
  VkPhysicalDeviceMemoryBudgetPropertiesEXT budgets = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT};
  VkPhysicalDeviceMemoryProperties2 memory = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2, .pNext = &budgets};
  get(device, &memory);
  const VkPhysicalDeviceMemoryProperties *all = &memory.memoryProperties;
  for (size_t i = 0; i < all->memoryHeapCount; i++)
    heaps[i] =
        (fg_stream_heap){.usage = budgets.heapUsage[i],
                         .budget = budgets.heapBudget[i],
                         .local = all->memoryHeaps[i].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT};
  return all->memoryHeapCount;
}

bool fg_vulkan_succeeded(VkResult result, const char *what, fg_error *error) {
  if (result >= VK_SUCCESS) return true;
  fg_status status = FG_UNAVAILABLE;
  if (result == VK_ERROR_DEVICE_LOST) status = FG_LOST;
  if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY)
    status = FG_NO_MEMORY;
  return fg_fail(error, status, "%s failed (Vulkan error %d)", what, (int)result);
}
