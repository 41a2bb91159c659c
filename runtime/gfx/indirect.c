// The checks on indirect calls. What the buffers hold is the GPU's business; where they are read is
// checked here.
#include "gfx/gfx_internal.h"

static const size_t WORD = sizeof(uint32_t);

static bool check_aligned(fg_gfx *gfx, const char *key, size_t bytes) {
  return bytes % WORD == 0 ||
         FG_REFUSE(gfx, "the indirect %s must be a multiple of 4 bytes, not %zu", key, bytes);
}

static bool use_count_buffer(fg_gfx *gfx, const fg_indirect_desc *desc, fg_indirect *indirect) {
  if (!fg_device_require(gfx->device, FG_FEATURE_INDIRECT_COUNT, &gfx->error)) return false;
  fg_resource *buffer = fg_resource_get(gfx, desc->count_buffer, FG_BUFFER);
  if (!buffer || !check_aligned(gfx, "count_offset", desc->count_offset)) return false;
  if (desc->count_offset > buffer->bytes || buffer->bytes - desc->count_offset < WORD)
    return FG_REFUSE(gfx, "a count at offset %zu is out of range: the buffer (%s) has %zu bytes",
                     desc->count_offset, buffer->label, buffer->bytes);
  indirect->count_buffer = buffer;
  indirect->count_offset = (uint32_t)desc->count_offset;
  return true;
}

bool fg_indirect_describe(fg_gfx *gfx, const fg_indirect_desc *desc, fg_indirect_kind kind,
                          fg_indirect *indirect) {
  static const struct {
    const char *name;
    size_t words;
  } kinds[] = {[FG_INDIRECT_DISPATCH] = {"a dispatch", 3},
               [FG_INDIRECT_DRAW] = {"a draw without indices", 4},
               [FG_INDIRECT_INDEXED_DRAW] = {"a draw with indices", 5}};
  if (!fg_device_require(gfx->device, FG_FEATURE_INDIRECT, &gfx->error)) return false;
  fg_resource *buffer = fg_resource_get(gfx, desc->buffer, FG_BUFFER);
  size_t size = kinds[kind].words * WORD, stride = desc->stride ? desc->stride : size;
  if (!buffer || !check_aligned(gfx, "offset", desc->offset) ||
      !check_aligned(gfx, "stride", stride))
    return false;
  if (stride < size)
    return FG_REFUSE(gfx, "an indirect stride of %zu is too short: %s takes %zu bytes", stride,
                     kinds[kind].name, size);

  size_t left = desc->offset < buffer->bytes ? buffer->bytes - desc->offset : 0;
  // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): the stride is at least `size`
  size_t room = left < size ? 0 : (left - size) / stride + 1;
  size_t count = desc->count;
  if (!count) count = desc->count_buffer && room ? room : 1;
  if (count > room)
    return FG_REFUSE(gfx,
                     "indirect arguments are out of range: %s takes %zu bytes, so from offset %zu "
                     "the buffer (%s) of %zu bytes has room for %zu, not %zu",
                     kinds[kind].name, size, desc->offset, buffer->label, buffer->bytes, room,
                     count);
  if (count > (size_t)gfx->device->limits.indirect_draws)
    return FG_REFUSE_SIZE(gfx, "%zu draws in one call are past this device's limit of %d", count,
                          gfx->device->limits.indirect_draws);
  *indirect = (fg_indirect){.buffer = buffer,
                            .offset = (uint32_t)desc->offset,
                            .count = (uint32_t)count,
                            .stride = (uint32_t)stride};
  return !desc->count_buffer || use_count_buffer(gfx, desc, indirect);
}
