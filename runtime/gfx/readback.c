// Copying buffers and textures to the CPU: at once, or as a command whose stall is measured.
#include "gfx/gfx_internal.h"

size_t fg_data_size(fg_gfx *gfx, fg_handle resource, int level) {
  const fg_resource *found = fg_handles_get(&gfx->handles, resource);
  if (found && found->kind == FG_BUFFER) return found->bytes;
  if (found && found->kind != FG_TEXTURE)
    return FG_REFUSE(gfx, "a buffer or a texture is needed, not a %s",
                     fg_resource_kind_names[found->kind]);
  const fg_texture *texture = fg_resource_get(gfx, resource, FG_TEXTURE);
  if (!texture || !fg_texture_check_level(gfx, texture, level)) return 0;
  return fg_region_size(texture, fg_texture_level(texture, level));
}

bool fg_read(fg_gfx *gfx, fg_handle resource, int level, void *data) {
  if (gfx->in_frame)
    return FG_REFUSE(gfx, "read cannot be used inside frame, whose commands have not run yet; read "
                          "in finish, or measure the stall with gfx.readback");
  if (!fg_data_size(gfx, resource, level)) return false;
  gfx->device->backend->read(gfx->device, fg_handles_get(&gfx->handles, resource), level, data);
  return fg_gfx_check(gfx);
}

bool fg_readback(fg_gfx *gfx, fg_handle resource) {
  size_t size = fg_data_size(gfx, resource, 0);
  if (!size) return false;
  if (!FG_RESERVE(gfx->readback, size)) return fg_fail_memory(&gfx->error);
  return fg_command_add_resource(gfx, FG_COMMAND_READBACK,
                                 fg_handles_get(&gfx->handles, resource)) &&
         fg_commands_commit(gfx);
}
