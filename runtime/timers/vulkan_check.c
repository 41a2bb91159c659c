#include "timers/vulkan_check.h"

#include "timers/vulkan_loads.h"

enum { MOST_STAMPS = 16 };

#define CALLS(X)              \
  X(vkCreateCommandPool)      \
  X(vkDestroyCommandPool)     \
  X(vkResetCommandPool)       \
  X(vkAllocateCommandBuffers) \
  X(vkBeginCommandBuffer)     \
  X(vkEndCommandBuffer)       \
  X(vkCreateFence)            \
  X(vkDestroyFence)           \
  X(vkResetFences)            \
  X(vkWaitForFences)          \
  X(vkQueueSubmit)

// One command buffer that is always recording, and that each wait submits.
typedef struct submitter {
  fg_vulkan_recording recording; // first, so that its address is the submitter's
  CALLS(FG_VK_MEMBER)
  const fg_vulkan_queue *queue;
  VkCommandPool pool;
  VkFence fence;
  fg_loads loads;
  VkResult failure; // the first
} submitter;

static VkResult begin_commands(const submitter *vk) {
  VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                    .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  return vk->vkBeginCommandBuffer(vk->recording.commands, &begin);
}

static bool note(submitter *vk, VkResult result) {
  if (vk->failure == VK_SUCCESS) vk->failure = result;
  return result == VK_SUCCESS;
}

static void submit_and_wait(fg_vulkan_recording *recording) {
  submitter *vk = (submitter *)recording;
  VkDevice device = vk->queue->device;
  VkSubmitInfo one = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                      .commandBufferCount = 1,
                      .pCommandBuffers = &recording->commands};
  vk->loads.end_pass(vk->loads.self);
  if (note(vk, vk->vkEndCommandBuffer(recording->commands)) &&
      note(vk, vk->vkQueueSubmit(vk->queue->queue, 1, &one, vk->fence))) {
    note(vk, vk->vkWaitForFences(device, 1, &vk->fence, VK_TRUE, UINT64_MAX));
    note(vk, vk->vkResetFences(device, 1, &vk->fence));
  }
  note(vk, vk->vkResetCommandPool(device, vk->pool, 0));
  note(vk, begin_commands(vk));
}

static bool open_submitter(submitter *vk) {
  VkDevice device = vk->queue->device;
  VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                  .queueFamilyIndex = vk->queue->family};
  VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  if (!note(vk, vk->vkCreateCommandPool(device, &pool, NULL, &vk->pool)) ||
      !note(vk, vk->vkCreateFence(device, &fence, NULL, &vk->fence)))
    return false;
  VkCommandBufferAllocateInfo one = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                     .commandPool = vk->pool,
                                     .commandBufferCount = 1};
  return note(vk, vk->vkAllocateCommandBuffers(device, &one, &vk->recording.commands)) &&
         note(vk, begin_commands(vk));
}

static bool run_check(submitter *vk, fg_timer_check *result, fg_error *error) {
  fg_timer timer;
  if (!fg_vulkan_timer_create(&timer, vk->queue, &vk->recording, MOST_STAMPS, error)) return false;
  bool finished = false;
  if (fg_vulkan_loads_create(&vk->loads, vk->queue, &vk->recording, error)) {
    finished = fg_timer_check_run(&timer, &vk->loads, result, error);
    vk->loads.destroy(vk->loads.self);
  }
  timer.destroy(timer.self);
  return finished;
}

bool fg_vulkan_check_timer(const fg_vulkan_queue *queue, fg_timer_check *result, fg_error *error) {
  submitter vk = {.recording.submit_and_wait = submit_and_wait, .queue = queue};
#define ENTRY(name) FG_SYMBOL_ENTRY(vk, name)
  const fg_symbol calls[] = {CALLS(ENTRY)};
  if (!fg_vulkan_load_calls(queue, calls, FG_COUNT(calls), error)) return false;
  bool finished = open_submitter(&vk) && run_check(&vk, result, error);
  vk.vkDestroyFence(queue->device, vk.fence, NULL);
  vk.vkDestroyCommandPool(queue->device, vk.pool, NULL);
  return fg_vulkan_succeeded(vk.failure, "submitting the timer check's work", error) && finished;
}
