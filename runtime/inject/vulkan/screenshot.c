#include "inject/vulkan/screenshot.h"

#include <stdlib.h>

#include "inject/picture.h"
#include "inject/vulkan/queue.h"

// Ten bits to a channel become eight.
static void narrow_pixels(uint32_t *pixels, size_t count) {
  for (size_t i = 0; i < count; i++)
    pixels[i] = (pixels[i] >> 2 & 0xFF) | (pixels[i] >> 4 & 0xFF00) | (pixels[i] >> 6 & 0xFF0000);
}

// All of them have four bytes to a pixel. False for any other format.
static bool read_format(VkFormat format, fg_pixel_type *type, bool *has_ten_bits) {
  *has_ten_bits =
      format == VK_FORMAT_A2B10G10R10_UNORM_PACK32 || format == VK_FORMAT_A2R10G10B10_UNORM_PACK32;
  bool blue_first = format == VK_FORMAT_B8G8R8A8_UNORM || format == VK_FORMAT_B8G8R8A8_SRGB ||
                    format == VK_FORMAT_A2R10G10B10_UNORM_PACK32;
  *type = blue_first ? FG_PIXELS_BGRA8 : FG_PIXELS_RGBA8;
  return blue_first || *has_ten_bits || format == VK_FORMAT_R8G8B8A8_UNORM ||
         format == VK_FORMAT_R8G8B8A8_SRGB || format == VK_FORMAT_A8B8G8R8_UNORM_PACK32 ||
         format == VK_FORMAT_A8B8G8R8_SRGB_PACK32;
}

static bool record_copy(const fg_vk_screenshot *shot, VkCommandBuffer commands, VkBuffer buffer) {
  const fg_vk_calls *vk = &shot->device->next;
  const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  VkExtent2D size = shot->swapchain->swapchain.size;
  VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  VkImageMemoryBarrier to_copy = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                  .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                  .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT,
                                  .oldLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
                                  .newLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                                  .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                  .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                  .image = shot->swapchain->images.items[shot->image],
                                  .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
  VkImageMemoryBarrier back = to_copy;
  back.srcAccessMask = back.dstAccessMask = 0;
  back.oldLayout = to_copy.newLayout;
  back.newLayout = to_copy.oldLayout;
  VkBufferImageCopy whole = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                             .imageExtent = {size.width, size.height, 1}};
  if (vk->vkBeginCommandBuffer(commands, &begin) != VK_SUCCESS) return false;
  vk->vkCmdPipelineBarrier(commands, all, all, 0, 0, NULL, 0, NULL, 1, &to_copy);
  vk->vkCmdCopyImageToBuffer(commands, to_copy.image, to_copy.newLayout, buffer, 1, &whole);
  vk->vkCmdPipelineBarrier(commands, all, all, 0, 0, NULL, 0, NULL, 1, &back);
  fg_vk_end_transfers(shot->device, commands);
  return vk->vkEndCommandBuffer(commands) == VK_SUCCESS;
}

static bool submit_and_wait(const fg_vk_screenshot *shot, VkCommandBuffer commands) {
  const fg_vk_calls *vk = &shot->device->next;
  VkDevice device = shot->device->handles.device;
  uint32_t count = shot->present->waitSemaphoreCount;
  VkPipelineStageFlags *stages = calloc(count + 1, sizeof *stages);
  for (uint32_t i = 0; stages && i < count; i++)
    stages[i] = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  VkSubmitInfo batch = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                        .waitSemaphoreCount = count,
                        .pWaitSemaphores = shot->present->pWaitSemaphores,
                        .pWaitDstStageMask = stages,
                        .commandBufferCount = 1,
                        .pCommandBuffers = &commands};
  VkFenceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  VkFence fence = VK_NULL_HANDLE;
  bool is_done = stages && vk->vkCreateFence(device, &info, NULL, &fence) == VK_SUCCESS &&
                 vk->vkQueueSubmit(shot->queue, 1, &batch, fence) == VK_SUCCESS;
  if (is_done) {
    shot->present->waitSemaphoreCount = 0;
    is_done = vk->vkWaitForFences(device, 1, &fence, VK_TRUE, UINT64_MAX) == VK_SUCCESS;
  }
  vk->vkDestroyFence(device, fence, NULL);
  free(stages);
  return is_done;
}

static bool copy_to(const fg_vk_screenshot *shot, VkBuffer buffer) {
  fg_vk_queue *queue = fg_vk_find_queue(shot->device, shot->queue);
  if (!queue || !queue->timer.pool) return false;
  pthread_mutex_lock(&queue->lock);
  VkCommandBuffer commands = fg_vk_allocate_commands(shot->device, queue->timer.pool);
  bool is_copied =
      commands && record_copy(shot, commands, buffer) && submit_and_wait(shot, commands);
  if (commands)
    shot->device->next.vkFreeCommandBuffers(shot->device->handles.device, queue->timer.pool, 1,
                                            &commands);
  pthread_mutex_unlock(&queue->lock);
  return is_copied;
}

// Returns why there is no picture, or NULL.
static const char *send(const fg_vk_screenshot *shot) {
  const fg_vk_swapchain *swapchain = &shot->swapchain->swapchain;
  fg_pixels pixels = {.width = swapchain->size.width, .height = swapchain->size.height};
  bool has_ten_bits;
  if (!swapchain->can_be_read || shot->image >= shot->swapchain->images.count)
    return "its swapchain's images cannot be copied";
  if (!read_format(swapchain->format, &pixels.type, &has_ten_bits))
    return "its swapchain has a format of neither 8 nor 10 bits to a channel";
  size_t count = (size_t)pixels.width * pixels.height;
  VkBuffer buffer;
  VkDeviceMemory memory;
  void *mapped;
  const fg_vk_device *device = shot->device;
  bool is_read =
      fg_vk_make_host_buffer(device, 4 * count, &buffer, &memory, &mapped) && copy_to(shot, buffer);
  if (is_read) {
    if (has_ten_bits) narrow_pixels(mapped, count);
    pixels.data = mapped;
    fg_picture_send("", &pixels, 0);
  }
  device->next.vkDestroyBuffer(device->handles.device, buffer, NULL);
  device->next.vkFreeMemory(device->handles.device, memory, NULL);
  return is_read ? NULL : "the driver failed to copy it";
}

void fg_vk_send_screenshot(void *screenshot) {
  const char *problem = send(screenshot);
  if (problem) fg_picture_send_problem("", problem);
}
