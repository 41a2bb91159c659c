// What the layer keeps about a device's objects: enough to describe passes and to count memory. Any
// thread may call these. An object lasts as long as the program's handle to it.
#pragma once

#include "inject/allocations.h"
#include "inject/descriptions.h"
#include "inject/vulkan/sources.h"

// The code of a shader module, or of all a pipeline's stages.
typedef struct fg_vk_code {
  uint64_t hash;
  FG_ARRAY(char) uniforms; // their names, each with its end
} fg_vk_code;

typedef struct fg_vk_pipeline {
  _Atomic uint32_t description; // 0 until it is first bound
  bool is_compute;
  VkPrimitiveTopology topology; // VK_PRIMITIVE_TOPOLOGY_MAX_ENUM if it has none
  bool restarts, has_dynamic_topology, has_dynamic_restart;
} fg_vk_pipeline;

typedef struct fg_vk_swapchain {
  VkSurfaceKHR surface;
  VkFormat format;
  VkExtent2D size;
  VkPresentModeKHR mode;
  bool can_be_read;
} fg_vk_swapchain;

// The highest values that have been asked of a semaphore, and given or promised to it.
typedef struct fg_vk_timeline {
  uint64_t awaited, signalled;
} fg_vk_timeline;

typedef struct fg_vk_subpass {
  uint32_t view_mask, color_count;
  const fg_vk_bytes *text; // see pipeline_text.h
} fg_vk_subpass;

// How many of a pool's command buffers were begun in a frame.
typedef struct fg_vk_buffers_begun {
  int64_t frame;
  uint32_t count;
} fg_vk_buffers_begun;

typedef struct fg_vk_object {
  char label[FG_LABEL_SIZE];
  fg_vk_code code;                   // of a module or a pipeline
  FG_ARRAY(fg_vk_subpass) subpasses; // of a render pass
  struct fg_vk_variants *variants;   // of a pipeline, in a run with experiments
  FG_ARRAY(VkImage) images;          // of a swapchain
  const fg_vk_bytes *text;           // of a layout or a pipeline: see pipeline_text.h
  VkImage viewed;                    // by a view
  union {
    struct { // a command pool
      const char *why_untimed;
      fg_vk_buffers_begun begun;
    };
    const fg_vk_bytes *spirv;     // a module, in a run that needs it
    struct fg_pass_target target; // an image, a view, a render pass or a framebuffer
    struct {
      fg_vk_pipeline pipeline;
      fg_vk_stage_source stages[FG_SOURCE_STAGES]; // in a run that sends them
    };
    fg_vk_swapchain swapchain;
    fg_vk_timeline timeline;
    struct {
      fg_allocation allocation;
      uint32_t heap;
    } memory;
  };
} fg_vk_object;

bool fg_vk_init_objects(fg_vk_device *device);
void fg_vk_free_objects(fg_vk_device *device);

// A new one that is all zero. NULL if memory runs out.
fg_vk_object *fg_vk_add_object(fg_vk_device *device, VkObjectType type, uint64_t handle);
// NULL if there is none.
fg_vk_object *fg_vk_find_object(const fg_vk_device *device, VkObjectType type, uint64_t handle);
void fg_vk_forget_object(fg_vk_device *device, VkObjectType type, uint64_t handle);
#define FG_VK_FORGET(type, handle) \
  fg_vk_forget_object(device_state, VK_OBJECT_TYPE_##type, (uint64_t)(handle))

void fg_vk_name_object(fg_vk_device *device, const VkDebugUtilsObjectNameInfoEXT *info);

// The program's blocks of memory. It divides them among its resources without a call.
void fg_vk_add_memory(fg_vk_device *device, VkDeviceMemory memory,
                      const VkMemoryAllocateInfo *info);
void fg_vk_remove_memory(fg_vk_device *device, VkDeviceMemory memory);
