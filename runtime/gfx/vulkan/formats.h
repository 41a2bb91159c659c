// Vulkan's formats for textures and for vertices.
#pragma once

#include "gfx/vulkan/device.h"

// Fills in the device's `formats` and `format_features`.
void fg_vulkan_choose_formats(fg_vulkan_device *device);

VkImageAspectFlags fg_vulkan_aspects(fg_format format);
// The one that shaders and transfers use.
VkImageAspectFlags fg_vulkan_data_aspect(fg_format format);

// For a shader that reads `components` of an attribute as `read_as`. VK_FORMAT_UNDEFINED if the
// device has none.
VkFormat fg_vulkan_vertex_format(const fg_vulkan_device *device, const fg_attribute_desc *attribute,
                                 int components, fg_scalar read_as);

// Copy a texture's data to and from the form that the device's transfers have.
void fg_vulkan_encode(const fg_vulkan_device *device, fg_format format, const void *data,
                      void *texels, size_t size);
void fg_vulkan_decode(const fg_vulkan_device *device, fg_format format, const void *texels,
                      void *data, size_t size);
