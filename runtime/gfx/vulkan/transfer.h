// Making buffers and textures, and moving data into, out of and between them.
#pragma once

#include "gfx/vulkan/device.h"

// A buffer has this many bytes on the device, since a uniform block's size is rounded up to a vec4.
static inline VkDeviceSize fg_vulkan_padded_size(const fg_resource *buffer) {
  return (buffer->bytes + 15) / 16 * 16;
}

void fg_vulkan_transfer_create(fg_vulkan_device *device, const fg_data_command *command);
void fg_vulkan_transfer_update(fg_vulkan_device *device, const fg_data_command *command);
void fg_vulkan_transfer_mipmaps(fg_vulkan_device *device, const fg_texture *texture);
// Stretches the first colour of `from` over `area` of an image that is ready for it, in the general
// layout. With `flips`, the bottom row goes to the far end of the area, as a window needs.
void fg_vulkan_transfer_picture(fg_vulkan_device *device, const fg_target *from, VkImage to,
                                fg_rect area, bool flips);
