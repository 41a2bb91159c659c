// A Vulkan device as the backend's files share it.
//
// One command buffer is always recording. Every image stays in the general layout, and row 0 is
// OpenGL's bottom row: the viewport is not flipped, and the front face is reversed instead.
#pragma once

#include "gfx/backend.h"
#include "gfx/vulkan/calls.h"
#include "gfx/vulkan/memory.h"
#include "gfx/vulkan/pass.h"
#include "gfx/vulkan/pipeline.h"
#include "gfx/vulkan/queue.h"
#include "gfx/vulkan/scratch.h"
#include "timers/vulkan_timer.h"

// What the device has enabled.
typedef struct fg_vulkan_features {
  VkPhysicalDeviceFeatures v10;
  VkPhysicalDeviceVulkan11Features v11;
  VkPhysicalDeviceVulkan12Features v12;
  VkPhysicalDeviceVulkan13Features v13;
  bool bresenham_lines, memory_budget;
} fg_vulkan_features;

// What the command buffer has bound. Zero is unknown.
typedef struct fg_vulkan_bound {
  const fg_vulkan_program *program; // of the last draw or dispatch, with its set and its constants
  fg_vulkan_pipeline_key key;       // of its pipeline
  const fg_layout *vertices;
  const fg_draw_command *last_draw; // until its pass ends or another is chosen; it writes nothing
  bool has_state;                   // the rest is known
  fg_draw_state state;
  fg_rect viewport;
} fg_vulkan_bound;

struct fg_vulkan_device {
  fg_device base;
  fg_vulkan_calls vk;  // for a scene's work: the meter times these
  fg_vulkan_calls raw; // for the runner's own calls, which count in no metric
  fg_vulkan_queue handles;
  fg_vulkan_recording recording; // its `commands` is where all work goes

  fg_vulkan_names names;
  VkPhysicalDeviceLimits limits;
  VkPhysicalDeviceMemoryProperties memory_types;
  fg_vulkan_features features;
  VkFormat formats[FG_FORMAT_COUNT];
  VkFormatFeatureFlags format_features[FG_FORMAT_COUNT];
  VkSampler samplers[2][3][2]; // by whether it is linear, its wrap, and whether it compares

  fg_vulkan_blocks blocks;
  fg_vulkan_chunks chunks;
  fg_vulkan_submissions submissions;
  struct fg_vulkan_swapchain *swapchain; // NULL without a window
  fg_vulkan_pass pass;
  fg_vulkan_bound bound;
  uint64_t span;           // of work between two barriers, counted from 1
  bool span_has_work;      // it has used a resource
  uint64_t set_generation; // descriptor sets and uniforms in scratch memory last while this does
  VkQueryPool statistics;  // or null, until shader runs are first counted
  bool is_counting;        // its query is active
  bool in_frame;
  fg_loads loads;   // the timer check's, while it runs
  fg_error problem; // the first since the last check
};

// Bytes of a buffer, or layers of a texture, with those of each level after the last one's.
typedef struct fg_vulkan_range {
  uint32_t first, end;
} fg_vulkan_range;
#define FG_VULKAN_WHOLE ((fg_vulkan_range){0, UINT32_MAX})

typedef struct fg_vulkan_use {
  uint64_t span;
  fg_vulkan_range range; // covers all uses in that span
} fg_vulkan_use;

// An image's view. `layer` is FG_ALL_LAYERS for a shader's, which has the texture's own kind.
typedef struct fg_vulkan_view {
  int level, layer;
  VkImageView handle;
} fg_vulkan_view;
enum { FG_ALL_LAYERS = -1 };

typedef struct fg_vulkan_image {
  VkImage handle;
  fg_vulkan_allocation memory;
  FG_ARRAY(fg_vulkan_view) views;
} fg_vulkan_image;

// A resource's `backend_data`.
typedef struct fg_vulkan_object {
  bool is_made; // commands pass over a resource that could not be made
  fg_vulkan_use written, read;
  union {
    struct {
      VkImageView attachments[FG_MAX_ATTACHMENTS]; // its textures own these
      fg_vulkan_image *multisampled;               // one for each attachment, or NULL
    } target;
    struct {
      VkBuffer handle;
      fg_vulkan_allocation memory;
    } buffer;
    fg_vulkan_image image;
    fg_vulkan_program *program;
  };
} fg_vulkan_object;

static inline fg_vulkan_object *fg_vulkan_object_of(const fg_resource *resource) {
  return resource->backend_data;
}

// Each of these returns false, and leaves the device's next check to say why.
bool fg_vulkan_note_failure(fg_vulkan_device *device, VkResult result, const char *what);
bool fg_vulkan_note_no_memory(fg_vulkan_device *device);
#define FG_VULKAN_REFUSE(device, status_, ...) \
  ((device)->problem.status == FG_OK && fg_fail(&(device)->problem, status_, __VA_ARGS__))

static inline bool fg_vulkan_ok(fg_vulkan_device *device, VkResult result, const char *what) {
  return result >= VK_SUCCESS || fg_vulkan_note_failure(device, result, what);
}

// A call on the device for a scene, and whether it succeeded.
#define FG_VULKAN_TRY(device, name, ...) \
  fg_vulkan_ok(device, (device)->vk.name((device)->handles.device, __VA_ARGS__), #name)
// The same for the runner.
#define FG_VULKAN_TRY_RAW(device, name, ...) \
  fg_vulkan_ok(device, (device)->raw.name((device)->handles.device, __VA_ARGS__), #name)

// open.c: makes the instance and the device, loads `raw`, and describes the device.
bool fg_vulkan_open(fg_vulkan_device *device, const fg_device_request *request, fg_error *error);

// The table's entries that are not in device.c. gfx/backend.h says what each does.
bool fg_vulkan_compile_shader(fg_device *base, const fg_shader_desc *desc,
                              fg_reflection *reflection);
bool fg_vulkan_replay(fg_device *base, const fg_replay *replay);
void fg_vulkan_read(fg_device *base, fg_resource *resource, int level, void *data);
void fg_vulkan_destroy_resource(fg_device *base, fg_resource *resource);
void fg_vulkan_present(fg_device *base, const fg_target *from, const fg_target *to, fg_rect area);
bool fg_vulkan_read_adapter_uuid(const fg_device *base, uint8_t uuid[FG_UUID_SIZE]);
bool fg_vulkan_read_adapter_memory(const fg_device *base, fg_device_memory *memory);
size_t fg_vulkan_read_own_heaps(const fg_device *base, fg_stream_heap heaps[FG_MAX_HEAPS]);
