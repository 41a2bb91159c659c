// Vulkan's values for those of gfx/ and shader/. They need no device, so radv/ uses them too.
#pragma once

#include "gfx/gfx.h"
#include "shader/program.h"
#include "timers/vulkan_api.h"

extern const VkFormat fg_vulkan_formats[FG_FORMAT_COUNT];
extern const VkPrimitiveTopology fg_vulkan_topologies[]; // by fg_primitive
extern const VkDescriptorType fg_vulkan_descriptor_types[FG_DESCRIPTOR_STORAGE + 1];

// VK_FORMAT_UNDEFINED if there is none that a shader can read as `read_as`.
VkFormat fg_vulkan_attribute_format(fg_scalar type, bool is_normalized, int components,
                                    fg_scalar read_as);

// From 1 << fg_stage for each stage.
static inline VkShaderStageFlags fg_vulkan_stages(unsigned stages) {
  _Static_assert(1 << FG_STAGE_FRAGMENT == VK_SHADER_STAGE_FRAGMENT_BIT &&
                     1 << FG_STAGE_COMPUTE == VK_SHADER_STAGE_COMPUTE_BIT,
                 "both number the stages in the order that they run");
  return stages;
}
