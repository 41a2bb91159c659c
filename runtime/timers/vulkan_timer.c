#include "timers/vulkan_timer.h"

#include <stdlib.h>

enum { MOST_FAMILIES = 64 };

#define DEVICE_CALLS(X)    \
  X(vkCreateQueryPool)     \
  X(vkDestroyQueryPool)    \
  X(vkCmdResetQueryPool)   \
  X(vkCmdWriteTimestamp)   \
  X(vkGetQueryPoolResults) \
  X(vkCreateEvent)         \
  X(vkDestroyEvent)        \
  X(vkResetEvent)          \
  X(vkCmdSetEvent)         \
  X(vkGetEventStatus)

// A query keeps its old value until its reset has executed, and the frame's fence is the caller's.
// So each frame ends by setting an event, and its queries are not touched before that shows.
typedef struct query_batch {
  VkQueryPool pool;
  VkEvent finished;
  uint32_t dirty;            // how many of the first queries may be in need of a reset
  struct query_batch *later; // the one that ended next
} query_batch;

typedef struct vulkan_timer {
#define MEMBER(name) PFN_##name name;
  DEVICE_CALLS(MEMBER)
  VkDevice device;
  const VkCommandBuffer *commands;
  uint32_t most_stamps;
  double period;
  query_batch *last_ended;
} vulkan_timer;

static void free_batch(void *self, void *batch) {
  const vulkan_timer *vk = self;
  query_batch *queries = batch;
  vk->vkDestroyEvent(vk->device, queries->finished, NULL);
  vk->vkDestroyQueryPool(vk->device, queries->pool, NULL);
  free(queries);
}

static bool reserve(void *self, void **batch, size_t count) {
  (void)count;
  const vulkan_timer *vk = self;
  if (*batch) return true;
  query_batch made = {.dirty = vk->most_stamps};
  VkQueryPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                .queryCount = vk->most_stamps};
  VkEventCreateInfo event = {.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO};
  if (vk->vkCreateQueryPool(vk->device, &pool, NULL, &made.pool) != VK_SUCCESS) return false;
  if (vk->vkCreateEvent(vk->device, &event, NULL, &made.finished) == VK_SUCCESS) {
    query_batch *queries = malloc(sizeof made);
    if (queries) {
      *queries = made;
      *batch = queries;
      return true;
    }
    vk->vkDestroyEvent(vk->device, made.finished, NULL);
  }
  vk->vkDestroyQueryPool(vk->device, made.pool, NULL);
  return false;
}

static void begin_batch(void *self, void *batch) {
  const vulkan_timer *vk = self;
  query_batch *queries = batch;
  vk->vkResetEvent(vk->device, queries->finished);
  vk->vkCmdResetQueryPool(*vk->commands, queries->pool, 0, queries->dirty);
  queries->dirty = vk->most_stamps; // until this reset is known to have executed
}

// At the bottom of the pipe on both sides, so that a section starts where earlier work has ended.
static void stamp(void *self, void *batch, size_t index) {
  const vulkan_timer *vk = self;
  const query_batch *queries = batch;
  vk->vkCmdWriteTimestamp(*vk->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, queries->pool,
                          (uint32_t)index);
}

static void end_batch(void *self, void *batch) {
  vulkan_timer *vk = self;
  query_batch *queries = batch;
  if (*vk->commands)
    vk->vkCmdSetEvent(*vk->commands, queries->finished, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT);
  if (vk->last_ended) vk->last_ended->later = queries;
  queries->later = NULL;
  vk->last_ended = queries;
}

// A queue runs in order, so if a later frame has finished and this one has not, it never will.
static bool is_overtaken(const vulkan_timer *vk, const query_batch *queries) {
  for (const query_batch *later = queries->later; later; later = later->later)
    if (vk->vkGetEventStatus(vk->device, later->finished) == VK_EVENT_SET) return true;
  return false;
}

static fg_timer_status read_batch(void *self, void *batch, size_t count, uint64_t *ticks,
                                  double *nanoseconds_per_tick) {
  const vulkan_timer *vk = self;
  query_batch *queries = batch;
  // Asked first: both frames may finish between the two questions.
  bool overtaken = is_overtaken(vk, queries);
  VkResult result = vk->vkGetEventStatus(vk->device, queries->finished);
  if (result == VK_EVENT_SET && count == 0) return FG_TIMER_READY;
  if (result == VK_EVENT_SET)
    result = vk->vkGetQueryPoolResults(vk->device, queries->pool, 0, (uint32_t)count,
                                       count * sizeof *ticks, ticks, sizeof *ticks,
                                       VK_QUERY_RESULT_64_BIT);
  if (result == VK_ERROR_DEVICE_LOST) return FG_TIMER_LOST;
  if (result != VK_SUCCESS) return overtaken ? FG_TIMER_UNDELIVERED : FG_TIMER_PENDING;
  queries->dirty = (uint32_t)count;
  *nanoseconds_per_tick = vk->period;
  return FG_TIMER_READY;
}

static bool load_calls(vulkan_timer *vk, PFN_vkGetDeviceProcAddr get_proc, fg_error *error) {
#define LOAD(name)                                    \
  vk->name = (PFN_##name)get_proc(vk->device, #name); \
  if (!vk->name) return fg_fail(error, FG_UNAVAILABLE, "the driver lacks %s", #name);
  DEVICE_CALLS(LOAD)
  return true;
}

static bool read_valid_bits(const fg_vulkan_queue *queue,
                            PFN_vkGetPhysicalDeviceQueueFamilyProperties get_families,
                            unsigned *bits, fg_error *error) {
  VkQueueFamilyProperties families[MOST_FAMILIES];
  uint32_t count = 0;
  get_families(queue->physical_device, &count, NULL);
  if (count > MOST_FAMILIES) count = MOST_FAMILIES;
  get_families(queue->physical_device, &count, families);
  if (queue->family >= count)
    return fg_fail(error, FG_INVALID, "queue_family is %u, but the device has only %u",
                   queue->family, count);
  if (!(families[queue->family].queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT)))
    return fg_fail(error, FG_UNAVAILABLE, "queue family %u has neither graphics nor compute",
                   queue->family);
  *bits = families[queue->family].timestampValidBits;
  if (*bits == 0)
    return fg_fail(error, FG_UNAVAILABLE, "queue family %u has no timestamps", queue->family);
  return true;
}

bool fg_vulkan_timer_create(fg_timer *timer, const fg_vulkan_queue *queue, uint32_t most_stamps,
                            fg_error *error) {
#define INSTANCE_CALL(name) PFN_##name name = (PFN_##name)queue->get_proc(queue->instance, #name)
  INSTANCE_CALL(vkGetDeviceProcAddr);
  INSTANCE_CALL(vkGetPhysicalDeviceProperties);
  INSTANCE_CALL(vkGetPhysicalDeviceQueueFamilyProperties);
  if (!vkGetDeviceProcAddr || !vkGetPhysicalDeviceProperties ||
      !vkGetPhysicalDeviceQueueFamilyProperties)
    return fg_fail(error, FG_INVALID, "get_proc does not give the functions of Vulkan 1.0");

  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(queue->physical_device, &properties);
  vulkan_timer loaded = {.device = queue->device,
                         .commands = queue->commands,
                         .most_stamps = most_stamps,
                         .period = properties.limits.timestampPeriod};
  unsigned bits = 0;
  if (!read_valid_bits(queue, vkGetPhysicalDeviceQueueFamilyProperties, &bits, error) ||
      !load_calls(&loaded, vkGetDeviceProcAddr, error))
    return false;

  vulkan_timer *vk = malloc(sizeof *vk);
  if (!vk) return fg_fail_memory(error);
  *vk = loaded;
  *timer = (fg_timer){
      .self = vk,
      .valid_bits = bits,
      .reserve = reserve,
      .free_batch = free_batch,
      .begin_batch = begin_batch,
      .stamp = stamp,
      .end_batch = end_batch,
      .read = read_batch,
      .destroy = free,
  };
  return true;
}
