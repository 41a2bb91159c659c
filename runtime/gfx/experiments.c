// The experiments that change a command where it lies, or leave it out.
#include <string.h>

#include "gfx/filter.h"

bool fg_alter_section(fg_gfx *gfx, uint32_t path, unsigned experiments) {
  fg_filter_state *filter = fg_filter_of(gfx);
  if (!filter || (!filter->alters && !fg_uniforms_follow(gfx))) return false;
  filter->alters = true;
  while (filter->sections.count <= path)
    if (!FG_PUSH(filter->sections, (fg_altered_section){0})) return fg_fail_memory(&gfx->error);
  filter->sections.items[path].experiments = experiments;
  return true;
}

const fg_altered_section *fg_altered_section_of(const fg_gfx *gfx, uint32_t path) {
  bool is_known = gfx->filter && path < gfx->filter->sections.count;
  return is_known ? &gfx->filter->sections.items[path] : NULL;
}

// The rest make or end something that other sections need.
static bool can_skip(fg_command_kind kind) {
  return kind == FG_COMMAND_DRAW || kind == FG_COMMAND_DISPATCH || kind == FG_COMMAND_CLEAR ||
         kind == FG_COMMAND_UPDATE || kind == FG_COMMAND_MIPMAPS || kind == FG_COMMAND_RESOLVE ||
         kind == FG_COMMAND_READBACK || kind == FG_COMMAND_WAIT;
}

// The corner of what the draw could reach, or no pixel if its own scissor left it none.
static fg_rect one_pixel_of(const fg_draw_state *state, fg_rect viewport) {
  fg_rect pixel = {viewport.x, viewport.y, 1, 1};
  if (!state->scissored) return pixel;
  const fg_rect *own = &state->scissor;
  if (own->x > pixel.x) pixel.x = own->x;
  if (own->y > pixel.y) pixel.y = own->y;
  bool is_inside =
      pixel.x < (int64_t)own->x + own->width && pixel.y < (int64_t)own->y + own->height;
  return is_inside ? pixel : *own;
}

static bool shrink_to_one_pixel(const fg_cursor *cursor, fg_command *command) {
  if (command->kind == FG_COMMAND_DRAW) {
    fg_draw_state *state = &((fg_draw_command *)command)->state;
    state->scissor = one_pixel_of(state, cursor->pass.viewport);
    state->scissored = true;
    return true;
  }
  if (command->kind != FG_COMMAND_CLEAR) return false;
  fg_rect *area = &((fg_clear_command *)command)->pass.viewport;
  area->width = area->height = 1;
  return true;
}

// White and opaque, since shaders often discard or return early at zero. Depth is halfway, since
// they take the far plane for the background.
static void fill_texel(fg_format format, uint8_t *texel) {
  static const uint16_t HALF_ONE = 0x3C00, DEPTH16_HALF = 0x8000;
  static const uint32_t INTEGER_ONE = 1, R11G11B10F_ONE = 0x3C0 | 0x3C0 << 11 | 0x1E0U << 22;
  const fg_format_info *info = &fg_formats[format];
  float real = info->depth ? 0.5F : 1;
  const void *channel = NULL;
  if (info->channel_type == FG_F32) channel = &real;
  if (info->channel_type == FG_F16) channel = &HALF_ONE;
  if (info->sampled != FG_F32) channel = &INTEGER_ONE;
  if (format == FG_R11G11B10F) channel = &R11G11B10F_ONE;
  if (format == FG_DEPTH16) channel = &DEPTH16_HALF;
  memset(texel, 0xFF, info->bytes);
  size_t size = fg_scalars[info->channel_type].bytes;
  for (size_t at = 0; channel && at < info->bytes; at += size)
    memcpy(texel + at, channel, size);
}

// One texel that is sampled as `like` is. NULL on failure.
static fg_texture *tiny_texture(fg_gfx *gfx, const fg_texture_desc *like, bool shadow) {
  enum { CUBE_FACES = 6, LARGEST_TEXEL = 16 };
  fg_filter_state *filter = gfx->filter;
  // These cannot be given one texel.
  fg_format format = like->format;
  if (fg_formats[format].compressed) format = FG_RGBA8;
  if (fg_formats[format].stencil) format = FG_DEPTH24;
  for (size_t i = 0; i < filter->tiny_textures.count; i++) {
    const fg_tiny_texture *made = &filter->tiny_textures.items[i];
    const fg_texture_desc *desc = &made->texture->desc;
    if (desc->kind == like->kind && desc->format == format && desc->filter == like->filter &&
        desc->wrap == like->wrap && made->shadow == shadow)
      return made->texture;
  }
  uint8_t texels[CUBE_FACES * LARGEST_TEXEL];
  size_t bytes = fg_formats[format].bytes;
  size_t count = like->kind == FG_TEXTURE_CUBE ? CUBE_FACES : 1;
  for (size_t i = 0; i < count; i++)
    fill_texel(format, texels + i * bytes);
  fg_texture_desc desc = {.label = "tiny textures",
                          .kind = like->kind,
                          .format = format,
                          .width = 1,
                          .height = 1,
                          .filter = like->filter,
                          .wrap = like->wrap,
                          .data = texels,
                          .size = count * bytes};
  fg_handle handle = fg_texture_create(gfx, &desc);
  if (!handle) return NULL;
  fg_tiny_texture made = {fg_handles_get(&gfx->handles, handle), shadow};
  if (FG_PUSH(filter->tiny_textures, made)) return made.texture;
  fg_fail_memory(&gfx->error);
  return NULL;
}

// Returns whether the call samples anything.
static bool swap_textures(fg_gfx *gfx, fg_command *command, bool *failed) {
  const fg_shader *shader;
  fg_binding *bindings;
  if (command->kind == FG_COMMAND_DRAW) {
    shader = ((fg_draw_command *)command)->shader;
    bindings = ((fg_draw_command *)command)->bindings;
  } else if (command->kind == FG_COMMAND_DISPATCH) {
    shader = ((fg_dispatch_command *)command)->shader;
    bindings = ((fg_dispatch_command *)command)->bindings;
  } else {
    return false;
  }
  bool samples = false;
  for (size_t i = 0; i < shader->binding_count && !*failed; i++) {
    const fg_uniform *uniform = &shader->uniforms.items[i];
    if (uniform->info.kind != FG_UNIFORM_SAMPLER) continue;
    const fg_texture *own = (const fg_texture *)bindings[i].resource;
    fg_texture *tiny = tiny_texture(gfx, &own->desc, uniform->type->shadow);
    if (tiny) bindings[i] = (fg_binding){&tiny->base, FG_ALL_LEVELS};
    *failed = !tiny;
    samples = true;
  }
  return samples;
}

static bool stop_blending(fg_command *command) {
  if (command->kind != FG_COMMAND_DRAW) return false;
  fg_draw_state *state = &((fg_draw_command *)command)->state;
  bool blends = state->blend != FG_BLEND_NONE;
  state->blend = FG_BLEND_NONE;
  return blends;
}

bool fg_experiments_apply(fg_cursor *cursor, fg_command *command, bool *failed) {
  fg_altered_section *section = fg_cursor_has(cursor, FG_EXPERIMENT_SKIP);
  if (section && can_skip(command->kind)) {
    section->altered[FG_EXPERIMENT_SKIP]++;
    return false;
  }
  section = fg_cursor_has(cursor, FG_EXPERIMENT_ONE_PIXEL);
  if (section && shrink_to_one_pixel(cursor, command)) section->altered[FG_EXPERIMENT_ONE_PIXEL]++;
  section = fg_cursor_has(cursor, FG_EXPERIMENT_NO_BLEND);
  if (section && stop_blending(command)) section->altered[FG_EXPERIMENT_NO_BLEND]++;
  section = fg_cursor_has(cursor, FG_EXPERIMENT_TINY_TEXTURES);
  if (section && swap_textures(cursor->gfx, command, failed))
    section->altered[FG_EXPERIMENT_TINY_TEXTURES]++;
  return !*failed;
}
