#include "inject/stops.h"

#include "inject/commands.h"
#include "inject/parts.h"
#include "inject/readback.h"
#include "inject/reporting.h"

// The main window was last swapped with its context not current, so its picture must be read before
// that context leaves.
static atomic_bool swaps_from_outside;
// The last frame of a linked profiler that had its swap inside it.
static _Atomic int64_t frame_with_swap;

static bool finish(void *self) {
  fg_context *context = self;
  bool is_alone = fg_session_in_flight(&context->session) <= 1;
  fg_parts_collect_all(context);
  return is_alone;
}

static void send_window(void *context) {
  fg_readback_send(context, "", (fg_readback){.attachment = GL_BACK});
}

static void send_last_drawn(void *self) {
  fg_context *context = self;
  fg_readback_send(context, "", (fg_readback){.framebuffer = context->last_drawn});
}

static void stop(fg_context *context, void (*send_picture)(void *)) {
  fg_presenter presenter = {0};
  if (context && context->phase == FG_MEASURING)
    presenter = (fg_presenter){context, finish, send_picture};
  fg_commands_before_present(&presenter);
}

void fg_stops_before_delimiter(fg_context *context, fg_milestone call, fg_swap_effect effect,
                               bool is_its_own) {
  if (effect != FG_SWAP_ASIDE) swaps_from_outside = !is_its_own;
  if (effect != FG_SWAP_ENDS_FRAME) return;
  if (!is_its_own)
    stop(context, NULL);
  else
    stop(context, call == FG_SWAP ? send_window : send_last_drawn);
}

void fg_stops_before_leaving(fg_context *context) {
  if (swaps_from_outside && fg_windows_is_main_window(context->surface)) stop(context, send_window);
}

// A swap discards the picture, so the frame goes on in another part.
void fg_stops_before_linked_swap(fg_context *context) {
  if (!context->ends_frames || !context->session.in_frame) return;
  frame_with_swap = fg_open_frame;
  if (!fg_commands_is_stop()) return;
  fg_parts_close(context);
  stop(context, send_window);
  if (context->phase == FG_MEASURING && fg_parts_open(context))
    fg_session_follow_stack(&context->session, false);
}

void fg_stops_at_linked_end(fg_context *context) {
  if (frame_with_swap != fg_open_frame) stop(context, send_last_drawn);
}
