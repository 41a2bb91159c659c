// The hooks for submits. They add the layer's command buffers to the program's own batches, so that
// its semaphores and fences cover them, and follow with a fence of the layer's.
#include <string.h>

#include "inject/reporting.h"
#include "inject/vulkan/commands.h"
#include "inject/vulkan/frames.h"
#include "inject/vulkan/replay.h"
#include "inject/vulkan/timelines.h"

// The command buffers of a batch, in either version's array.
typedef struct buffer_list {
  const void *first;
  size_t stride;
  uint32_t count;
} buffer_list;

static VkCommandBuffer handle_at(buffer_list list, uint32_t at) {
  VkCommandBuffer handle;
  memcpy(&handle, (const char *)list.first + at * list.stride, sizeof(VkCommandBuffer));
  return handle;
}

// A buffer that comes again needs its queries read and reset in between. A linked engine's frame is
// a part of its own.
static uint32_t end_of_run(buffer_list list, uint32_t first) {
  for (uint32_t at = first; at < list.count; at++) {
    const fg_vk_commands *commands = fg_vk_commands_of(handle_at(list, at));
    for (uint32_t earlier = first; commands->is_simultaneous && earlier < at; earlier++)
      if (handle_at(list, earlier) == handle_at(list, at)) return at;
    if (commands->log.ends_frame) return at + 1;
  }
  return list.count;
}

static void add(fg_vk_queue *queue, VkCommandBuffer handle, int64_t source) {
  queue->submitted.items[queue->submitted.count++] = (fg_vk_submitted){handle, source};
}

// Appends the batch to `queue->submitted`, and returns how many buffers it now has.
static uint32_t wrap_batch(fg_vk_queue *queue, buffer_list list) {
  size_t before = queue->submitted.count;
  for (uint32_t first = 0, end; first < list.count; first = end) {
    end = end_of_run(list, first);
    fg_vk_log_clear(&queue->log);
    for (uint32_t at = first; at < end; at++)
      fg_vk_log_append(&queue->log, &fg_vk_commands_of(handle_at(list, at))->log);
    fg_vk_readback *readback = fg_vk_replay(queue);
    if (readback) add(queue, readback->before, -1);
    for (uint32_t at = first; at < end; at++)
      add(queue, handle_at(list, at), at);
    if (!readback) continue;
    add(queue, readback->after, -1);
    queue->readbacks.items[queue->readbacks.count++] = readback;
  }
  return (uint32_t)(queue->submitted.count - before);
}

// Locks the queue, and makes room for the most that wrapping can need. NULL if memory runs out.
static fg_vk_queue *begin_submit(const fg_vk_device *device, VkQueue handle, size_t batches_size,
                                 size_t buffers, size_t buffer_size) {
  fg_vk_queue *queue = fg_vk_find_queue(device, handle);
  if (!queue) return NULL;
  pthread_mutex_lock(&queue->lock);
  queue->submitted.count = queue->readbacks.count = 0;
  if (FG_RESERVE(queue->batches, batches_size + 1) && FG_RESERVE(queue->readbacks, buffers) &&
      FG_RESERVE(queue->submitted, 3 * buffers) &&
      FG_RESERVE(queue->buffers, 3 * buffers * buffer_size + 1))
    return queue;
  pthread_mutex_unlock(&queue->lock);
  return NULL;
}

// The fence to give the driver with the program's batches: the layer's, if the program has none.
static VkFence fence_for(fg_vk_queue *queue, VkFence programs) {
  if (programs || queue->readbacks.count == 0) return programs;
  return fg_vk_timer_fence(&queue->timer, queue->readbacks.items[queue->readbacks.count - 1]);
}

static VkResult end_submit(fg_vk_queue *queue, VkFence programs, VkResult result) {
  VkResult fenced = result;
  if (programs && queue->readbacks.count > 0 && result == VK_SUCCESS)
    fenced = queue->device->next.vkQueueSubmit(queue->handle, 0, NULL, fence_for(queue, NULL));
  for (size_t i = 0; fenced == VK_SUCCESS && i < queue->readbacks.count; i++)
    queue->readbacks.items[i]->last_of_submit = queue->readbacks.items[queue->readbacks.count - 1];
  if (fenced == VK_ERROR_DEVICE_LOST) fg_report_lost();
  fg_session_collect(&queue->session, SIZE_MAX);
  bool has_buffers = queue->submitted.count > 0;
  pthread_mutex_unlock(&queue->lock);
  if (has_buffers) fg_vk_after_submit(queue->device);
  return result;
}

// A batch may say on which GPU each of its buffers runs. NULL if it does not, or none were added.
static VkDeviceGroupSubmitInfo *device_masks_of(const VkSubmitInfo *batch,
                                                const VkSubmitInfo *given) {
  if (batch->commandBufferCount == given->commandBufferCount) return NULL;
  return fg_vk_find_in_chain(batch->pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO);
}

// In place, for the call. There is only one GPU, or no buffers would have been added.
static void lengthen_device_masks(const VkSubmitInfo *batch, const VkSubmitInfo *given,
                                  VkDeviceGroupSubmitInfo *saved, uint32_t *masks) {
  VkDeviceGroupSubmitInfo *group = device_masks_of(batch, given);
  if (!group) return;
  *saved = *group;
  for (uint32_t i = 0; i < batch->commandBufferCount; i++)
    masks[i] = 1;
  group->commandBufferCount = batch->commandBufferCount;
  group->pCommandBufferDeviceMasks = masks;
}

VkResult VKAPI_CALL fg_vkQueueSubmit(VkQueue queue, uint32_t submitCount,
                                     const VkSubmitInfo *pSubmits, VkFence fence) {
  const fg_vk_device *device = fg_vk_device_of(queue);
  size_t total = 0;
  for (uint32_t i = 0; i < submitCount; i++)
    total += pSubmits[i].commandBufferCount;
  fg_vk_queue *state = begin_submit(
      device, queue, submitCount * (sizeof *pSubmits + sizeof(VkDeviceGroupSubmitInfo)), total,
      sizeof(VkCommandBuffer) + sizeof(uint32_t));
  if (!state) return VK_ERROR_OUT_OF_HOST_MEMORY;
  VkSubmitInfo *batches = (VkSubmitInfo *)state->batches.items;
  VkCommandBuffer *buffers = (VkCommandBuffer *)state->buffers.items;
  for (uint32_t i = 0; i < submitCount; i++) {
    size_t first = state->submitted.count;
    batches[i] = pSubmits[i];
    fg_vk_note_semaphores(state->device, &pSubmits[i]);
    buffer_list list = {pSubmits[i].pCommandBuffers, sizeof(VkCommandBuffer),
                        pSubmits[i].commandBufferCount};
    batches[i].commandBufferCount = wrap_batch(state, list);
    batches[i].pCommandBuffers = buffers + first;
    for (size_t at = first; at < state->submitted.count; at++)
      buffers[at] = state->submitted.items[at].handle;
  }
  VkDeviceGroupSubmitInfo *saved = (VkDeviceGroupSubmitInfo *)(batches + submitCount);
  uint32_t *masks = (uint32_t *)(buffers + state->submitted.count);
  for (uint32_t i = 0; i < submitCount; i++)
    lengthen_device_masks(&batches[i], &pSubmits[i], &saved[i], masks);
  VkFence given = fence_for(state, fence);
  uint64_t began = fg_vk_now();
  VkResult result = device->next.vkQueueSubmit(queue, submitCount, batches, given);
  fg_vk_report_call(FG_VK_vkQueueSubmit, began);
  for (uint32_t i = submitCount; i-- > 0;) {
    VkDeviceGroupSubmitInfo *lengthened = device_masks_of(&batches[i], &pSubmits[i]);
    if (lengthened) *lengthened = saved[i];
  }
  return end_submit(state, fence, result);
}

static VkResult submit2(size_t call, PFN_vkQueueSubmit2 next, VkQueue queue, uint32_t count,
                        const VkSubmitInfo2 *submits, VkFence fence) {
  size_t total = 0;
  for (uint32_t i = 0; i < count; i++)
    total += submits[i].commandBufferInfoCount;
  fg_vk_queue *state = begin_submit(fg_vk_device_of(queue), queue, count * sizeof *submits, total,
                                    sizeof(VkCommandBufferSubmitInfo));
  if (!state) return VK_ERROR_OUT_OF_HOST_MEMORY;
  VkSubmitInfo2 *batches = (VkSubmitInfo2 *)state->batches.items;
  VkCommandBufferSubmitInfo *buffers = (VkCommandBufferSubmitInfo *)state->buffers.items;
  for (uint32_t i = 0; i < count; i++) {
    const VkCommandBufferSubmitInfo *given = submits[i].pCommandBufferInfos;
    size_t first = state->submitted.count;
    batches[i] = submits[i];
    fg_vk_note_semaphores2(state->device, &submits[i]);
    if (submits[i].commandBufferInfoCount == 0) continue;
    buffer_list list = {&given->commandBuffer, sizeof *given, submits[i].commandBufferInfoCount};
    batches[i].commandBufferInfoCount = wrap_batch(state, list);
    batches[i].pCommandBufferInfos = buffers + first;
    for (size_t at = first; at < state->submitted.count; at++) {
      fg_vk_submitted each = state->submitted.items[at];
      buffers[at] =
          (VkCommandBufferSubmitInfo){.sType = given->sType, .commandBuffer = each.handle};
      if (each.source >= 0) buffers[at] = given[each.source];
    }
  }
  VkFence given = fence_for(state, fence);
  uint64_t began = fg_vk_now();
  VkResult result = next(queue, count, batches, given);
  fg_vk_report_call(call, began);
  return end_submit(state, fence, result);
}

VkResult VKAPI_CALL fg_vkQueueSubmit2(VkQueue queue, uint32_t submitCount,
                                      const VkSubmitInfo2 *pSubmits, VkFence fence) {
  return submit2(FG_VK_vkQueueSubmit2, fg_vk_device_of(queue)->next.vkQueueSubmit2, queue,
                 submitCount, pSubmits, fence);
}

VkResult VKAPI_CALL fg_vkQueueSubmit2KHR(VkQueue queue, uint32_t submitCount,
                                         const VkSubmitInfo2 *pSubmits, VkFence fence) {
  return submit2(FG_VK_vkQueueSubmit2KHR, fg_vk_device_of(queue)->next.vkQueueSubmit2KHR, queue,
                 submitCount, pSubmits, fence);
}
