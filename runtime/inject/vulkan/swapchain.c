#include "inject/vulkan/swapchain.h"

#include <stdlib.h>

#include "inject/vulkan/frames.h"
#include "inject/vulkan/screenshot.h"
#include "inject/vulkan/targets.h"

enum { MOST_MODES = 16 };

static VkPresentModeKHR mode_without_vsync(const fg_vk_device *device,
                                           const VkSwapchainCreateInfoKHR *info) {
  PFN_vkGetPhysicalDeviceSurfacePresentModesKHR list =
      FG_VK_INSTANCE_CALL(&device->handles, vkGetPhysicalDeviceSurfacePresentModesKHR);
  VkPresentModeKHR modes[MOST_MODES], best = info->presentMode;
  uint32_t count = 0;
  bool has_vsync = best == VK_PRESENT_MODE_FIFO_KHR || best == VK_PRESENT_MODE_FIFO_RELAXED_KHR;
  // The validation layers want the count to be asked first.
  if (!has_vsync || list(device->handles.physical_device, info->surface, &count, NULL) < VK_SUCCESS)
    return best;
  if (count > MOST_MODES) count = MOST_MODES;
  if (list(device->handles.physical_device, info->surface, &count, modes) < VK_SUCCESS) return best;
  for (uint32_t i = 0; i < count; i++) {
    if (modes[i] == VK_PRESENT_MODE_IMMEDIATE_KHR) return modes[i];
    if (modes[i] == VK_PRESENT_MODE_MAILBOX_KHR) best = modes[i];
  }
  return best;
}

static bool can_be_read(const fg_vk_device *device, const VkSwapchainCreateInfoKHR *info) {
  VkSurfaceCapabilitiesKHR surface;
  PFN_vkGetPhysicalDeviceSurfaceCapabilitiesKHR get =
      FG_VK_INSTANCE_CALL(&device->handles, vkGetPhysicalDeviceSurfaceCapabilitiesKHR);
  bool is_shared = info->presentMode > VK_PRESENT_MODE_FIFO_RELAXED_KHR;
  return !is_shared && !(info->flags & VK_SWAPCHAIN_CREATE_PROTECTED_BIT_KHR) &&
         get(device->handles.physical_device, info->surface, &surface) == VK_SUCCESS &&
         surface.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
}

static void add_swapchain(fg_vk_device *device, VkSwapchainKHR handle,
                          const VkSwapchainCreateInfoKHR *info) {
  fg_vk_object *added = fg_vk_add_object(device, VK_OBJECT_TYPE_SWAPCHAIN_KHR, (uint64_t)handle);
  if (!added) return;
  device->swapchain_count++;
  added->swapchain = (fg_vk_swapchain){info->surface, info->imageFormat, info->imageExtent,
                                       info->presentMode, can_be_read(device, info)};
  PFN_vkGetSwapchainImagesKHR list = device->next.vkGetSwapchainImagesKHR;
  uint32_t count = 0;
  if (list(device->handles.device, handle, &count, NULL) != VK_SUCCESS ||
      !FG_RESERVE(added->images, count) ||
      list(device->handles.device, handle, &count, added->images.items) != VK_SUCCESS)
    return;
  added->images.count = count;
  for (uint32_t i = 0; i < count; i++)
    fg_vk_add_window_image(device, added->images.items[i], info->imageExtent);
}

VkResult VKAPI_CALL fg_vkCreateSwapchainKHR(VkDevice device,
                                            const VkSwapchainCreateInfoKHR *pCreateInfo,
                                            const VkAllocationCallbacks *pAllocator,
                                            VkSwapchainKHR *pSwapchain) {
  fg_vk_device *state = fg_vk_device_of(device);
  VkSwapchainCreateInfoKHR info = *pCreateInfo;
  info.presentMode = mode_without_vsync(state, pCreateInfo);
  if (can_be_read(state, &info)) info.imageUsage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
  // A program may list modes to change between. It is held to one, in place, for the call.
  VkSwapchainPresentModesCreateInfoEXT asked = {0};
  VkSwapchainPresentModesCreateInfoEXT *modes =
      fg_vk_find_in_chain(info.pNext, VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODES_CREATE_INFO_EXT);
  if (modes) {
    asked = *modes;
    modes->presentModeCount = 1;
    modes->pPresentModes = &info.presentMode;
  }
  VkResult result = state->next.vkCreateSwapchainKHR(device, &info, pAllocator, pSwapchain);
  if (modes) *modes = asked;
  if (result == VK_SUCCESS) add_swapchain(state, *pSwapchain, &info);
  return result;
}

static const fg_vk_object *find_swapchain(const fg_vk_device *device, VkSwapchainKHR handle) {
  return fg_vk_find_object(device, VK_OBJECT_TYPE_SWAPCHAIN_KHR, (uint64_t)handle);
}

void fg_vk_remove_swapchain(fg_vk_device *device, VkSwapchainKHR swapchain) {
  const fg_vk_object *removed = find_swapchain(device, swapchain);
  if (!removed) return;
  for (size_t i = 0; i < removed->images.count; i++)
    fg_vk_forget_object(device, VK_OBJECT_TYPE_IMAGE, (uint64_t)removed->images.items[i]);
  fg_vk_forget_object(device, VK_OBJECT_TYPE_SWAPCHAIN_KHR, (uint64_t)swapchain);
  device->swapchain_count--;
}

static VkResult present_without_vsync(const fg_vk_device *device, VkQueue queue,
                                      const VkPresentInfoKHR *info) {
  VkSwapchainPresentModeInfoEXT *asked =
      fg_vk_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODE_INFO_EXT);
  if (!asked) return device->next.vkQueuePresentKHR(queue, info);
  const VkPresentModeKHR *programs = asked->pPresentModes;
  VkPresentModeKHR *modes = calloc(info->swapchainCount, sizeof *modes);
  if (!modes) return VK_ERROR_OUT_OF_HOST_MEMORY;
  for (uint32_t i = 0; i < info->swapchainCount; i++) {
    const fg_vk_object *swapchain = find_swapchain(device, info->pSwapchains[i]);
    modes[i] = swapchain ? swapchain->swapchain.mode : programs[i];
  }
  asked->pPresentModes = modes;
  VkResult result = device->next.vkQueuePresentKHR(queue, info);
  asked->pPresentModes = programs;
  free(modes);
  return result;
}

VkResult VKAPI_CALL fg_vkQueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *pPresentInfo) {
  fg_vk_device *device = fg_vk_device_of(queue);
  VkPresentInfoKHR info = *pPresentInfo;
  fg_vk_screenshot shot = {.device = device, .queue = queue, .present = &info};
  fg_vk_presenting presenting = {.device = device, .effect = FG_SWAP_ASIDE};
  for (uint32_t i = 0; i < info.swapchainCount; i++) {
    const fg_vk_object *swapchain = find_swapchain(device, info.pSwapchains[i]);
    if (!swapchain || !fg_vk_is_main_present(&presenting, &swapchain->swapchain)) continue;
    shot.swapchain = swapchain;
    shot.image = info.pImageIndices[i];
  }
  fg_vk_before_present(&presenting, fg_vk_send_screenshot, &shot);
  VkResult result = present_without_vsync(device, queue, &info);
  fg_vk_after_present(&presenting);
  return result;
}
