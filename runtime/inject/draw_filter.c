#include "inject/draw_filter.h"

#include <stdlib.h>

#include "inject/commands.h"
#include "inject/draw_timer.h"
#include "inject/experiments.h"
#include "inject/overdraw.h"
#include "inject/reporting.h"
#include "inject/sections.h"
#include "inject/shaders.h"
#include "inject/tiny_textures.h"

enum { MOST_OUTCOMES = 8 };

typedef struct fg_filter {
  fg_gl gl;
  bool has_experiments;

  // The section of the last call, and what has been done to its calls since they were reported.
  char *section;
  uint32_t path;
  bool has_timed_here;
  fg_draw_place place;
  uint32_t kinds; // at that place
  fg_experiment_outcome outcomes[MOST_OUTCOMES];
  size_t outcome_count;

  // The call that is under way.
  bool is_open, is_timed, is_scissored;
  fg_call_kind kind;
  fg_saved_switch blend, discard;
  fg_saved_scissor scissor;
  fg_flat_shader flat;
  fg_tiny_textures tiny;
  fg_overdraw overdraw;
  fg_draw_timer timer;
} fg_filter;

static _Atomic uint32_t kinds_set_in_lists;

void fg_filter_note_listed(uint32_t kinds) {
  kinds_set_in_lists |= kinds;
}

void fg_filter_attach(fg_context *context) {
  if (!fg_settings_get()->has_filter) return;
  context->filter = calloc(1, sizeof *context->filter);
  if (!context->filter) {
    fg_report_warning("out of memory");
    fg_report_lost();
    return;
  }
  context->filter->has_experiments = fg_experiments_get()->kinds != 0;
  fg_gl_load(&context->filter->gl, context);
}

void fg_filter_free(fg_context *context) {
  if (!context->filter) return;
  fg_draw_timer_free(context, &context->filter->timer);
  free(context->filter->section);
  free(context->filter);
}

void fg_filter_push_group(fg_context *context, const char *name, size_t length) {
  fg_draw_timer_push_group(&context->filter->timer, name, length);
}

void fg_filter_pop_group(fg_context *context) {
  fg_draw_timer_pop_group(&context->filter->timer);
}

static void report_outcomes(fg_filter *filter) {
  for (size_t i = 0; i < filter->outcome_count; i++)
    fg_experiments_report((uint32_t)fg_open_frame, &filter->outcomes[i]);
  filter->outcome_count = 0;
}

static void note_outcome(fg_filter *filter, fg_experiment_outcome outcome) {
  for (size_t i = 0; i < filter->outcome_count; i++) {
    fg_experiment_outcome *known = &filter->outcomes[i];
    if (known->kinds == outcome.kinds && known->changed == outcome.changed &&
        known->problem == outcome.problem) {
      known->calls++;
      return;
    }
  }
  if (filter->outcome_count == MOST_OUTCOMES) report_outcomes(filter);
  filter->outcomes[filter->outcome_count++] = outcome;
}

static void leave_section(fg_filter *filter) {
  report_outcomes(filter);
  free(filter->section);
  filter->section = NULL;
  filter->place.section = NULL;
}

void fg_filter_end_part(fg_context *context) {
  leave_section(context->filter);
  fg_overdraw_send(&context->filter->gl, &context->filter->overdraw);
}

static void follow_section(fg_context *context, fg_filter *filter) {
  uint32_t path = context->session.stack.top;
  if (filter->section && path == filter->path) return;
  filter->has_timed_here = false;
  leave_section(filter);
  char name[FG_WINDOW_NAME_SIZE];
  bool has_name =
      fg_windows_name_section(context->adopted ? NULL : context->surface, context, name);
  filter->section = fg_sections_spell(&context->paths, path, has_name ? name : NULL);
  filter->path = path;
}

static uint32_t kinds_here(fg_context *context, fg_filter *filter) {
  const fg_passes *passes = &context->passes;
  fg_draw_place place = {.section = filter->section};
  if (!place.section) return 0;
  if (passes->pass_path && !passes->dispatch_path) {
    const struct fg_pass_target *target = &passes->pass.target;
    // A window's pass has no size before its first draw.
    place.width = target->width ? target->width : passes->window_size[0];
    place.height = target->width ? target->height : passes->window_size[1];
  }
  uint32_t shaders[FG_STAGES];
  fg_current_shaders(context, filter->kind == FG_CALL_DISPATCH, shaders);
  place.shader = shaders[0];
  const fg_draw_place *last = &filter->place;
  if (!last->section || last->width != place.width || last->height != place.height ||
      last->shader != place.shader)
    filter->kinds = fg_experiments_at(&place);
  filter->place = place;
  return filter->kinds;
}

// Their other commands must still run, so only their fragments can be left out.
static void skip_fragments(fg_filter *filter, fg_experiment_outcome *outcome) {
  if (fg_gl_is_from(&filter->gl, 30, 30)) {
    filter->discard = fg_switch_set(&filter->gl, GL_RASTERIZER_DISCARD, true);
  } else {
    fg_scissor_to_one_pixel(&filter->gl, &filter->scissor);
    filter->is_scissored = true;
  }
  outcome->problem = "display lists and glBegin may set state, so only their pixels were left out";
}

static void note_change(fg_experiment_outcome *outcome, uint32_t kind, bool is_changed,
                        const char *problem) {
  if (problem)
    outcome->problem = problem;
  else if (is_changed)
    outcome->changed |= kind;
}

static void alter(fg_filter *filter, uint32_t kinds, fg_experiment_outcome *outcome) {
  const fg_gl *gl = &filter->gl;
  bool is_dispatch = filter->kind == FG_CALL_DISPATCH;
  if (filter->kind == FG_CALL_FILL) kinds &= FG_EXPERIMENT_ONE_PIXEL;
  if (kinds & FG_EXPERIMENT_TINY_TEXTURES) {
    const char *problem = fg_tiny_textures_bind(gl, &filter->tiny, is_dispatch);
    note_change(outcome, FG_EXPERIMENT_TINY_TEXTURES, filter->tiny.count > 0, problem);
  }
  if (is_dispatch) return;
  if (kinds & FG_EXPERIMENT_ONE_PIXEL) {
    fg_scissor_to_one_pixel(gl, &filter->scissor);
    filter->is_scissored = true;
    outcome->changed |= FG_EXPERIMENT_ONE_PIXEL;
  }
  if (kinds & FG_EXPERIMENT_NO_BLEND) {
    filter->blend = fg_switch_set(gl, GL_BLEND, false);
    note_change(outcome, FG_EXPERIMENT_NO_BLEND, filter->blend.changed, NULL);
  }
  if (kinds & FG_EXPERIMENT_FLAT_SHADER &&
      !(gl->context->captures_vertices && gl->IsEnabled(GL_RASTERIZER_DISCARD))) {
    const char *problem = fg_flat_shader_use(gl, &filter->flat, false);
    note_change(outcome, FG_EXPERIMENT_FLAT_SHADER, filter->flat.is_in_use, problem);
  }
}

static void restore(fg_filter *filter) {
  const fg_gl *gl = &filter->gl;
  fg_flat_shader_restore(gl, &filter->flat);
  fg_tiny_textures_restore(gl, &filter->tiny);
  fg_switch_restore(gl, &filter->blend);
  fg_switch_restore(gl, &filter->discard);
  if (filter->is_scissored) fg_scissor_restore(gl, &filter->scissor);
  filter->blend = filter->discard = (fg_saved_switch){0};
  filter->is_scissored = false;
}

// False if the call is to be dropped.
static bool apply_experiments(fg_context *context, fg_filter *filter, uint32_t kinds) {
  fg_experiment_outcome outcome = {filter->section, 1, kinds, 0, NULL};
  bool can_drop = filter->kind != FG_CALL_LIST && filter->kind != FG_CALL_BEGIN;
  if (filter->kind == FG_CALL_LIST && kinds & kinds_set_in_lists) {
    outcome.problem = "the program's display lists set that state themselves";
    kinds &= ~kinds_set_in_lists;
  }
  if (context->list_mode)
    outcome.problem = "a display list was drawn while it was compiled";
  else if (kinds & FG_EXPERIMENT_SKIP && can_drop)
    outcome.changed = FG_EXPERIMENT_SKIP;
  else if (kinds & FG_EXPERIMENT_SKIP)
    skip_fragments(filter, &outcome);
  else if (kinds)
    alter(filter, kinds, &outcome);
  note_outcome(filter, outcome);
  return !(outcome.changed & FG_EXPERIMENT_SKIP);
}

static bool begin_overdraw(fg_context *context, fg_filter *filter) {
  if (filter->kind == FG_CALL_DISPATCH) return false;
  if (context->list_mode || filter->kind == FG_CALL_BEGIN ||
      (filter->kind == FG_CALL_LIST && kinds_set_in_lists & FG_EXPERIMENT_OVERDRAW)) {
    fg_overdraw_send_problem(
        "its draws use glBegin, or lists that set shaders, and cannot be repeated");
    return false;
  }
  fg_flat_shader_restore(&filter->gl, &filter->flat);
  return fg_overdraw_begin(&filter->gl, &filter->overdraw, &filter->flat);
}

fg_filter_verdict fg_filter_before(fg_context *context, fg_call_kind kind, GLenum mode) {
  fg_filter *filter = context->filter;
  uint32_t extra = kind == FG_CALL_FILL ? 0 : fg_commands_extra_work();
  bool is_wanted = filter->has_experiments || extra & FG_EXTRA_DRAWS;
  if (!is_wanted || context->phase != FG_MEASURING || !context->session.in_frame ||
      context->in_begin || context->list_mode == GL_COMPILE)
    return FG_FILTER_CALL;
  filter->is_open = true;
  filter->kind = kind;
  follow_section(context, filter);
  uint32_t kinds = filter->has_experiments ? kinds_here(context, filter) : 0;
  if (filter->has_experiments && !apply_experiments(context, filter, kinds)) {
    context->drops_call = true;
    return FG_FILTER_DROP;
  }
  if (extra & FG_EXTRA_OVERDRAW && kinds & FG_EXPERIMENT_OVERDRAW &&
      begin_overdraw(context, filter))
    return FG_FILTER_EXTRA_CALL;
  if (extra & FG_EXTRA_DRAWS && context->list_mode)
    fg_draws_send_problem((uint32_t)fg_open_frame,
                          "a display list was drawn while it was compiled");
  else if (extra & FG_EXTRA_DRAWS)
    filter->is_timed = fg_draw_timer_begin(context, &filter->timer, filter->section,
                                           !filter->has_timed_here, kind == FG_CALL_DISPATCH, mode);
  filter->has_timed_here |= filter->is_timed;
  return FG_FILTER_CALL;
}

void fg_filter_after_extra(fg_context *context) {
  fg_filter *filter = context->filter;
  fg_overdraw_end(&filter->gl, &filter->overdraw, &filter->flat);
}

void fg_filter_after(fg_context *context) {
  fg_filter *filter = context->filter;
  if (!filter->is_open || context->in_begin) return;
  if (filter->is_timed) fg_draw_timer_end(context, &filter->timer);
  restore(filter);
  filter->is_open = filter->is_timed = context->drops_call = false;
}
