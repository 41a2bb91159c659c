// In a run with shader statistics: describes a program's pipelines as radv/description.h has it.
// Layouts and render passes may be gone before a pipeline is used, so each object keeps its own
// lines, and a pipeline copies them. Its code is added when it is sent (pipeline_uses.h).
#pragma once

#include "inject/vulkan/objects.h"

// What a device's pipelines all have in common. Static text.
const char *fg_vk_device_text(const VkDeviceCreateInfo *info);

// Each of these does nothing in any other run.
void fg_vk_add_set_layout(fg_vk_device *device, VkDescriptorSetLayout layout,
                          const VkDescriptorSetLayoutCreateInfo *info);
void fg_vk_add_pipeline_layout(fg_vk_device *device, VkPipelineLayout layout,
                               const VkPipelineLayoutCreateInfo *info);
const fg_vk_bytes *fg_vk_subpass_text(const VkRenderPassCreateInfo *info, uint32_t subpass);
const fg_vk_bytes *fg_vk_subpass_text2(const VkRenderPassCreateInfo2 *info, uint32_t subpass);
// `parts` are the VkGraphicsPipelineLibraryFlagsEXT that `info` itself has.
const fg_vk_bytes *fg_vk_graphics_text(const fg_vk_device *device,
                                       const VkGraphicsPipelineCreateInfo *info, VkFlags parts);
const fg_vk_bytes *fg_vk_compute_text(const fg_vk_device *device,
                                      const VkComputePipelineCreateInfo *info);
