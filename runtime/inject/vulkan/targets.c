#include "inject/vulkan/targets.h"

#include <string.h>

#include "inject/vulkan/pipeline_text.h"

static const char WINDOW[] = "window";

// As OpenGL programs have them, so that one `passes` table serves both APIs.
static const char *format_name(VkFormat format) {
  static const struct {
    VkFormat format;
    const char *name;
  } names[] = {
      {VK_FORMAT_R8_UNORM, "r8"},
      {VK_FORMAT_R8G8_UNORM, "rg8"},
      {VK_FORMAT_R8G8B8A8_UNORM, "rgba8"},
      {VK_FORMAT_B8G8R8A8_UNORM, "rgba8"},
      {VK_FORMAT_R8G8B8A8_SRGB, "srgb8_alpha8"},
      {VK_FORMAT_B8G8R8A8_SRGB, "srgb8_alpha8"},
      {VK_FORMAT_A2B10G10R10_UNORM_PACK32, "rgb10_a2"},
      {VK_FORMAT_A2R10G10B10_UNORM_PACK32, "rgb10_a2"},
      {VK_FORMAT_B10G11R11_UFLOAT_PACK32, "r11f_g11f_b10f"},
      {VK_FORMAT_R16_UNORM, "r16"},
      {VK_FORMAT_R16G16_UNORM, "rg16"},
      {VK_FORMAT_R16G16B16A16_UNORM, "rgba16"},
      {VK_FORMAT_R16_SFLOAT, "r16f"},
      {VK_FORMAT_R16G16_SFLOAT, "rg16f"},
      {VK_FORMAT_R16G16B16A16_SFLOAT, "rgba16f"},
      {VK_FORMAT_R32_SFLOAT, "r32f"},
      {VK_FORMAT_R32G32_SFLOAT, "rg32f"},
      {VK_FORMAT_R32G32B32A32_SFLOAT, "rgba32f"},
      {VK_FORMAT_R32_UINT, "r32ui"},
      {VK_FORMAT_D16_UNORM, "depth16"},
      {VK_FORMAT_X8_D24_UNORM_PACK32, "depth24"},
      {VK_FORMAT_D32_SFLOAT, "depth32f"},
      {VK_FORMAT_D24_UNORM_S8_UINT, "depth24_stencil8"},
      {VK_FORMAT_D32_SFLOAT_S8_UINT, "depth32f_stencil8"},
      {VK_FORMAT_S8_UINT, "stencil8"},
  };
  for (size_t i = 0; i < FG_COUNT(names); i++)
    if (names[i].format == format) return names[i].name;
  return "other";
}

static fg_vk_object *find(const fg_vk_device *device, VkObjectType type, const void *handle) {
  return handle ? fg_vk_find_object(device, type, (uint64_t)handle) : NULL;
}

void fg_vk_add_image(fg_vk_device *device, VkImage image, const VkImageCreateInfo *info) {
  const VkImageUsageFlags drawn_to =
      VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
  if (!(info->usage & drawn_to)) return;
  fg_vk_object *added = fg_vk_add_object(device, VK_OBJECT_TYPE_IMAGE, (uint64_t)image);
  if (added)
    added->target = (struct fg_pass_target){
        .width = info->extent.width, .height = info->extent.height, .samples = info->samples};
}

void fg_vk_add_window_image(fg_vk_device *device, VkImage image, VkExtent2D size) {
  fg_vk_object *added = fg_vk_add_object(device, VK_OBJECT_TYPE_IMAGE, (uint64_t)image);
  if (added)
    added->target = (struct fg_pass_target){
        .width = size.width, .height = size.height, .samples = 1, .formats = {WINDOW}};
}

static uint32_t at_level(uint32_t size, uint32_t level) {
  return size >> level ? size >> level : 1;
}

void fg_vk_add_view(fg_vk_device *device, VkImageView view, const VkImageViewCreateInfo *info) {
  const fg_vk_object *image = find(device, VK_OBJECT_TYPE_IMAGE, info->image);
  fg_vk_object *added =
      image ? fg_vk_add_object(device, VK_OBJECT_TYPE_IMAGE_VIEW, (uint64_t)view) : NULL;
  if (!added) return;
  added->target = image->target;
  added->target.width = at_level(image->target.width, info->subresourceRange.baseMipLevel);
  added->target.height = at_level(image->target.height, info->subresourceRange.baseMipLevel);
  if (!image->target.formats[0]) added->target.formats[0] = format_name(info->format);
  added->viewed = info->image;
}

static void add_subpass(fg_vk_object *pass, uint32_t view_mask, uint32_t color_count,
                        const fg_vk_bytes *text) {
  if (pass) (void)FG_PUSH(pass->subpasses, (fg_vk_subpass){view_mask, color_count, text});
}

void fg_vk_add_render_pass(fg_vk_device *device, VkRenderPass pass,
                           const VkRenderPassCreateInfo *info) {
  const VkRenderPassMultiviewCreateInfo *views =
      fg_vk_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
  fg_vk_object *added = fg_vk_add_object(device, VK_OBJECT_TYPE_RENDER_PASS, (uint64_t)pass);
  for (uint32_t i = 0; i < info->subpassCount; i++)
    add_subpass(added, views && i < views->subpassCount ? views->pViewMasks[i] : 0,
                info->pSubpasses[i].colorAttachmentCount, fg_vk_subpass_text(info, i));
}

void fg_vk_add_render_pass2(fg_vk_device *device, VkRenderPass pass,
                            const VkRenderPassCreateInfo2 *info) {
  fg_vk_object *added = fg_vk_add_object(device, VK_OBJECT_TYPE_RENDER_PASS, (uint64_t)pass);
  for (uint32_t i = 0; i < info->subpassCount; i++)
    add_subpass(added, info->pSubpasses[i].viewMask, info->pSubpasses[i].colorAttachmentCount,
                fg_vk_subpass_text2(info, i));
}

uint32_t fg_vk_view_mask(const fg_vk_device *device, VkRenderPass pass, uint32_t subpass) {
  const fg_vk_object *found = find(device, VK_OBJECT_TYPE_RENDER_PASS, pass);
  return found && subpass < found->subpasses.count ? found->subpasses.items[subpass].view_mask : 0;
}

static void take_label(struct fg_pass_target *target, const fg_vk_object *named) {
  if (named && !target->label[0]) memcpy(target->label, named->label, sizeof target->label);
}

static bool is_depth(const char *format) {
  return strncmp(format, "depth", 5) == 0 || strncmp(format, "stencil", 7) == 0;
}

// The first attachment gives the size, and the first that has a name gives the label.
static void attach(const fg_vk_device *device, struct fg_pass_target *target, VkImageView handle) {
  const fg_vk_object *view = find(device, VK_OBJECT_TYPE_IMAGE_VIEW, handle);
  if (!view) return;
  if (!target->formats[0]) {
    target->width = view->target.width;
    target->height = view->target.height;
  }
  if (view->target.samples > target->samples) target->samples = view->target.samples;
  take_label(target, view);
  take_label(target, find(device, VK_OBJECT_TYPE_IMAGE, view->viewed));
  size_t at = 0;
  while (at + 1 < FG_MAX_ATTACHMENTS && target->formats[at])
    at++;
  target->formats[at] = view->target.formats[0];
  // Colour comes first.
  if (at > 0 && is_depth(target->formats[at - 1]) && !is_depth(target->formats[at])) {
    target->formats[at] = target->formats[at - 1];
    target->formats[at - 1] = view->target.formats[0];
  }
}

void fg_vk_add_framebuffer(fg_vk_device *device, VkFramebuffer framebuffer,
                           const VkFramebufferCreateInfo *info) {
  fg_vk_object *added = fg_vk_add_object(device, VK_OBJECT_TYPE_FRAMEBUFFER, (uint64_t)framebuffer);
  if (!added) return;
  for (uint32_t i = 0;
       !(info->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT) && i < info->attachmentCount; i++)
    attach(device, &added->target, info->pAttachments[i]);
  added->target.width = info->width;
  added->target.height = info->height;
}

struct fg_pass_target fg_vk_target_of_pass(const fg_vk_device *device,
                                           const VkRenderPassBeginInfo *info) {
  const fg_vk_object *framebuffer = find(device, VK_OBJECT_TYPE_FRAMEBUFFER, info->framebuffer);
  const VkRenderPassAttachmentBeginInfo *views =
      fg_vk_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
  struct fg_pass_target target = {0};
  if (framebuffer) target = framebuffer->target;
  for (uint32_t i = 0; views && i < views->attachmentCount; i++)
    attach(device, &target, views->pAttachments[i]);
  // Each of a window's images has a framebuffer, so the render pass's name is the one that lasts.
  struct fg_pass_target named = {0};
  take_label(&named, find(device, VK_OBJECT_TYPE_RENDER_PASS, info->renderPass));
  if (target.formats[0] != WINDOW) take_label(&named, framebuffer);
  if (named.label[0] || target.formats[0] == WINDOW)
    memcpy(target.label, named.label, sizeof target.label);
  return target;
}

struct fg_pass_target fg_vk_target_of_rendering(const fg_vk_device *device,
                                                const VkRenderingInfo *info) {
  struct fg_pass_target target = {.width = info->renderArea.extent.width,
                                  .height = info->renderArea.extent.height};
  for (uint32_t i = 0; i < info->colorAttachmentCount; i++)
    attach(device, &target, info->pColorAttachments[i].imageView);
  if (info->pDepthAttachment && info->pDepthAttachment->imageView)
    attach(device, &target, info->pDepthAttachment->imageView);
  else if (info->pStencilAttachment)
    attach(device, &target, info->pStencilAttachment->imageView);
  if (target.formats[0] == WINDOW) memset(target.label, 0, sizeof target.label);
  return target;
}
