// The handover (profiler/stream_handover.h): a linked profiler says where frames and sections are.
#include "profiler/stream_handover.h"

#include <string.h>

#include "inject/frames.h"
#include "inject/parts.h"
#include "inject/reporting.h"
#include "inject/stops.h"
#include "inject/window_placement.h"

static bool has_open_section(const fg_context *context) {
  return context->ignored_pushes > 0 || !fg_stack_is_empty(&context->session.stack);
}

static void forget_sections(fg_context *context) {
  fg_passes_end(context);
  fg_stack_clear(&context->session.stack);
  context->ignored_pushes = 0;
}

static bool adopt(void) {
  fg_context *context = fg_hook_enter();
  if (!context) return false;
  if (!context->adopted) {
    fg_parts_close(context);
    forget_sections(context);
  }
  context->adopted = true;
  fg_note_milestone(FG_LINKED);
  fg_hook_leave(context);
  return true;
}

// Reading the disjoint flag clears it, so both profilers must go through the hook that shares it.
static fg_proc unhooked(const char *name, fg_proc loaded) {
  return strcmp(name, "glGetIntegerv") == 0 ? loaded : fg_hook_bypass(name, loaded);
}

static void end_adopted_frame(fg_context *context) {
  if (has_open_section(context)) fg_session_drop_frame(&context->session);
  fg_parts_close(context);
  fg_parts_pass_on_counts(context, true);
  forget_sections(context);
  if (context->ends_frames) {
    fg_stops_at_linked_end(context);
    fg_report_end_frame();
  } else {
    fg_parts_collect(context, true);
  }
}

// The last frame is sent only now, so that the swap after it can count in it.
static void frame_begin(void) {
  fg_context *context = fg_hook_enter();
  if (!context) return;
  if (context->session.in_frame) {
    fg_session_drop_frame(&context->session);
    end_adopted_frame(context);
  }
  fg_swap_effect effect =
      fg_windows_swap(&(fg_swap){.window = &context->adopted, .owner = context, .is_linked = true});
  context->ends_frames = effect != FG_SWAP_ASIDE;
  if (effect == FG_SWAP_ENDS_LOADING) fg_placement_move(context->surface);
  if (effect == FG_SWAP_ENDS_LOADING) fg_report_begin_frames();
  if (effect == FG_SWAP_ENDS_LOADING || context->phase == FG_WAITING)
    fg_parts_start(context, context->ends_frames);
  if (context->phase == FG_MEASURING) fg_parts_collect(context, false);
  if (context->ends_frames) fg_report_await_turn();
  fg_parts_pass_on_counts(context, false);
  if (context->phase == FG_MEASURING) fg_parts_open(context);
  fg_hook_leave(context);
}

static void section_begin(const char *name, size_t length) {
  fg_context *context = fg_hook_enter();
  if (!context) return;
  if (context->session.in_frame) fg_frames_push_section(context, name, length);
  fg_hook_leave(context);
}

static void section_end(void) {
  fg_context *context = fg_hook_enter();
  if (!context) return;
  if (!has_open_section(context)) fg_session_drop_frame(&context->session);
  if (context->session.in_frame) fg_frames_pop_section(context);
  fg_hook_leave(context);
}

static void frame_end(void) {
  fg_context *context = fg_hook_enter();
  if (!context) return;
  if (context->session.in_frame) end_adopted_frame(context);
  fg_hook_leave(context);
}

static void spoil(const char *warning) {
  fg_context *context = fg_hook_enter();
  if (!context) return;
  fg_session_drop_frame(&context->session);
  if (warning) fg_report_warning(warning);
  fg_hook_leave(context);
}

FG_EXPORT const fg_handover *framegate_handover(void) {
  static const fg_handover handover = {sizeof handover, adopt,         unhooked,
                                       frame_begin,     section_begin, section_end,
                                       frame_end,       spoil,         NULL};
  return &handover;
}
