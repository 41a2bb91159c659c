// Copies of a program's graphics pipelines with experiments applied. They are made along with the
// pipeline, while its description is at hand, and draws that are not altered keep the original.
#pragma once

#include "inject/vulkan/objects.h"

typedef struct fg_vk_variant {
  uint32_t kinds;      // of experiments
  uint32_t changed;    // those of them that change it
  VkPipeline handle;   // the original's, if none do
  const char *problem; // why they cannot be applied
} fg_vk_variant;

typedef enum fg_vk_scissor_state {
  FG_VK_STATIC_SCISSORS, // or none
  FG_VK_DYNAMIC_SCISSORS,
  FG_VK_DYNAMIC_SCISSOR_COUNT,
} fg_vk_scissor_state;

typedef struct fg_vk_variants {
  VkPipeline original;
  fg_vk_scissor_state scissors;
  size_t count;
  fg_vk_variant items[];
} fg_vk_variants;

// `parts` are those of the pipeline's state that `info` itself has.
void fg_vk_make_variants(const fg_vk_device *device, fg_vk_object *pipeline, VkPipeline handle,
                         const VkGraphicsPipelineCreateInfo *info,
                         VkGraphicsPipelineLibraryFlagsEXT parts);
void fg_vk_destroy_variants(const fg_vk_device *device, VkPipeline handle);

// For the kinds of a rule, or 0. It has a `problem` if there is none.
fg_vk_variant fg_vk_variant_of(const fg_vk_object *pipeline, uint32_t kinds);

// The first pixel of a scissor.
static inline VkRect2D fg_vk_one_pixel(VkRect2D scissor) {
  return (VkRect2D){scissor.offset, {scissor.extent.width > 0, scissor.extent.height > 0}};
}
