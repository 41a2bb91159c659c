#include "gfx/vulkan/enums.h"

const VkFormat fg_vulkan_formats[FG_FORMAT_COUNT] = {
    [FG_RGBA8] = VK_FORMAT_R8G8B8A8_UNORM,
    [FG_SRGBA8] = VK_FORMAT_R8G8B8A8_SRGB,
    [FG_R8] = VK_FORMAT_R8_UNORM,
    [FG_RG8] = VK_FORMAT_R8G8_UNORM,
    [FG_RGBA16] = VK_FORMAT_R16G16B16A16_UNORM,
    [FG_R16F] = VK_FORMAT_R16_SFLOAT,
    [FG_RG16F] = VK_FORMAT_R16G16_SFLOAT,
    [FG_RGBA16F] = VK_FORMAT_R16G16B16A16_SFLOAT,
    [FG_R32F] = VK_FORMAT_R32_SFLOAT,
    [FG_RG32F] = VK_FORMAT_R32G32_SFLOAT,
    [FG_RGBA32F] = VK_FORMAT_R32G32B32A32_SFLOAT,
    [FG_RGB10A2] = VK_FORMAT_A2B10G10R10_UNORM_PACK32,
    [FG_R11G11B10F] = VK_FORMAT_B10G11R11_UFLOAT_PACK32,
    [FG_R32UI] = VK_FORMAT_R32_UINT,
    [FG_RG32UI] = VK_FORMAT_R32G32_UINT,
    [FG_RGBA32UI] = VK_FORMAT_R32G32B32A32_UINT,
    [FG_R32I] = VK_FORMAT_R32_SINT,
    [FG_DEPTH16] = VK_FORMAT_D16_UNORM,
    [FG_DEPTH24] = VK_FORMAT_X8_D24_UNORM_PACK32,
    [FG_DEPTH32F] = VK_FORMAT_D32_SFLOAT,
    [FG_DEPTH24_STENCIL8] = VK_FORMAT_D24_UNORM_S8_UINT,
    [FG_BC1] = VK_FORMAT_BC1_RGBA_UNORM_BLOCK,
    [FG_BC1_SRGB] = VK_FORMAT_BC1_RGBA_SRGB_BLOCK,
    [FG_BC2] = VK_FORMAT_BC2_UNORM_BLOCK,
    [FG_BC2_SRGB] = VK_FORMAT_BC2_SRGB_BLOCK,
    [FG_BC3] = VK_FORMAT_BC3_UNORM_BLOCK,
    [FG_BC3_SRGB] = VK_FORMAT_BC3_SRGB_BLOCK,
    [FG_BC4] = VK_FORMAT_BC4_UNORM_BLOCK,
    [FG_BC4_SIGNED] = VK_FORMAT_BC4_SNORM_BLOCK,
    [FG_BC5] = VK_FORMAT_BC5_UNORM_BLOCK,
    [FG_BC5_SIGNED] = VK_FORMAT_BC5_SNORM_BLOCK,
    [FG_BC6H] = VK_FORMAT_BC6H_UFLOAT_BLOCK,
    [FG_BC6H_SIGNED] = VK_FORMAT_BC6H_SFLOAT_BLOCK,
    [FG_BC7] = VK_FORMAT_BC7_UNORM_BLOCK,
    [FG_BC7_SRGB] = VK_FORMAT_BC7_SRGB_BLOCK,
};

const VkPrimitiveTopology fg_vulkan_topologies[] = {
    [FG_TRIANGLES] = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
    [FG_TRIANGLE_STRIP] = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
    [FG_LINES] = VK_PRIMITIVE_TOPOLOGY_LINE_LIST,
    [FG_LINE_STRIP] = VK_PRIMITIVE_TOPOLOGY_LINE_STRIP,
    [FG_POINTS] = VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
    [FG_PATCHES] = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST,
};

const VkDescriptorType fg_vulkan_descriptor_types[FG_DESCRIPTOR_STORAGE + 1] = {
    [FG_DESCRIPTOR_SAMPLER] = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
    [FG_DESCRIPTOR_IMAGE] = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
    [FG_DESCRIPTOR_BLOCK] = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
    [FG_DESCRIPTOR_STORAGE] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
};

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
