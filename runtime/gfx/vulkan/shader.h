// What the backend keeps for a shader.
#pragma once

#include "gfx/vulkan/device.h"
#include "gfx/vulkan/enums.h"

// Of the four kinds that gfx/ counts, and the block of loose values.
enum { FG_VULKAN_MOST_DESCRIPTORS = 4 * FG_MAX_UNITS + 1 };

// How each of a shader's inputs is read. Each has a vertex binding of its own.
typedef struct fg_vulkan_vertex_layout {
  struct {
    VkFormat format;
    uint32_t stride, column_size;
    VkVertexInputRate rate;
  } inputs[FG_MAX_ATTRIBUTES];
} fg_vulkan_vertex_layout;

typedef struct fg_vulkan_keyed_pipeline {
  fg_vulkan_pipeline_key key;
  VkPipeline handle;
} fg_vulkan_keyed_pipeline;

struct fg_vulkan_program {
  // A shader's first uniforms are its `resources`, in order, and the rest have as their `location`
  // an index into its `values`.
  fg_program linked;
  VkShaderModule modules[FG_STAGE_COUNT];
  VkDescriptorSetLayout set_layout;
  VkPipelineLayout layout;
  VkPipeline compute;
  bool writes; // to any of its resources
  FG_ARRAY(fg_vulkan_vertex_layout) vertex_layouts;
  FG_ARRAY(fg_vulkan_keyed_pipeline) pipelines;

  // Its blocks of values as scripts last set them, and whether the GPU has yet to get that.
  void *values[FG_VALUE_BLOCK_COUNT];
  bool has_changed[FG_VALUE_BLOCK_COUNT];
  // The last copy of its loose values, and its last set with what that binds. They are good while
  // `set_generation` is the device's.
  uint64_t set_generation;
  fg_vulkan_scratch loose;
  VkDescriptorSet set;
  fg_binding *bindings;
};

static inline fg_vulkan_program *fg_vulkan_program_of(const fg_shader *shader) {
  return fg_vulkan_object_of(&shader->base)->program;
}

void fg_vulkan_program_discard(fg_vulkan_device *device, fg_vulkan_program *program);

// capabilities.c: fails unless the device has all that the program needs.
bool fg_vulkan_check_program(const fg_vulkan_device *device, const fg_program *program,
                             fg_error *error);

// descriptors.c: gives the shader's set and push constants to the command buffer, where they differ
// from what it has. `is_bound` is whether the last draw or dispatch had the same shader.
bool fg_vulkan_bind_inputs(fg_vulkan_device *device, const fg_shader *shader,
                           const fg_binding *bindings, bool is_bound);
// The same for a call that has the last one's shader and bindings.
bool fg_vulkan_bind_values(fg_vulkan_device *device, const fg_shader *shader);
