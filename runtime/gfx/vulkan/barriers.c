#include "gfx/vulkan/barriers.h"

static const VkAccessFlags ANY_ACCESS = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;

void fg_vulkan_barrier(fg_vulkan_device *device, const fg_vulkan_calls *calls) {
  const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                             .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                             .dstAccessMask = ANY_ACCESS};
  fg_vulkan_pass_end(device, calls);
  calls->vkCmdPipelineBarrier(device->recording.commands, all, all, 0, 1, &barrier, 0, NULL, 0,
                              NULL);
  device->span++;
  device->span_has_work = false;
}

void fg_vulkan_use_alone(fg_vulkan_device *device, const fg_resource *resource,
                         fg_vulkan_range range, bool writes) {
  fg_vulkan_pass_end(device, &device->vk);
  if (fg_vulkan_must_wait(device, resource, range, writes)) fg_vulkan_barrier(device, &device->vk);
  fg_vulkan_note_use(device, resource, range, writes);
}

void fg_vulkan_barrier_for_host(fg_vulkan_device *device) {
  VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                             .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                             .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
  device->vk.vkCmdPipelineBarrier(device->recording.commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                                  VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL, 0, NULL);
}

void fg_vulkan_barrier_for_new_image(fg_vulkan_device *device, VkImage image,
                                     VkImageAspectFlags aspects) {
  VkImageMemoryBarrier barrier = {
      .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
      .dstAccessMask = ANY_ACCESS,
      .oldLayout = VK_IMAGE_LAYOUT_UNDEFINED,
      .newLayout = VK_IMAGE_LAYOUT_GENERAL,
      .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .image = image,
      .subresourceRange = {aspects, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS}};
  fg_vulkan_pass_end(device, &device->vk);
  device->vk.vkCmdPipelineBarrier(device->recording.commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                                  VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1,
                                  &barrier);
}
