// What an engine has already: a device, a queue, and something to dispatch.
#pragma once

#include <vulkan/vulkan.h>

#include "quit.h"
#include "work.spv.h" // glslangValidator makes it from work.comp

#define MUST(call) ((call) >= VK_SUCCESS ? (void)0 : quit(#call))

enum { GROUPS = 256 };

typedef struct engine {
  VkInstance instance;
  VkPhysicalDevice physical_device;
  VkDevice device;
  uint32_t family;
  VkQueue queue;
  VkCommandPool pool;
  VkBuffer buffer;
  VkDeviceMemory memory;
  VkDescriptorSetLayout set_layout;
  VkDescriptorPool set_pool;
  VkDescriptorSet set;
  VkPipelineLayout layout;
  VkPipeline pipeline;
  VkCommandBuffer submitted[16];
  uint32_t submitted_count;
} engine;

// The instance's `extension` and the device's chain of `features` may be NULL.
static inline void open_device_with(engine *vk, uint32_t version, const char *extension,
                                    const void *features) {
  VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                   .apiVersion = version};
  VkInstanceCreateInfo instance = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                   .pApplicationInfo = &application,
                                   .enabledExtensionCount = extension ? 1 : 0,
                                   .ppEnabledExtensionNames = &extension};
  MUST(vkCreateInstance(&instance, NULL, &vk->instance));
  uint32_t count = 1;
  MUST(vkEnumeratePhysicalDevices(vk->instance, &count, &vk->physical_device));
  if (count == 0) quit("Vulkan has no device");

  VkQueueFamilyProperties families[16];
  count = 16;
  vkGetPhysicalDeviceQueueFamilyProperties(vk->physical_device, &count, families);
  while (vk->family + 1 < count && !(families[vk->family].queueFlags & VK_QUEUE_COMPUTE_BIT))
    vk->family++;
  VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                   .queueFamilyIndex = vk->family,
                                   .queueCount = 1,
                                   .pQueuePriorities = &(float){1}};
  VkDeviceCreateInfo device = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = features,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue};
  MUST(vkCreateDevice(vk->physical_device, &device, NULL, &vk->device));
  vkGetDeviceQueue(vk->device, vk->family, 0, &vk->queue);
  VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                  .queueFamilyIndex = vk->family};
  MUST(vkCreateCommandPool(vk->device, &pool, NULL, &vk->pool));
}

static inline void make_buffer(engine *vk) {
  VkBufferCreateInfo buffer = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = sizeof(float) * 64 * GROUPS,
                               .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
  MUST(vkCreateBuffer(vk->device, &buffer, NULL, &vk->buffer));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(vk->device, vk->buffer, &needs);
  VkMemoryAllocateInfo memory = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = needs.size};
  while (!(needs.memoryTypeBits >> memory.memoryTypeIndex & 1))
    memory.memoryTypeIndex++;
  MUST(vkAllocateMemory(vk->device, &memory, NULL, &vk->memory));
  MUST(vkBindBufferMemory(vk->device, vk->buffer, vk->memory, 0));
}

static inline void make_set(engine *vk) {
  const VkDescriptorType STORAGE = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  VkDescriptorSetLayoutBinding binding = {0, STORAGE, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
  VkDescriptorSetLayoutCreateInfo layout = {.sType =
                                                VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            .bindingCount = 1,
                                            .pBindings = &binding};
  MUST(vkCreateDescriptorSetLayout(vk->device, &layout, NULL, &vk->set_layout));
  VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                     .maxSets = 1,
                                     .poolSizeCount = 1,
                                     .pPoolSizes = &(VkDescriptorPoolSize){STORAGE, 1}};
  MUST(vkCreateDescriptorPool(vk->device, &pool, NULL, &vk->set_pool));
  VkDescriptorSetAllocateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                     .descriptorPool = vk->set_pool,
                                     .descriptorSetCount = 1,
                                     .pSetLayouts = &vk->set_layout};
  MUST(vkAllocateDescriptorSets(vk->device, &set, &vk->set));
  VkDescriptorBufferInfo whole = {vk->buffer, 0, VK_WHOLE_SIZE};
  VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                .dstSet = vk->set,
                                .descriptorCount = 1,
                                .descriptorType = STORAGE,
                                .pBufferInfo = &whole};
  vkUpdateDescriptorSets(vk->device, 1, &write, 0, NULL);
}

static inline void make_pipeline(engine *vk) {
  VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                       .setLayoutCount = 1,
                                       .pSetLayouts = &vk->set_layout};
  MUST(vkCreatePipelineLayout(vk->device, &layout, NULL, &vk->layout));
  VkShaderModuleCreateInfo module = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = sizeof work_spirv,
                                     .pCode = work_spirv};
  VkComputePipelineCreateInfo pipeline = {
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .pName = "main"},
      .layout = vk->layout};
  MUST(vkCreateShaderModule(vk->device, &module, NULL, &pipeline.stage.module));
  MUST(vkCreateComputePipelines(vk->device, VK_NULL_HANDLE, 1, &pipeline, NULL, &vk->pipeline));
  vkDestroyShaderModule(vk->device, pipeline.stage.module, NULL);
}

static inline engine open_engine(void) {
  engine vk = {0};
  open_device_with(&vk, VK_API_VERSION_1_1, NULL, NULL);
  make_buffer(&vk);
  make_set(&vk);
  make_pipeline(&vk);
  return vk;
}

static inline VkCommandBuffer begin_commands(const engine *vk) {
  VkCommandBufferAllocateInfo one = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                     .commandPool = vk->pool,
                                     .commandBufferCount = 1};
  VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  VkCommandBuffer commands;
  MUST(vkAllocateCommandBuffers(vk->device, &one, &commands));
  MUST(vkBeginCommandBuffer(commands, &begin));
  return commands;
}

static inline void dispatch(const engine *vk, VkCommandBuffer commands, int times) {
  const VkPipelineStageFlags COMPUTE = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
  VkMemoryBarrier writes = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_SHADER_WRITE_BIT,
                            VK_ACCESS_SHADER_WRITE_BIT};
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, vk->pipeline);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, vk->layout, 0, 1, &vk->set, 0,
                          NULL);
  for (int i = 0; i < times; i++) {
    vkCmdDispatch(commands, GROUPS, 1, 1);
    vkCmdPipelineBarrier(commands, COMPUTE, COMPUTE, 0, 1, &writes, 0, NULL, 0, NULL);
  }
}

// Waits for the queue, and frees what was submitted.
static inline void finish(engine *vk) {
  MUST(vkQueueWaitIdle(vk->queue));
  if (vk->submitted_count)
    vkFreeCommandBuffers(vk->device, vk->pool, vk->submitted_count, vk->submitted);
  vk->submitted_count = 0;
}

static inline void submit(engine *vk, VkCommandBuffer commands) {
  if (vk->submitted_count == sizeof vk->submitted / sizeof commands) finish(vk);
  VkSubmitInfo one = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                      .commandBufferCount = 1,
                      .pCommandBuffers = &commands};
  MUST(vkEndCommandBuffer(commands));
  MUST(vkQueueSubmit(vk->queue, 1, &one, VK_NULL_HANDLE));
  vk->submitted[vk->submitted_count++] = commands;
}

static inline void close_engine(const engine *vk) {
  vkDestroyPipeline(vk->device, vk->pipeline, NULL);
  vkDestroyPipelineLayout(vk->device, vk->layout, NULL);
  vkDestroyDescriptorPool(vk->device, vk->set_pool, NULL);
  vkDestroyDescriptorSetLayout(vk->device, vk->set_layout, NULL);
  vkDestroyBuffer(vk->device, vk->buffer, NULL);
  vkFreeMemory(vk->device, vk->memory, NULL);
  vkDestroyCommandPool(vk->device, vk->pool, NULL);
  vkDestroyDevice(vk->device, NULL);
  vkDestroyInstance(vk->instance, NULL);
}
