#include "inject/frames.h"

#include <stdio.h>
#include <string.h>

#include "inject/outlet.h"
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

// Returns whether it took a timestamp.
static bool open_frame(fg_context *context) {
  if (context->frame_open) return false;
  context->entered = context->kept = context->passes = 0;
  context->in_pass = context->frame_spoiled = false;
  context->frame_open =
      fg_recorder_begin_frame(context->recorder, context->mode, context->expected_sections);
  if (!context->frame_open) context->phase = FG_STOPPED;
  return true;
}

// Boundaries that one call of the program's causes share a timestamp, which `stamped` tracks.
static void leave(fg_context *context, bool *stamped) {
  fg_recorder_leave(context->recorder, !*stamped);
  *stamped = true;
}

static void enter(fg_context *context, uint32_t path, bool *stamped) {
  fg_recorder_enter(context->recorder, path, !*stamped);
  *stamped = true;
}

static void leave_down_to(fg_context *context, unsigned depth, bool *stamped) {
  if (context->in_pass) leave(context, stamped);
  context->in_pass = false;
  for (; context->entered > depth; context->entered--)
    leave(context, stamped);
}

// Brings the frame's sections in line with the program's stack.
static void follow_stack(fg_context *context) {
  bool stamped = open_frame(context);
  if (!context->frame_open) return;
  leave_down_to(context, context->kept, &stamped);
  for (; context->entered < context->depth; context->entered++)
    enter(context, context->stack[context->entered + 1], &stamped);
  context->kept = context->entered;
}

static bool find_path(fg_context *context, const char *name, size_t length, uint32_t *path) {
  fg_error error;
  if (fg_paths_child(&context->paths, context->stack[context->depth], name, length, path, &error))
    return true;
  char warning[256];
  snprintf(warning, sizeof warning, "some sections count in their parents: %.200s", error.message);
  if (!context->warned_of_limits) fg_outlet_warn(context, warning);
  context->warned_of_limits = context->phase == FG_MEASURING;
  return false;
}

void fg_frames_work(fg_context *context) {
  if (!can_mark(context) || context->adopted) return;
  if (!context->frame_open || context->entered != context->depth || context->kept != context->depth)
    follow_stack(context);
}

void fg_frames_draw(fg_context *context, GLuint framebuffer) {
  if (context->has_groups || context->adopted || !can_mark(context)) {
    fg_frames_work(context);
    return;
  }
  if (context->frame_open && context->passes && context->pass_framebuffer == framebuffer) return;
  bool stamped = open_frame(context);
  if (!context->frame_open) return;
  leave_down_to(context, 0, &stamped);
  char name[32];
  uint32_t path;
  int length = snprintf(name, sizeof name, "pass %u", ++context->passes);
  context->pass_framebuffer = framebuffer;
  context->in_pass = find_path(context, name, (size_t)length, &path);
  if (context->in_pass) enter(context, path, &stamped);
}

static void push(fg_context *context, const char *name, size_t length) {
  length = name ? strnlen(name, length < FG_MAX_SECTION_NAME ? length : FG_MAX_SECTION_NAME) : 0;
  if (length == 0) length = strlen(name = "unnamed");
  uint32_t path;
  if (context->ignored || !find_path(context, name, length, &path)) {
    context->ignored++;
    return;
  }
  context->stack[++context->depth] = path;
  if (can_mark(context)) follow_stack(context);
}

static void pop(fg_context *context) {
  if (context->ignored) {
    context->ignored--;
  } else if (context->depth > 0) {
    context->depth--;
    if (context->kept > context->depth) context->kept = context->depth;
    // A group that spans the swap has ended with its frame, and opens no other.
    if (context->frame_open && can_mark(context)) follow_stack(context);
  }
}

void fg_frames_push(fg_context *context, const char *name, size_t length) {
  context->has_groups = true;
  if (!context->adopted) push(context, name, length);
}

void fg_frames_pop(fg_context *context) {
  if (!context->adopted) pop(context);
}

static void close_frame(fg_context *context) {
  bool stamped = open_frame(context);
  if (!context->frame_open) return;
  leave_down_to(context, 0, &stamped);
  fg_record *record = context->ended = fg_recorder_end_frame(context->recorder, !stamped);
  if (context->frame_spoiled) record->dropped = FG_DROP_INCOMPLETE;
  record->index = ++context->frame_count;
  context->expected_sections = record->spans.count;
  context->frame_open = false;
  context->frames_while_bound++;
}

fg_delimiting fg_frames_before(fg_milestone call, size_t hook) {
  fg_context *context = fg_hook_enter();
  if (!context) return (fg_delimiting){0};
  fg_note_milestone(call);
  // Programs flush and finish far more often than they draw something new.
  bool is_empty = call != FG_SWAP && context->phase == FG_MEASURING && !context->frame_open;
  bool ends =
      call == fg_settings_get()->delimiter && !is_empty && !context->adopted && !context->list_mode;
  if (ends && context->phase == FG_WAITING)
    fg_outlet_open(context);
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
  if (call.ends_frame && ended) {
    // The frame also has the calls before its first work, and the one that ended it.
    for (int i = 0; i < FG_COUNTER_COUNT; i++)
      ended->spans.items[0].counters[i] = context->counters[i] - context->counters_before[i];
    fg_interval_next(&context->interval, ended, true);
    fg_outlet_publish(context);
  }
  if (call.ends_frame && !ended) fg_interval_next(&context->interval, NULL, true);
  if (call.ends_frame) restart_counts(context);
  fg_hook_leave(context);
}

// The rest is for a linked profiler, which says where frames and sections are.

static bool adopt(void) {
  fg_context *context = fg_hook_enter();
  if (!context) return false;
  bool is_first = !context->adopted;
  if (is_first && context->frame_open) {
    context->frame_spoiled = true;
    close_frame(context);
  }
  if (is_first) context->depth = context->ignored = 0;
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
  context->frame_spoiled |= context->depth > 0 || context->ignored > 0;
  close_frame(context);
  context->depth = context->ignored = 0;
  if (context->ended) fg_interval_next(&context->interval, context->ended, true);
}

static void frame_begin(void) {
  fg_context *context = fg_hook_enter();
  if (!context) return;
  if (context->phase == FG_WAITING) {
    fg_outlet_open(context);
    fg_interval_next(&context->interval, NULL, true);
  } else if (context->frame_open) {
    context->frame_spoiled = true;
    end_adopted_frame(context);
  }
  if (context->ended) fg_outlet_publish(context);
  restart_counts(context);
  if (context->phase == FG_MEASURING) open_frame(context);
  fg_hook_leave(context);
}

static void section_begin(const char *name, size_t length) {
  fg_context *context = fg_hook_enter();
  if (!context) return;
  if (context->frame_open) push(context, name, length);
  fg_hook_leave(context);
}

static void section_end(void) {
  fg_context *context = fg_hook_enter();
  if (!context) return;
  context->frame_spoiled |= context->depth == 0 && context->ignored == 0;
  if (context->frame_open) pop(context);
  fg_hook_leave(context);
}

static void frame_end(void) {
  fg_context *context = fg_hook_enter();
  if (!context) return;
  if (context->frame_open) end_adopted_frame(context);
  fg_hook_leave(context);
}

static void spoil(const char *warning) {
  fg_context *context = fg_hook_enter();
  if (!context) return;
  context->frame_spoiled |= context->frame_open;
  if (warning) fg_outlet_warn(context, warning);
  fg_hook_leave(context);
}

FG_EXPORT const fg_handover *framegate_handover(void) {
  static const fg_handover handover = {sizeof handover, adopt,       unhooked,  frame_begin,
                                       section_begin,   section_end, frame_end, spoil};
  return &handover;
}
