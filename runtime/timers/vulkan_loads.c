#include "timers/vulkan_loads.h"

#include <stdlib.h>

#include "timers/vulkan_shaders.h"

#define CALLS(X)                   \
  X(vkCreateShaderModule)          \
  X(vkDestroyShaderModule)         \
  X(vkCreateDescriptorSetLayout)   \
  X(vkDestroyDescriptorSetLayout)  \
  X(vkCreatePipelineLayout)        \
  X(vkDestroyPipelineLayout)       \
  X(vkCreateGraphicsPipelines)     \
  X(vkCreateComputePipelines)      \
  X(vkDestroyPipeline)             \
  X(vkAllocateMemory)              \
  X(vkFreeMemory)                  \
  X(vkCreateImage)                 \
  X(vkDestroyImage)                \
  X(vkGetImageMemoryRequirements)  \
  X(vkBindImageMemory)             \
  X(vkCreateImageView)             \
  X(vkDestroyImageView)            \
  X(vkCreateRenderPass)            \
  X(vkDestroyRenderPass)           \
  X(vkCreateFramebuffer)           \
  X(vkDestroyFramebuffer)          \
  X(vkCreateBuffer)                \
  X(vkDestroyBuffer)               \
  X(vkGetBufferMemoryRequirements) \
  X(vkBindBufferMemory)            \
  X(vkCreateDescriptorPool)        \
  X(vkDestroyDescriptorPool)       \
  X(vkAllocateDescriptorSets)      \
  X(vkUpdateDescriptorSets)        \
  X(vkCmdBeginRenderPass)          \
  X(vkCmdEndRenderPass)            \
  X(vkCmdBindPipeline)             \
  X(vkCmdBindDescriptorSets)       \
  X(vkCmdPushConstants)            \
  X(vkCmdSetScissor)               \
  X(vkCmdDraw)                     \
  X(vkCmdDispatch)                 \
  X(vkCmdPipelineBarrier)

typedef struct vulkan_loads {
  CALLS(FG_VK_MEMBER)
  VkDevice device;
  VkPhysicalDeviceMemoryProperties memory_types;
  const fg_vulkan_recording *recording;
  bool in_pass;

  VkShaderModule shaders;
  VkDescriptorSetLayout set_layout;
  VkPipelineLayout layout;
  VkPipeline pipelines[FG_LOAD_KIND_COUNT];
  VkDeviceMemory memories[FG_LOAD_KIND_COUNT];
  VkImage image;
  VkImageView view;
  VkRenderPass pass;
  VkFramebuffer framebuffer;
  VkBuffer buffer;
  VkDescriptorPool set_pool;
  VkDescriptorSet set;
} vulkan_loads;

static const VkFormat FORMAT = VK_FORMAT_R8G8B8A8_UNORM;
static const VkShaderStageFlags LOOPING_STAGES =
    VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT;

// A call on the device, in a function that has `vk` and `error`.
#define TRY(name, ...) fg_vulkan_succeeded(vk->name(vk->device, __VA_ARGS__), #name, error)

// Drivers list the fastest types first.
static bool allocate(vulkan_loads *vk, fg_load_kind kind, VkMemoryRequirements needs,
                     fg_error *error) {
  for (uint32_t type = 0; type < vk->memory_types.memoryTypeCount; type++) {
    VkMemoryPropertyFlags flags = vk->memory_types.memoryTypes[type].propertyFlags;
    if (!(needs.memoryTypeBits >> type & 1) || !(flags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT))
      continue;
    VkMemoryAllocateInfo memory = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                   .allocationSize = needs.size,
                                   .memoryTypeIndex = type};
    return TRY(vkAllocateMemory, &memory, NULL, &vk->memories[kind]);
  }
  return fg_fail(error, FG_UNAVAILABLE, "the device has no memory for the timer check");
}

static bool make_layout(vulkan_loads *vk, fg_error *error) {
  VkShaderModuleCreateInfo shaders = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = fg_vulkan_shaders_size,
                                      .pCode = fg_vulkan_shaders};
  VkDescriptorSetLayoutBinding results = {.descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                          .descriptorCount = 1,
                                          .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT};
  VkDescriptorSetLayoutCreateInfo set = {.sType =
                                             VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                         .bindingCount = 1,
                                         .pBindings = &results};
  VkPushConstantRange loops = {.stageFlags = LOOPING_STAGES, .size = sizeof(int32_t)};
  VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                       .setLayoutCount = 1,
                                       .pSetLayouts = &vk->set_layout,
                                       .pushConstantRangeCount = 1,
                                       .pPushConstantRanges = &loops};
  return TRY(vkCreateShaderModule, &shaders, NULL, &vk->shaders) &&
         TRY(vkCreateDescriptorSetLayout, &set, NULL, &vk->set_layout) &&
         TRY(vkCreatePipelineLayout, &layout, NULL, &vk->layout);
}

static VkPipelineShaderStageCreateInfo stage(const vulkan_loads *vk, VkShaderStageFlagBits kind,
                                             const char *entry) {
  return (VkPipelineShaderStageCreateInfo){.sType =
                                               VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                           .stage = kind,
                                           .module = vk->shaders,
                                           .pName = entry};
}

static bool make_image(vulkan_loads *vk, fg_error *error) {
  VkImageCreateInfo image = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                             .imageType = VK_IMAGE_TYPE_2D,
                             .format = FORMAT,
                             .extent = {FG_LOAD_WIDTH, FG_LOAD_HEIGHT, 1},
                             .mipLevels = 1,
                             .arrayLayers = 1,
                             .samples = VK_SAMPLE_COUNT_1_BIT,
                             .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
  if (!TRY(vkCreateImage, &image, NULL, &vk->image)) return false;
  VkMemoryRequirements needs;
  vk->vkGetImageMemoryRequirements(vk->device, vk->image, &needs);
  VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                .image = vk->image,
                                .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                .format = FORMAT,
                                .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
  return allocate(vk, FG_LOAD_DRAW, needs, error) &&
         TRY(vkBindImageMemory, vk->image, vk->memories[FG_LOAD_DRAW], 0) &&
         TRY(vkCreateImageView, &view, NULL, &vk->view);
}

static bool make_pass(vulkan_loads *vk, fg_error *error) {
  const VkImageLayout layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
  VkAttachmentDescription attachment = {.format = FORMAT,
                                        .samples = VK_SAMPLE_COUNT_1_BIT,
                                        .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                        .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                        .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                        .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                        .finalLayout = layout};
  VkSubpassDescription subpass = {.colorAttachmentCount = 1,
                                  .pColorAttachments = &(VkAttachmentReference){0, layout}};
  VkSubpassDependency after_last_pass = {
      .srcSubpass = VK_SUBPASS_EXTERNAL,
      .srcStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
      .dstStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
      .srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT};
  VkRenderPassCreateInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                 .attachmentCount = 1,
                                 .pAttachments = &attachment,
                                 .subpassCount = 1,
                                 .pSubpasses = &subpass,
                                 .dependencyCount = 1,
                                 .pDependencies = &after_last_pass};
  if (!TRY(vkCreateRenderPass, &pass, NULL, &vk->pass)) return false;
  VkFramebufferCreateInfo framebuffer = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                         .renderPass = vk->pass,
                                         .attachmentCount = 1,
                                         .pAttachments = &vk->view,
                                         .width = FG_LOAD_WIDTH,
                                         .height = FG_LOAD_HEIGHT,
                                         .layers = 1};
  return TRY(vkCreateFramebuffer, &framebuffer, NULL, &vk->framebuffer);
}

static bool make_draw_pipeline(vulkan_loads *vk, fg_error *error) {
  VkPipelineShaderStageCreateInfo stages[] = {
      stage(vk, VK_SHADER_STAGE_VERTEX_BIT, FG_VERTEX_ENTRY),
      stage(vk, VK_SHADER_STAGE_FRAGMENT_BIT, FG_FRAGMENT_ENTRY)};
  VkPipelineVertexInputStateCreateInfo input = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  VkPipelineInputAssemblyStateCreateInfo assembly = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  VkPipelineViewportStateCreateInfo viewport = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
      .viewportCount = 1,
      .pViewports = &(VkViewport){0, 0, FG_LOAD_WIDTH, FG_LOAD_HEIGHT, 0, 1},
      .scissorCount = 1};
  VkPipelineRasterizationStateCreateInfo raster = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  VkPipelineMultisampleStateCreateInfo samples = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  // Blending is on, or a tile-based GPU would shade only the last of the draws.
  VkPipelineColorBlendAttachmentState add = {.blendEnable = VK_TRUE,
                                             .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
                                             .dstColorBlendFactor = VK_BLEND_FACTOR_ONE,
                                             .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
                                             .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
                                             .colorWriteMask = 0xF};
  VkPipelineColorBlendStateCreateInfo blend = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = 1,
      .pAttachments = &add};
  VkPipelineDynamicStateCreateInfo dynamic = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
      .dynamicStateCount = 1,
      .pDynamicStates = &(VkDynamicState){VK_DYNAMIC_STATE_SCISSOR}};
  VkGraphicsPipelineCreateInfo pipeline = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                           .stageCount = FG_COUNT(stages),
                                           .pStages = stages,
                                           .pVertexInputState = &input,
                                           .pInputAssemblyState = &assembly,
                                           .pViewportState = &viewport,
                                           .pRasterizationState = &raster,
                                           .pMultisampleState = &samples,
                                           .pColorBlendState = &blend,
                                           .pDynamicState = &dynamic,
                                           .layout = vk->layout,
                                           .renderPass = vk->pass};
  return TRY(vkCreateGraphicsPipelines, VK_NULL_HANDLE, 1, &pipeline, NULL,
             &vk->pipelines[FG_LOAD_DRAW]);
}

static bool make_buffer(vulkan_loads *vk, fg_error *error) {
  VkBufferCreateInfo buffer = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = sizeof(float) * FG_LOAD_WIDTH * FG_LOAD_HEIGHT,
                               .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
  if (!TRY(vkCreateBuffer, &buffer, NULL, &vk->buffer)) return false;
  VkMemoryRequirements needs;
  vk->vkGetBufferMemoryRequirements(vk->device, vk->buffer, &needs);
  return allocate(vk, FG_LOAD_COMPUTE, needs, error) &&
         TRY(vkBindBufferMemory, vk->buffer, vk->memories[FG_LOAD_COMPUTE], 0);
}

static bool make_compute_pipeline(vulkan_loads *vk, fg_error *error) {
  const VkDescriptorType storage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                     .maxSets = 1,
                                     .poolSizeCount = 1,
                                     .pPoolSizes = &(VkDescriptorPoolSize){storage, 1}};
  if (!TRY(vkCreateDescriptorPool, &pool, NULL, &vk->set_pool)) return false;
  VkDescriptorSetAllocateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                     .descriptorPool = vk->set_pool,
                                     .descriptorSetCount = 1,
                                     .pSetLayouts = &vk->set_layout};
  if (!TRY(vkAllocateDescriptorSets, &set, &vk->set)) return false;
  VkDescriptorBufferInfo whole = {vk->buffer, 0, VK_WHOLE_SIZE};
  VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                .dstSet = vk->set,
                                .descriptorCount = 1,
                                .descriptorType = storage,
                                .pBufferInfo = &whole};
  vk->vkUpdateDescriptorSets(vk->device, 1, &write, 0, NULL);
  VkComputePipelineCreateInfo pipeline = {
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = stage(vk, VK_SHADER_STAGE_COMPUTE_BIT, FG_COMPUTE_ENTRY),
      .layout = vk->layout};
  return TRY(vkCreateComputePipelines, VK_NULL_HANDLE, 1, &pipeline, NULL,
             &vk->pipelines[FG_LOAD_COMPUTE]);
}

static void end_pass(void *self) {
  vulkan_loads *vk = self;
  if (vk->in_pass) vk->vkCmdEndRenderPass(vk->recording->commands);
  vk->in_pass = false;
}

static void draw(vulkan_loads *vk, VkCommandBuffer commands, const fg_load *load) {
  VkRenderPassBeginInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                .renderPass = vk->pass,
                                .framebuffer = vk->framebuffer,
                                .renderArea.extent = {FG_LOAD_WIDTH, FG_LOAD_HEIGHT}};
  if (!vk->in_pass) vk->vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
  vk->in_pass = true;
  fg_load_extent extent = fg_load_extent_of(load);
  VkRect2D scissor = {.extent = {(uint32_t)extent.width, (uint32_t)extent.height}};
  vk->vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, vk->pipelines[FG_LOAD_DRAW]);
  vk->vkCmdSetScissor(commands, 0, 1, &scissor);
  for (int unit = 0; unit < load->units; unit++)
    vk->vkCmdDraw(commands, 3, (uint32_t)extent.layers, 0, 0);
}

static void dispatch(vulkan_loads *vk, VkCommandBuffer commands, const fg_load *load) {
  const VkPipelineBindPoint point = VK_PIPELINE_BIND_POINT_COMPUTE;
  const VkPipelineStageFlags compute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
  const VkMemoryBarrier writes = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                  .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                                  .dstAccessMask = VK_ACCESS_SHADER_WRITE_BIT};
  end_pass(vk);
  fg_load_extent extent = fg_load_extent_of(load);
  vk->vkCmdBindPipeline(commands, point, vk->pipelines[FG_LOAD_COMPUTE]);
  vk->vkCmdBindDescriptorSets(commands, point, vk->layout, 0, 1, &vk->set, 0, NULL);
  for (int unit = 0; unit < load->units; unit++) {
    vk->vkCmdDispatch(commands, fg_load_groups(extent), (uint32_t)extent.layers, 1);
    // Not before the dispatch: there it would follow a timestamp, and make async act as serial.
    vk->vkCmdPipelineBarrier(commands, compute, compute, 0, 1, &writes, 0, NULL, 0, NULL);
  }
}

static void issue(void *self, const fg_load *load) {
  vulkan_loads *vk = self;
  VkCommandBuffer commands = vk->recording->commands;
  int32_t loops = load->loops;
  vk->vkCmdPushConstants(commands, vk->layout, LOOPING_STAGES, 0, sizeof loops, &loops);
  if (load->kind == FG_LOAD_DRAW)
    draw(vk, commands, load);
  else
    dispatch(vk, commands, load);
}

static void destroy(void *self) {
  vulkan_loads *vk = self;
  vk->vkDestroyDescriptorPool(vk->device, vk->set_pool, NULL);
  vk->vkDestroyBuffer(vk->device, vk->buffer, NULL);
  vk->vkDestroyFramebuffer(vk->device, vk->framebuffer, NULL);
  vk->vkDestroyImageView(vk->device, vk->view, NULL);
  vk->vkDestroyImage(vk->device, vk->image, NULL);
  for (int kind = 0; kind < FG_LOAD_KIND_COUNT; kind++) {
    vk->vkDestroyPipeline(vk->device, vk->pipelines[kind], NULL);
    vk->vkFreeMemory(vk->device, vk->memories[kind], NULL);
  }
  vk->vkDestroyRenderPass(vk->device, vk->pass, NULL);
  vk->vkDestroyPipelineLayout(vk->device, vk->layout, NULL);
  vk->vkDestroyDescriptorSetLayout(vk->device, vk->set_layout, NULL);
  vk->vkDestroyShaderModule(vk->device, vk->shaders, NULL);
  free(vk);
}

static bool make_objects(vulkan_loads *vk, const fg_loads *wanted, fg_error *error) {
  if (!make_layout(vk, error)) return false;
  if (wanted->has_draws &&
      !(make_image(vk, error) && make_pass(vk, error) && make_draw_pipeline(vk, error)))
    return false;
  return !wanted->has_compute || (make_buffer(vk, error) && make_compute_pipeline(vk, error));
}

bool fg_vulkan_loads_create(fg_loads *loads, const fg_vulkan_queue *queue,
                            const fg_vulkan_recording *recording, fg_error *error) {
  vulkan_loads loaded = {.device = queue->device, .recording = recording};
#define ENTRY(name) FG_SYMBOL_ENTRY(loaded, name)
  const fg_symbol calls[] = {CALLS(ENTRY)};
  VkQueueFamilyProperties family;
  if (!fg_vulkan_read_family(queue, &family, error) ||
      !fg_vulkan_load_calls(queue, calls, FG_COUNT(calls), error))
    return false;
  PFN_vkGetPhysicalDeviceMemoryProperties get_memory_types =
      FG_VK_INSTANCE_CALL(queue, vkGetPhysicalDeviceMemoryProperties);
  get_memory_types(queue->physical_device, &loaded.memory_types);

  vulkan_loads *vk = malloc(sizeof *vk);
  if (!vk) return fg_fail_memory(error);
  *vk = loaded;
  *loads = (fg_loads){.self = vk,
                      .has_draws = family.queueFlags & VK_QUEUE_GRAPHICS_BIT,
                      .has_compute = family.queueFlags & VK_QUEUE_COMPUTE_BIT,
                      .issue = issue,
                      .end_pass = end_pass,
                      .destroy = destroy};
  if (make_objects(vk, loads, error)) return true;
  destroy(vk);
  return false;
}
