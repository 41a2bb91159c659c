// A program's shader modules and pipelines: what tells one from another, and what they draw.
#pragma once

#include "inject/vulkan/pipeline_text.h"

void fg_vk_add_module(fg_vk_device *device, VkShaderModule module,
                      const VkShaderModuleCreateInfo *info);
void fg_vk_add_graphics_pipelines(fg_vk_device *device, uint32_t count,
                                  const VkGraphicsPipelineCreateInfo *infos,
                                  const VkPipeline *pipelines);
void fg_vk_add_compute_pipelines(fg_vk_device *device, uint32_t count,
                                 const VkComputePipelineCreateInfo *infos,
                                 const VkPipeline *pipelines);
// Adds those that were made to `shader_compiles`.
void fg_vk_count_pipelines(uint32_t count, const VkPipeline *pipelines);

// The number of a pipeline's description, or 0.
uint32_t fg_vk_describe_pipeline(fg_vk_object *pipeline);
