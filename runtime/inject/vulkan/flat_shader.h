// The fragment shader of the experiment `flat_shader`.
#pragma once

#include "inject/vulkan/device.h"

// A copy of the stage's module, whose entry point only writes zero to each colour output. So it
// fits the pipeline's attachments and earlier stages, whatever they are. VK_NULL_HANDLE on failure.
VkShaderModule fg_vk_make_flat_shader(const fg_vk_device *device,
                                      const VkPipelineShaderStageCreateInfo *stage);
