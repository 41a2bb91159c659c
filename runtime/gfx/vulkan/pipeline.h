// A shader's pipelines. Depth, stencil, culling, the viewport and the scissor are set for each
// draw; all else that a draw decides is in a key, and each key that a shader meets gets a pipeline.
#pragma once

#include "gfx/commands.h"
#include "gfx/vulkan/memory.h"

typedef struct fg_vulkan_program fg_vulkan_program;

// Keys are all bytes, so that they have no padding and memcmp compares them.
typedef struct fg_vulkan_target_key {
  uint8_t formats[FG_MAX_ATTACHMENTS];
  uint8_t color_count, attachment_count, samples;
} fg_vulkan_target_key;

typedef struct fg_vulkan_pipeline_key {
  fg_vulkan_target_key target;
  uint8_t vertex_layout[4]; // a uint32_t: from 1 among the program's, or 0 with no mesh
  uint8_t primitive, patch_size, blend, masked_channels;
} fg_vulkan_pipeline_key;

// False if the device cannot read the mesh as the shader does.
bool fg_vulkan_pipeline_key_of(fg_vulkan_device *device, const fg_draw_command *draw,
                               const fg_vulkan_target_key *target, fg_vulkan_pipeline_key *key);
// Makes it if need be, which counts in `shader_compiles`. Null on failure.
VkPipeline fg_vulkan_pipeline(fg_vulkan_device *device, const fg_shader *shader,
                              const fg_vulkan_pipeline_key *key);
bool fg_vulkan_make_compute_pipeline(fg_vulkan_device *device, fg_vulkan_program *program);
