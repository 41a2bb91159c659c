// Textures: the checks on making and updating them, and the sizes of their levels.
#include "gfx/gfx_internal.h"

static int halved(int size, int times) {
  return size >> times > 0 ? size >> times : 1;
}

static fg_region level_of(const fg_texture_desc *desc, int level) {
  return (fg_region){
      .level = level,
      .layers = desc->kind == FG_TEXTURE_3D ? halved(desc->layers, level) : desc->layers,
      .rect = {0, 0, halved(desc->width, level), halved(desc->height, level)},
  };
}

static size_t bytes_of(const fg_texture_desc *desc, fg_region region) {
  return fg_format_bytes(desc->format, region.rect.width, region.rect.height) *
         (size_t)region.layers;
}

fg_region fg_texture_level(const fg_texture *texture, int level) {
  return level_of(&texture->desc, level);
}

size_t fg_region_size(const fg_texture *texture, fg_region region) {
  return bytes_of(&texture->desc, region);
}

bool fg_texture_check_level(fg_gfx *gfx, const fg_texture *texture, int level) {
  return (level >= 0 && level < texture->desc.levels) ||
         FG_REFUSE(gfx, "mip level %d is out of range: the texture (%s) has levels 0 to %d", level,
                   texture->base.label, texture->desc.levels - 1);
}

static bool check_extent(fg_gfx *gfx, const fg_texture_desc *desc) {
  const fg_device_limits *limits = &gfx->device->limits;
  bool volume = desc->kind == FG_TEXTURE_3D, cube = desc->kind == FG_TEXTURE_CUBE;
  int side = limits->texture_size;
  if (volume) side = limits->texture_3d_size;
  if (cube) side = limits->cube_size;
  int layers = volume ? side : limits->layers;
  if (desc->width < 1 || desc->height < 1)
    return FG_REFUSE(gfx, "a size of %dx%d is empty", desc->width, desc->height);
  if (desc->width > side || desc->height > side)
    return FG_REFUSE_SIZE(gfx, "a size of %dx%d is past this device's limit of %dx%d", desc->width,
                          desc->height, side, side);
  if (desc->layers < 1 || desc->layers > layers)
    return FG_REFUSE_SIZE(gfx, "%d layers are outside this device's limit of 1 to %d", desc->layers,
                          layers);
  if (cube && desc->width != desc->height)
    return FG_REFUSE(gfx, "a cube's faces must be square, not %dx%d", desc->width, desc->height);
  if (volume && fg_formats[desc->format].depth)
    return FG_REFUSE(gfx, "a 3D texture cannot have a depth format");
  if (volume && fg_formats[desc->format].compressed)
    return FG_REFUSE(gfx, "a 3D texture cannot have a compressed format");
  return true;
}

// Replaces a default number of levels with the real one.
static bool choose_levels(fg_gfx *gfx, fg_texture_desc *desc) {
  int longest = desc->width > desc->height ? desc->width : desc->height;
  if (desc->kind == FG_TEXTURE_3D && desc->layers > longest) longest = desc->layers;
  int chain = 1;
  while (longest >> chain)
    chain++;
  if (desc->levels == FG_ALL_LEVELS) desc->levels = chain;
  if (desc->levels == 0) desc->levels = 1;
  return (desc->levels > 0 && desc->levels <= chain) ||
         FG_REFUSE(gfx, "a texture of this size has 1 to %d mip levels, not %d", chain,
                   desc->levels);
}

static bool check_data(fg_gfx *gfx, const fg_texture_desc *desc, fg_region region, size_t size) {
  if (fg_formats[desc->format].stencil)
    return FG_REFUSE(gfx, "a texture of %s takes no data; clear it, or draw to it",
                     fg_format_names[desc->format]);
  size_t needed = bytes_of(desc, region);
  return size == needed ||
         FG_REFUSE(gfx, "the data has %zu bytes, but %dx%dx%d texels of %s take %zu", size,
                   region.rect.width, region.rect.height, region.layers,
                   fg_format_names[desc->format], needed);
}

// `bytes` is the size of all its levels.
static bool check_first_data(fg_gfx *gfx, const fg_texture_desc *desc, size_t bytes) {
  if (!fg_formats[desc->format].compressed || desc->levels == 1)
    return check_data(gfx, desc, level_of(desc, 0), desc->size);
  return desc->size == bytes ||
         FG_REFUSE(gfx,
                   "mipmaps cannot be made from %s, so the data must hold all %d levels: %zu "
                   "bytes, not %zu",
                   fg_format_names[desc->format], desc->levels, bytes, desc->size);
}

static bool can_filter(const fg_texture_desc *desc) {
  const fg_format_info *format = &fg_formats[desc->format];
  return !format->depth && !format->compressed && format->sampled == FG_F32;
}

fg_handle fg_texture_create(fg_gfx *gfx, const fg_texture_desc *desc) {
  fg_texture_desc complete = *desc;
  if (desc->kind == FG_TEXTURE_2D || desc->layers == 0) complete.layers = 1;
  if (desc->kind == FG_TEXTURE_CUBE) complete.layers = 6;
  if (fg_formats[desc->format].sampled != FG_F32) complete.filter = FG_FILTER_NEAREST;
  if (!check_extent(gfx, &complete) || !choose_levels(gfx, &complete)) return 0;
  if (fg_formats[desc->format].compressed &&
      !fg_device_require(gfx->device, FG_FEATURE_BC, &gfx->error))
    return 0;
  size_t bytes = 0;
  for (int level = 0; level < complete.levels; level++)
    bytes += bytes_of(&complete, level_of(&complete, level));
  if (desc->data && !check_first_data(gfx, &complete, bytes)) return 0;
  if (!fg_resource_check_size(gfx, FG_TEXTURE, bytes)) return 0;

  fg_texture *texture = fg_resource_add(gfx, FG_TEXTURE, sizeof *texture, desc->label);
  if (!texture) return 0;
  fg_resource *base = &texture->base;
  complete.label = base->label;
  complete.data = NULL;
  texture->desc = complete;
  bool ok = fg_resource_charge(gfx, base, FG_TEXTURE, bytes) &&
            fg_command_add_data(gfx, FG_COMMAND_CREATE, base, desc->data, desc->size);
  if (ok && desc->data && complete.levels > 1 && can_filter(&complete))
    ok = fg_command_add_resource(gfx, FG_COMMAND_MIPMAPS, base);
  return fg_resource_commit(gfx, base, ok);
}

static bool within(int start, int length, int extent) {
  return start >= 0 && length > 0 && start <= extent - length;
}

// The last block of a row or column may be cut by the level's edge.
static bool is_whole_blocks(int start, int length, int extent) {
  return start % FG_BLOCK_SIDE == 0 && (length % FG_BLOCK_SIDE == 0 || start + length == extent);
}

bool fg_texture_update(fg_gfx *gfx, fg_handle texture, fg_region region, const void *data,
                       size_t size) {
  fg_texture *updated = fg_resource_get(gfx, texture, FG_TEXTURE);
  if (!updated || !fg_texture_check_level(gfx, updated, region.level)) return false;
  fg_region whole = fg_texture_level(updated, region.level);
  fg_rect *rect = &region.rect;
  if (!rect->x && !rect->y && !rect->width && !rect->height) *rect = whole.rect;
  if (!region.layers) region.layers = whole.layers - region.layer;
  if (!within(rect->x, rect->width, whole.rect.width) ||
      !within(rect->y, rect->height, whole.rect.height))
    return FG_REFUSE(gfx, "an update of %dx%d at %d,%d is out of range: level %d is %dx%d",
                     rect->width, rect->height, rect->x, rect->y, region.level, whole.rect.width,
                     whole.rect.height);
  if (!within(region.layer, region.layers, whole.layers))
    return FG_REFUSE(gfx, "layer %d is out of range: the texture has layers 0 to %d", region.layer,
                     whole.layers - 1);
  if (fg_formats[updated->desc.format].compressed &&
      !(is_whole_blocks(rect->x, rect->width, whole.rect.width) &&
        is_whole_blocks(rect->y, rect->height, whole.rect.height)))
    return FG_REFUSE(gfx, "an update of %dx%d at %d,%d cuts through the 4x4 blocks of %s",
                     rect->width, rect->height, rect->x, rect->y,
                     fg_format_names[updated->desc.format]);
  if (!check_data(gfx, &updated->desc, region, size)) return false;
  fg_data_command *command =
      fg_command_add_data(gfx, FG_COMMAND_UPDATE, &updated->base, data, size);
  if (!command) return false;
  command->region = region;
  return fg_commands_commit(gfx);
}

bool fg_texture_generate_mipmaps(fg_gfx *gfx, fg_handle texture) {
  fg_texture *found = fg_resource_get(gfx, texture, FG_TEXTURE);
  if (!found) return false;
  if (found->desc.levels == 1) return FG_REFUSE(gfx, "the texture was made without mipmaps");
  if (!can_filter(&found->desc))
    return FG_REFUSE(gfx, "mipmaps cannot be made from %s", fg_format_names[found->desc.format]);
  return fg_command_add_resource(gfx, FG_COMMAND_MIPMAPS, &found->base) && fg_commands_commit(gfx);
}

const fg_texture_desc *fg_texture_describe(fg_gfx *gfx, fg_handle texture) {
  const fg_texture *found = fg_resource_get(gfx, texture, FG_TEXTURE);
  return found ? &found->desc : NULL;
}
