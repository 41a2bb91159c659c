#include "gfx/vulkan/formats.h"

#include <math.h>
#include <string.h>

#include "gfx/vulkan/format_names.h"

enum { LARGEST_DEPTH24 = 0xFFFFFF };

// Each with what stands in for it on a device that lacks it.
static const VkFormat FORMATS[FG_FORMAT_COUNT][2] = {
    [FG_RGBA8] = {VK_FORMAT_R8G8B8A8_UNORM},
    [FG_SRGBA8] = {VK_FORMAT_R8G8B8A8_SRGB},
    [FG_R8] = {VK_FORMAT_R8_UNORM},
    [FG_RG8] = {VK_FORMAT_R8G8_UNORM},
    [FG_RGBA16] = {VK_FORMAT_R16G16B16A16_UNORM},
    [FG_R16F] = {VK_FORMAT_R16_SFLOAT},
    [FG_RG16F] = {VK_FORMAT_R16G16_SFLOAT},
    [FG_RGBA16F] = {VK_FORMAT_R16G16B16A16_SFLOAT},
    [FG_R32F] = {VK_FORMAT_R32_SFLOAT},
    [FG_RG32F] = {VK_FORMAT_R32G32_SFLOAT},
    [FG_RGBA32F] = {VK_FORMAT_R32G32B32A32_SFLOAT},
    [FG_RGB10A2] = {VK_FORMAT_A2B10G10R10_UNORM_PACK32},
    [FG_R11G11B10F] = {VK_FORMAT_B10G11R11_UFLOAT_PACK32},
    [FG_R32UI] = {VK_FORMAT_R32_UINT},
    [FG_RG32UI] = {VK_FORMAT_R32G32_UINT},
    [FG_RGBA32UI] = {VK_FORMAT_R32G32B32A32_UINT},
    [FG_R32I] = {VK_FORMAT_R32_SINT},
    [FG_DEPTH16] = {VK_FORMAT_D16_UNORM},
    [FG_DEPTH24] = {VK_FORMAT_X8_D24_UNORM_PACK32, VK_FORMAT_D32_SFLOAT},
    [FG_DEPTH32F] = {VK_FORMAT_D32_SFLOAT},
    [FG_DEPTH24_STENCIL8] = {VK_FORMAT_D24_UNORM_S8_UINT, VK_FORMAT_D32_SFLOAT_S8_UINT},
    [FG_BC1] = {VK_FORMAT_BC1_RGBA_UNORM_BLOCK},
    [FG_BC1_SRGB] = {VK_FORMAT_BC1_RGBA_SRGB_BLOCK},
    [FG_BC2] = {VK_FORMAT_BC2_UNORM_BLOCK},
    [FG_BC2_SRGB] = {VK_FORMAT_BC2_SRGB_BLOCK},
    [FG_BC3] = {VK_FORMAT_BC3_UNORM_BLOCK},
    [FG_BC3_SRGB] = {VK_FORMAT_BC3_SRGB_BLOCK},
    [FG_BC4] = {VK_FORMAT_BC4_UNORM_BLOCK},
    [FG_BC4_SIGNED] = {VK_FORMAT_BC4_SNORM_BLOCK},
    [FG_BC5] = {VK_FORMAT_BC5_UNORM_BLOCK},
    [FG_BC5_SIGNED] = {VK_FORMAT_BC5_SNORM_BLOCK},
    [FG_BC6H] = {VK_FORMAT_BC6H_UFLOAT_BLOCK},
    [FG_BC6H_SIGNED] = {VK_FORMAT_BC6H_SFLOAT_BLOCK},
    [FG_BC7] = {VK_FORMAT_BC7_UNORM_BLOCK},
    [FG_BC7_SRGB] = {VK_FORMAT_BC7_SRGB_BLOCK},
};

VkFormat fg_vulkan_format_of(fg_format format) {
  return FORMATS[format][0];
}

static VkFormatProperties properties_of(const fg_vulkan_device *device, VkFormat format) {
  VkFormatProperties properties = {0};
  PFN_vkGetPhysicalDeviceFormatProperties get =
      FG_VK_INSTANCE_CALL(&device->handles, vkGetPhysicalDeviceFormatProperties);
  if (format) get(device->handles.physical_device, format, &properties);
  return properties;
}

void fg_vulkan_choose_formats(fg_vulkan_device *device) {
  const VkFormatFeatureFlags for_depth =
      VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT;
  for (int format = 0; format < FG_FORMAT_COUNT; format++) {
    VkFormat chosen = FORMATS[format][0];
    bool serves = (properties_of(device, chosen).optimalTilingFeatures & for_depth) == for_depth;
    if (FORMATS[format][1] && !serves) chosen = FORMATS[format][1];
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

// With one to four components.
#define VECTORS(bits, kind)                                          \
  {                                                                  \
    VK_FORMAT_R##bits##_##kind, VK_FORMAT_R##bits##G##bits##_##kind, \
        VK_FORMAT_R##bits##G##bits##B##bits##_##kind,                \
        VK_FORMAT_R##bits##G##bits##B##bits##A##bits##_##kind        \
  }

VkFormat fg_vulkan_attribute_format(fg_scalar type, bool is_normalized, int components,
                                    fg_scalar read_as) {
  // By the attribute's type, and then by what the shader reads.
  static const VkFormat plain[FG_SCALAR_COUNT][FG_SCALAR_COUNT][4] = {
      [FG_F32] = {[FG_F32] = VECTORS(32, SFLOAT)},
      [FG_F16] = {[FG_F32] = VECTORS(16, SFLOAT)},
      [FG_U32] = {[FG_U32] = VECTORS(32, UINT), [FG_I32] = VECTORS(32, SINT)},
      [FG_I32] = {[FG_U32] = VECTORS(32, UINT), [FG_I32] = VECTORS(32, SINT)},
      [FG_U16] = {[FG_F32] = VECTORS(16, USCALED), [FG_U32] = VECTORS(16, UINT)},
      [FG_U8] = {[FG_F32] = VECTORS(8, USCALED), [FG_U32] = VECTORS(8, UINT)},
  };
  static const VkFormat normalized[FG_SCALAR_COUNT][4] = {[FG_F32] = VECTORS(32, SFLOAT),
                                                          [FG_F16] = VECTORS(16, SFLOAT),
                                                          [FG_U16] = VECTORS(16, UNORM),
                                                          [FG_U8] = VECTORS(8, UNORM)};
  if (is_normalized && read_as == FG_F32) return normalized[type][components - 1];
  return plain[type][read_as][components - 1];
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
