// What the Vulkan layer knows of each of a program's devices.
//
// The layer is part of the preloaded library, and so shares its frames, clock and stream. Labels
// and passes put timestamps into the program's command buffers, and a log beside them
// (recording.h). Each submit replays those logs into a part of the frame (queue.h), and a present
// ends it (frames.h). diagnosis.h has what a run with draws or experiments adds.
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "base/stopwatch.h"
#include "profiler/recorder.h"
#include "timers/vulkan_api.h"
#include "vulkan_calls.h"

#include <vulkan/vk_layer.h> // after the others, which leave the prototypes out

typedef struct fg_vk_call {
  const char *name;
  PFN_vkVoidFunction hook; // NULL if it has none
  size_t offset;           // in fg_vk_calls
  uint32_t groups;         // a bit for each counter that its time adds to
  bool is_for_diagnosis;   // so it is hooked only in a run that diagnosis.h is for
} fg_vk_call;

extern const fg_vk_call fg_vk_call_table[FG_VK_CALL_COUNT];

typedef struct fg_vk_instance {
  void *_Atomic key; // NULL if the entry is free
  VkInstance handle;
  PFN_vkGetInstanceProcAddr get_proc; // the next layer's
  PFN_vkDestroyInstance destroy;
  PFN_vkDestroySurfaceKHR destroy_surface;
  PFN_vkVoidFunction create_xcb_surface, create_xlib_surface;
  bool is_left_alone;
  uint32_t version;
  bool has_properties2; // the extension
} fg_vk_instance;

enum { FG_VK_MAX_QUEUES = 64 };

typedef enum fg_vk_query_kind {
  FG_VK_TIMESTAMPS,
  FG_VK_STATISTICS,
  FG_VK_QUERY_KINDS,
} fg_vk_query_kind;

typedef struct fg_vk_queue fg_vk_queue;
typedef struct fg_vk_objects fg_vk_objects;

typedef struct fg_vk_device {
  fg_vk_calls next; // the next layer's, or the driver's
  const fg_vk_instance *instance;
  fg_vulkan_queue handles;
  PFN_vkSetDeviceLoaderData set_loader_data;
  fg_vulkan_names names;
  VkPhysicalDeviceMemoryProperties memory;
  PFN_vkGetPhysicalDeviceMemoryProperties2 get_budgets; // NULL if there are none to be had
  double tick_ns;
  fg_boundary_mode mode;
  const char *why_untimed; // if the mode is FG_BOUNDARY_NONE
  bool drops_labels;
  const char *pipeline_text;    // see pipeline_text.h
  bool has_statistics;          // the feature, in a run that wants draws
  VkEvent passed;               // for serial boundaries inside render passes
  atomic_bool has_worked;       // since its last delimiter
  atomic_bool owes_frame_end;   // a linked engine has submitted the end of its frame
  atomic_bool has_unsent_frame; // and has begun the next with no present between
  atomic_int swapchain_count;
  atomic_int unsignalled_semaphores; // see timelines.h

  // The program's queues, in the order in which it asked for them. The main one is first.
  struct {
    uint32_t family, index;
    fg_vk_queue *_Atomic state; // NULL until the program gets its handle
  } queues[FG_VK_MAX_QUEUES];
  size_t queue_count;

  pthread_mutex_t lock; // of the next two, and of timelines
  FG_ARRAY(VkQueryPool) spare_pools[FG_VK_QUERY_KINDS];
  FG_ARRAY(VkQueryPool) all_pools;
  fg_vk_objects *objects;
} fg_vk_device;

// Every dispatchable handle starts with a pointer that is the same for a device and all its
// children.
static inline void *fg_vk_key_of(const void *handle) {
  return *(void *const *)handle;
}

// For an instance or a physical device. NULL if the layer had no room for it.
const fg_vk_instance *fg_vk_instance_of(const void *handle);
// For a device, a queue or a command buffer.
fg_vk_device *fg_vk_device_of(const void *handle);
// Visits each device that is measured, while none can be destroyed.
void fg_vk_each_device(void (*visit)(fg_vk_device *device, void *argument), void *argument);

VkResult VKAPI_CALL fg_vkCreateDevice(VkPhysicalDevice physical_device,
                                      const VkDeviceCreateInfo *info,
                                      const VkAllocationCallbacks *allocator, VkDevice *handle);

VkQueueFamilyProperties fg_vk_family(const fg_vk_device *device, uint32_t family);
// NULL if that family's command buffers can have timestamps.
const char *fg_vk_why_untimed(const fg_vk_device *device, uint32_t family);

// The layer's hook for a device's call, or NULL.
PFN_vkVoidFunction fg_vk_find_hook(const char *name);

// The first structure of that type in a chain, or NULL.
static inline void *fg_vk_find_in_chain(const void *next, VkStructureType type) {
  for (const VkBaseInStructure *each = next; each; each = each->pNext)
    if (each->sType == type) return (void *)each;
  return NULL;
}

static inline bool fg_vk_is_dynamic(const VkGraphicsPipelineCreateInfo *info,
                                    VkDynamicState state) {
  for (uint32_t i = 0; info->pDynamicState && i < info->pDynamicState->dynamicStateCount; i++)
    if (info->pDynamicState->pDynamicStates[i] == state) return true;
  return false;
}

// A cheap clock for the many readings while commands are recorded, and the length of its count.
extern fg_stopwatch fg_vk_stopwatch;

static inline uint64_t fg_vk_now(void) {
  return fg_vk_stopwatch.has_counter ? FG_READ_COUNTER() : fg_now();
}

static inline double fg_vk_nanoseconds_per_count(void) {
  fg_stopwatch copy = fg_vk_stopwatch;
  return fg_stopwatch_scale(&copy);
}
