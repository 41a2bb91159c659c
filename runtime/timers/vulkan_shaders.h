// The timer check's shaders for Vulkan: one SPIR-V 1.0 module with three entry points.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define FG_VERTEX_ENTRY "vs"
#define FG_FRAGMENT_ENTRY "fs"
#define FG_COMPUTE_ENTRY "cs"

// The fragment and compute shaders take the number of loops as a push constant. The compute shader
// writes a float for each run to the storage buffer at set 0, binding 0.
extern const uint32_t fg_vulkan_shaders[];
extern const size_t fg_vulkan_shaders_size; // in bytes
