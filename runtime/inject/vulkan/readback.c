#include "inject/vulkan/readback.h"

#include <stdlib.h>
#include <string.h>

#include "inject/vulkan/commands.h"

bool fg_vk_make_host_buffer(const fg_vk_device *device, VkDeviceSize size, VkBuffer *buffer,
                            VkDeviceMemory *memory, void **mapped) {
  const fg_vk_calls *vk = &device->next;
  VkDevice handle = device->handles.device;
  VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                             .size = size,
                             .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  *memory = VK_NULL_HANDLE;
  *buffer = VK_NULL_HANDLE;
  if (vk->vkCreateBuffer(handle, &info, NULL, buffer) != VK_SUCCESS) return false;
  VkMemoryRequirements needs;
  vk->vkGetBufferMemoryRequirements(handle, *buffer, &needs);
  const VkMemoryPropertyFlags wanted =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  VkMemoryAllocateInfo block = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                .allocationSize = needs.size};
  // Vulkan promises such a type for every buffer.
  while (block.memoryTypeIndex + 1 < device->memory.memoryTypeCount &&
         !(needs.memoryTypeBits >> block.memoryTypeIndex & 1 &&
           (device->memory.memoryTypes[block.memoryTypeIndex].propertyFlags & wanted) == wanted))
    block.memoryTypeIndex++;
  return vk->vkAllocateMemory(handle, &block, NULL, memory) == VK_SUCCESS &&
         vk->vkBindBufferMemory(handle, *buffer, *memory, 0) == VK_SUCCESS &&
         vk->vkMapMemory(handle, *memory, 0, VK_WHOLE_SIZE, 0, mapped) == VK_SUCCESS;
}

VkCommandBuffer fg_vk_allocate_commands(const fg_vk_device *device, VkCommandPool pool) {
  VkCommandBufferAllocateInfo one = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                     .commandPool = pool,
                                     .commandBufferCount = 1};
  VkCommandBuffer commands;
  if (device->next.vkAllocateCommandBuffers(device->handles.device, &one, &commands) != VK_SUCCESS)
    return NULL;
  // The loader does this for the program's, and later layers find their state by it.
  device->set_loader_data(device->handles.device, commands);
  return commands;
}

void fg_vk_end_transfers(const fg_vk_device *device, VkCommandBuffer commands) {
  VkMemoryBarrier to_host = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                             .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                             .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
  device->next.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                                    VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0, NULL, 0, NULL);
}

static void free_results(const fg_vk_device *device, fg_vk_readback *readback) {
  device->next.vkDestroyBuffer(device->handles.device, readback->buffer, NULL);
  device->next.vkFreeMemory(device->handles.device, readback->memory, NULL);
}

// Its command buffers go with their pool, and its queries with the device.
static void free_batch(void *self, void *batch) {
  const fg_vk_timer *timer = self;
  fg_vk_readback *readback = batch;
  free_results(timer->device, readback);
  timer->device->next.vkDestroyFence(timer->device->handles.device, readback->fence, NULL);
  free(readback->stamps.items);
  free(readback->points.items);
  fg_vk_free_draw_list(&readback->timed);
  free(readback);
}

static bool reserve(void *self, void **batch, size_t count) {
  (void)count;
  const fg_vk_timer *timer = self;
  if (*batch) return true;
  fg_vk_readback *made = calloc(1, sizeof *made);
  if (!made) return false;
  fg_vk_device *device = timer->device;
  VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  made->before = fg_vk_allocate_commands(device, timer->pool);
  made->after = fg_vk_allocate_commands(device, timer->pool);
  made->last_stamp = fg_vk_take_query_pool(device, FG_VK_TIMESTAMPS);
  if (made->before && made->after && made->last_stamp &&
      device->next.vkCreateFence(device->handles.device, &fence, NULL, &made->fence) ==
          VK_SUCCESS) {
    *batch = made;
    return true;
  }
  free(made);
  return false;
}

// Lists the log's timestamps, and the last one. Clears `is_recorded` unless they are as before.
static bool list_stamps(fg_vk_readback *readback, const fg_vk_log *log) {
  if (!FG_RESERVE(readback->stamps, log->events.count + 1)) return false;
  size_t count = 0;
  for (size_t i = 0; i <= log->events.count; i++) {
    if (i < log->events.count && log->events.items[i].kind != FG_VK_STAMP) continue;
    fg_vk_stamp stamp = {readback->last_stamp, 0, 1};
    if (i < log->events.count) stamp = log->events.items[i].stamp;
    fg_vk_stamp *listed = &readback->stamps.items[count++];
    if (count > readback->stamps.count || listed->pool != stamp.pool ||
        listed->query != stamp.query || listed->width != stamp.width)
      readback->is_recorded = false;
    *listed = stamp;
  }
  if (count != readback->stamps.count || log->waits_for_event != readback->sets_event)
    readback->is_recorded = false;
  readback->stamps.count = count;
  readback->sets_event = log->waits_for_event;
  return true;
}

static size_t offset_of_statistics(const fg_vk_readback *readback, size_t at) {
  return readback->stamps.count * sizeof(uint64_t) + at * sizeof(fg_vk_statistics);
}

static bool make_room(const fg_vk_device *device, fg_vk_readback *readback) {
  size_t needed = offset_of_statistics(readback, readback->timed.statistics_count);
  if (needed <= readback->room) return true;
  free_results(device, readback);
  size_t room = 2 * needed;
  void *mapped = NULL;
  bool made = fg_vk_make_host_buffer(device, room, &readback->buffer, &readback->memory, &mapped);
  readback->ticks = mapped;
  readback->room = made ? room : 0;
  return made;
}

// How many timestamps from `first` on are single queries in a row, and so take one command.
static uint32_t run_length(const fg_vk_readback *readback, size_t first) {
  const fg_vk_stamp *stamps = &readback->stamps.items[first];
  uint32_t length = 1;
  while (first + length < readback->stamps.count && stamps[length].width == 1 &&
         stamps[0].width == 1 && stamps[length].pool == stamps[0].pool &&
         stamps[length].query == stamps[0].query + length)
    length++;
  return length;
}

static void record_statistics(const fg_vk_calls *vk, const fg_vk_readback *readback) {
  for (size_t i = 0; i < readback->timed.draws.count; i++) {
    const fg_vk_submitted_draw *listed = &readback->timed.draws.items[i];
    fg_vk_stamp query = listed->draw.query;
    if (!query.width) continue;
    vk->vkCmdResetQueryPool(readback->before, query.pool, query.query, query.width);
    vk->vkCmdCopyQueryPoolResults(
        readback->after, query.pool, query.query, query.width, readback->buffer,
        offset_of_statistics(readback, listed->statistics_at), sizeof(fg_vk_statistics),
        VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
  }
}

static bool record(const fg_vk_device *device, const fg_vk_readback *readback) {
  const fg_vk_calls *vk = &device->next;
  const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  VkCommandBuffer before = readback->before, after = readback->after;
  if (vk->vkBeginCommandBuffer(before, &begin) != VK_SUCCESS ||
      vk->vkBeginCommandBuffer(after, &begin) != VK_SUCCESS)
    return false;
  if (readback->sets_event) vk->vkCmdSetEvent(before, device->passed, all);
  vk->vkCmdWriteTimestamp(after, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, readback->last_stamp, 0);
  // Some drivers copy a timestamp before it is written, even when they are told to wait.
  vk->vkCmdPipelineBarrier(after, all, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 0,
                           NULL);
  for (size_t at = 0; at < readback->stamps.count;) {
    const fg_vk_stamp *stamp = &readback->stamps.items[at];
    uint32_t length = run_length(readback, at);
    vk->vkCmdResetQueryPool(before, stamp->pool, stamp->query, length * stamp->width);
    vk->vkCmdCopyQueryPoolResults(after, stamp->pool, stamp->query, length, readback->buffer,
                                  at * sizeof(uint64_t), sizeof(uint64_t),
                                  VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    at += length;
  }
  record_statistics(vk, readback);
  fg_vk_end_transfers(device, after);
  VkResult ended = vk->vkEndCommandBuffer(before);
  return vk->vkEndCommandBuffer(after) == VK_SUCCESS && ended == VK_SUCCESS;
}

bool fg_vk_timer_prepare(fg_vk_timer *timer, const fg_vk_log *log) {
  fg_vk_readback *readback = timer->begun;
  if (!list_stamps(readback, log)) return false;
  bool has_statistics = readback->timed.statistics_count > 0;
  if (has_statistics || readback->has_statistics) readback->is_recorded = false;
  readback->has_statistics = has_statistics;
  if (!readback->is_recorded)
    readback->is_recorded = make_room(timer->device, readback) && record(timer->device, readback);
  // With multiview, lavapipe writes nothing for the queries of the views after the first.
  if (has_statistics && readback->is_recorded)
    memset(readback->ticks + readback->stamps.count, 0,
           readback->timed.statistics_count * sizeof(fg_vk_statistics));
  return readback->is_recorded;
}

void fg_vk_timer_send_draws(const fg_vk_timer *timer, uint32_t frame) {
  const fg_vk_readback *read = timer->read;
  fg_vk_send_draws(&read->timed, frame, &timer->table, timer->device->tick_ns,
                   read->points.items[0].is_untimed ? NULL : read->ticks,
                   (const fg_vk_statistics *)(read->ticks + read->stamps.count));
}

VkFence fg_vk_timer_fence(const fg_vk_timer *timer, fg_vk_readback *readback) {
  const fg_vk_device *device = timer->device;
  if (readback->is_fence_used)
    device->next.vkResetFences(device->handles.device, 1, &readback->fence);
  readback->is_fence_used = true;
  return readback->fence;
}

static void begin_batch(void *self, void *batch) {
  fg_vk_timer *timer = self;
  timer->begun = batch;
  timer->begun->last_of_submit = NULL;
}

static void end_batch(void *self, void *batch) {
  (void)self, (void)batch;
}

static void stamp(void *self, void *batch, size_t index) {
  (void)self, (void)batch, (void)index; // `points` says which of the recorded ones it is
}

static fg_timer_status read_batch(void *self, void *batch, size_t count, uint64_t *ticks,
                                  double *nanoseconds_per_tick) {
  fg_vk_timer *timer = self;
  const fg_vk_device *device = timer->device;
  fg_vk_readback *readback = timer->read = batch;
  if (!readback->last_of_submit) return FG_TIMER_UNDELIVERED;
  VkResult status =
      device->next.vkGetFenceStatus(device->handles.device, readback->last_of_submit->fence);
  if (status != VK_SUCCESS) return status == VK_NOT_READY ? FG_TIMER_PENDING : FG_TIMER_LOST;
  for (size_t i = 0; i < count; i++)
    ticks[i] = readback->ticks[readback->points.items[i].stamp];
  *nanoseconds_per_tick = device->tick_ns;
  return FG_TIMER_READY;
}

bool fg_vk_timer_init(fg_vk_timer *timer, fg_vk_device *device, uint32_t family) {
  *timer = (fg_vk_timer){.device = device};
  VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                  .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                  .queueFamilyIndex = family};
  if (device->next.vkCreateCommandPool(device->handles.device, &pool, NULL, &timer->pool) !=
          VK_SUCCESS ||
      device->mode == FG_BOUNDARY_NONE || fg_vk_why_untimed(device, family))
    return false;
  timer->table = (fg_timer){.self = timer,
                            .valid_bits = fg_vk_family(device, family).timestampValidBits,
                            .reserve = reserve,
                            .free_batch = free_batch,
                            .begin_batch = begin_batch,
                            .stamp = stamp,
                            .end_batch = end_batch,
                            .read = read_batch};
  return true;
}
