// Images, their views, and samplers.
#pragma once

#include "gfx/vulkan/device.h"

// Makes an image like `desc`, in the general layout, with nothing in it yet.
bool fg_vulkan_image_create(fg_vulkan_device *device, const fg_texture_desc *desc,
                            VkSampleCountFlagBits samples, fg_vulkan_image *image);
// Fills the levels from `first_level` on with zeros. The runner does that, so it counts in no
// metric.
void fg_vulkan_image_zero(fg_vulkan_device *device, VkImage image, fg_format format,
                          int first_level);
void fg_vulkan_image_discard(fg_vulkan_device *device, fg_vulkan_image *image);

// Both are made when first asked for, and are null on failure. A view of one layer is for drawing
// to.
VkImageView fg_vulkan_image_view(fg_vulkan_device *device, fg_vulkan_image *image,
                                 const fg_texture_desc *desc, int level, int layer);
VkSampler fg_vulkan_sampler(fg_vulkan_device *device, const fg_texture_desc *desc, bool compares);
void fg_vulkan_destroy_samplers(fg_vulkan_device *device);
