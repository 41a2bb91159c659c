// Counts the fragments at each pixel. Each draw is made first to a texture of counts, with a shader
// that adds 1, and against the depth of the draw's own target.
#include "gfx/filter.h"

fg_handle fg_overdraw_texture(const fg_gfx *gfx) {
  bool has_counts = gfx->filter && gfx->filter->overdraw.counts;
  return has_counts ? gfx->filter->overdraw.counts->base.handle : 0;
}

static int64_t area_of(const fg_target *target) {
  return target ? (int64_t)target->width * target->height : 0;
}

static bool is_asked_for(const fg_filter_state *filter) {
  for (size_t i = 0; i < filter->sections.count; i++)
    if (filter->sections.items[i].experiments & (1U << FG_EXPERIMENT_OVERDRAW)) return true;
  return false;
}

bool fg_overdraw_begin(fg_gfx *gfx) {
  fg_overdraw *overdraw = &gfx->filter->overdraw;
  if (overdraw->is_done || !is_asked_for(gfx->filter)) return true;
  const fg_target *largest = NULL;
  fg_cursor cursor = {.gfx = gfx};
  for (const fg_command *command; (command = fg_cursor_next(&cursor));)
    if (command->kind == FG_COMMAND_DRAW && fg_cursor_has(&cursor, FG_EXPERIMENT_OVERDRAW) &&
        area_of(cursor.pass.target) > area_of(largest))
      largest = cursor.pass.target;
  if (!largest) return true;
  fg_texture_desc desc = {
      .label = "overdraw", .format = FG_R32F, .width = largest->width, .height = largest->height};
  fg_handle handle = fg_texture_create(gfx, &desc);
  if (handle) overdraw->counts = fg_handles_get(&gfx->handles, handle);
  return handle != 0;
}

// It is put together here, since the scene may have released its depth texture later in the frame.
static fg_target *create_target(fg_gfx *gfx, const fg_target *beside) {
  fg_texture *counts = gfx->filter->overdraw.counts;
  fg_target *target = fg_resource_add(gfx, FG_TARGET, sizeof *target, "overdraw");
  if (!target) return NULL;
  target->width = beside->width;
  target->height = beside->height;
  target->samples = target->color_count = target->attachment_count = 1;
  target->attachments[0].texture = counts->base.handle;
  target->textures[0] = counts;
  if (beside->attachment_count > beside->color_count) {
    target->attachments[1] = beside->attachments[beside->color_count];
    target->textures[target->attachment_count++] = beside->textures[beside->color_count];
  }
  return fg_command_add_data(gfx, FG_COMMAND_CREATE, &target->base, NULL, 0) ? target : NULL;
}

static bool bind_counting_target(const fg_cursor *cursor) {
  fg_gfx *gfx = cursor->gfx;
  fg_overdraw *overdraw = &gfx->filter->overdraw;
  fg_counting_target found = {.beside = cursor->pass.target->base.handle};
  for (size_t i = 0; i < overdraw->targets.count; i++)
    if (overdraw->targets.items[i].beside == found.beside) found = overdraw->targets.items[i];
  if (!found.target) {
    found.target = create_target(gfx, cursor->pass.target);
    if (!found.target) return false;
    if (!FG_PUSH(overdraw->targets, found)) return fg_fail_memory(&gfx->error);
  }
  fg_target_command pass = cursor->pass;
  pass.target = found.target;
  return fg_command_copy(gfx, &pass.head);
}

static bool count_draw(const fg_cursor *cursor, fg_draw_command *draw) {
  fg_altered_section *section = fg_cursor_has(cursor, FG_EXPERIMENT_OVERDRAW);
  if (!section) return true;
  const fg_shader *variant = draw->shader->variants[FG_VARIANT_COUNTING];
  if (!variant) {
    section->lacking_variant = draw->shader->number;
    return true;
  }
  section->altered[FG_EXPERIMENT_OVERDRAW]++;
  fg_draw_state state = draw->state;
  state.blend = FG_BLEND_ADD;
  state.masked_channels = 0;
  // The draw itself follows, and leaves the right depth. Otherwise it may hide parts of itself.
  if (draw->shader->decides_depth) {
    state.depth_read_only = true;
    state.stencil.write_mask = 0;
  } else if (state.stencil.enabled && cursor->pass.target->samples == 1) {
    // The two draws share the stencil, and an increment must happen once.
    draw->state.depth_read_only = true;
    draw->state.stencil.write_mask = 0;
  }
  fg_gfx *gfx = cursor->gfx;
  return bind_counting_target(cursor) && fg_uniforms_catch_up(gfx, draw->shader, variant) &&
         fg_variant_draw(gfx, draw, variant, &state) && fg_command_copy(gfx, &cursor->pass.head);
}

// A multisampled target clears samples of its own, and not the texture that the counts test.
static bool clear_depth(const fg_cursor *cursor, fg_clear_command clear) {
  if (cursor->pass.target->samples == 1) return true;
  if (!clear.pass.clear_depth && !clear.pass.clear_stencil) return true;
  clear.pass.clear_color = false;
  return bind_counting_target(cursor) && fg_command_copy(cursor->gfx, &clear.head) &&
         fg_command_copy(cursor->gfx, &cursor->pass.head);
}

bool fg_overdraw_mirror(fg_cursor *cursor, fg_command *command) {
  const fg_overdraw *overdraw = &cursor->gfx->filter->overdraw;
  bool is_draw = command->kind == FG_COMMAND_DRAW, is_clear = command->kind == FG_COMMAND_CLEAR;
  if (!overdraw->counts || overdraw->is_done || !(is_draw || is_clear)) return true;
  const fg_target *target = cursor->pass.target;
  const fg_texture_desc *counts = &overdraw->counts->desc;
  if (target->width != counts->width || target->height != counts->height) return true;
  if (is_draw) return count_draw(cursor, (fg_draw_command *)command);
  return clear_depth(cursor, *(const fg_clear_command *)command);
}
