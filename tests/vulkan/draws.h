// Adds something to draw to the example's engine.
#pragma once

#include "cover.vert.spv.h"
#include "setup/vulkan_setup.h"
#include "work.frag.spv.h"

enum { TARGET_SIZE = 256 };

typedef struct draws {
  VkImage image;
  VkDeviceMemory memory;
  VkImageView view;
  VkRenderPass pass;
  VkFramebuffer framebuffer;
  VkPipeline pipeline;
} draws;

static inline void make_target(const engine *vk, draws *made) {
  VkImageCreateInfo image = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                             .imageType = VK_IMAGE_TYPE_2D,
                             .format = VK_FORMAT_R8G8B8A8_UNORM,
                             .extent = {TARGET_SIZE, TARGET_SIZE, 1},
                             .mipLevels = 1,
                             .arrayLayers = 1,
                             .samples = VK_SAMPLE_COUNT_1_BIT,
                             .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
  MUST(vkCreateImage(vk->device, &image, NULL, &made->image));
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(vk->device, made->image, &needs);
  VkMemoryAllocateInfo memory = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = needs.size,
                                 .memoryTypeIndex = (uint32_t)__builtin_ctz(needs.memoryTypeBits)};
  MUST(vkAllocateMemory(vk->device, &memory, NULL, &made->memory));
  MUST(vkBindImageMemory(vk->device, made->image, made->memory, 0));
  VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                .image = made->image,
                                .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                .format = image.format,
                                .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
  MUST(vkCreateImageView(vk->device, &view, NULL, &made->view));
}

static inline void make_pass(const engine *vk, draws *made) {
  const VkImageLayout layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
  const VkPipelineStageFlags output = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
  const VkAccessFlags writes = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT;
  VkAttachmentDescription attachment = {.format = VK_FORMAT_R8G8B8A8_UNORM,
                                        .samples = VK_SAMPLE_COUNT_1_BIT,
                                        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                        .finalLayout = layout};
  VkSubpassDescription subpass = {.colorAttachmentCount = 1,
                                  .pColorAttachments = &(VkAttachmentReference){0, layout}};
  VkSubpassDependency after_last = {VK_SUBPASS_EXTERNAL, 0, output, output, writes, writes, 0};
  VkRenderPassCreateInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                 .attachmentCount = 1,
                                 .pAttachments = &attachment,
                                 .subpassCount = 1,
                                 .pSubpasses = &subpass,
                                 .dependencyCount = 1,
                                 .pDependencies = &after_last};
  MUST(vkCreateRenderPass(vk->device, &pass, NULL, &made->pass));
  VkFramebufferCreateInfo framebuffer = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                         .renderPass = made->pass,
                                         .attachmentCount = 1,
                                         .pAttachments = &made->view,
                                         .width = TARGET_SIZE,
                                         .height = TARGET_SIZE,
                                         .layers = 1};
  MUST(vkCreateFramebuffer(vk->device, &framebuffer, NULL, &made->framebuffer));
}

static inline VkPipelineShaderStageCreateInfo
make_stage(const engine *vk, VkShaderStageFlagBits kind, const uint32_t *code, size_t size) {
  VkShaderModuleCreateInfo module = {
      .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = code};
  VkPipelineShaderStageCreateInfo stage = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = kind, .pName = "main"};
  MUST(vkCreateShaderModule(vk->device, &module, NULL, &stage.module));
  return stage;
}

static inline void make_draw_pipeline(const engine *vk, draws *made) {
  VkPipelineShaderStageCreateInfo stages[] = {
      make_stage(vk, VK_SHADER_STAGE_VERTEX_BIT, cover_vert_spirv, sizeof cover_vert_spirv),
      make_stage(vk, VK_SHADER_STAGE_FRAGMENT_BIT, work_frag_spirv, sizeof work_frag_spirv)};
  VkPipelineColorBlendAttachmentState add = {.blendEnable = VK_TRUE,
                                             .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
                                             .dstColorBlendFactor = VK_BLEND_FACTOR_ONE,
                                             .colorWriteMask = 0xF};
  VkGraphicsPipelineCreateInfo pipeline = {
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
      .stageCount = 2,
      .pStages = stages,
      .pVertexInputState =
          &(VkPipelineVertexInputStateCreateInfo){
              .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO},
      .pInputAssemblyState =
          &(VkPipelineInputAssemblyStateCreateInfo){
              .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
              .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
      .pViewportState =
          &(VkPipelineViewportStateCreateInfo){
              .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
              .viewportCount = 1,
              .pViewports = &(VkViewport){0, 0, TARGET_SIZE, TARGET_SIZE, 0, 1},
              .scissorCount = 1,
              .pScissors = &(VkRect2D){.extent = {TARGET_SIZE, TARGET_SIZE}}},
      .pRasterizationState =
          &(VkPipelineRasterizationStateCreateInfo){
              .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1},
      .pMultisampleState =
          &(VkPipelineMultisampleStateCreateInfo){
              .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
              .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
      .pColorBlendState =
          &(VkPipelineColorBlendStateCreateInfo){
              .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
              .attachmentCount = 1,
              .pAttachments = &add},
      .layout = vk->layout,
      .renderPass = made->pass};
  MUST(vkCreateGraphicsPipelines(vk->device, VK_NULL_HANDLE, 1, &pipeline, NULL, &made->pipeline));
  for (int i = 0; i < 2; i++)
    vkDestroyShaderModule(vk->device, stages[i].module, NULL);
}

static inline draws open_draws(const engine *vk) {
  draws made;
  make_target(vk, &made);
  make_pass(vk, &made);
  make_draw_pipeline(vk, &made);
  return made;
}

static inline void begin_pass(const draws *target, VkCommandBuffer commands) {
  VkRenderPassBeginInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                .renderPass = target->pass,
                                .framebuffer = target->framebuffer,
                                .renderArea.extent = {TARGET_SIZE, TARGET_SIZE},
                                .clearValueCount = 1,
                                .pClearValues = &(VkClearValue){.color.float32 = {0}}};
  vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, target->pipeline);
}

static inline void draw_times(VkCommandBuffer commands, int times) {
  for (int i = 0; i < times; i++)
    vkCmdDraw(commands, 3, 1, 0, 0);
}

static inline void close_draws(const engine *vk, const draws *made) {
  vkDestroyPipeline(vk->device, made->pipeline, NULL);
  vkDestroyFramebuffer(vk->device, made->framebuffer, NULL);
  vkDestroyRenderPass(vk->device, made->pass, NULL);
  vkDestroyImageView(vk->device, made->view, NULL);
  vkDestroyImage(vk->device, made->image, NULL);
  vkFreeMemory(vk->device, made->memory, NULL);
}
