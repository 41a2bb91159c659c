// The walk over a frame's commands, which records each again as the experiments and the log ask.
#include "gfx/filter.h"

#include <stdlib.h>
#include <string.h>

fg_filter_state *fg_filter_of(fg_gfx *gfx) {
  if (!gfx->filter) gfx->filter = calloc(1, sizeof *gfx->filter);
  if (!gfx->filter) fg_fail_memory(&gfx->error);
  return gfx->filter;
}

void fg_filter_destroy(fg_filter_state *filter) {
  if (!filter) return;
  free(filter->log.text.items);
  free(filter->log.notes.items);
  free(filter->log.calls.items);
  free(filter->sections.items);
  free(filter->tiny_textures.items);
  free(filter->overdraw.targets.items);
  free(filter->recorded.items);
  free(filter);
}

fg_command *fg_cursor_next(fg_cursor *cursor) {
  const fg_command_words *recorded = &cursor->gfx->filter->recorded;
  if (cursor->word == recorded->count) return NULL;
  fg_command *command = (fg_command *)&recorded->items[cursor->word];
  cursor->word += command->size / sizeof(uint64_t);
  if (command->kind == FG_COMMAND_ENTER || command->kind == FG_COMMAND_LEAVE) {
    const fg_section_command *section = (const fg_section_command *)command;
    bool enters = command->kind == FG_COMMAND_ENTER;
    cursor->path = enters ? section->path : cursor->gfx->paths.nodes.items[section->path].parent;
    cursor->script = section->script;
    cursor->spans += enters;
  } else if (command->kind == FG_COMMAND_TARGET) {
    cursor->pass = *(const fg_target_command *)command;
  } else if (command->kind == FG_COMMAND_DRAW || command->kind == FG_COMMAND_DISPATCH) {
    cursor->calls++;
  }
  return command;
}

fg_altered_section *fg_cursor_has(const fg_cursor *cursor, fg_experiment experiment) {
  const fg_filter_state *filter = cursor->gfx->filter;
  if (cursor->path >= filter->sections.count) return NULL;
  fg_altered_section *section = &filter->sections.items[cursor->path];
  return section->experiments & (1U << experiment) ? section : NULL;
}

bool fg_command_copy(fg_gfx *gfx, const fg_command *command) {
  void *copy = fg_command_add(gfx, command->kind, command->size);
  if (copy) memcpy(copy, command, command->size);
  return copy != NULL;
}

// The shader that a draw is made with.
static const fg_shader *choose_shader(const fg_cursor *cursor, const fg_shader *own) {
  fg_altered_section *section = fg_cursor_has(cursor, FG_EXPERIMENT_FLAT_SHADER);
  if (!section) return own;
  if (!own->variants[FG_VARIANT_FLAT]) {
    section->lacking_variant = own->number;
    return own;
  }
  section->altered[FG_EXPERIMENT_FLAT_SHADER]++;
  return own->variants[FG_VARIANT_FLAT];
}

static bool record_call(fg_cursor *cursor, const fg_command *command) {
  fg_gfx *gfx = cursor->gfx;
  const fg_draw_command *draw = (const fg_draw_command *)command;
  bool is_draw = command->kind == FG_COMMAND_DRAW, is_logged = gfx->filter->log.is_on;
  const fg_shader *own = is_draw ? draw->shader : ((const fg_dispatch_command *)command)->shader;
  const fg_shader *used = is_draw ? choose_shader(cursor, own) : own;
  if (!fg_uniforms_catch_up(gfx, own, used)) return false;
  if (is_logged && !fg_log_open(cursor, command)) return false;
  bool recorded =
      used == own ? fg_command_copy(gfx, command) : fg_variant_draw(gfx, draw, used, &draw->state);
  return recorded && (!is_logged || fg_log_close(cursor));
}

// Setting a uniform is part of what a section costs, but later sections count on its value.
static bool record_uniform(const fg_cursor *cursor, const fg_command *command) {
  bool is_put_off =
      fg_cursor_has(cursor, FG_EXPERIMENT_SKIP) || fg_cursor_has(cursor, FG_EXPERIMENT_FLAT_SHADER);
  if (cursor->gfx->filter->alters) fg_uniforms_hold((const void *)command, !is_put_off);
  return is_put_off || fg_command_copy(cursor->gfx, command);
}

static bool record_again(fg_cursor *cursor, fg_command *command) {
  if (command->kind == FG_COMMAND_UNIFORM) return record_uniform(cursor, command);
  bool failed = false;
  if (!fg_experiments_apply(cursor, command, &failed)) return !failed;
  if (!fg_overdraw_mirror(cursor, command)) return false;
  if (command->kind == FG_COMMAND_DRAW || command->kind == FG_COMMAND_DISPATCH)
    return record_call(cursor, command);
  return fg_command_copy(cursor->gfx, command);
}

bool fg_filter_frame(fg_gfx *gfx) {
  fg_filter_state *filter = gfx->filter;
  fg_command_words spare = filter->recorded;
  filter->recorded = gfx->commands;
  gfx->commands = spare;
  gfx->commands.count = 0;
  if (!fg_overdraw_begin(gfx)) return false;

  fg_cursor cursor = {.gfx = gfx};
  for (fg_command *command; (command = fg_cursor_next(&cursor));)
    if (!record_again(&cursor, command)) return false;
  filter->overdraw.is_done = filter->overdraw.counts != NULL;
  gfx->section_count = cursor.spans;
  return true;
}
