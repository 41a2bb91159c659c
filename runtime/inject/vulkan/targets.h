// What a render pass draws to: its size, its formats and its label.
#pragma once

#include "inject/vulkan/objects.h"

void fg_vk_add_image(fg_vk_device *device, VkImage image, const VkImageCreateInfo *info);
void fg_vk_add_window_image(fg_vk_device *device, VkImage image, VkExtent2D size);
void fg_vk_add_view(fg_vk_device *device, VkImageView view, const VkImageViewCreateInfo *info);
void fg_vk_add_render_pass(fg_vk_device *device, VkRenderPass pass,
                           const VkRenderPassCreateInfo *info);
void fg_vk_add_render_pass2(fg_vk_device *device, VkRenderPass pass,
                            const VkRenderPassCreateInfo2 *info);
void fg_vk_add_framebuffer(fg_vk_device *device, VkFramebuffer framebuffer,
                           const VkFramebufferCreateInfo *info);

// 0 without multiview.
uint32_t fg_vk_view_mask(const fg_vk_device *device, VkRenderPass pass, uint32_t subpass);

struct fg_pass_target fg_vk_target_of_pass(const fg_vk_device *device,
                                           const VkRenderPassBeginInfo *info);
struct fg_pass_target fg_vk_target_of_rendering(const fg_vk_device *device,
                                                const VkRenderingInfo *info);
