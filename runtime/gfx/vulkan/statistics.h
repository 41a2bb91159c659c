// Counting shader runs with pipeline statistics. They stall the GPU, so they are for untimed
// frames. While the query is active, fg_vulkan_finish adds what has run to the meter's counters.
#pragma once

#include "gfx/vulkan/device.h"

// Both end the pass.
void fg_vulkan_statistics_start(fg_vulkan_device *device);
void fg_vulkan_statistics_stop(fg_vulkan_device *device);
// The stopped query must have run.
void fg_vulkan_statistics_add(fg_vulkan_device *device);
