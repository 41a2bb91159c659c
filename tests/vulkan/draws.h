// Adds something to draw to the example's engine.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "cover.vert.spv.h"
#include "setup/vulkan_setup.h"
#include "work.frag.spv.h"

enum { TARGET_SIZE = 256 };
static const VkFormat TARGET_FORMAT = VK_FORMAT_R8G8B8A8_UNORM;

// The calls in one unit of work. A benchmark raises them until a unit dwarfs the cost of a submit.
static struct { int draws, dispatches; } unit = {1, 1};

typedef struct draws {
  VkImage image;
  VkDeviceMemory memory;
  VkImageView view;
  uint32_t view_mask; // 0, or 3 for two views
  VkRenderPass pass;  // none for dynamic rendering
  VkFramebuffer framebuffer;
  VkPipeline pipeline;
  void (*change_pipeline)(VkGraphicsPipelineCreateInfo *); // before it is made; may be NULL
} draws;

static inline void make_target(const engine *vk, draws *made) {
  VkImageCreateInfo image = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                             .imageType = VK_IMAGE_TYPE_2D,
                             .format = TARGET_FORMAT,
                             .extent = {TARGET_SIZE, TARGET_SIZE, 1},
                             .mipLevels = 1,
                             .arrayLayers = made->view_mask ? 2 : 1,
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
  VkImageViewCreateInfo view = {
      .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
      .image = made->image,
      .viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
      .format = image.format,
      .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, image.arrayLayers}};
  MUST(vkCreateImageView(vk->device, &view, NULL, &made->view));
}

static inline void make_pass(const engine *vk, draws *made) {
  const VkImageLayout layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
  const VkPipelineStageFlags output = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
  const VkAccessFlags writes = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT;
  VkAttachmentDescription attachment = {.format = TARGET_FORMAT,
                                        .samples = VK_SAMPLE_COUNT_1_BIT,
                                        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                        .finalLayout = layout};
  VkSubpassDescription subpass = {.colorAttachmentCount = 1,
                                  .pColorAttachments = &(VkAttachmentReference){0, layout}};
  VkSubpassDependency after_last = {VK_SUBPASS_EXTERNAL, 0, output, output, writes, writes, 0};
  VkRenderPassMultiviewCreateInfo views = {.sType =
                                               VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO,
                                           .subpassCount = 1,
                                           .pViewMasks = &made->view_mask};
  VkRenderPassCreateInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                 .pNext = made->view_mask ? &views : NULL,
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
  VkPipelineRenderingCreateInfo rendering = {.sType =
                                                 VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                             .viewMask = made->view_mask,
                                             .colorAttachmentCount = 1,
                                             .pColorAttachmentFormats = &TARGET_FORMAT};
  VkGraphicsPipelineCreateInfo pipeline = {
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
      .pNext = made->pass ? NULL : &rendering,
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
              .scissorCount = 1},
      .pDynamicState =
          &(VkPipelineDynamicStateCreateInfo){
              .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
              .dynamicStateCount = 1,
              .pDynamicStates = &(VkDynamicState){VK_DYNAMIC_STATE_SCISSOR}},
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
  if (made->change_pipeline) made->change_pipeline(&pipeline);
  MUST(vkCreateGraphicsPipelines(vk->device, VK_NULL_HANDLE, 1, &pipeline, NULL, &made->pipeline));
  for (int i = 0; i < 2; i++)
    vkDestroyShaderModule(vk->device, stages[i].module, NULL);
}

static inline draws open_draws_as(const engine *vk, bool is_dynamic, uint32_t view_mask) {
  draws made = {.view_mask = view_mask};
  make_target(vk, &made);
  if (!is_dynamic) make_pass(vk, &made);
  make_draw_pipeline(vk, &made);
  return made;
}

static inline draws open_draws(const engine *vk) {
  return open_draws_as(vk, false, 0);
}

static inline void begin_rendering(const draws *target, VkCommandBuffer commands,
                                   VkRenderingFlags flags) {
  const VkPipelineStageFlags output = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
  VkImageMemoryBarrier discard = {
      .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
      .newLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
      .image = target->image,
      .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS}};
  if (!(flags & VK_RENDERING_RESUMING_BIT))
    vkCmdPipelineBarrier(commands, output, output, 0, 0, NULL, 0, NULL, 1, &discard);
  VkRenderingAttachmentInfo color = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                     .imageView = target->view,
                                     .imageLayout = discard.newLayout,
                                     .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
  VkRenderingInfo rendering = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                               .flags = flags,
                               .renderArea.extent = {TARGET_SIZE, TARGET_SIZE},
                               .layerCount = 1,
                               .viewMask = target->view_mask,
                               .colorAttachmentCount = 1,
                               .pColorAttachments = &color};
  vkCmdBeginRendering(commands, &rendering);
}

// Of the flags, a classic pass heeds only that for secondary command buffers.
static inline void open_pass(const draws *target, VkCommandBuffer commands,
                             VkRenderingFlags flags) {
  VkRenderPassBeginInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                .renderPass = target->pass,
                                .framebuffer = target->framebuffer,
                                .renderArea.extent = {TARGET_SIZE, TARGET_SIZE},
                                .clearValueCount = 1,
                                .pClearValues = &(VkClearValue){.color.float32 = {0}}};
  if (!target->pass)
    begin_rendering(target, commands, flags);
  else if (flags & VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT)
    vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS);
  else
    vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
}

static inline void close_pass(const draws *target, VkCommandBuffer commands) {
  if (target->pass)
    vkCmdEndRenderPass(commands);
  else
    vkCmdEndRendering(commands);
}

// Later draws cover so many rows.
static inline void draw_rows(VkCommandBuffer commands, uint32_t rows) {
  vkCmdSetScissor(commands, 0, 1, &(VkRect2D){.extent = {TARGET_SIZE, rows}});
}

// A pass that is ready for draws.
static inline void begin_pass(const draws *target, VkCommandBuffer commands) {
  open_pass(target, commands, 0);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, target->pipeline);
  draw_rows(commands, TARGET_SIZE);
}

static inline void draw_times(VkCommandBuffer commands, int times) {
  for (int i = 0; i < times * unit.draws; i++)
    vkCmdDraw(commands, 3, 1, 0, 0);
}

static inline void dispatch_times(const engine *vk, VkCommandBuffer commands, int times) {
  dispatch(vk, commands, times * unit.dispatches);
}

static inline void close_draws(const engine *vk, const draws *made) {
  vkDestroyPipeline(vk->device, made->pipeline, NULL);
  vkDestroyFramebuffer(vk->device, made->framebuffer, NULL);
  vkDestroyRenderPass(vk->device, made->pass, NULL);
  vkDestroyImageView(vk->device, made->view, NULL);
  vkDestroyImage(vk->device, made->image, NULL);
  vkFreeMemory(vk->device, made->memory, NULL);
}
