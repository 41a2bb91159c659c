#include "profiler/session.h"

#include "base/clock.h"

enum { POLL_PAUSE_NS = 50000 };

bool fg_session_init(fg_session *session, const fg_timer *timer, const uint64_t *counters,
                     fg_paths *paths, fg_frame_sink sink) {
  *session = (fg_session){.timer = timer,
                          .recorder = fg_recorder_create(timer, counters),
                          .stack = {.paths = paths},
                          .sink = sink,
                          .timeout = FG_LATEST_RESULT_NS};
  return session->recorder != NULL;
}

void fg_session_free(fg_session *session) {
  fg_recorder_destroy(session->recorder);
}

bool fg_session_begin_frame(fg_session *session, fg_boundary_mode mode) {
  session->in_frame = fg_recorder_begin_frame(session->recorder, mode, session->expected_sections);
  return session->in_frame;
}

// Returns whether the next boundary still needs a timestamp of its own.
static bool leave_sections(fg_session *session, unsigned count, bool after_work) {
  for (unsigned i = 0; i < count; i++) {
    fg_recorder_leave(session->recorder, after_work);
    after_work = false;
  }
  return after_work;
}

void fg_session_follow_stack(fg_session *session, bool after_work) {
  fg_section_stack *stack = &session->stack;
  after_work = leave_sections(session, stack->to_leave, after_work);
  stack->to_leave = 0;

  // The tree leads from the top outwards, but sections are entered from the outside in.
  uint32_t innermost_first[FG_MAX_SECTION_DEPTH];
  unsigned count = 0;
  for (uint32_t path = stack->top; count < stack->to_enter; count++) {
    innermost_first[count] = path;
    path = stack->paths->nodes.items[path].parent;
  }
  while (count > 0) {
    fg_recorder_enter(session->recorder, innermost_first[--count], after_work);
    after_work = false;
  }
  stack->to_enter = 0;
}

fg_record *fg_session_end_frame(fg_session *session, bool after_work) {
  fg_section_stack *stack = &session->stack;
  unsigned depth = fg_stack_top(stack)->depth;
  after_work = leave_sections(session, stack->to_leave + depth - stack->to_enter, after_work);
  stack->to_leave = 0;
  stack->to_enter = depth;

  fg_record *record = fg_recorder_end_frame(session->recorder, after_work);
  record->index = ++session->frames_ended;
  if (session->frame_dropped) record->dropped = FG_DROP_INCOMPLETE;
  // A frame may be dropped for having far too many sections, which is no guide to the next.
  session->expected_sections = session->frame_dropped ? 0 : record->spans.count - 1;
  session->in_frame = session->frame_dropped = false;
  return record;
}

static bool pass_on_finished(fg_session *session) {
  const fg_frame_sink *sink = &session->sink;
  for (fg_record *record; (record = fg_recorder_poll(session->recorder));) {
    sink->take(sink->self, record);
    fg_recorder_recycle(session->recorder, record);
  }
  session->lost = fg_recorder_lost(session->recorder);
  return sink->after_poll(sink->self);
}

bool fg_session_collect(fg_session *session, size_t most) {
  while (pass_on_finished(session)) {
    if (session->lost) most = 0;
    if (fg_session_in_flight(session) <= most) return true;
    fg_recorder_give_up(session->recorder);
  }
  return false;
}

fg_wait_result fg_session_wait(fg_session *session, size_t most) {
  uint64_t deadline = 0; // most calls need no wait, and so no look at the clock
  while (fg_session_collect(session, SIZE_MAX)) {
    if (fg_session_in_flight(session) <= most) return FG_WAIT_DONE;
    if (!deadline) deadline = fg_now() + session->timeout;
    if (fg_now() > deadline) return FG_WAIT_TIMED_OUT;
    fg_sleep(POLL_PAUSE_NS);
  }
  return FG_WAIT_STOPPED;
}

fg_wait_result fg_session_wait_all(fg_session *session) {
  const fg_timer *timer = session->timer;
  if (timer->wait_idle && fg_session_in_flight(session) > 0) timer->wait_idle(timer->self);
  return fg_session_wait(session, 0);
}
