// From a description to a pipeline on the null device.
#include <stdlib.h>

#include "radv/device.h"

typedef struct builder {
  const fg_radv *radv;
  const fg_radv_device *device;
  const fg_radv_description *description;
  VkDescriptorSetLayout sets[FG_RADV_SETS];
  VkPipelineLayout layout;
  VkPipelineShaderStageCreateInfo stages[FG_RADV_STAGES];
  VkSpecializationInfo constants[FG_RADV_STAGES];
  VkPipelineShaderStageRequiredSubgroupSizeCreateInfo subgroups[FG_RADV_STAGES];
} builder;

// The arrays that one set's layout points to.
typedef struct set_parts {
  FG_ARRAY(VkDescriptorSetLayoutBinding) bindings;
  FG_ARRAY(VkDescriptorBindingFlags) flags;
  FG_ARRAY(VkMutableDescriptorTypeListEXT) type_lists;
  FG_ARRAY(VkSampler) samplers;
} set_parts;

static bool gather_set(const builder *self, uint32_t set, set_parts *parts) {
  // A mutable descriptor's types decide only its size.
  static const VkDescriptorType ANY[] = {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
                                         VK_DESCRIPTOR_TYPE_STORAGE_BUFFER};
  const fg_radv_binding *all = self->description->bindings.items;
  size_t count = self->description->bindings.count;
  for (size_t i = 0; i < count; i++)
    while (all[i].has_samplers && parts->samplers.count < all[i].binding.descriptorCount)
      if (!FG_PUSH(parts->samplers, self->device->sampler)) return false;
  for (size_t i = 0; i < count; i++) {
    if (all[i].set != set) continue;
    VkDescriptorSetLayoutBinding binding = all[i].binding;
    if (all[i].has_samplers) binding.pImmutableSamplers = parts->samplers.items;
    bool is_mutable = binding.descriptorType == VK_DESCRIPTOR_TYPE_MUTABLE_EXT;
    VkMutableDescriptorTypeListEXT types = {is_mutable ? FG_COUNT(ANY) : 0, ANY};
    if (!FG_PUSH(parts->bindings, binding) || !FG_PUSH(parts->flags, all[i].flags) ||
        !FG_PUSH(parts->type_lists, types))
      return false;
  }
  return true;
}

static VkResult make_set(builder *self, uint32_t set) {
  set_parts parts = {0};
  VkResult result = VK_ERROR_OUT_OF_HOST_MEMORY;
  if (gather_set(self, set, &parts)) {
    uint32_t count = (uint32_t)parts.bindings.count;
    VkMutableDescriptorTypeCreateInfoEXT types = {
        VK_STRUCTURE_TYPE_MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT, NULL, count,
        parts.type_lists.items};
    VkDescriptorSetLayoutBindingFlagsCreateInfo flags = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, &types, count,
        parts.flags.items};
    VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            &flags, self->description->set_flags[set], count,
                                            parts.bindings.items};
    result = self->radv->vkCreateDescriptorSetLayout(self->device->handle, &info, NULL,
                                                     &self->sets[set]);
  }
  free(parts.bindings.items);
  free(parts.flags.items);
  free(parts.type_lists.items);
  free(parts.samplers.items);
  return result;
}

static VkResult make_layout(builder *self) {
  const fg_radv_description *description = self->description;
  for (uint32_t set = 0; set < description->set_count; set++) {
    VkResult result = make_set(self, set);
    if (result != VK_SUCCESS) return result;
  }
  VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                     .setLayoutCount = description->set_count,
                                     .pSetLayouts = self->sets,
                                     .pushConstantRangeCount = (uint32_t)description->pushes.count,
                                     .pPushConstantRanges = description->pushes.items};
  return self->radv->vkCreatePipelineLayout(self->device->handle, &info, NULL, &self->layout);
}

static VkResult make_stage(builder *self, uint32_t at) {
  const fg_radv_stage *stage = &self->description->stages[at];
  self->constants[at] =
      (VkSpecializationInfo){(uint32_t)stage->constants.count, stage->constants.items,
                             stage->values.count, stage->values.items};
  self->subgroups[at] = (VkPipelineShaderStageRequiredSubgroupSizeCreateInfo){
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
      .requiredSubgroupSize = stage->subgroup_size};
  self->stages[at] = (VkPipelineShaderStageCreateInfo){
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
      .pNext = stage->subgroup_size ? &self->subgroups[at] : NULL,
      .flags = stage->flags,
      .stage = stage->stage,
      .pName = (const char *)stage->entry.items,
      .pSpecializationInfo = &self->constants[at]};
  VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                   .codeSize = stage->code.count,
                                   .pCode = (const void *)stage->code.items};
  return self->radv->vkCreateShaderModule(self->device->handle, &info, NULL,
                                          &self->stages[at].module);
}

static VkResult make_compute(const builder *self, VkPipeline *pipeline) {
  VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                      .flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR,
                                      .stage = self->stages[0],
                                      .layout = self->layout};
  return self->radv->vkCreateComputePipelines(self->device->handle, NULL, 1, &info, NULL, pipeline);
}

static VkResult make_graphics(const builder *self, VkPipeline *pipeline) {
  const fg_radv_description *from = self->description;
  VkPipelineVertexInputDivisorStateCreateInfoEXT divisors = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT,
      .vertexBindingDivisorCount = (uint32_t)from->divisors.count,
      .pVertexBindingDivisors = from->divisors.items};
  VkPipelineVertexInputStateCreateInfo input = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .pNext = from->divisors.count ? &divisors : NULL,
      .vertexBindingDescriptionCount = (uint32_t)from->vertices.count,
      .pVertexBindingDescriptions = from->vertices.items,
      .vertexAttributeDescriptionCount = (uint32_t)from->attributes.count,
      .pVertexAttributeDescriptions = from->attributes.items};
  VkPipelineInputAssemblyStateCreateInfo assembly = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = from->topology};
  VkPipelineTessellationStateCreateInfo tessellation = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
      .patchControlPoints = from->patch_points};
  VkPipelineViewportStateCreateInfo viewport = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
      .viewportCount = 1,
      .pViewports = &(VkViewport){.width = 1, .height = 1, .maxDepth = 1},
      .scissorCount = 1,
      .pScissors = &(VkRect2D){.extent = {1, 1}}};
  VkPipelineRasterizationStateCreateInfo raster = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
      .rasterizerDiscardEnable = from->discards,
      .polygonMode = from->polygon_mode,
      .lineWidth = 1};
  VkPipelineDepthStencilStateCreateInfo depth = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO};
  VkPipelineColorBlendStateCreateInfo blend = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = from->color_count,
      .pAttachments = from->blends};
  VkPipelineDynamicStateCreateInfo dynamic = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
      .dynamicStateCount = (uint32_t)from->dynamic.count,
      .pDynamicStates = from->dynamic.items};
  VkPipelineRenderingCreateInfo rendering = {.sType =
                                                 VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                             .viewMask = from->views,
                                             .colorAttachmentCount = from->color_count,
                                             .pColorAttachmentFormats = from->colors,
                                             .depthAttachmentFormat = from->depth,
                                             .stencilAttachmentFormat = from->stencil};
  VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                       .pNext = &rendering,
                                       .flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR,
                                       .stageCount = from->stage_count,
                                       .pStages = self->stages,
                                       .pVertexInputState = &input,
                                       .pInputAssemblyState = &assembly,
                                       .pTessellationState = &tessellation,
                                       .pViewportState = &viewport,
                                       .pRasterizationState = &raster,
                                       .pMultisampleState = &from->multisample,
                                       .pDepthStencilState = &depth,
                                       .pColorBlendState = &blend,
                                       .pDynamicState = &dynamic,
                                       .layout = self->layout};
  return self->radv->vkCreateGraphicsPipelines(self->device->handle, NULL, 1, &info, NULL,
                                               pipeline);
}

bool fg_radv_build(const fg_radv *radv, const fg_radv_device *device,
                   const fg_radv_description *description, VkPipeline *pipeline, fg_error *error) {
  builder self = {.radv = radv, .device = device, .description = description};
  VkResult result = make_layout(&self);
  for (uint32_t at = 0; result == VK_SUCCESS && at < description->stage_count; at++)
    result = make_stage(&self, at);
  if (result == VK_SUCCESS && description->stages[0].stage == VK_SHADER_STAGE_COMPUTE_BIT)
    result = make_compute(&self, pipeline);
  else if (result == VK_SUCCESS)
    result = make_graphics(&self, pipeline);
  for (uint32_t at = 0; at < description->stage_count; at++)
    radv->vkDestroyShaderModule(device->handle, self.stages[at].module, NULL);
  radv->vkDestroyPipelineLayout(device->handle, self.layout, NULL);
  for (uint32_t set = 0; set < description->set_count; set++)
    radv->vkDestroyDescriptorSetLayout(device->handle, self.sets[set], NULL);
  return fg_vulkan_succeeded(result, "making its pipeline", error);
}
