// Targets, and the stack of passes that draw to them.
#include <string.h>

#include "gfx/gfx_internal.h"

static bool add_attachment(fg_gfx *gfx, fg_target *target, fg_attachment attachment, bool depth) {
  fg_texture *texture = fg_resource_get(gfx, attachment.texture, FG_TEXTURE);
  if (!texture || !fg_texture_check_level(gfx, texture, attachment.level)) return false;
  const fg_format_info *format = &fg_formats[texture->desc.format];
  if (format->depth != depth || format->compressed)
    return FG_REFUSE(gfx, "a target's %s cannot be a texture of %s", depth ? "depth" : "color",
                     fg_format_names[texture->desc.format]);
  fg_region extent = fg_texture_level(texture, attachment.level);
  if (attachment.layer < 0 || attachment.layer >= extent.layers)
    return FG_REFUSE(gfx, "layer %d is out of range: the texture has layers 0 to %d",
                     attachment.layer, extent.layers - 1);
  if (target->attachment_count &&
      (extent.rect.width != target->width || extent.rect.height != target->height))
    return FG_REFUSE(gfx, "a target's textures must be of one size, not %dx%d and %dx%d",
                     target->width, target->height, extent.rect.width, extent.rect.height);
  target->width = extent.rect.width;
  target->height = extent.rect.height;
  extent.layers = target->samples;
  if (target->samples > 1) target->base.bytes += fg_region_size(texture, extent);
  target->attachments[target->attachment_count] = attachment;
  target->textures[target->attachment_count++] = texture;
  return true;
}

static bool describe_target(fg_gfx *gfx, const fg_target_desc *desc, fg_target *target) {
  const fg_device_limits *limits = &gfx->device->limits;
  target->samples = desc->samples ? desc->samples : 1;
  target->color_count = desc->color_count;
  if (target->samples < 1 || target->samples > limits->samples ||
      (target->samples & (target->samples - 1)))
    return FG_REFUSE(gfx, "samples must be a power of two up to this device's limit of %d, not %d",
                     limits->samples, target->samples);
  if (desc->color_count > limits->color_attachments)
    return FG_REFUSE(gfx, "%d colour textures are past this device's limit of %d",
                     desc->color_count, limits->color_attachments);
  if (!desc->color_count && !desc->depth.texture)
    return FG_REFUSE(gfx, "a target needs a color or a depth texture");
  for (int i = 0; i < desc->color_count; i++)
    if (!add_attachment(gfx, target, desc->colors[i], false)) return false;
  return !desc->depth.texture || add_attachment(gfx, target, desc->depth, true);
}

fg_handle fg_target_create(fg_gfx *gfx, const fg_target_desc *desc) {
  fg_target described = {0};
  if (!describe_target(gfx, desc, &described) || !fg_flush_deferred(gfx)) return 0;
  fg_target *target = fg_resource_add(gfx, FG_TARGET, sizeof *target, desc->label);
  if (!target) return 0;
  size_t bytes = described.base.bytes;
  described.base = target->base;
  *target = described;
  gfx->active_pass = (fg_pass){0}; // a backend may bind it to make it
  bool ok = fg_resource_charge(gfx, &target->base, FG_TARGET, bytes) &&
            fg_command_add_data(gfx, FG_COMMAND_CREATE, &target->base, NULL, 0);
  return fg_resource_commit(gfx, &target->base, ok);
}

bool fg_pass_activate(fg_gfx *gfx) {
  const fg_pass *pass = &gfx->passes[gfx->pass_depth];
  if (pass->handle == gfx->active_pass.handle &&
      memcmp(&pass->viewport, &gfx->active_pass.viewport, sizeof(fg_rect)) == 0)
    return true;
  fg_target_command *command = fg_command_add(gfx, FG_COMMAND_TARGET, sizeof *command);
  if (!command) return false;
  command->target = pass->target;
  command->viewport = pass->viewport;
  gfx->active_pass = *pass;
  return true;
}

// Checks the target and the viewport, and fills in their defaults.
static bool describe_pass(fg_gfx *gfx, const fg_pass_desc *desc, fg_pass *pass) {
  pass->handle = desc->target ? desc->target : gfx->passes[gfx->pass_depth].handle;
  const fg_target *target = pass->target = fg_resource_get(gfx, pass->handle, FG_TARGET);
  if (!target) return false;
  for (int i = 0; i < target->attachment_count; i++)
    if (!fg_handles_get(&gfx->handles, target->attachments[i].texture))
      return FG_REFUSE(gfx, "a texture of the target (%s) was released", target->base.label);

  fg_rect area = desc->viewport;
  if (!area.x && !area.y && !area.width && !area.height)
    area = (fg_rect){0, 0, target->width, target->height};
  pass->viewport = area;
  return (area.x >= 0 && area.y >= 0 && area.width > 0 && area.height > 0 &&
          area.x <= target->width - area.width && area.y <= target->height - area.height) ||
         FG_REFUSE(gfx, "a viewport of %dx%d at %d,%d is out of range: the target is %dx%d",
                   area.width, area.height, area.x, area.y, target->width, target->height);
}

static bool record_clear(fg_gfx *gfx, const fg_pass_desc *desc) {
  if (!fg_pass_activate(gfx)) return false;
  fg_clear_command *command = fg_command_add(gfx, FG_COMMAND_CLEAR, sizeof *command);
  if (!command) return false;
  command->pass = *desc;
  command->pass.viewport = fg_pass_viewport(gfx);
  return fg_commands_commit(gfx);
}

bool fg_pass_begin(fg_gfx *gfx, const fg_pass_desc *desc) {
  if (!fg_flush_deferred(gfx)) return false;
  if (gfx->pass_depth == FG_MAX_PASS_DEPTH)
    return FG_REFUSE(gfx, "passes nest deeper than the limit of %d", FG_MAX_PASS_DEPTH);
  if (!describe_pass(gfx, desc, &gfx->passes[gfx->pass_depth + 1])) return false;
  gfx->pass_depth++;
  if (!desc->clear_color && !desc->clear_depth && !desc->clear_stencil) return true;
  if (record_clear(gfx, desc)) return true;
  gfx->pass_depth--;
  return false;
}

bool fg_pass_end(fg_gfx *gfx) {
  if (gfx->pass_depth == 0) return FG_REFUSE(gfx, "no pass is open");
  bool flushed = fg_flush_deferred(gfx);
  fg_target *target = gfx->passes[gfx->pass_depth--].target;
  if (!flushed) return false;
  if (target->samples == 1 || target == gfx->passes[gfx->pass_depth].target) return true;
  gfx->active_pass = (fg_pass){0};
  return fg_command_add_resource(gfx, FG_COMMAND_RESOLVE, &target->base) && fg_commands_commit(gfx);
}

fg_rect fg_pass_viewport(const fg_gfx *gfx) {
  return gfx->passes[gfx->pass_depth].viewport;
}
