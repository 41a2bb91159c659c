#include "inject/frames.h"

#include "inject/commands.h"
#include "inject/draw_filter.h"
#include "inject/parts.h"
#include "inject/reporting.h"
#include "inject/sections.h"
#include "inject/shader_errors.h"
#include "inject/shader_runs.h"
#include "inject/stops.h"
#include "inject/window_placement.h"

// A timestamp would be compiled into a display list, and is an error between glBegin and glEnd.
static bool is_between_commands(const fg_context *context) {
  return !context->list_mode && !context->in_begin;
}

static bool can_mark(const fg_context *context) {
  return context->phase == FG_MEASURING && is_between_commands(context);
}

static void hand_in_part(fg_context *context) {
  fg_parts_close(context);
  fg_parts_pass_on_counts(context, true);
}

// Another context has ended a frame since this one last did anything.
static void enter_frame(fg_context *context, int64_t frame) {
  if (frame == FG_NO_MORE_FRAMES) context->phase = FG_STOPPED;
  if (frame <= FG_NO_FRAME_YET || !is_between_commands(context)) return;
  if (context->phase == FG_WAITING) fg_parts_start(context, false);
  if (context->session.in_frame && context->phase == FG_MEASURING) {
    hand_in_part(context);
    fg_parts_collect(context, true);
  }
  fg_passes_restart(context);
  context->frame = frame;
}

// Whether the context's work can now be given timestamps.
static bool catch_up(fg_context *context) {
  if (context->adopted) return false;
  int64_t frame = atomic_load_explicit(&fg_open_frame, memory_order_relaxed);
  if (frame != context->frame) enter_frame(context, frame);
  return can_mark(context);
}

// Opens a part if none is open, and brings its sections in line with the program's stack. All of
// that takes one timestamp.
static void follow_stack(fg_context *context) {
  bool was_open = context->session.in_frame;
  fg_context_flush_vertices(context);
  if (context->shader_runs) fg_shader_runs_stop(context);
  if (!was_open && !fg_parts_open(context)) return;
  fg_session_follow_stack(&context->session, was_open);
}

static void note_work(fg_context *context) {
  context->has_worked = true;
  if (!context->session.in_frame || fg_stack_is_ahead(&context->session.stack))
    follow_stack(context);
}

static void note_any_work(fg_context *context) {
  if (catch_up(context))
    note_work(context);
  else if (context->frame == FG_NO_FRAME_YET && !context->adopted)
    fg_note_work_without_frames();
  if (context->shader_runs && context->session.in_frame && can_mark(context))
    fg_shader_runs_start(context);
}

void fg_frames_work(fg_context *context) {
  if (context->passes.dispatch_path) fg_passes_end_dispatch(context);
  note_any_work(context);
}

// `passes` may ask for passes inside debug groups.
static bool has_passes(fg_context *context) {
  return catch_up(context) && (!context->has_groups || fg_settings_get()->passes_in_groups);
}

void fg_frames_draw(fg_context *context, GLuint framebuffer) {
  context->last_drawn = framebuffer;
  if (has_passes(context)) fg_passes_draw(context, framebuffer);
  fg_frames_work(context);
}

void fg_frames_dispatch(fg_context *context) {
  if (has_passes(context)) fg_passes_dispatch(context);
  note_any_work(context);
}

void fg_frames_push_section(fg_context *context, const char *name, size_t length) {
  if (context->ignored_pushes > 0 || !fg_sections_push(&context->session.stack, name, length)) {
    context->ignored_pushes++;
    return;
  }
  if (can_mark(context)) note_work(context);
}

void fg_frames_pop_section(fg_context *context) {
  if (context->ignored_pushes > 0) {
    context->ignored_pushes--;
  } else if (!fg_stack_is_empty(&context->session.stack)) {
    fg_stack_pop(&context->session.stack);
    // A group that spans the swap has ended with its part, and opens no other.
    if (context->session.in_frame && can_mark(context)) follow_stack(context);
  }
}

void fg_frames_push(fg_context *context, const char *name, size_t length) {
  catch_up(context);
  context->has_groups = true;
  if (context->filter) fg_filter_push_group(context, name, length);
  fg_passes_end(context);
  if (!context->adopted) fg_frames_push_section(context, name, length);
}

void fg_frames_pop(fg_context *context) {
  if (context->filter) fg_filter_pop_group(context);
  if (context->adopted || !context->has_groups) return;
  fg_passes_end(context); // it is on the same stack
  fg_frames_pop_section(context);
}

// The main context's part goes on until its swap, so only another's ends at a flush.
void fg_frames_before_flush(fg_context *context) {
  context->is_handing_over = can_mark(context) && !context->adopted && context->session.in_frame &&
                             !fg_windows_is_main(context);
  if (context->is_handing_over) fg_parts_close(context);
}

void fg_frames_after_flush(fg_context *context) {
  if (!context->is_handing_over) return;
  context->is_handing_over = false;
  fg_parts_pass_on_counts(context, true);
  fg_parts_collect(context, true);
}

void fg_frames_leave(fg_context *context, bool is_released) {
  if (!can_mark(context)) return;
  if (!context->adopted) hand_in_part(context);
  if (!context->adopted) fg_stops_before_leaving(context);
  if (!is_released)
    fg_passes_restart(context);
  else if (fg_parts_has_unread(context))
    fg_parts_collect(context, true);
}

static uint64_t viewport_area(void) {
  GLint viewport[4] = {0};
  if (fg_current->get_integers) fg_current->get_integers(GL_VIEWPORT, viewport);
  return (uint64_t)viewport[2] * (uint64_t)viewport[3];
}

static bool is_delimiter(const fg_context *context, fg_milestone call) {
  if (call != fg_settings_get()->delimiter || context->adopted || !is_between_commands(context))
    return false;
  // Programs flush and finish far more often than they draw something new.
  return call == FG_SWAP || context->has_worked || fg_open_frame == FG_NO_FRAME_YET;
}

// GLX lets a program swap a window after it has released the context that drew it.
static fg_delimiting swap_without_context(size_t hook, void *surface) {
  const fg_settings *settings = fg_settings_get();
  if (!settings->wanted || settings->delimiter != FG_SWAP) return (fg_delimiting){0};
  fg_note_milestone(FG_SWAP);
  fg_swap_effect effect = fg_windows_swap(&(fg_swap){.window = surface});
  if (effect == FG_SWAP_ENDS_LOADING) fg_placement_move(surface);
  fg_stops_before_delimiter(NULL, FG_SWAP, effect, false);
  return (fg_delimiting){NULL, hook, FG_SWAP, true, effect, fg_now()};
}

fg_delimiting fg_frames_before(fg_milestone call, size_t hook, void *surface) {
  if (!fg_current && call == FG_SWAP) return swap_without_context(hook, surface);
  fg_context *context = fg_hook_enter();
  if (!context) return (fg_delimiting){0};
  fg_note_milestone(call);
  fg_delimiting result = {context, hook, call, is_delimiter(context, call), FG_SWAP_ASIDE, 0};
  if (result.delimits) {
    // The context may be current on another surface than the one that it swaps.
    bool is_its_own = call != FG_SWAP || surface == context->surface;
    result.effect = fg_windows_swap(&(fg_swap){.window = call == FG_SWAP ? surface : context,
                                               .owner = is_its_own ? context : NULL,
                                               .area = is_its_own ? viewport_area : NULL});
    if (can_mark(context)) fg_parts_close(context);
    if (result.effect == FG_SWAP_ENDS_LOADING) fg_placement_move(context->surface);
    fg_passes_restart(context);
    context->has_worked = false;
    fg_stops_before_delimiter(context, call, result.effect, is_its_own);
  } else if (call != FG_SWAP) {
    fg_frames_before_flush(context);
  } else if (context->adopted && is_between_commands(context)) {
    fg_stops_before_linked_swap(context);
  }
  result.began = fg_now();
  return result;
}

static void after_delimiter(fg_context *context, fg_swap_effect effect) {
  if (context && context->phase == FG_MEASURING) fg_parts_pass_on_counts(context, true);
  if (effect == FG_SWAP_ENDS_FRAME) fg_report_end_frame();
  if (effect == FG_SWAP_ENDS_LOADING) fg_report_begin_frames();
  if (context && context->phase == FG_MEASURING) fg_parts_collect(context, effect == FG_SWAP_ASIDE);
  if (context && effect == FG_SWAP_ENDS_LOADING) fg_parts_start(context, true);
  if (effect != FG_SWAP_ASIDE && fg_report_send()) fg_report_await_turn();
}

void fg_frames_after(fg_delimiting call) {
  fg_context *context = call.context;
  if (!context && !call.delimits) return;
  uint64_t took = fg_now() - call.began;
  bool is_linked_swap = context && context->ends_frames && call.call == FG_SWAP;
  if (call.effect == FG_SWAP_ENDS_FRAME || is_linked_swap) took = fg_commands_after_present(took);
  if (!context) {
    fg_report_counts(&(fg_counts){.counters[FG_COUNTER_WAIT_API] = took});
    after_delimiter(NULL, call.effect);
    return;
  }
  fg_context_tally(context, call.hook, took);
  if (call.delimits || call.call != FG_FLUSH) fg_shader_poll_builds(context);
  if (call.delimits)
    after_delimiter(context, call.effect);
  else if (call.call != FG_SWAP)
    fg_frames_after_flush(context);
  else if (context->adopted && !context->session.in_frame)
    fg_report_late_count(FG_COUNTER_WAIT_API, took);
  fg_hook_leave(context);
}
