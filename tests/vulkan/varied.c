// Draws in several ways, each under a label of that name, and ends each frame in a wait.
// Usage: varied FRAMES [constant]. With `constant`, its device's features are in read-only memory.
//
//   first, last  a quarter of the target, through dynamic scissors that are set once
//   static       an eighth, through a pipeline's own scissors
//   linked       the same, with a pipeline made of libraries
//   indirect     two instances, from a buffer
//   counted      inside a query of the program's own
#include <string.h>

#include "draws.h"

enum { LIBRARIES = 4 };

static engine vk;
static draws target, fixed, linked;
static VkPipeline libraries[LIBRARIES];
static VkBuffer arguments;
static VkQueryPool statistics;

#define DEBUG_CALL(name) ((PFN_##name)vkGetInstanceProcAddr(vk.instance, #name))

static void reopen_device(bool is_constant) {
  static const VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT linking = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT,
      .graphicsPipelineLibrary = VK_TRUE};
  static const VkPhysicalDeviceFeatures2 constant = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = (void *)&linking};
  VkPhysicalDeviceFeatures2 counting = constant;
  counting.features.pipelineStatisticsQuery = VK_TRUE;
  const char *extensions[] = {VK_KHR_PIPELINE_LIBRARY_EXTENSION_NAME,
                              VK_EXT_GRAPHICS_PIPELINE_LIBRARY_EXTENSION_NAME};
  VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                   .queueCount = 1,
                                   .pQueuePriorities = &(float){1}};
  VkDeviceCreateInfo device = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = is_constant ? &constant : &counting,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = 2,
                               .ppEnabledExtensionNames = extensions};
  vkDestroyCommandPool(vk.device, vk.pool, NULL);
  vkDestroyDevice(vk.device, NULL);
  MUST(vkCreateDevice(vk.physical_device, &device, NULL, &vk.device));
  vkGetDeviceQueue(vk.device, 0, 0, &vk.queue);
  VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
  MUST(vkCreateCommandPool(vk.device, &pool, NULL, &vk.pool));
}

static void fix_scissors(VkGraphicsPipelineCreateInfo *info) {
  static const VkRect2D eighth = {{0, 16}, {TARGET_SIZE, TARGET_SIZE / 8}};
  static VkPipelineViewportStateCreateInfo viewports;
  viewports = *info->pViewportState;
  viewports.pScissors = &eighth;
  info->pViewportState = &viewports;
  info->pDynamicState = NULL;
}

static void link_libraries(VkGraphicsPipelineCreateInfo *info) {
  static const VkPipelineLibraryCreateInfoKHR list = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
      .libraryCount = LIBRARIES,
      .pLibraries = libraries};
  fix_scissors(info);
  for (uint32_t i = 0; i < LIBRARIES; i++) {
    VkGraphicsPipelineLibraryCreateInfoEXT part = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, .flags = 1U << i};
    VkGraphicsPipelineCreateInfo library = *info;
    library.pNext = &part;
    library.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
    library.stageCount = i == 1 || i == 2; // before rasterization, and the fragment shader
    library.pStages = &info->pStages[i == 2];
    MUST(vkCreateGraphicsPipelines(vk.device, VK_NULL_HANDLE, 1, &library, NULL, &libraries[i]));
  }
  *info = (VkGraphicsPipelineCreateInfo){.sType = info->sType,
                                         .pNext = &list,
                                         .pMultisampleState =
                                             info->pMultisampleState, // for the validation layers
                                         .layout = info->layout,
                                         .renderPass = info->renderPass};
}

static draws with_pipeline(void (*change)(VkGraphicsPipelineCreateInfo *), const char *name) {
  draws made = target;
  made.change_pipeline = change;
  make_draw_pipeline(&vk, &made);
  VkDebugUtilsObjectNameInfoEXT info = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                        .objectType = VK_OBJECT_TYPE_PIPELINE,
                                        .objectHandle = (uint64_t)made.pipeline,
                                        .pObjectName = name};
  DEBUG_CALL(vkSetDebugUtilsObjectNameEXT)(vk.device, &info);
  return made;
}

// They share the memory of the engine's buffer, which this program has no other use for.
static void make_arguments(void) {
  const VkDrawIndirectCommand twice = {.vertexCount = 3, .instanceCount = 2};
  VkBufferCreateInfo buffer = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = sizeof twice,
                               .usage = VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                                        VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  MUST(vkCreateBuffer(vk.device, &buffer, NULL, &arguments));
  MUST(vkBindBufferMemory(vk.device, arguments, vk.memory, 0));
  VkCommandBuffer commands = begin_commands(&vk);
  vkCmdUpdateBuffer(commands, arguments, 0, sizeof twice, &twice);
  submit(&vk, commands);
  finish(&vk);
}

static void draw(VkCommandBuffer commands, const char *name) {
  VkDebugUtilsLabelEXT label = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
                                .pLabelName = name};
  DEBUG_CALL(vkCmdBeginDebugUtilsLabelEXT)(commands, &label);
  label.pLabelName = "rock";
  if (strcmp(name, "first") == 0) DEBUG_CALL(vkCmdInsertDebugUtilsLabelEXT)(commands, &label);
  if (strcmp(name, "indirect") == 0)
    vkCmdDrawIndirect(commands, arguments, 0, 1, 0);
  else
    draw_times(commands, 1);
  DEBUG_CALL(vkCmdEndDebugUtilsLabelEXT)(commands);
}

static void draw_frame(void) {
  VkCommandBuffer commands = begin_commands(&vk);
  if (statistics) vkCmdResetQueryPool(commands, statistics, 0, 1);
  open_pass(&target, commands, 0);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, fixed.pipeline);
  draw(commands, "static");
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, linked.pipeline);
  draw(commands, "linked");
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, target.pipeline);
  draw_rows(commands, TARGET_SIZE / 4);
  draw(commands, "first");
  draw(commands, "indirect");
  if (statistics) vkCmdBeginQuery(commands, statistics, 0, 0);
  draw(commands, "counted");
  if (statistics) vkCmdEndQuery(commands, statistics, 0);
  draw(commands, "last");
  close_pass(&target, commands);
  submit(&vk, commands);
  finish(&vk);
}

int main(int argc, char **argv) {
  if (argc < 2) quit("usage: varied FRAMES [constant]");
  open_device_with(&vk, VK_API_VERSION_1_3, VK_EXT_DEBUG_UTILS_EXTENSION_NAME, NULL);
  reopen_device(argc > 2);
  make_buffer(&vk);
  make_set(&vk);
  make_pipeline(&vk);
  make_arguments();
  target = open_draws(&vk);
  fixed = with_pipeline(fix_scissors, "fixed");
  linked = with_pipeline(link_libraries, "of libraries");
  VkQueryPoolCreateInfo queries = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                   .queryType = VK_QUERY_TYPE_PIPELINE_STATISTICS,
                                   .queryCount = 1,
                                   .pipelineStatistics =
                                       VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_VERTICES_BIT};
  if (argc == 2) MUST(vkCreateQueryPool(vk.device, &queries, NULL, &statistics));

  for (long left = strtol(argv[1], NULL, 10); left > 0; left--)
    draw_frame();

  vkDestroyQueryPool(vk.device, statistics, NULL);
  vkDestroyBuffer(vk.device, arguments, NULL);
  vkDestroyPipeline(vk.device, fixed.pipeline, NULL);
  vkDestroyPipeline(vk.device, linked.pipeline, NULL);
  for (int i = 0; i < LIBRARIES; i++)
    vkDestroyPipeline(vk.device, libraries[i], NULL);
  close_draws(&vk, &target);
  close_engine(&vk);
  return 0;
}
