#include "gfx/vulkan/swapchain.h"

#include <stdlib.h>

#include "gfx/vulkan/transfer.h"

enum { MOST_IMAGES = 16, MOST_FORMATS = 128, MOST_MODES = 16 };

#define CALLS(X)             \
  X(vkCreateSwapchainKHR)    \
  X(vkDestroySwapchainKHR)   \
  X(vkGetSwapchainImagesKHR) \
  X(vkAcquireNextImageKHR)   \
  X(vkQueuePresentKHR)       \
  X(vkQueueWaitIdle)

typedef struct fg_vulkan_swapchain {
  CALLS(FG_VK_MEMBER)
  const fg_vulkan_queue *queue;
  fg_device_window window;
  VkSurfaceKHR surface;
  VkSurfaceFormatKHR format;
  VkFence acquired;
  // These are made anew when the window's size or `vsync` changes.
  VkSwapchainKHR handle;
  VkImage images[MOST_IMAGES];
  VkExtent2D extent;
  bool vsync, is_stale;
} fg_vulkan_swapchain;

#define SURFACE_CALL(self, name, ...) \
  FG_VK_INSTANCE_CALL((self)->queue, name)((self)->queue->physical_device, __VA_ARGS__)

// Not an sRGB one, since the picture's bytes are to be shown as they are.
static bool choose_format(fg_vulkan_swapchain *self, fg_error *error) {
  VkSurfaceFormatKHR formats[MOST_FORMATS];
  uint32_t count = MOST_FORMATS;
  VkResult result =
      SURFACE_CALL(self, vkGetPhysicalDeviceSurfaceFormatsKHR, self->surface, &count, formats);
  if (!fg_vulkan_succeeded(result, "listing the window's formats", error)) return false;
  for (uint32_t i = 0; i < count; i++) {
    self->format = formats[i];
    bool is_plain = formats[i].format == VK_FORMAT_B8G8R8A8_UNORM ||
                    formats[i].format == VK_FORMAT_R8G8B8A8_UNORM;
    if (is_plain && formats[i].colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR) return true;
  }
  return fg_fail(error, FG_UNAVAILABLE, "the window has no format with 8 bits for each channel");
}

static bool open_surface(fg_vulkan_swapchain *self, fg_error *error) {
  if (!self->window.create_surface(self->window.self, self->queue->instance, &self->surface, error))
    return false;
  VkBool32 is_supported = VK_FALSE;
  VkSurfaceCapabilitiesKHR surface = {0};
  SURFACE_CALL(self, vkGetPhysicalDeviceSurfaceSupportKHR, self->queue->family, self->surface,
               &is_supported);
  if (is_supported)
    SURFACE_CALL(self, vkGetPhysicalDeviceSurfaceCapabilitiesKHR, self->surface, &surface);
  if (!(surface.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT))
    return fg_fail(error, FG_UNAVAILABLE, "%s cannot show pictures on this display",
                   fg_vulkan_name_device(self->queue).renderer);
  return choose_format(self, error);
}

bool fg_vulkan_swapchain_open(fg_vulkan_device *device, const fg_device_window *window,
                              fg_error *error) {
  fg_vulkan_swapchain *self = malloc(sizeof *self);
  if (!self) return fg_fail_memory(error);
  *self = (fg_vulkan_swapchain){.queue = &device->handles, .window = *window, .is_stale = true};
  device->swapchain = self;
#define ENTRY(name) FG_SYMBOL_ENTRY(*self, name)
  const fg_symbol calls[] = {CALLS(ENTRY)};
  VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  return fg_vulkan_load_calls(self->queue, calls, FG_COUNT(calls), error) &&
         open_surface(self, error) &&
         fg_vulkan_succeeded(
             device->raw.vkCreateFence(self->queue->device, &fence, NULL, &self->acquired),
             "vkCreateFence", error);
}

static void destroy_images(fg_vulkan_swapchain *self) {
  if (!self->handle) return;
  self->vkQueueWaitIdle(self->queue->queue); // no fence follows a present
  self->vkDestroySwapchainKHR(self->queue->device, self->handle, NULL);
  self->handle = VK_NULL_HANDLE;
  self->is_stale = true;
}

void fg_vulkan_swapchain_close(fg_vulkan_device *device) {
  fg_vulkan_swapchain *self = device->swapchain;
  if (!self) return;
  const fg_vulkan_queue *queue = self->queue;
  destroy_images(self);
  device->raw.vkDestroyFence(queue->device, self->acquired, NULL);
  if (self->surface)
    FG_VK_INSTANCE_CALL(queue, vkDestroySurfaceKHR)(queue->instance, self->surface, NULL);
  free(self);
  device->swapchain = NULL;
}

static VkPresentModeKHR choose_mode(const fg_vulkan_swapchain *self) {
  VkPresentModeKHR modes[MOST_MODES];
  uint32_t count = MOST_MODES;
  if (!self->vsync && SURFACE_CALL(self, vkGetPhysicalDeviceSurfacePresentModesKHR, self->surface,
                                   &count, modes) >= VK_SUCCESS)
    for (uint32_t i = 0; i < count; i++)
      if (modes[i] == VK_PRESENT_MODE_IMMEDIATE_KHR || modes[i] == VK_PRESENT_MODE_MAILBOX_KHR)
        return modes[i];
  return VK_PRESENT_MODE_FIFO_KHR; // every surface has it
}

static uint32_t clamp(int value, uint32_t least, uint32_t most) {
  if (value < 0 || (uint32_t)value < least) return least;
  return (uint32_t)value < most ? (uint32_t)value : most;
}

// Wayland leaves the size to the swapchain.
static VkExtent2D extent_of(const fg_vulkan_swapchain *self,
                            const VkSurfaceCapabilitiesKHR *surface) {
  if (surface->currentExtent.width != UINT32_MAX) return surface->currentExtent;
  int width = 0, height = 0;
  self->window.pixel_size(self->window.self, &width, &height);
  return (VkExtent2D){
      clamp(width, surface->minImageExtent.width, surface->maxImageExtent.width),
      clamp(height, surface->minImageExtent.height, surface->maxImageExtent.height)};
}

static VkResult renew(fg_vulkan_swapchain *self, const VkSurfaceCapabilitiesKHR *surface) {
  VkDevice device = self->queue->device;
  destroy_images(self);
  VkCompositeAlphaFlagsKHR alpha = surface->supportedCompositeAlpha;
  VkSwapchainCreateInfoKHR info = {
      .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
      .surface = self->surface,
      .minImageCount = surface->minImageCount,
      .imageFormat = self->format.format,
      .imageColorSpace = self->format.colorSpace,
      .imageExtent = self->extent,
      .imageArrayLayers = 1,
      .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
      .preTransform = surface->currentTransform,
      .compositeAlpha = alpha & -alpha, // the lowest bit, which is "opaque" where there is that
      .presentMode = choose_mode(self),
      .clipped = VK_TRUE};
  VkSwapchainKHR made;
  VkResult result = self->vkCreateSwapchainKHR(device, &info, NULL, &made);
  if (result != VK_SUCCESS) return result;
  self->handle = made;
  uint32_t count = 0;
  result = self->vkGetSwapchainImagesKHR(device, made, &count, NULL);
  if (result != VK_SUCCESS) return result;
  if (count > MOST_IMAGES) return VK_ERROR_TOO_MANY_OBJECTS;
  result = self->vkGetSwapchainImagesKHR(device, made, &count, self->images);
  self->is_stale = result != VK_SUCCESS;
  return result;
}

static VkResult fit_window(fg_vulkan_swapchain *self, bool vsync) {
  VkSurfaceCapabilitiesKHR surface;
  VkResult result =
      SURFACE_CALL(self, vkGetPhysicalDeviceSurfaceCapabilitiesKHR, self->surface, &surface);
  if (result != VK_SUCCESS) return result;
  VkExtent2D extent = extent_of(self, &surface);
  if (!extent.width || !extent.height) return VK_ERROR_OUT_OF_DATE_KHR;
  if (!self->is_stale && vsync == self->vsync && extent.width == self->extent.width &&
      extent.height == self->extent.height)
    return VK_SUCCESS;
  self->extent = extent;
  self->vsync = vsync;
  return renew(self, &surface);
}

static VkResult acquire(const fg_vulkan_device *device, uint32_t *index) {
  const fg_vulkan_swapchain *self = device->swapchain;
  VkDevice handle = device->handles.device;
  VkResult result = self->vkAcquireNextImageKHR(handle, self->handle, UINT64_MAX, VK_NULL_HANDLE,
                                                self->acquired, index);
  if (result < VK_SUCCESS) return result;
  result = device->raw.vkWaitForFences(handle, 1, &self->acquired, VK_TRUE, UINT64_MAX);
  return result == VK_SUCCESS ? device->raw.vkResetFences(handle, 1, &self->acquired) : result;
}

static void change_layout(const fg_vulkan_device *device, VkImage image, VkImageLayout from,
                          VkImageLayout to) {
  VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                  .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                  .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                  .oldLayout = from,
                                  .newLayout = to,
                                  .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                  .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                  .image = image,
                                  .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
  device->raw.vkCmdPipelineBarrier(device->recording.commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                                   VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1,
                                   &barrier);
}

static VkResult present(fg_vulkan_device *device, const fg_target *from, uint32_t index) {
  const fg_vulkan_swapchain *self = device->swapchain;
  VkImage image = self->images[index];
  fg_rect whole = {0, 0, (int)self->extent.width, (int)self->extent.height};
  fg_vulkan_pass_end(device, &device->raw);
  change_layout(device, image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
  fg_vulkan_transfer_picture(device, from, image, whole, true);
  change_layout(device, image, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
  fg_vulkan_finish(device, &device->raw);
  VkPresentInfoKHR info = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                           .swapchainCount = 1,
                           .pSwapchains = &self->handle,
                           .pImageIndices = &index};
  return self->vkQueuePresentKHR(device->handles.queue, &info);
}

void fg_vulkan_swapchain_show(fg_vulkan_device *device, const fg_target *from) {
  fg_vulkan_swapchain *self = device->swapchain;
  if (!self || device->base.lost) return;
  uint32_t index = 0;
  VkResult result = fit_window(self, device->base.vsync);
  if (result == VK_SUCCESS) result = acquire(device, &index);
  if (result == VK_SUCCESS) result = present(device, from, index);
  if (result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR)
    self->is_stale = true;
  else
    fg_vulkan_ok(device, result, "showing the picture");
}
