#include "gfx/vulkan/transfer.h"

#include <string.h>

#include "base/clock.h"
#include "gfx/vulkan/barriers.h"
#include "gfx/vulkan/formats.h"
#include "gfx/vulkan/images.h"
#include "gfx/vulkan/swapchain.h"

static const VkImageLayout LAYOUT = VK_IMAGE_LAYOUT_GENERAL;

static VkBuffer buffer_of(const fg_resource *buffer) {
  return fg_vulkan_object_of(buffer)->buffer.handle;
}

static VkImage image_of(const fg_texture *texture) {
  return fg_vulkan_object_of(&texture->base)->image.handle;
}

// An OpenGL driver copies the bytes inside its call, so that copy is part of an upload's time.
static bool stage(fg_vulkan_device *device, const fg_resource *resource, const void *data,
                  size_t size, size_t padded_size, fg_vulkan_scratch *scratch) {
  uint64_t began = fg_now();
  if (!fg_vulkan_scratch_take(device, FG_SCRATCH_UPLOAD, padded_size, scratch)) return false;
  bool is_texture = resource->kind == FG_TEXTURE;
  if (is_texture)
    fg_vulkan_encode(device, ((const fg_texture *)resource)->desc.format, data, scratch->bytes,
                     size);
  else
    memcpy(scratch->bytes, data, size);
  memset(scratch->bytes + size, 0, padded_size - size);
  uint64_t took = fg_now() - began, *counters = device->base.meter->counters;
  counters[FG_COUNTER_UPLOAD_API] += took;
  if (is_texture) counters[FG_COUNTER_TEXTURE_API] += took;
  return true;
}

// Zeros follow the data, up to `padded_size`.
static void upload_to_buffer(fg_vulkan_device *device, const fg_data_command *command,
                             size_t padded_size) {
  const fg_resource *buffer = command->resource;
  fg_vulkan_scratch scratch;
  if (!padded_size ||
      !stage(device, buffer, fg_command_data(command), command->size, padded_size, &scratch))
    return;
  fg_vulkan_range range = {(uint32_t)command->offset, (uint32_t)(command->offset + padded_size)};
  fg_vulkan_use_alone(device, buffer, range, true);
  device->vk.vkCmdCopyBuffer(device->recording.commands, scratch.buffer, buffer_of(buffer), 1,
                             &(VkBufferCopy){scratch.offset, command->offset, padded_size});
}

static void create_buffer(fg_vulkan_device *device, const fg_data_command *command) {
  const fg_resource *buffer = command->resource;
  fg_vulkan_object *object = fg_vulkan_object_of(buffer);
  VkBufferCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
      .size = fg_vulkan_padded_size(buffer),
      .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
               VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
               VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
               VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT};
  if (!FG_VULKAN_TRY(device, vkCreateBuffer, &info, NULL, &object->buffer.handle)) return;
  VkMemoryRequirements needs;
  device->vk.vkGetBufferMemoryRequirements(device->handles.device, buffer_of(buffer), &needs);
  fg_vulkan_allocation *memory = &object->buffer.memory;
  object->is_made =
      fg_vulkan_allocate(device, needs, false, memory) &&
      FG_VULKAN_TRY(device, vkBindBufferMemory, buffer_of(buffer), memory->memory, memory->offset);
  if (!object->is_made) return;
  if (command->size) {
    upload_to_buffer(device, command, info.size);
    return;
  }
  // The script uploads nothing, so the zeros count as no upload.
  fg_vulkan_use_alone(device, buffer, FG_VULKAN_WHOLE, true);
  device->raw.vkCmdFillBuffer(device->recording.commands, buffer_of(buffer), 0, info.size, 0);
}

// A 3D texture has depth where the others have layers.
static VkBufferImageCopy copy_of(const fg_texture *texture, fg_region region, VkDeviceSize offset) {
  fg_rect rect = region.rect;
  VkBufferImageCopy copy = {.bufferOffset = offset,
                            .imageSubresource = {fg_vulkan_data_aspect(texture->desc.format),
                                                 (uint32_t)region.level, 0, 1},
                            .imageOffset = {rect.x, rect.y, 0},
                            .imageExtent = {(uint32_t)rect.width, (uint32_t)rect.height, 1}};
  if (texture->desc.kind == FG_TEXTURE_3D) {
    copy.imageOffset.z = region.layer;
    copy.imageExtent.depth = (uint32_t)region.layers;
  } else {
    copy.imageSubresource.baseArrayLayer = (uint32_t)region.layer;
    copy.imageSubresource.layerCount = (uint32_t)region.layers;
  }
  return copy;
}

static fg_vulkan_range range_of(const fg_texture *texture, fg_region region) {
  return fg_vulkan_layers(texture, region.level, region.layer, region.layers);
}

static void upload_to_texture(fg_vulkan_device *device, const fg_data_command *command,
                              fg_region region) {
  const fg_texture *texture = (const fg_texture *)command->resource;
  fg_vulkan_scratch scratch;
  if (!stage(device, &texture->base, fg_command_data(command), command->size, command->size,
             &scratch))
    return;
  fg_vulkan_use_alone(device, &texture->base, range_of(texture, region), true);
  VkBufferImageCopy copy = copy_of(texture, region, scratch.offset);
  device->vk.vkCmdCopyBufferToImage(device->recording.commands, scratch.buffer, image_of(texture),
                                    LAYOUT, 1, &copy);
}

// A compressed image cannot be cleared, so without data, zeros are copied to it.
static void fill_compressed(fg_vulkan_device *device, const fg_data_command *command) {
  enum { MOST_LEVELS = 32 };
  const fg_texture *texture = (const fg_texture *)command->resource;
  size_t size = texture->base.bytes;
  fg_vulkan_scratch scratch;
  if (command->size) {
    if (!stage(device, &texture->base, fg_command_data(command), size, size, &scratch)) return;
  } else {
    if (!fg_vulkan_scratch_take(device, FG_SCRATCH_UPLOAD, size, &scratch)) return;
    memset(scratch.bytes, 0, size);
  }
  VkBufferImageCopy copies[MOST_LEVELS];
  VkDeviceSize offset = scratch.offset;
  for (int level = 0; level < texture->desc.levels; level++) {
    fg_region region = fg_texture_level(texture, level);
    copies[level] = copy_of(texture, region, offset);
    offset += fg_region_size(texture, region);
  }
  fg_vulkan_use_alone(device, &texture->base, FG_VULKAN_WHOLE, true);
  const fg_vulkan_calls *calls = command->size ? &device->vk : &device->raw;
  calls->vkCmdCopyBufferToImage(device->recording.commands, scratch.buffer, image_of(texture),
                                LAYOUT, (uint32_t)texture->desc.levels, copies);
}

static void create_texture(fg_vulkan_device *device, const fg_data_command *command) {
  const fg_texture *texture = (const fg_texture *)command->resource;
  fg_vulkan_object *object = fg_vulkan_object_of(&texture->base);
  object->is_made =
      fg_vulkan_image_create(device, &texture->desc, VK_SAMPLE_COUNT_1_BIT, &object->image);
  if (!object->is_made) return;
  if (fg_formats[texture->desc.format].compressed) {
    fill_compressed(device, command);
    return;
  }
  int first_empty = command->size ? 1 : 0;
  if (command->size) upload_to_texture(device, command, fg_texture_level(texture, 0));
  if (first_empty == texture->desc.levels) return;
  fg_vulkan_image_zero(device, image_of(texture), texture->desc.format, first_empty);
  fg_vulkan_note_use(device, &texture->base, FG_VULKAN_WHOLE, true);
}

void fg_vulkan_transfer_create(fg_vulkan_device *device, const fg_data_command *command) {
  if (command->resource->kind == FG_BUFFER)
    create_buffer(device, command);
  else
    create_texture(device, command);
}

void fg_vulkan_transfer_update(fg_vulkan_device *device, const fg_data_command *command) {
  if (!fg_vulkan_object_of(command->resource)->is_made) return;
  if (command->resource->kind == FG_BUFFER)
    upload_to_buffer(device, command, command->size);
  else
    upload_to_texture(device, command, command->region);
}

static VkOffset3D far_corner(const VkBufferImageCopy *level) {
  VkExtent3D extent = level->imageExtent;
  return (VkOffset3D){(int32_t)extent.width, (int32_t)extent.height, (int32_t)extent.depth};
}

void fg_vulkan_transfer_mipmaps(fg_vulkan_device *device, const fg_texture *texture) {
  const VkFormatFeatureFlags needed = VK_FORMAT_FEATURE_BLIT_SRC_BIT |
                                      VK_FORMAT_FEATURE_BLIT_DST_BIT |
                                      VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
  if (!fg_vulkan_object_of(&texture->base)->is_made) return;
  if ((device->format_features[texture->desc.format] & needed) != needed) {
    (void)FG_VULKAN_REFUSE(device, FG_UNAVAILABLE,
                           "this device cannot make mipmaps from %s on Vulkan",
                           fg_format_names[texture->desc.format]);
    return;
  }
  for (int level = 1; level < texture->desc.levels; level++) {
    fg_region large = fg_texture_level(texture, level - 1),
              small = fg_texture_level(texture, level);
    VkBufferImageCopy from = copy_of(texture, large, 0), to = copy_of(texture, small, 0);
    VkImageBlit blit = {.srcSubresource = from.imageSubresource,
                        .srcOffsets[1] = far_corner(&from),
                        .dstSubresource = to.imageSubresource,
                        .dstOffsets[1] = far_corner(&to)};
    // Taken as a write of all levels, which sets one barrier before each step.
    fg_vulkan_use_alone(device, &texture->base, FG_VULKAN_WHOLE, true);
    device->vk.vkCmdBlitImage(device->recording.commands, image_of(texture), LAYOUT,
                              image_of(texture), LAYOUT, 1, &blit, VK_FILTER_LINEAR);
  }
}

static void copy_out(fg_vulkan_device *device, const fg_resource *resource, int level,
                     const fg_vulkan_scratch *to) {
  if (resource->kind == FG_BUFFER) {
    fg_vulkan_use_alone(device, resource, FG_VULKAN_WHOLE, false);
    device->raw.vkCmdCopyBuffer(device->recording.commands, buffer_of(resource), to->buffer, 1,
                                &(VkBufferCopy){0, to->offset, resource->bytes});
    return;
  }
  const fg_texture *texture = (const fg_texture *)resource;
  fg_region region = fg_texture_level(texture, level);
  VkBufferImageCopy copy = copy_of(texture, region, to->offset);
  fg_vulkan_use_alone(device, resource, range_of(texture, region), false);
  device->vk.vkCmdCopyImageToBuffer(device->recording.commands, image_of(texture), LAYOUT,
                                    to->buffer, 1, &copy);
}

// All of it is `wait_transfer`, as the one call is on OpenGL.
void fg_vulkan_read(fg_device *base, fg_resource *resource, int level, void *data) {
  fg_vulkan_device *device = (fg_vulkan_device *)base;
  const fg_texture *texture = resource->kind == FG_TEXTURE ? (const fg_texture *)resource : NULL;
  size_t size =
      texture ? fg_region_size(texture, fg_texture_level(texture, level)) : resource->bytes;
  uint64_t began = fg_now();
  fg_vulkan_scratch scratch;
  if (!fg_vulkan_object_of(resource)->is_made) {
    (void)FG_VULKAN_REFUSE(device, FG_INVALID, "the %s (%s) could not be made",
                           fg_resource_kind_names[resource->kind], resource->label);
    return;
  }
  if (!fg_vulkan_scratch_take(device, FG_SCRATCH_READBACK, size, &scratch)) return;
  copy_out(device, resource, level, &scratch);
  fg_vulkan_barrier_for_host(device);
  fg_vulkan_finish(device, &device->raw);
  if (texture)
    fg_vulkan_decode(device, texture->desc.format, scratch.bytes, data, size);
  else
    memcpy(data, scratch.bytes, size);
  base->meter->counters[FG_COUNTER_WAIT_TRANSFER] += fg_now() - began;
}

void fg_vulkan_transfer_picture(fg_vulkan_device *device, const fg_target *from, VkImage to,
                                fg_rect area, bool flips) {
  const VkImageSubresourceLayers color = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
  int bottom = area.y, top = area.y + area.height;
  VkImageBlit blit = {.srcSubresource = color,
                      .srcOffsets[1] = {from->width, from->height, 1},
                      .dstSubresource = color,
                      .dstOffsets = {{area.x, flips ? top : bottom, 0},
                                     {area.x + area.width, flips ? bottom : top, 1}}};
  bool same_size = area.width == from->width && area.height == from->height;
  fg_vulkan_use_alone(device, &from->textures[0]->base, FG_VULKAN_WHOLE, false);
  device->raw.vkCmdBlitImage(device->recording.commands, image_of(from->textures[0]), LAYOUT, to,
                             LAYOUT, 1, &blit, same_size ? VK_FILTER_NEAREST : VK_FILTER_LINEAR);
  device->submissions.replays++;
}

void fg_vulkan_present(fg_device *base, const fg_target *from, const fg_target *to, fg_rect area) {
  fg_vulkan_device *device = (fg_vulkan_device *)base;
  if (!to) {
    fg_vulkan_swapchain_show(device, from);
    return;
  }
  // OpenGL cuts off what is outside, where Vulkan would write past the image.
  if (area.x < 0 || area.y < 0 || area.width < 1 || area.height < 1 ||
      area.width > to->width - area.x || area.height > to->height - area.y)
    return;
  const fg_texture *picture = to->textures[0];
  fg_vulkan_use_alone(device, &picture->base, FG_VULKAN_WHOLE, true);
  fg_vulkan_transfer_picture(device, from, image_of(picture), area, false);
  // Again, since the copy may have set a barrier.
  fg_vulkan_note_use(device, &picture->base, FG_VULKAN_WHOLE, true);
}
