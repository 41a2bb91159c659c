// The public profiler for a Vulkan queue, and memory figures from VK_EXT_memory_budget.
#include "timers/vulkan_timer.h"

#include <stdlib.h>
#include <string.h>

#include "framegate/vulkan.h"
#include "library/library.h"
#include "profiler/sender.h"
#include "timers/vulkan_check.h"

enum { DEFAULT_MAX_SECTIONS = 1024 };

typedef struct vulkan_queue {
  fg_vulkan_recording recording; // of the open frame
  bool fresh;                    // its command buffer was named since the last frame began
  const fg_handover *handover;
  VkPhysicalDevice physical_device;
  PFN_vkGetPhysicalDeviceMemoryProperties2 get_memory; // NULL without the extension
} vulkan_queue;

// The last frame's command buffer may have been submitted or freed, so it is never used again.
static bool before_frame(void *self, fg_error *error) {
  vulkan_queue *queue = self;
  if (!queue->fresh) queue->recording.commands = VK_NULL_HANDLE;
  queue->fresh = false;
  if (queue->recording.commands) return true;
  return fg_fail(error, FG_INVALID, "each frame needs a call of fg_vulkan_set_commands first");
}

static void after_frame(void *self) {
  vulkan_queue *queue = self;
  queue->recording.commands = VK_NULL_HANDLE;
}

static bool read_heaps(void *self, fg_heaps *heaps, fg_error *error) {
  const vulkan_queue *queue = self;
  if (!queue->get_memory)
    return fg_fail(error, FG_UNAVAILABLE, "the driver lacks VK_EXT_memory_budget");
  heaps->count = fg_vulkan_read_heaps(queue->physical_device, queue->get_memory, heaps->items);
  return true;
}

static void before_handover(void *self) {
  const vulkan_queue *queue = self;
  queue->handover->select(queue, queue->recording.commands);
}

static const fg_api VULKAN = {
    .name = "vulkan",
    .idle_at_destroy = true,
    .before_frame = before_frame,
    .after_frame = after_frame,
    .before_handover = before_handover,
    .read_heaps = read_heaps,
    .destroy = free,
};

static void describe(const fg_vulkan_queue *handles, fg_profiler_setup *setup) {
  fg_vulkan_names names = fg_vulkan_name_device(handles);
  snprintf(setup->renderer, sizeof setup->renderer, "%s", names.renderer);
  snprintf(setup->vendor, sizeof setup->vendor, "%s", names.vendor);
  snprintf(setup->version, sizeof setup->version, "%s", names.version);
  PFN_vkGetPhysicalDeviceProperties2 get =
      FG_VK_INSTANCE_CALL(handles, vkGetPhysicalDeviceProperties2KHR);
  if (!get) get = FG_VK_INSTANCE_CALL(handles, vkGetPhysicalDeviceProperties2);
  setup->has_uuid = fg_vulkan_read_uuid(handles, get, setup->uuid);
}

// The layer's, if it is there and takes the device's frames.
static const fg_handover *find_handover(const fg_vulkan_queue *handles) {
  fg_handover_entry entry;
  fg_error error;
  if (!getenv("FRAMEGATE_LAYER") ||
      !fg_vulkan_load_calls(handles, &(fg_symbol){FG_VULKAN_HANDOVER_CALL, &entry}, 1, &error))
    return NULL;
  return entry()->adopt() ? entry() : NULL;
}

// The runner's verdict comes first: it is the same for both sides of a comparison, and costs
// nothing after the first start.
static bool choose_mode(fg_vulkan_timer wanted, const fg_vulkan_queue *handles,
                        fg_profiler_setup *setup, fg_error *error) {
  setup->mode = wanted == FG_VULKAN_TIMER_SERIAL ? FG_BOUNDARY_SERIAL : FG_BOUNDARY_ASYNC;
  if (fg_ask_for_mode(setup->renderer, setup->version, &setup->mode)) return true;
  if (wanted != FG_VULKAN_TIMER_AUTO || !handles->queue) return true;
  fg_timer_check check;
  if (!fg_vulkan_check_timer(handles, &check, error)) return false;
  fg_library_take_verdict(setup, &check);
  return true;
}

static void find_memory_query(const fg_vulkan_queue *handles, vulkan_queue *queue) {
  queue->physical_device = handles->physical_device;
  if (!fg_vulkan_has_memory_budget(handles)) return;
  queue->get_memory = FG_VK_INSTANCE_CALL(handles, vkGetPhysicalDeviceMemoryProperties2KHR);
  if (!queue->get_memory)
    queue->get_memory = FG_VK_INSTANCE_CALL(handles, vkGetPhysicalDeviceMemoryProperties2);
}

static bool make_setup(const fg_vulkan_desc *desc, fg_profiler_setup *setup, fg_error *error) {
  if (!desc->get_proc || !desc->instance || !desc->physical_device || !desc->device)
    return fg_fail(error, FG_INVALID, "get_proc, instance, physical_device and device are needed");
  if (desc->max_sections > FG_MAX_ENTRIES)
    return fg_fail(error, FG_TOO_LARGE, "max_sections is %u, over the limit of %d",
                   desc->max_sections, FG_MAX_ENTRIES);
  if ((unsigned)desc->timer > FG_VULKAN_TIMER_SERIAL)
    return fg_fail(error, FG_INVALID, "timer is %d, which is no fg_vulkan_timer", (int)desc->timer);
  vulkan_queue *queue = calloc(1, sizeof *queue);
  if (!queue) return fg_fail_memory(error);
  *setup = (fg_profiler_setup){
      .api = &VULKAN,
      .self = queue,
      .max_entries = desc->max_sections ? desc->max_sections : DEFAULT_MAX_SECTIONS,
  };
  fg_vulkan_queue handles = {desc->get_proc, desc->instance,     desc->physical_device,
                             desc->device,   desc->queue_family, desc->queue};
  if (!fg_vulkan_timer_create(&setup->timer, &handles, &queue->recording,
                              2 * setup->max_entries + 2, error)) {
    free(queue);
    return false;
  }
  describe(&handles, setup);
  find_memory_query(&handles, queue);
  setup->handover = queue->handover = find_handover(&handles);
  if (choose_mode(desc->timer, &handles, setup, error)) return true;
  setup->timer.destroy(setup->timer.self);
  free(queue);
  return false;
}

fg_profiler *fg_vulkan_create(const fg_vulkan_desc *desc) {
  fg_profiler_setup setup;
  fg_error error;
  if (FG_CHECK_DESC(desc, &error) && make_setup(desc, &setup, &error))
    return fg_library_create(&setup, __func__);
  fg_library_fail(__func__, error.message);
  return NULL;
}

bool fg_vulkan_set_commands(fg_profiler *profiler, VkCommandBuffer commands) {
  vulkan_queue *queue = fg_library_self(profiler, &VULKAN, __func__);
  if (!queue) return false;
  if (!commands) return fg_library_misuse(profiler, __func__, "the command buffer is NULL");
  queue->recording.commands = commands;
  queue->fresh = true;
  return true;
}
