#include "gfx/vulkan/pass.h"

#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "gfx/vulkan/barriers.h"
#include "gfx/vulkan/images.h"

// As on OpenGL, a count that the device lacks becomes the next that it has.
static VkSampleCountFlagBits samples_of(const fg_vulkan_device *device, const fg_target *target) {
  VkSampleCountFlags offered =
      device->limits.framebufferColorSampleCounts & device->limits.framebufferDepthSampleCounts;
  unsigned samples = (unsigned)target->samples;
  while (samples < offered && !(samples & offered))
    samples *= 2;
  return (VkSampleCountFlagBits)samples;
}

fg_vulkan_target_key fg_vulkan_target_key_of(const fg_vulkan_device *device,
                                             const fg_target *target) {
  fg_vulkan_target_key key = {.color_count = (uint8_t)target->color_count,
                              .attachment_count = (uint8_t)target->attachment_count,
                              .samples = (uint8_t)samples_of(device, target)};
  for (int i = 0; i < target->attachment_count; i++)
    key.formats[i] = (uint8_t)target->textures[i]->desc.format;
  return key;
}

// Its samples start as zeros, as a texture does, and not as whatever the memory last held.
static bool make_samples(fg_vulkan_device *device, const fg_target *target, int index,
                         fg_vulkan_image *image) {
  fg_texture_desc desc = {.label = target->base.label,
                          .format = target->textures[index]->desc.format,
                          .width = target->width,
                          .height = target->height,
                          .layers = 1,
                          .levels = 1};
  if (!fg_vulkan_image_create(device, &desc, samples_of(device, target), image)) return false;
  fg_vulkan_image_zero(device, image->handle, desc.format, 0);
  fg_vulkan_note_use(device, &target->base, FG_VULKAN_WHOLE, true);
  return fg_vulkan_image_view(device, image, &desc, 0, 0) != VK_NULL_HANDLE;
}

static bool attach(fg_vulkan_device *device, const fg_target *target, int index) {
  const VkFormatFeatureFlags drawable =
      VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT | VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT;
  const fg_texture *texture = target->textures[index];
  fg_vulkan_object *object = fg_vulkan_object_of(&texture->base);
  if (!(device->format_features[texture->desc.format] & drawable))
    return FG_VULKAN_REFUSE(device, FG_INVALID, "this device cannot draw to the target (%s): %s",
                            target->base.label, fg_format_names[texture->desc.format]);
  if (!object->is_made) return false;
  fg_attachment place = target->attachments[index];
  VkImageView view =
      fg_vulkan_image_view(device, &object->image, &texture->desc, place.level, place.layer);
  fg_vulkan_object_of(&target->base)->target.attachments[index] = view;
  fg_vulkan_image *samples = fg_vulkan_object_of(&target->base)->target.multisampled;
  return view && (!samples || make_samples(device, target, index, &samples[index]));
}

void fg_vulkan_target_create(fg_vulkan_device *device, const fg_target *target) {
  fg_vulkan_object *object = fg_vulkan_object_of(&target->base);
  object->is_made = true;
  if (target->samples > 1) {
    object->target.multisampled = calloc(FG_MAX_ATTACHMENTS, sizeof(fg_vulkan_image));
    if (!object->target.multisampled) object->is_made = fg_vulkan_note_no_memory(device);
  }
  for (int i = 0; object->is_made && i < target->attachment_count; i++)
    object->is_made = attach(device, target, i);
}

void fg_vulkan_target_discard(fg_vulkan_device *device, const fg_target *target) {
  fg_vulkan_image *images = fg_vulkan_object_of(&target->base)->target.multisampled;
  for (int i = 0; images && i < target->attachment_count; i++)
    fg_vulkan_image_discard(device, &images[i]);
  free(images);
}

static fg_vulkan_range layer_of(const fg_target *target, int index) {
  fg_attachment place = target->attachments[index];
  return fg_vulkan_layers(target->textures[index], place.level, place.layer, 1);
}

// A multisampled target writes to images of its own, and to its textures only when it resolves.
static bool must_wait(const fg_vulkan_device *device, const fg_target *target, bool resolves) {
  if (fg_vulkan_must_wait(device, &target->base, FG_VULKAN_WHOLE, true)) return true;
  for (int i = 0; (target->samples == 1 || resolves) && i < target->attachment_count; i++)
    if (fg_vulkan_must_wait(device, &target->textures[i]->base, layer_of(target, i), true))
      return true;
  return false;
}

static void note_writes(fg_vulkan_device *device, const fg_target *target, bool resolves) {
  fg_vulkan_note_use(device, &target->base, FG_VULKAN_WHOLE, true);
  for (int i = 0; (target->samples == 1 || resolves) && i < target->attachment_count; i++)
    fg_vulkan_note_use(device, &target->textures[i]->base, layer_of(target, i), true);
}

static VkClearValue clear_value(fg_format format, const fg_pass_desc *clear) {
  VkClearValue value;
  if (fg_formats[format].depth) {
    value.depthStencil =
        (VkClearDepthStencilValue){fminf(fmaxf(clear->depth, 0), 1), clear->stencil};
    return value;
  }
  fg_scalar kind = fg_formats[format].sampled;
  for (int i = 0; i < 4; i++)
    if (kind == FG_F32)
      value.color.float32[i] = clear->color[i];
    else
      value.color.uint32[i] = fg_clear_integer(kind, clear->color[i]);
  return value;
}

static VkRenderingAttachmentInfo describe_attachment(const fg_target *target, int index,
                                                     const fg_pass_desc *clear, bool clears,
                                                     bool resolves) {
  const fg_vulkan_object *object = fg_vulkan_object_of(&target->base);
  fg_format format = target->textures[index]->desc.format;
  VkImageView own = object->target.attachments[index];
  VkRenderingAttachmentInfo info = {
      .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
      .imageView =
          target->samples > 1 ? object->target.multisampled[index].views.items[0].handle : own,
      .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
      .loadOp = clears ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
      .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
      .clearValue = clear_value(format, clear)};
  if (!resolves) return info;
  bool averages = !fg_formats[format].depth && fg_formats[format].sampled == FG_F32;
  info.resolveMode = averages ? VK_RESOLVE_MODE_AVERAGE_BIT : VK_RESOLVE_MODE_SAMPLE_ZERO_BIT;
  info.resolveImageView = own;
  info.resolveImageLayout = VK_IMAGE_LAYOUT_GENERAL;
  return info;
}

static void begin_rendering(fg_vulkan_device *device, const fg_target *target,
                            const fg_pass_desc *clear, bool resolves) {
  if (must_wait(device, target, resolves)) fg_vulkan_barrier(device, &device->vk);
  VkRenderingAttachmentInfo colors[FG_MAX_COLOR_ATTACHMENTS], depth, stencil;
  VkRenderingInfo info = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                          .renderArea.extent = {(uint32_t)target->width, (uint32_t)target->height},
                          .layerCount = 1,
                          .colorAttachmentCount = (uint32_t)target->color_count,
                          .pColorAttachments = colors};
  int last = target->color_count;
  for (int i = 0; i < last; i++)
    colors[i] = describe_attachment(target, i, clear, clear->clear_color, resolves);
  if (target->attachment_count > last) {
    depth = describe_attachment(target, last, clear, clear->clear_depth, resolves);
    stencil = describe_attachment(target, last, clear, clear->clear_stencil, resolves);
    info.pDepthAttachment = &depth;
    if (fg_formats[target->textures[last]->desc.format].stencil) info.pStencilAttachment = &stencil;
  }
  device->vk.vkCmdBeginRendering(device->recording.commands, &info);
}

void fg_vulkan_target_resolve(fg_vulkan_device *device, const fg_target *target) {
  if (!fg_vulkan_object_of(&target->base)->is_made) return;
  fg_vulkan_pass_end(device, &device->vk);
  begin_rendering(device, target, &(fg_pass_desc){0}, true);
  device->vk.vkCmdEndRendering(device->recording.commands);
  note_writes(device, target, true);
}

void fg_vulkan_pass_choose(fg_vulkan_device *device, const fg_target_command *command) {
  fg_vulkan_pass *pass = &device->pass;
  if (command->target != pass->target) fg_vulkan_pass_end(device, &device->vk);
  device->bound.last_draw = NULL;
  pass->target = command->target;
  pass->viewport = command->viewport;
  pass->key = fg_vulkan_target_key_of(device, command->target);
}

void fg_vulkan_pass_begin(fg_vulkan_device *device) {
  begin_rendering(device, device->pass.target, &(fg_pass_desc){0}, false);
  device->pass.is_open = true;
}

// Its writes are noted only now, since draws in one pass need no barrier between them.
void fg_vulkan_pass_end(fg_vulkan_device *device, const fg_vulkan_calls *calls) {
  if (device->loads.self) device->loads.end_pass(device->loads.self);
  if (!device->pass.is_open) return;
  calls->vkCmdEndRendering(device->recording.commands);
  device->pass.is_open = false;
  device->bound.last_draw = NULL;
  note_writes(device, device->pass.target, false);
}

static void clear_inside(fg_vulkan_device *device, const fg_pass_desc *clear) {
  const fg_target *target = device->pass.target;
  VkClearAttachment cleared[FG_MAX_ATTACHMENTS];
  uint32_t count = 0;
  for (int i = 0; i < target->attachment_count; i++) {
    fg_format format = target->textures[i]->desc.format;
    const fg_format_info *info = &fg_formats[format];
    VkImageAspectFlags aspects = 0;
    if (clear->clear_color && !info->depth) aspects |= VK_IMAGE_ASPECT_COLOR_BIT;
    if (clear->clear_depth && info->depth) aspects |= VK_IMAGE_ASPECT_DEPTH_BIT;
    if (clear->clear_stencil && info->stencil) aspects |= VK_IMAGE_ASPECT_STENCIL_BIT;
    if (aspects)
      cleared[count++] = (VkClearAttachment){aspects, (uint32_t)i, clear_value(format, clear)};
  }
  fg_rect area = clear->viewport;
  VkClearRect rect = {{{area.x, area.y}, {(uint32_t)area.width, (uint32_t)area.height}}, 0, 1};
  if (count) device->vk.vkCmdClearAttachments(device->recording.commands, count, cleared, 1, &rect);
}

void fg_vulkan_pass_clear(fg_vulkan_device *device, const fg_pass_desc *clear) {
  const fg_target *target = device->pass.target;
  if (!fg_vulkan_object_of(&target->base)->is_made) return;
  bool is_whole =
      clear->viewport.width == target->width && clear->viewport.height == target->height;
  if (device->pass.is_open || !is_whole) {
    if (!device->pass.is_open) fg_vulkan_pass_begin(device);
    clear_inside(device, clear);
    return;
  }
  // Beginning the pass is the call that clears, so it counts as the other one does.
  uint64_t began = fg_now();
  begin_rendering(device, target, clear, false);
  device->pass.is_open = true;
  device->base.meter->counters[FG_COUNTER_DRAW_API] += fg_now() - began;
}
