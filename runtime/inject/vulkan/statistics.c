#include "inject/vulkan/statistics.h"

#include <sys/uio.h>
#include <unistd.h>

#include "inject/settings.h"
#include "inject/vulkan/objects.h"

static bool offers_statistics(const fg_vk_device *device) {
  VkPhysicalDeviceFeatures offered;
  PFN_vkGetPhysicalDeviceFeatures get_features =
      FG_VK_INSTANCE_CALL(&device->handles, vkGetPhysicalDeviceFeatures);
  get_features(device->handles.physical_device, &offered);
  return offered.pipelineStatisticsQuery;
}

// A chain cannot be copied, since it may hold structures of any size, and the program may keep it
// in read-only memory. This fails there, where an assignment would crash.
static bool set_in_chain(void *feature, VkBool32 value) {
  struct iovec from = {&value, sizeof value}, to = {feature, sizeof value};
  return process_vm_writev(getpid(), &from, 1, &to, 1, 0) == (ssize_t)sizeof value;
}

VkResult fg_vk_create_device_with_statistics(fg_vk_device *device, PFN_vkCreateDevice create,
                                             const VkDeviceCreateInfo *info,
                                             const VkAllocationCallbacks *allocator,
                                             VkDevice *handle) {
  VkPhysicalDevice physical_device = device->handles.physical_device;
  if (!fg_settings_get()->times_draws || device->instance->is_left_alone ||
      !offers_statistics(device))
    return create(physical_device, info, allocator, handle);

  VkPhysicalDeviceFeatures2 *chained =
      fg_vk_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
  if (chained) {
    VkBool32 *feature = &chained->features.pipelineStatisticsQuery;
    bool is_added = !*feature && set_in_chain(feature, VK_TRUE);
    device->has_statistics = *feature;
    VkResult result = create(physical_device, info, allocator, handle);
    if (is_added) *feature = VK_FALSE;
    return result;
  }
  VkPhysicalDeviceFeatures features = {0};
  if (info->pEnabledFeatures) features = *info->pEnabledFeatures;
  features.pipelineStatisticsQuery = VK_TRUE;
  VkDeviceCreateInfo changed = *info;
  changed.pEnabledFeatures = &features;
  device->has_statistics = true;
  return create(physical_device, &changed, allocator, handle);
}

void fg_vk_add_query_pool(fg_vk_device *device, VkQueryPool pool,
                          const VkQueryPoolCreateInfo *info) {
  if (info->queryType == VK_QUERY_TYPE_PIPELINE_STATISTICS)
    fg_vk_add_object(device, VK_OBJECT_TYPE_QUERY_POOL, (uint64_t)pool);
}

void fg_vk_note_query(fg_vk_commands *commands, VkQueryPool pool, bool is_active) {
  if (fg_vk_find_object(commands->device, VK_OBJECT_TYPE_QUERY_POOL, (uint64_t)pool))
    commands->diagnosis.has_own_statistics = is_active;
}

fg_vk_stamp fg_vk_begin_statistics(fg_vk_commands *commands) {
  fg_vk_stamp query = {0};
  // Queries are reset and read along with the timestamps.
  if (commands->device->has_statistics && !commands->why_untimed &&
      !commands->diagnosis.has_own_statistics &&
      fg_vk_take_queries(commands, FG_VK_STATISTICS, &query))
    commands->device->next.vkCmdBeginQuery(commands->handle, query.pool, query.query, 0);
  return query;
}

void fg_vk_end_statistics(const fg_vk_commands *commands, fg_vk_stamp query) {
  if (query.width) commands->device->next.vkCmdEndQuery(commands->handle, query.pool, query.query);
}
