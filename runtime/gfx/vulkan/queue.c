#include "gfx/vulkan/queue.h"

#include <stdlib.h>
#include <string.h>

#include "gfx/vulkan/device.h"
#include "gfx/vulkan/statistics.h"

enum { SETS_IN_POOL = 1024, DESCRIPTORS_IN_POOL = 4 * SETS_IN_POOL };

static fg_vulkan_submission *numbered(fg_vulkan_device *device, uint64_t number) {
  return &device->submissions.ring[number % FG_VULKAN_SUBMISSIONS];
}

static void destroy(fg_vulkan_device *device, const fg_vulkan_garbage *garbage) {
  const fg_vulkan_calls *raw = &device->raw;
  VkDevice handle = device->handles.device;
  raw->vkDestroyPipeline(handle, garbage->pipeline, NULL);
  raw->vkDestroyPipelineLayout(handle, garbage->layout, NULL);
  raw->vkDestroyDescriptorSetLayout(handle, garbage->set_layout, NULL);
  raw->vkDestroyImageView(handle, garbage->view, NULL);
  raw->vkDestroyImage(handle, garbage->image, NULL);
  raw->vkDestroyBuffer(handle, garbage->buffer, NULL);
  fg_vulkan_free(device, garbage->memory);
}

static void destroy_garbage(fg_vulkan_device *device, fg_vulkan_submission *submission) {
  for (size_t i = 0; i < submission->garbage.count; i++)
    destroy(device, &submission->garbage.items[i]);
  submission->garbage.count = 0;
}

// Frees what it held, and makes it ready to be recorded again.
static void retire(fg_vulkan_device *device, fg_vulkan_submission *submission) {
  FG_VULKAN_TRY_RAW(device, vkResetCommandPool, submission->pool, 0);
  FG_VULKAN_TRY_RAW(device, vkResetFences, 1, &submission->fence);
  for (size_t i = 0; i < submission->set_pools.count; i++)
    device->raw.vkResetDescriptorPool(device->handles.device, submission->set_pools.items[i], 0);
  submission->full_set_pools = 0;
  destroy_garbage(device, submission);
}

void fg_vulkan_wait(fg_vulkan_device *device, const fg_vulkan_calls *calls, uint64_t number) {
  fg_vulkan_submissions *all = &device->submissions;
  while (all->finished < number) {
    fg_vulkan_submission *oldest = numbered(device, ++all->finished);
    if (!device->base.lost) {
      VkResult result =
          calls->vkWaitForFences(device->handles.device, 1, &oldest->fence, VK_TRUE, UINT64_MAX);
      if (!fg_vulkan_ok(device, result, "vkWaitForFences")) device->base.lost = true;
    }
    // After a failed submit, its fence never signals, and earlier work may still be running.
    if (device->base.lost) device->raw.vkDeviceWaitIdle(device->handles.device);
    retire(device, oldest);
  }
}

static bool begin(fg_vulkan_device *device, uint64_t number) {
  fg_vulkan_submissions *all = &device->submissions;
  if (number > FG_VULKAN_SUBMISSIONS)
    fg_vulkan_wait(device, &device->raw, number - FG_VULKAN_SUBMISSIONS);
  all->recording = numbered(device, number);
  all->recording->number = number;
  all->replays = all->held_bytes = 0;
  memset(device->chunks.filling, 0, sizeof device->chunks.filling);
  device->bound = (fg_vulkan_bound){0};
  device->set_generation++;
  device->recording.commands = all->recording->commands;
  VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                   .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  return fg_vulkan_ok(device, device->raw.vkBeginCommandBuffer(device->recording.commands, &info),
                      "vkBeginCommandBuffer");
}

uint64_t fg_vulkan_submit(fg_vulkan_device *device, const fg_vulkan_calls *calls) {
  const fg_vulkan_submissions *all = &device->submissions;
  const fg_vulkan_submission *sent = all->recording;
  uint64_t number = sent->number;
  fg_vulkan_pass_end(device, calls);
  VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                       .commandBufferCount = 1,
                       .pCommandBuffers = &sent->commands};
  // Later work counts on this work, so the device is of no more use if it cannot be sent.
  if (!fg_vulkan_ok(device, calls->vkEndCommandBuffer(sent->commands), "vkEndCommandBuffer") ||
      device->base.lost ||
      !fg_vulkan_ok(device, calls->vkQueueSubmit(device->handles.queue, 1, &info, sent->fence),
                    "vkQueueSubmit"))
    device->base.lost = true;
  if (!begin(device, number + 1)) device->base.lost = true;
  return number;
}

void fg_vulkan_finish(fg_vulkan_device *device, const fg_vulkan_calls *calls) {
  // A query cannot span command buffers.
  bool was_counting = device->is_counting;
  if (was_counting) fg_vulkan_statistics_stop(device);
  fg_vulkan_wait(device, calls, fg_vulkan_submit(device, calls));
  if (!was_counting) return;
  fg_vulkan_statistics_add(device);
  fg_vulkan_statistics_start(device);
}

void fg_vulkan_discard(fg_vulkan_device *device, fg_vulkan_garbage garbage) {
  device->submissions.held_bytes += garbage.memory.size;
  if (FG_PUSH(device->submissions.recording->garbage, garbage)) return;
  fg_vulkan_finish(device, &device->raw);
  destroy(device, &garbage);
}

void fg_vulkan_collect_garbage(fg_vulkan_device *device) {
  fg_vulkan_submissions *all = &device->submissions;
  if (all->replays || all->finished + 1 < all->recording->number)
    fg_vulkan_finish(device, &device->raw);
  destroy_garbage(device, all->recording);
}

static bool add_set_pool(fg_vulkan_device *device, fg_vulkan_submission *submission) {
  const VkDescriptorPoolSize sizes[] = {
      {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, DESCRIPTORS_IN_POOL},
      {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, DESCRIPTORS_IN_POOL},
      {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, DESCRIPTORS_IN_POOL},
      {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, DESCRIPTORS_IN_POOL},
      {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, SETS_IN_POOL}};
  VkDescriptorPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                     .maxSets = SETS_IN_POOL,
                                     .poolSizeCount = FG_COUNT(sizes),
                                     .pPoolSizes = sizes};
  if (!FG_RESERVE(submission->set_pools, submission->set_pools.count + 1))
    return fg_vulkan_note_no_memory(device);
  VkDescriptorPool *pool = &submission->set_pools.items[submission->set_pools.count];
  if (!FG_VULKAN_TRY(device, vkCreateDescriptorPool, &info, NULL, pool)) return false;
  submission->set_pools.count++;
  return true;
}

VkDescriptorSet fg_vulkan_take_set(fg_vulkan_device *device, VkDescriptorSetLayout layout) {
  fg_vulkan_submission *submission = device->submissions.recording;
  for (;; submission->full_set_pools++) {
    bool is_new = submission->full_set_pools == submission->set_pools.count;
    if (is_new && !add_set_pool(device, submission)) return VK_NULL_HANDLE;
    VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorPool =
                                            submission->set_pools.items[submission->full_set_pools],
                                        .descriptorSetCount = 1,
                                        .pSetLayouts = &layout};
    VkDescriptorSet set;
    VkResult result = device->vk.vkAllocateDescriptorSets(device->handles.device, &info, &set);
    bool is_full = result == VK_ERROR_OUT_OF_POOL_MEMORY || result == VK_ERROR_FRAGMENTED_POOL;
    if (!is_full || is_new)
      return fg_vulkan_ok(device, result, "vkAllocateDescriptorSets") ? set : VK_NULL_HANDLE;
  }
}

static bool make_submission(fg_vulkan_device *device, fg_vulkan_submission *submission) {
  VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                  .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                  .queueFamilyIndex = device->handles.family};
  VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  if (!FG_VULKAN_TRY_RAW(device, vkCreateCommandPool, &pool, NULL, &submission->pool) ||
      !FG_VULKAN_TRY_RAW(device, vkCreateFence, &fence, NULL, &submission->fence))
    return false;
  VkCommandBufferAllocateInfo one = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                     .commandPool = submission->pool,
                                     .commandBufferCount = 1};
  return FG_VULKAN_TRY_RAW(device, vkAllocateCommandBuffers, &one, &submission->commands);
}

bool fg_vulkan_queue_open(fg_vulkan_device *device) {
  for (size_t i = 0; i < FG_VULKAN_SUBMISSIONS; i++)
    if (!make_submission(device, &device->submissions.ring[i])) return false;
  return begin(device, 1);
}

void fg_vulkan_queue_close(fg_vulkan_device *device) {
  const fg_vulkan_calls *raw = &device->raw;
  VkDevice handle = device->handles.device;
  raw->vkDeviceWaitIdle(handle);
  device->submissions.finished = UINT64_MAX;
  for (size_t i = 0; i < FG_VULKAN_SUBMISSIONS; i++) {
    fg_vulkan_submission *submission = &device->submissions.ring[i];
    raw->vkDestroyCommandPool(handle, submission->pool, NULL);
    raw->vkDestroyFence(handle, submission->fence, NULL);
    for (size_t pool = 0; pool < submission->set_pools.count; pool++)
      raw->vkDestroyDescriptorPool(handle, submission->set_pools.items[pool], NULL);
    destroy_garbage(device, submission);
    free(submission->set_pools.items);
    free(submission->garbage.items);
  }
}
