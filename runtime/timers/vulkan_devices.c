#include "timers/vulkan_devices.h"

#include <stdio.h>
#include <string.h>

#include "timers/vulkan_check.h"
#include "timers/vulkan_instance.h"

// One that can draw, or else one that can dispatch.
static bool choose_family(fg_vulkan_queue *queue, fg_error *error) {
  const VkQueueFlags wanted[] = {VK_QUEUE_GRAPHICS_BIT, VK_QUEUE_COMPUTE_BIT};
  VkQueueFamilyProperties family;
  for (size_t i = 0; i < FG_COUNT(wanted); i++)
    for (queue->family = 0; fg_vulkan_read_family(queue, &family, error); queue->family++)
      if (family.queueFlags & wanted[i]) return true;
  return fg_fail(error, FG_UNAVAILABLE, "the device has neither graphics nor compute");
}

static bool check_device(fg_vulkan_queue queue, fg_timer_check *check, fg_error *error) {
  if (!choose_family(&queue, error)) return false;
  VkDeviceQueueCreateInfo one = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                 .queueFamilyIndex = queue.family,
                                 .queueCount = 1,
                                 .pQueuePriorities = &(float){1}};
  VkDeviceCreateInfo device = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &one};
  PFN_vkCreateDevice create = FG_VK_INSTANCE_CALL(&queue, vkCreateDevice);
  PFN_vkGetDeviceQueue get_queue = FG_VK_INSTANCE_CALL(&queue, vkGetDeviceQueue);
  PFN_vkDestroyDevice destroy = FG_VK_INSTANCE_CALL(&queue, vkDestroyDevice);
  VkResult result = create(queue.physical_device, &device, NULL, &queue.device);
  if (!fg_vulkan_succeeded(result, "vkCreateDevice", error)) return false;
  get_queue(queue.device, queue.family, 0, &queue.queue);
  bool finished = fg_vulkan_check_timer(&queue, check, error);
  destroy(queue.device, NULL);
  return finished;
}

static bool is_listed(const fg_checked_devices *devices, const fg_vulkan_names *names) {
  for (size_t i = 0; i < devices->count; i++)
    if (strcmp(devices->items[i].renderer, names->renderer) == 0 &&
        strcmp(devices->items[i].version, names->version) == 0)
      return true;
  return false;
}

static bool open_instance(fg_vulkan_instance *instance, fg_error *error) {
  return fg_vulkan_open_instance(instance, VK_API_VERSION_1_1, NULL, 0, error);
}

bool fg_vulkan_list_devices(fg_listed_devices *devices, fg_error *error) {
  fg_vulkan_instance opened;
  if (!open_instance(&opened, error)) return false;
  fg_vulkan_queue queue = opened.handles;
  devices->count = opened.count;
  for (uint32_t i = 0; i < opened.count; i++) {
    fg_listed_device *device = &devices->items[i];
    VkPhysicalDeviceProperties properties;
    queue.physical_device = opened.found[i];
    FG_VK_INSTANCE_CALL(&queue, vkGetPhysicalDeviceProperties)(opened.found[i], &properties);
    snprintf(device->renderer, sizeof device->renderer, "%s", properties.deviceName);
    device->software = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    device->has_uuid = fg_vulkan_read_uuid(
        &queue, FG_VK_INSTANCE_CALL(&queue, vkGetPhysicalDeviceProperties2), device->uuid);
  }
  fg_vulkan_close_instance(&opened.handles);
  return true;
}

bool fg_vulkan_check_devices(const char *renderer, fg_checked_devices *devices, fg_error *error) {
  devices->count = 0;
  fg_vulkan_instance opened;
  if (!open_instance(&opened, error)) return false;
  fg_vulkan_queue queue = opened.handles;
  for (uint32_t i = 0; i < opened.count; i++) {
    queue.physical_device = opened.found[i];
    fg_vulkan_names names = fg_vulkan_name_device(&queue);
    if ((renderer && strcmp(renderer, names.renderer) != 0) || is_listed(devices, &names)) continue;
    fg_checked_device *device = &devices->items[devices->count++];
    snprintf(device->renderer, sizeof device->renderer, "%s", names.renderer);
    snprintf(device->version, sizeof device->version, "%s", names.version);
    device->finished = check_device(queue, &device->check, &device->problem);
  }
  fg_vulkan_close_instance(&opened.handles);
  return true;
}
