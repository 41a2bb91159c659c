#include "gfx/vulkan/statistics.h"

// In the order of their bits, which is that of the results.
static const fg_counter COUNTERS[] = {FG_COUNTER_VERTICES, FG_COUNTER_FRAGMENTS,
                                      FG_COUNTER_INVOCATIONS};
static const VkQueryPipelineStatisticFlags STATISTICS =
    VK_QUERY_PIPELINE_STATISTIC_VERTEX_SHADER_INVOCATIONS_BIT |
    VK_QUERY_PIPELINE_STATISTIC_FRAGMENT_SHADER_INVOCATIONS_BIT |
    VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT;

void fg_vulkan_statistics_start(fg_vulkan_device *device) {
  VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                .queryType = VK_QUERY_TYPE_PIPELINE_STATISTICS,
                                .queryCount = 1,
                                .pipelineStatistics = STATISTICS};
  if (!device->statistics &&
      !FG_VULKAN_TRY_RAW(device, vkCreateQueryPool, &info, NULL, &device->statistics))
    return;
  fg_vulkan_pass_end(device, &device->raw);
  device->raw.vkCmdResetQueryPool(device->recording.commands, device->statistics, 0, 1);
  device->raw.vkCmdBeginQuery(device->recording.commands, device->statistics, 0, 0);
  device->is_counting = true;
}

void fg_vulkan_statistics_stop(fg_vulkan_device *device) {
  fg_vulkan_pass_end(device, &device->raw);
  device->raw.vkCmdEndQuery(device->recording.commands, device->statistics, 0);
  device->is_counting = false;
}

void fg_vulkan_statistics_add(fg_vulkan_device *device) {
  uint64_t runs[FG_COUNT(COUNTERS)];
  if (device->base.lost ||
      !FG_VULKAN_TRY_RAW(device, vkGetQueryPoolResults, device->statistics, 0, 1, sizeof runs, runs,
                         sizeof runs, VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT))
    return;
  for (size_t i = 0; i < FG_COUNT(COUNTERS); i++)
    device->base.meter->counters[COUNTERS[i]] += runs[i];
}
