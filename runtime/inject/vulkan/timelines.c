#include "inject/vulkan/timelines.h"

#include "inject/vulkan/objects.h"

void fg_vk_add_semaphore(fg_vk_device *device, VkSemaphore semaphore,
                         const VkSemaphoreCreateInfo *info) {
  const VkSemaphoreTypeCreateInfo *type =
      fg_vk_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
  if (!type || type->semaphoreType != VK_SEMAPHORE_TYPE_TIMELINE) return;
  fg_vk_object *added = fg_vk_add_object(device, VK_OBJECT_TYPE_SEMAPHORE, (uint64_t)semaphore);
  if (added) added->timeline.signalled = type->initialValue;
}

// Binary semaphores are not among the objects.
static void note(fg_vk_device *device, VkSemaphore semaphore, uint64_t awaited,
                 uint64_t signalled) {
  fg_vk_object *object = fg_vk_find_object(device, VK_OBJECT_TYPE_SEMAPHORE, (uint64_t)semaphore);
  if (!object) return;
  pthread_mutex_lock(&device->lock);
  fg_vk_timeline *timeline = &object->timeline;
  int was_short = timeline->awaited > timeline->signalled;
  if (awaited > timeline->awaited) timeline->awaited = awaited;
  if (signalled > timeline->signalled) timeline->signalled = signalled;
  device->unsignalled_semaphores += (timeline->awaited > timeline->signalled) - was_short;
  pthread_mutex_unlock(&device->lock);
}

void fg_vk_note_signal(fg_vk_device *device, VkSemaphore semaphore, uint64_t value) {
  note(device, semaphore, 0, value);
}

void fg_vk_remove_semaphore(fg_vk_device *device, VkSemaphore semaphore) {
  fg_vk_note_signal(device, semaphore, UINT64_MAX);
  fg_vk_forget_object(device, VK_OBJECT_TYPE_SEMAPHORE, (uint64_t)semaphore);
}

void fg_vk_note_semaphores(fg_vk_device *device, const VkSubmitInfo *batch) {
  const VkTimelineSemaphoreSubmitInfo *values =
      fg_vk_find_in_chain(batch->pNext, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
  if (!values) return;
  for (uint32_t i = 0; i < batch->waitSemaphoreCount && i < values->waitSemaphoreValueCount; i++)
    if (values->pWaitSemaphoreValues)
      note(device, batch->pWaitSemaphores[i], values->pWaitSemaphoreValues[i], 0);
  for (uint32_t i = 0; i < batch->signalSemaphoreCount && i < values->signalSemaphoreValueCount;
       i++)
    if (values->pSignalSemaphoreValues)
      note(device, batch->pSignalSemaphores[i], 0, values->pSignalSemaphoreValues[i]);
}

void fg_vk_note_semaphores2(fg_vk_device *device, const VkSubmitInfo2 *batch) {
  for (uint32_t i = 0; i < batch->waitSemaphoreInfoCount; i++)
    note(device, batch->pWaitSemaphoreInfos[i].semaphore, batch->pWaitSemaphoreInfos[i].value, 0);
  for (uint32_t i = 0; i < batch->signalSemaphoreInfoCount; i++)
    note(device, batch->pSignalSemaphoreInfos[i].semaphore, 0,
         batch->pSignalSemaphoreInfos[i].value);
}
