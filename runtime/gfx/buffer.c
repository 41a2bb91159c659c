// Buffers: the checks on making and updating them.
#include "gfx/gfx_internal.h"

// Its bytes count as memory of the kind `part_of`.
static fg_handle create_buffer(fg_gfx *gfx, const fg_buffer_desc *desc, fg_resource_kind part_of) {
  if (!fg_resource_check_size(gfx, FG_BUFFER, desc->size)) return 0;
  fg_resource *buffer = fg_resource_add(gfx, FG_BUFFER, sizeof *buffer, desc->label);
  if (!buffer) return 0;
  bool ok = fg_resource_charge(gfx, buffer, part_of, desc->size) &&
            fg_command_add_data(gfx, FG_COMMAND_CREATE, buffer, desc->data, desc->size);
  return fg_resource_commit(gfx, buffer, ok);
}

fg_handle fg_buffer_create(fg_gfx *gfx, const fg_buffer_desc *desc) {
  return create_buffer(gfx, desc, FG_BUFFER);
}

fg_handle fg_mesh_buffer_create(fg_gfx *gfx, const fg_buffer_desc *desc) {
  return create_buffer(gfx, desc, FG_MESH);
}

bool fg_buffer_update(fg_gfx *gfx, fg_handle buffer, size_t offset, const void *data, size_t size) {
  fg_resource *updated = fg_resource_get(gfx, buffer, FG_BUFFER);
  if (!updated) return false;
  if (offset > updated->bytes || size > updated->bytes - offset)
    return FG_REFUSE(gfx,
                     "an update of %zu bytes at offset %zu is out of range: the buffer has %zu",
                     size, offset, updated->bytes);
  if (size == 0) return true;
  fg_data_command *command = fg_command_add_data(gfx, FG_COMMAND_UPDATE, updated, data, size);
  if (!command) return false;
  command->offset = offset;
  return fg_commands_commit(gfx);
}
