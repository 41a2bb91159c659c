// The frames of one context or queue, from their beginning until their timestamps are back: a
// recorder, the stack of open sections, and the collection of finished frames. The scene loop, the
// preloaded library and the C library each drive one, from one thread at a time.
//
// A session does not know where frames go. Its sink may store them, or give them to a sender.
#pragma once

#include "profiler/recorder.h"
#include "profiler/section_stack.h"

typedef struct fg_frame_sink {
  void *self;
  // Gets each frame once, in order, measured or dropped. The record lasts only for the call.
  void (*take)(void *self, fg_record *record);
  // Follows each poll of the timer, even one that gave no frame: the place to send what was taken,
  // and to look at `lost`. False stops the collection or the wait.
  bool (*after_poll)(void *self);
} fg_frame_sink;

typedef struct fg_session {
  const fg_timer *timer;
  fg_recorder *recorder; // a source that knows its paths already may enter and leave them here
  fg_section_stack stack;
  fg_frame_sink sink;
  uint64_t timeout;         // of a wait; FG_LATEST_RESULT_NS at first
  size_t expected_sections; // in the next frame: those of the last, unless the source knows better
  uint32_t frames_ended;
  bool in_frame;
  bool frame_dropped; // the open frame will come back as FG_DROP_INCOMPLETE
  bool lost;          // the device is gone
} fg_session;

// `timer`, `counters` (as for a recorder) and `paths` must outlive the session. The timer is first
// used when a frame begins. False if memory runs out; freeing is safe even then.
bool fg_session_init(fg_session *session, const fg_timer *timer, const uint64_t *counters,
                     fg_paths *paths, fg_frame_sink sink);
void fg_session_free(fg_session *session);

// Takes the first timestamp. False if memory runs out, and then no frame is open.
bool fg_session_begin_frame(fg_session *session, fg_boundary_mode mode);
// Sections that are open end with the frame, but stay on the stack for the next one. Frames are
// numbered from 1. The caller may change the record until it next collects.
fg_record *fg_session_end_frame(fg_session *session, bool after_work);

// Does nothing between frames.
static inline void fg_session_drop_frame(fg_session *session) {
  if (session->in_frame) session->frame_dropped = true;
}

// Leaves and enters sections until the open frame agrees with the stack. All of those boundaries
// share one timestamp: a new one, or without `after_work`, the last.
void fg_session_follow_stack(fg_session *session, bool after_work);

// A push or a pop with a timestamp of its own, for a frame that agrees with the stack. `path` is a
// child of the stack's top.
static inline void fg_session_enter(fg_session *session, uint32_t path) {
  session->stack.top = path;
  fg_recorder_enter(session->recorder, path, true);
}

static inline void fg_session_leave(fg_session *session) {
  session->stack.top = fg_stack_top(&session->stack)->parent;
  fg_recorder_leave(session->recorder, true);
}

static inline size_t fg_session_in_flight(const fg_session *session) {
  return fg_recorder_in_flight(session->recorder);
}

// The next three give finished frames to the sink. Call them between frames: polling may flush. On
// a lost device they drop every frame in flight, unless the sink stops them.

// Never waits: drops the oldest frames until at most `most` are in flight. False if the sink
// stopped it.
bool fg_session_collect(fg_session *session, size_t most);

typedef enum fg_wait_result {
  FG_WAIT_DONE,
  FG_WAIT_STOPPED,   // by the sink
  FG_WAIT_TIMED_OUT, // the frames stay in flight
} fg_wait_result;

// Waits until at most `most` frames are in flight.
fg_wait_result fg_session_wait(fg_session *session, size_t most);
// Waits for the GPU to be idle, where the timer can, and then for all frames.
fg_wait_result fg_session_wait_all(fg_session *session);
