#include "gfx/vulkan/formats.h"

#include <math.h>
#include <string.h>

#include "gfx/vulkan/enums.h"

enum { LARGEST_DEPTH24 = 0xFFFFFF };

static VkFormatProperties properties_of(const fg_vulkan_device *device, VkFormat format) {
  VkFormatProperties properties = {0};
  PFN_vkGetPhysicalDeviceFormatProperties get =
      FG_VK_INSTANCE_CALL(&device->handles, vkGetPhysicalDeviceFormatProperties);
  if (format) get(device->handles.physical_device, format, &properties);
  return properties;
}

void fg_vulkan_choose_formats(fg_vulkan_device *device) {
  // For a device that lacks 24 bits of depth.
  static const VkFormat fallbacks[FG_FORMAT_COUNT] = {
      [FG_DEPTH24] = VK_FORMAT_D32_SFLOAT, [FG_DEPTH24_STENCIL8] = VK_FORMAT_D32_SFLOAT_S8_UINT};
  const VkFormatFeatureFlags for_depth =
      VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT;
  for (int format = 0; format < FG_FORMAT_COUNT; format++) {
    VkFormat chosen = fg_vulkan_formats[format];
    bool serves = (properties_of(device, chosen).optimalTilingFeatures & for_depth) == for_depth;
    if (fallbacks[format] && !serves) chosen = fallbacks[format];
    device->formats[format] = chosen;
    device->format_features[format] = properties_of(device, chosen).optimalTilingFeatures;
  }
}

VkImageAspectFlags fg_vulkan_data_aspect(fg_format format) {
  return fg_formats[format].depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

VkImageAspectFlags fg_vulkan_aspects(fg_format format) {
  return fg_vulkan_data_aspect(format) |
         (fg_formats[format].stencil ? VK_IMAGE_ASPECT_STENCIL_BIT : 0);
}

VkFormat fg_vulkan_vertex_format(const fg_vulkan_device *device, const fg_attribute_desc *attribute,
                                 int components, fg_scalar read_as) {
  VkFormat format =
      fg_vulkan_attribute_format(attribute->type, attribute->normalized, components, read_as);
  bool serves = properties_of(device, format).bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT;
  return serves ? format : VK_FORMAT_UNDEFINED;
}

static bool is_depth24(const fg_vulkan_device *device, fg_format format) {
  return device->formats[format] == VK_FORMAT_X8_D24_UNORM_PACK32 ||
         device->formats[format] == VK_FORMAT_D24_UNORM_S8_UINT;
}

void fg_vulkan_encode(const fg_vulkan_device *device, fg_format format, const void *data,
                      void *texels, size_t size) {
  if (!fg_formats[format].depth || fg_formats[format].channel_type != FG_F32) {
    memcpy(texels, data, size);
    return;
  }
  for (size_t i = 0; i < size / sizeof(float); i++) {
    float depth;
    memcpy(&depth, (const char *)data + i * sizeof depth, sizeof depth);
    depth = fminf(fmaxf(depth, 0), 1); // as OpenGL does, and Vulkan requires
    if (is_depth24(device, format))
      ((uint32_t *)texels)[i] = (uint32_t)lround((double)depth * LARGEST_DEPTH24);
    else
      ((float *)texels)[i] = depth;
  }
}

void fg_vulkan_decode(const fg_vulkan_device *device, fg_format format, const void *texels,
                      void *data, size_t size) {
  if (!is_depth24(device, format)) {
    memcpy(data, texels, size);
    return;
  }
  for (size_t i = 0; i < size / sizeof(float); i++) {
    float depth = (float)(((const uint32_t *)texels)[i] & LARGEST_DEPTH24) / LARGEST_DEPTH24;
    memcpy((char *)data + i * sizeof depth, &depth, sizeof depth);
  }
}
