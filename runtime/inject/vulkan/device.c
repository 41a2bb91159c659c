#include "inject/vulkan/device.h"

#include <stdlib.h>
#include <string.h>

#include "inject/settings.h"
#include "inject/vulkan/diagnosis.h"
#include "inject/vulkan/frames.h"
#include "inject/vulkan/objects.h"
#include "inject/vulkan/pipeline_text.h"
#include "inject/vulkan/queue.h"
#include "inject/vulkan/recording.h"
#include "inject/vulkan/statistics.h"
#include "inject/windows.h"
#include "profiler/sender.h"
#include "profiler/stream_handover.h"

enum { MAX_DEVICES = 64 };

// Hooks read this without the lock: a device is not used while it is made or destroyed.
static struct {
  void *_Atomic key;
  fg_vk_device *device;
} devices[MAX_DEVICES];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static size_t place_of(const void *key) {
  size_t at = 0;
  while (at < MAX_DEVICES && devices[at].key != key)
    at++;
  return at;
}

fg_vk_device *fg_vk_device_of(const void *handle) {
  return devices[place_of(fg_vk_key_of(handle))].device;
}

void fg_vk_each_device(void (*visit)(fg_vk_device *device, void *argument), void *argument) {
  pthread_mutex_lock(&lock);
  for (size_t at = 0; at < MAX_DEVICES; at++)
    if (devices[at].key && devices[at].device->objects) visit(devices[at].device, argument);
  pthread_mutex_unlock(&lock);
}

static const fg_vk_call *find_call(const char *name) {
  for (const fg_vk_call *call = fg_vk_call_table; call < fg_vk_call_table + FG_VK_CALL_COUNT;
       call++)
    if (call->hook && strcmp(name, call->name) == 0) return call;
  return NULL;
}

PFN_vkVoidFunction fg_vk_find_hook(const char *name) {
  const fg_vk_call *call = find_call(name);
  if (!call || (call->is_for_diagnosis && !fg_vk_is_diagnosing())) return NULL;
  return call->hook;
}

PFN_vkVoidFunction VKAPI_CALL fg_vkGetDeviceProcAddr(VkDevice device, const char *pName) {
  const fg_vk_device *state = fg_vk_device_of(device);
  PFN_vkVoidFunction hook = fg_vk_find_hook(pName);
  if (hook == (PFN_vkVoidFunction)fg_vkGetDeviceProcAddr ||
      hook == (PFN_vkVoidFunction)fg_vkDestroyDevice)
    return hook;
  bool is_measured = !state->instance->is_left_alone;
  if (is_measured && strcmp(pName, FG_VULKAN_HANDOVER_CALL) == 0)
    return (PFN_vkVoidFunction)fg_vk_handover;
  PFN_vkVoidFunction next = state->next.vkGetDeviceProcAddr(device, pName);
  return next && hook && is_measured ? hook : next;
}

static void load_calls(fg_vk_device *device, PFN_vkGetDeviceProcAddr get_proc) {
  const fg_vulkan_queue *handles = &device->handles;
  for (size_t i = 0; i < FG_VK_CALL_COUNT; i++) {
    const char *name = fg_vk_call_table[i].name;
    PFN_vkVoidFunction next = get_proc(handles->device, name);
    if (!next && strstr(name, "DebugUtils")) next = handles->get_proc(handles->instance, name);
    memcpy((char *)&device->next + fg_vk_call_table[i].offset, &next, sizeof next);
  }
  device->next.vkGetDeviceProcAddr = get_proc;
}

// The main queue is the first that can draw, or else the first.
static void list_queues(fg_vk_device *device, const VkDeviceCreateInfo *info) {
  bool main_draws = false;
  for (uint32_t i = 0; i < info->queueCreateInfoCount; i++) {
    const VkDeviceQueueCreateInfo *asked = &info->pQueueCreateInfos[i];
    for (uint32_t index = 0; index < asked->queueCount; index++) {
      if (device->queue_count == FG_VK_MAX_QUEUES) return;
      size_t at = device->queue_count++;
      if (!main_draws &&
          fg_vk_family(device, asked->queueFamilyIndex).queueFlags & VK_QUEUE_GRAPHICS_BIT) {
        memmove(&device->queues[1], &device->queues[0], at * sizeof *device->queues);
        main_draws = true;
        at = 0;
      }
      device->queues[at].family = asked->queueFamilyIndex;
      device->queues[at].index = index;
    }
  }
}

static void choose_mode(fg_vk_device *device, const VkDeviceCreateInfo *info) {
  const VkDeviceGroupDeviceCreateInfo *group =
      fg_vk_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO);
  device->mode = FG_BOUNDARY_NONE;
  device->why_untimed = "the program's device is a group of GPUs";
  if (group && group->physicalDeviceCount > 1) return;
  device->mode = FG_BOUNDARY_ASYNC;
  device->why_untimed = NULL; // the runner knows why it would say so
  fg_ask_for_mode(device->names.renderer, device->names.version, &device->mode);
  VkEventCreateInfo event = {.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO};
  if (device->mode == FG_BOUNDARY_SERIAL &&
      device->next.vkCreateEvent(device->handles.device, &event, NULL, &device->passed) !=
          VK_SUCCESS) {
    device->mode = FG_BOUNDARY_NONE;
    device->why_untimed = "the device is out of memory";
  }
}

static void set_up(fg_vk_device *device, const VkDeviceCreateInfo *info) {
  const fg_vulkan_queue *handles = &device->handles;
  VkPhysicalDeviceProperties properties;
  FG_VK_INSTANCE_CALL(handles, vkGetPhysicalDeviceProperties)
  (handles->physical_device, &properties);
  PFN_vkGetPhysicalDeviceMemoryProperties get_memory =
      FG_VK_INSTANCE_CALL(handles, vkGetPhysicalDeviceMemoryProperties);
  get_memory(handles->physical_device, &device->memory);
  if (fg_vulkan_has_memory_budget(handles) && device->instance->has_properties2)
    device->get_budgets = FG_VK_INSTANCE_CALL(handles, vkGetPhysicalDeviceMemoryProperties2KHR);
  else if (fg_vulkan_has_memory_budget(handles) && device->instance->version >= VK_API_VERSION_1_1)
    device->get_budgets = FG_VK_INSTANCE_CALL(handles, vkGetPhysicalDeviceMemoryProperties2);
  device->names = fg_vulkan_name_device(handles);
  device->tick_ns = properties.limits.timestampPeriod;
  // Lavapipe 22 crashes on the label after one that has ended in a later command buffer.
  device->drops_labels = properties.vendorID == VK_VENDOR_ID_MESA &&
                         properties.apiVersion < VK_MAKE_API_VERSION(0, 1, 3, 240);
  pthread_mutex_init(&device->lock, NULL);
  device->pipeline_text = fg_vk_device_text(info);
  list_queues(device, info);
  choose_mode(device, info);
  fg_note_milestone(FG_VULKAN);
}

static bool add_to_list(fg_vk_device *device) {
  pthread_mutex_lock(&lock);
  size_t at = place_of(NULL);
  if (at < MAX_DEVICES) {
    devices[at].device = device;
    devices[at].key = fg_vk_key_of(device->handles.device);
  }
  pthread_mutex_unlock(&lock);
  return at < MAX_DEVICES;
}

static VkLayerDeviceCreateInfo *find_link(const VkDeviceCreateInfo *info,
                                          VkLayerFunction function) {
  const VkStructureType type = VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO;
  VkLayerDeviceCreateInfo *link = fg_vk_find_in_chain(info->pNext, type);
  while (link && link->function != function)
    link = fg_vk_find_in_chain(link->pNext, type);
  return link;
}

static void destroy(fg_vk_device *device, const VkAllocationCallbacks *allocator) {
  VkDevice handle = device->handles.device;
  if (device->objects) {
    fg_vk_end_owed_frame(device);
    fg_vk_free_queues(device);
    fg_vk_remove_device_commands(device);
    fg_vk_free_objects(device);
    fg_windows_forget(device);
    for (size_t i = 0; i < device->all_pools.count; i++)
      device->next.vkDestroyQueryPool(handle, device->all_pools.items[i], NULL);
    device->next.vkDestroyEvent(handle, device->passed, NULL);
  }
  device->next.vkDestroyDevice(handle, allocator);
  free(device->all_pools.items);
  for (size_t kind = 0; kind < FG_VK_QUERY_KINDS; kind++)
    free(device->spare_pools[kind].items);
  free(device);
}

VkResult VKAPI_CALL fg_vkCreateDevice(VkPhysicalDevice physical_device,
                                      const VkDeviceCreateInfo *info,
                                      const VkAllocationCallbacks *allocator, VkDevice *handle) {
  const fg_vk_instance *instance = fg_vk_instance_of(physical_device);
  VkLayerDeviceCreateInfo *link = find_link(info, VK_LAYER_LINK_INFO);
  const VkLayerDeviceCreateInfo *callback = find_link(info, VK_LOADER_DATA_CALLBACK);
  if (!instance || !link || !callback) return VK_ERROR_INITIALIZATION_FAILED;
  const VkLayerDeviceLink *next = link->u.pLayerInfo;
  link->u.pLayerInfo = next->pNext;
  fg_vk_device *device = calloc(1, sizeof *device);
  if (!device) return VK_ERROR_OUT_OF_HOST_MEMORY;
  PFN_vkCreateDevice create =
      (PFN_vkCreateDevice)next->pfnNextGetInstanceProcAddr(instance->handle, "vkCreateDevice");
  device->instance = instance;
  device->handles = (fg_vulkan_queue){.get_proc = instance->get_proc,
                                      .instance = instance->handle,
                                      .physical_device = physical_device};
  VkResult result = fg_vk_create_device_with_statistics(device, create, info, allocator, handle);
  if (result != VK_SUCCESS) {
    free(device);
    return result;
  }
  device->handles.device = *handle;
  device->set_loader_data = callback->u.pfnSetDeviceLoaderData;
  load_calls(device, next->pfnNextGetDeviceProcAddr);
  if (!instance->is_left_alone && fg_vk_init_objects(device)) set_up(device, info);
  if ((instance->is_left_alone || device->objects) && add_to_list(device)) return VK_SUCCESS;
  destroy(device, allocator);
  return VK_ERROR_OUT_OF_HOST_MEMORY;
}

void VKAPI_CALL fg_vkDestroyDevice(VkDevice device, const VkAllocationCallbacks *pAllocator) {
  if (!device) return;
  pthread_mutex_lock(&lock);
  size_t at = place_of(fg_vk_key_of(device));
  fg_vk_device *state = devices[at].device;
  devices[at].key = NULL;
  pthread_mutex_unlock(&lock);
  destroy(state, pAllocator);
}

VkQueueFamilyProperties fg_vk_family(const fg_vk_device *device, uint32_t family) {
  fg_vulkan_queue handles = device->handles;
  handles.family = family;
  VkQueueFamilyProperties found = {0};
  fg_error error;
  fg_vulkan_read_family(&handles, &found, &error);
  return found;
}

const char *fg_vk_why_untimed(const fg_vk_device *device, uint32_t family) {
  VkQueueFamilyProperties properties = fg_vk_family(device, family);
  if (!(properties.queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT)))
    return "a queue for transfers or video alone cannot reset or copy timestamps";
  return properties.timestampValidBits ? NULL : "that queue has no timestamps";
}
