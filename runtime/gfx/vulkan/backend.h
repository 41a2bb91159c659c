// The Vulkan backend. It needs Vulkan 1.3, whose loader it loads when a device is opened.
#pragma once

#include "gfx/backend.h"

extern const fg_gfx_backend fg_vulkan_backend;
