#include "timers/vulkan_api.h"

#include <stdio.h>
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

bool fg_vulkan_succeeded(VkResult result, const char *what, fg_error *error) {
  if (result >= VK_SUCCESS) return true;
  fg_status status = FG_UNAVAILABLE;
  if (result == VK_ERROR_DEVICE_LOST) status = FG_LOST;
  if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY)
    status = FG_NO_MEMORY;
  return fg_fail(error, status, "%s failed (Vulkan error %d)", what, (int)result);
}
