#include "timers/vulkan_timer.h"

#include <stdlib.h>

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
  X(vkCmdWaitEvents)       \
  X(vkGetEventStatus)

// A query keeps its old value until its reset has executed, and the frame's fence is the caller's.
// So each frame ends by setting an event, and its queries are not touched before that shows.
typedef struct query_batch {
  VkQueryPool pool;
  VkEvent finished;
  uint32_t size;
  bool is_open;              // its frame is being recorded
  uint32_t dirty;            // how many of the first queries may be in need of a reset
  struct query_batch *later; // the one that ended next
} query_batch;

typedef struct vulkan_timer {
  DEVICE_CALLS(FG_VK_MEMBER)
  VkDevice device;
  fg_vulkan_recording *recording;
  VkEvent passed; // for serial boundaries: set at the start of each frame, and never reset
  uint32_t most_stamps;
  double period;
  query_batch *last_ended;
} vulkan_timer;

static void free_batch(void *self, void *batch) {
  vulkan_timer *vk = self;
  query_batch *queries = batch;
  if (vk->last_ended == queries) vk->last_ended = NULL;
  vk->vkDestroyEvent(vk->device, queries->finished, NULL);
  vk->vkDestroyQueryPool(vk->device, queries->pool, NULL);
  free(queries);
}

static bool make_pool(const vulkan_timer *vk, query_batch *queries, uint32_t size) {
  VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                .queryCount = size};
  VkQueryPool pool;
  if (vk->vkCreateQueryPool(vk->device, &info, NULL, &pool) != VK_SUCCESS) return false;
  if (queries->pool) {
    vk->recording->submit_and_wait(vk->recording); // its last frame may not be known to be done
    vk->vkDestroyQueryPool(vk->device, queries->pool, NULL);
  }
  queries->pool = pool;
  queries->size = queries->dirty = size;
  return true;
}

static bool reserve(void *self, void **batch, size_t count) {
  const vulkan_timer *vk = self;
  uint32_t size = vk->most_stamps == FG_VULKAN_ANY_STAMPS ? (uint32_t)count : vk->most_stamps;
  query_batch *queries = *batch;
  if (queries) return size <= queries->size || (!queries->is_open && make_pool(vk, queries, size));
  queries = calloc(1, sizeof *queries);
  if (!queries) return false;
  VkEventCreateInfo event = {.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO};
  if (make_pool(vk, queries, size) &&
      vk->vkCreateEvent(vk->device, &event, NULL, &queries->finished) == VK_SUCCESS) {
    *batch = queries;
    return true;
  }
  vk->vkDestroyQueryPool(vk->device, queries->pool, NULL);
  free(queries);
  return false;
}

static void begin_batch(void *self, void *batch) {
  const vulkan_timer *vk = self;
  query_batch *queries = batch;
  vk->vkResetEvent(vk->device, queries->finished);
  vk->vkCmdResetQueryPool(vk->recording->commands, queries->pool, 0, queries->dirty);
  queries->dirty = queries->size; // until this reset is known to have executed
  queries->is_open = true;
}

// At the bottom of the pipe on both sides, so that a section starts where earlier work has ended.
static void stamp(void *self, void *batch, size_t index) {
  const vulkan_timer *vk = self;
  const query_batch *queries = batch;
  vk->vkCmdWriteTimestamp(vk->recording->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                          queries->pool, (uint32_t)index);
}

// An engine does not say whether it is inside a render pass, where a barrier is not allowed. A wait
// for an event is allowed everywhere, and a driver that puts work off must do it first. The event
// is set already, so the wait is short. The timer check tells whether that is enough.
static void stamp_serial(void *self, void *batch, size_t index) {
  const vulkan_timer *vk = self;
  const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  VkCommandBuffer commands = vk->recording->commands;
  // A frame's first stamp is outside any pass.
  if (index == 0) vk->vkCmdSetEvent(commands, vk->passed, all);
  stamp(self, batch, index);
  vk->vkCmdWaitEvents(commands, 1, &vk->passed, all, all, 0, NULL, 0, NULL, 0, NULL);
}

static void drain(void *self) {
  const vulkan_timer *vk = self;
  vk->recording->barrier(vk->recording);
}

// The stamp comes first: after the barrier, lavapipe would put it off until the next work is done.
static void stamp_between_passes(void *self, void *batch, size_t index) {
  const vulkan_timer *vk = self;
  vk->recording->end_pass(vk->recording);
  stamp(self, batch, index);
  drain(self);
}

static void wait_idle(void *self) {
  const vulkan_timer *vk = self;
  vk->recording->submit_and_wait(vk->recording);
}

static void end_batch(void *self, void *batch) {
  vulkan_timer *vk = self;
  query_batch *queries = batch;
  if (vk->recording->commands)
    vk->vkCmdSetEvent(vk->recording->commands, queries->finished,
                      VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT);
  if (vk->last_ended) vk->last_ended->later = queries;
  queries->is_open = false;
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

static void destroy(void *self) {
  vulkan_timer *vk = self;
  vk->vkDestroyEvent(vk->device, vk->passed, NULL);
  free(vk);
}

static bool read_valid_bits(const fg_vulkan_queue *queue, unsigned *bits, fg_error *error) {
  VkQueueFamilyProperties family;
  if (!fg_vulkan_read_family(queue, &family, error)) return false;
  if (!(family.queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT)))
    return fg_fail(error, FG_UNAVAILABLE, "queue family %u has neither graphics nor compute",
                   queue->family);
  *bits = family.timestampValidBits;
  if (*bits == 0)
    return fg_fail(error, FG_UNAVAILABLE, "queue family %u has no timestamps", queue->family);
  return true;
}

bool fg_vulkan_timer_create(fg_timer *timer, const fg_vulkan_queue *queue,
                            fg_vulkan_recording *recording, uint32_t most_stamps, fg_error *error) {
  vulkan_timer loaded = {
      .device = queue->device, .recording = recording, .most_stamps = most_stamps};
#define ENTRY(name) FG_SYMBOL_ENTRY(loaded, name)
  const fg_symbol calls[] = {DEVICE_CALLS(ENTRY)};
  unsigned bits = 0;
  if (!read_valid_bits(queue, &bits, error) ||
      !fg_vulkan_load_calls(queue, calls, FG_COUNT(calls), error))
    return false;
  VkPhysicalDeviceProperties properties;
  FG_VK_INSTANCE_CALL(queue, vkGetPhysicalDeviceProperties)(queue->physical_device, &properties);
  loaded.period = properties.limits.timestampPeriod;

  vulkan_timer *vk = malloc(sizeof *vk);
  if (!vk) return fg_fail_memory(error);
  *vk = loaded;
  VkEventCreateInfo event = {.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO};
  VkResult result = vk->vkCreateEvent(vk->device, &event, NULL, &vk->passed);
  if (!fg_vulkan_succeeded(result, "vkCreateEvent", error)) {
    free(vk);
    return false;
  }
  *timer = (fg_timer){
      .self = vk,
      .valid_bits = bits,
      .reserve = reserve,
      .free_batch = free_batch,
      .begin_batch = begin_batch,
      .stamp = stamp,
      .stamp_serial = recording->barrier ? stamp_between_passes : stamp_serial,
      .drain = recording->barrier ? drain : NULL,
      .end_batch = end_batch,
      .read = read_batch,
      .wait_idle = recording->submit_and_wait ? wait_idle : NULL,
      .destroy = destroy,
  };
  return true;
}
