// Vulkan's name for a format, whether or not a device has it. The rest of formats.c needs one.
#pragma once

#include "gfx/formats.h"
#include "timers/vulkan_api.h"

VkFormat fg_vulkan_format_of(fg_format format);
// VK_FORMAT_UNDEFINED if there is none that a shader can read as `read_as`.
VkFormat fg_vulkan_attribute_format(fg_scalar type, bool is_normalized, int components,
                                    fg_scalar read_as);
