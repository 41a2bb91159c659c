#include "inject/frames.h"

#include <stdio.h>
#include <string.h>

#include "inject/reporting.h"
#include "profiler/stream_handover.h"

// A timestamp would be compiled into a display list along with the program's commands.
static bool can_mark(const fg_context *context) {
  return context->phase == FG_MEASURING && !context->list_mode;
}

static void restart_counts(fg_context *context) {
  memcpy(context->counters_before, context->counters, sizeof context->counters);
  while (context->called_count > 0)
    context->calls[context->called[--context->called_count]] = (struct fg_call_tally){0};
}

static bool open_frame(fg_context *context) {
  if (fg_session_begin_frame(&context->session, context->mode)) return true;
  context->phase = FG_STOPPED;
  return false;
}

// Opens a frame if none is open, and brings its sections in line with the program's stack. All of
// that takes one timestamp.
static void follow_stack(fg_context *context) {
  bool was_open = context->session.in_frame;
  if (!was_open && !open_frame(context)) return;
  fg_session_follow_stack(&context->session, was_open);
}

static bool push_or_warn(fg_context *context, const char *name, size_t length) {
  fg_error error;
  if (fg_stack_push(&context->session.stack, name, length, &error)) return true;
  char warning[256];
  snprintf(warning, sizeof warning, "some sections count in their parents: %.200s", error.message);
  if (!context->warned_of_limits) fg_report_warning(context, warning);
  context->warned_of_limits = context->phase == FG_MEASURING;
  return false;
}

static void end_pass(fg_context *context) {
  if (context->in_pass) fg_stack_pop(&context->session.stack);
  context->in_pass = false;
}

static void begin_pass(fg_context *context, GLuint framebuffer) {
  end_pass(context);
  char name[32];
  int length = snprintf(name, sizeof name, "pass %u", ++context->passes);
  context->pass_framebuffer = framebuffer;
  context->in_pass = push_or_warn(context, name, (size_t)length);
}

void fg_frames_work(fg_context *context) {
  if (!can_mark(context) || context->adopted) return;
  if (!context->session.in_frame || fg_stack_is_ahead(&context->session.stack))
    follow_stack(context);
}

void fg_frames_draw(fg_context *context, GLuint framebuffer) {
  bool uses_passes = !context->has_groups && !context->adopted && can_mark(context);
  if (uses_passes) {
    if (context->passes > 0 && context->pass_framebuffer == framebuffer) return;
    begin_pass(context, framebuffer);
  }
  fg_frames_work(context);
}

static void push(fg_context *context, const char *name, size_t length) {
  if (length > FG_MAX_SECTION_NAME) length = FG_MAX_SECTION_NAME;
  length = name ? strnlen(name, length) : 0;
  if (length == 0) {
    name = "unnamed";
    length = strlen(name);
  }
  if (context->ignored_pushes > 0 || !push_or_warn(context, name, length)) {
    context->ignored_pushes++;
    return;
  }
  if (can_mark(context)) follow_stack(context);
}

static void pop(fg_context *context) {
  if (context->ignored_pushes > 0) {
    context->ignored_pushes--;
  } else if (!fg_stack_is_empty(&context->session.stack)) {
    fg_stack_pop(&context->session.stack);
    // A group that spans the swap has ended with its frame, and opens no other.
    if (context->session.in_frame && can_mark(context)) follow_stack(context);
  }
}

void fg_frames_push(fg_context *context, const char *name, size_t length) {
  context->has_groups = true;
  end_pass(context);
  if (!context->adopted) push(context, name, length);
}

void fg_frames_pop(fg_context *context) {
  // A pass is on the same stack, but is not the program's to pop.
  if (!context->adopted && !context->in_pass) pop(context);
}

static void close_frame(fg_context *context) {
  bool was_open = context->session.in_frame;
  if (!was_open && !open_frame(context)) return;
  end_pass(context);
  context->passes = 0;
  context->ended = fg_session_end_frame(&context->session, was_open);
  context->frames_while_bound++;
}

fg_delimiting fg_frames_before(fg_milestone call, size_t hook) {
  fg_context *context = fg_hook_enter();
  if (!context) return (fg_delimiting){0};
  fg_note_milestone(call);
  // Programs flush and finish far more often than they draw something new.
  bool is_empty = call != FG_SWAP && context->phase == FG_MEASURING && !context->session.in_frame;
  bool ends =
      call == fg_settings_get()->delimiter && !is_empty && !context->adopted && !context->list_mode;
  if (ends && context->phase == FG_WAITING)
    fg_report_start(context);
  else if (ends)
    close_frame(context);
  return (fg_delimiting){context, hook, ends, fg_now(), call == FG_SWAP};
}

void fg_frames_after(fg_delimiting call) {
  fg_context *context = call.context;
  if (!context) return;
  uint64_t took = fg_now() - call.began;
  fg_context_tally(context, call.hook, took);
  fg_record *ended = context->ended;
  if (ended && context->adopted && call.is_swap)
    ended->spans.items[0].counters[FG_COUNTER_WAIT_API] += took;
  if (call.ends_frame) {
    fg_interval_next(&context->interval, ended, true);
    if (ended) {
      // The frame also has the calls before its first work, and the one that ended it.
      for (int i = 0; i < FG_COUNTER_COUNT; i++)
        ended->spans.items[0].counters[i] = context->counters[i] - context->counters_before[i];
      fg_report_frames(context);
    }
    restart_counts(context);
  }
  fg_hook_leave(context);
}

// The rest is the handover (profiler/stream_handover.h): a linked profiler says where frames and
// sections are.

static bool has_open_section(const fg_context *context) {
  return context->ignored_pushes > 0 || !fg_stack_is_empty(&context->session.stack);
}

static void forget_sections(fg_context *context) {
  fg_stack_clear(&context->session.stack);
  context->ignored_pushes = 0;
}

static bool adopt(void) {
  fg_context *context = fg_hook_enter();
  if (!context) return false;
  if (!context->adopted) {
    fg_session_drop_frame(&context->session);
    if (context->session.in_frame) close_frame(context);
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
  close_frame(context);
  forget_sections(context);
  if (context->ended) fg_interval_next(&context->interval, context->ended, true);
}

static void frame_begin(void) {
  fg_context *context = fg_hook_enter();
  if (!context) return;
  if (context->phase == FG_WAITING) {
    fg_report_start(context);
    fg_interval_next(&context->interval, NULL, true);
  } else if (context->session.in_frame) {
    fg_session_drop_frame(&context->session);
    end_adopted_frame(context);
  }
  if (context->ended) fg_report_frames(context);
  restart_counts(context);
  if (context->phase == FG_MEASURING) open_frame(context);
  fg_hook_leave(context);
}

static void section_begin(const char *name, size_t length) {
  fg_context *context = fg_hook_enter();
  if (!context) return;
  if (context->session.in_frame) push(context, name, length);
  fg_hook_leave(context);
}

static void section_end(void) {
  fg_context *context = fg_hook_enter();
  if (!context) return;
  if (!has_open_section(context)) fg_session_drop_frame(&context->session);
  if (context->session.in_frame) pop(context);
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
  if (warning) fg_report_warning(context, warning);
  fg_hook_leave(context);
}

FG_EXPORT const fg_handover *framegate_handover(void) {
  static const fg_handover handover = {sizeof handover, adopt,       unhooked,  frame_begin,
                                       section_begin,   section_end, frame_end, spoil};
  return &handover;
}
