#include "gfx/vulkan/images.h"

#include <stdlib.h>

#include "gfx/vulkan/barriers.h"
#include "gfx/vulkan/formats.h"

// A script does not say what a texture is for, so it gets every use that its format has.
static VkImageUsageFlags usage_of(VkFormatFeatureFlags features, VkSampleCountFlagBits samples) {
  VkImageUsageFlags usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT;
  if (features & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT)
    usage |= VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
  if (features & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT)
    usage |= VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
  if (samples != VK_SAMPLE_COUNT_1_BIT) return usage;
  if (features & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT) usage |= VK_IMAGE_USAGE_STORAGE_BIT;
  return usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;
}

static bool is_possible(fg_vulkan_device *device, const fg_texture_desc *desc,
                        const VkImageCreateInfo *info) {
  PFN_vkGetPhysicalDeviceImageFormatProperties get =
      FG_VK_INSTANCE_CALL(&device->handles, vkGetPhysicalDeviceImageFormatProperties);
  const char *name = fg_format_names[desc->format];
  VkImageFormatProperties most;
  if (!(device->format_features[desc->format] & VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT) ||
      get(device->handles.physical_device, info->format, info->imageType, info->tiling, info->usage,
          info->flags, &most) != VK_SUCCESS)
    return FG_VULKAN_REFUSE(device, FG_UNAVAILABLE,
                            "this device has no texture of this kind in %s on Vulkan", name);
  if (!(most.sampleCounts & info->samples))
    return FG_VULKAN_REFUSE(device, FG_UNAVAILABLE,
                            "this device cannot draw to %s with %d samples on Vulkan", name,
                            (int)info->samples);
  return (info->extent.width <= most.maxExtent.width &&
          info->extent.height <= most.maxExtent.height &&
          info->extent.depth <= most.maxExtent.depth && info->mipLevels <= most.maxMipLevels &&
          info->arrayLayers <= most.maxArrayLayers) ||
         FG_VULKAN_REFUSE(device, FG_TOO_LARGE,
                          "the texture (%s) is past this device's limit for %s", desc->label, name);
}

bool fg_vulkan_image_create(fg_vulkan_device *device, const fg_texture_desc *desc,
                            VkSampleCountFlagBits samples, fg_vulkan_image *image) {
  bool is_volume = desc->kind == FG_TEXTURE_3D;
  uint32_t layers = (uint32_t)desc->layers;
  VkImageCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .imageType = is_volume ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
      .format = device->formats[desc->format],
      .extent = {(uint32_t)desc->width, (uint32_t)desc->height, is_volume ? layers : 1},
      .mipLevels = (uint32_t)desc->levels,
      .arrayLayers = is_volume ? 1 : layers,
      .samples = samples,
      .usage = usage_of(device->format_features[desc->format], samples)};
  if (desc->kind == FG_TEXTURE_CUBE) info.flags = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
  if (is_volume && (info.usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT))
    info.flags = VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT;
  if (!is_possible(device, desc, &info) ||
      !FG_VULKAN_TRY(device, vkCreateImage, &info, NULL, &image->handle))
    return false;
  VkMemoryRequirements needs;
  device->vk.vkGetImageMemoryRequirements(device->handles.device, image->handle, &needs);
  if (!fg_vulkan_allocate(device, needs, true, &image->memory) ||
      !FG_VULKAN_TRY(device, vkBindImageMemory, image->handle, image->memory.memory,
                     image->memory.offset))
    return false;
  fg_vulkan_barrier_for_new_image(device, image->handle, fg_vulkan_aspects(desc->format));
  return true;
}

void fg_vulkan_image_zero(fg_vulkan_device *device, VkImage image, fg_format format,
                          int first_level) {
  VkCommandBuffer commands = device->recording.commands;
  VkImageSubresourceRange range = {fg_vulkan_aspects(format), (uint32_t)first_level,
                                   VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS};
  if (fg_formats[format].depth)
    device->raw.vkCmdClearDepthStencilImage(commands, image, VK_IMAGE_LAYOUT_GENERAL,
                                            &(VkClearDepthStencilValue){0}, 1, &range);
  else
    device->raw.vkCmdClearColorImage(commands, image, VK_IMAGE_LAYOUT_GENERAL,
                                     &(VkClearColorValue){.uint32 = {0}}, 1, &range);
}

void fg_vulkan_image_discard(fg_vulkan_device *device, fg_vulkan_image *image) {
  for (size_t i = 0; i < image->views.count; i++)
    fg_vulkan_discard(device, (fg_vulkan_garbage){.view = image->views.items[i].handle});
  free(image->views.items);
  fg_vulkan_discard(device, (fg_vulkan_garbage){.image = image->handle, .memory = image->memory});
}

VkImageView fg_vulkan_image_view(fg_vulkan_device *device, fg_vulkan_image *image,
                                 const fg_texture_desc *desc, int level, int layer) {
  static const VkImageViewType types[] = {[FG_TEXTURE_2D] = VK_IMAGE_VIEW_TYPE_2D,
                                          [FG_TEXTURE_ARRAY] = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                                          [FG_TEXTURE_CUBE] = VK_IMAGE_VIEW_TYPE_CUBE,
                                          [FG_TEXTURE_3D] = VK_IMAGE_VIEW_TYPE_3D};
  for (size_t i = 0; i < image->views.count; i++)
    if (image->views.items[i].level == level && image->views.items[i].layer == layer)
      return image->views.items[i].handle;

  VkImageViewCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                .image = image->handle,
                                .viewType = types[desc->kind],
                                .format = device->formats[desc->format],
                                .subresourceRange = {fg_vulkan_data_aspect(desc->format), 0,
                                                     VK_REMAINING_MIP_LEVELS, 0,
                                                     VK_REMAINING_ARRAY_LAYERS}};
  VkImageSubresourceRange *range = &info.subresourceRange;
  if (level != FG_ALL_LEVELS) {
    range->baseMipLevel = (uint32_t)level;
    range->levelCount = 1;
  }
  if (layer != FG_ALL_LAYERS) {
    info.viewType = VK_IMAGE_VIEW_TYPE_2D;
    range->aspectMask = fg_vulkan_aspects(desc->format);
    range->baseArrayLayer = (uint32_t)layer;
    range->layerCount = 1;
  }
  fg_vulkan_view view = {level, layer, VK_NULL_HANDLE};
  if (!FG_RESERVE(image->views, image->views.count + 1)) {
    fg_vulkan_note_no_memory(device);
    return VK_NULL_HANDLE;
  }
  if (!FG_VULKAN_TRY(device, vkCreateImageView, &info, NULL, &view.handle)) return VK_NULL_HANDLE;
  image->views.items[image->views.count++] = view;
  return view.handle;
}

VkSampler fg_vulkan_sampler(fg_vulkan_device *device, const fg_texture_desc *desc, bool compares) {
  static const VkSamplerAddressMode wraps[] = {
      [FG_WRAP_CLAMP] = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
      [FG_WRAP_REPEAT] = VK_SAMPLER_ADDRESS_MODE_REPEAT,
      [FG_WRAP_MIRROR] = VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT};
  bool can_filter = compares || (device->format_features[desc->format] &
                                 VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT);
  // Linear is the default, which a script seldom means for depth.
  bool is_linear =
      desc->filter == FG_FILTER_LINEAR && (can_filter || !fg_formats[desc->format].depth);
  if (is_linear && !can_filter) {
    (void)FG_VULKAN_REFUSE(
        device, FG_UNAVAILABLE,
        "this device cannot filter %s on Vulkan; give the texture (%s) filter = \"nearest\"",
        fg_format_names[desc->format], desc->label);
    return VK_NULL_HANDLE;
  }
  VkSampler *sampler = &device->samplers[is_linear][desc->wrap][compares];
  if (*sampler) return *sampler;
  VkFilter filter = is_linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  VkSamplerCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                              .magFilter = filter,
                              .minFilter = filter,
                              .mipmapMode = is_linear ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                                                      : VK_SAMPLER_MIPMAP_MODE_NEAREST,
                              .addressModeU = wraps[desc->wrap],
                              .addressModeV = wraps[desc->wrap],
                              .addressModeW = wraps[desc->wrap],
                              .compareEnable = compares,
                              .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL,
                              .maxLod = VK_LOD_CLAMP_NONE};
  VkSampler made;
  if (FG_VULKAN_TRY(device, vkCreateSampler, &info, NULL, &made)) *sampler = made;
  return *sampler;
}

void fg_vulkan_destroy_samplers(fg_vulkan_device *device) {
  for (size_t filter = 0; filter < FG_COUNT(device->samplers); filter++)
    for (size_t wrap = 0; wrap < FG_COUNT(device->samplers[0]); wrap++)
      for (size_t compares = 0; compares < 2; compares++)
        device->raw.vkDestroySampler(device->handles.device,
                                     device->samplers[filter][wrap][compares], NULL);
}
