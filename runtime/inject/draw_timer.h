// Times one draw or dispatch alone: the GPU is idle before it, and is waited for after it.
#pragma once

#include "inject/draws.h"
#include "inject/statistics.h"

enum { FG_GROUP_DEPTH = 64 };

// Zero is the state of a new context.
typedef struct fg_draw_timer {
  bool is_ready;
  void *batch;
  fg_statistics *statistics; // NULL if the context has none
  int64_t frame;
  unsigned count; // in that frame

  // The call that is being timed.
  fg_timed_draw draw;
  char label[FG_LABEL_SIZE];
  GLenum mode;
  uint64_t triangles_before;

  unsigned depth; // of the program's debug groups
  char groups[FG_GROUP_DEPTH][FG_LABEL_SIZE];
} fg_draw_timer;

void fg_draw_timer_push_group(fg_draw_timer *timer, const char *name, size_t length);
void fg_draw_timer_pop_group(fg_draw_timer *timer);

// False if the frame has had too many. `section` must last until the call's end, and
// `is_its_first` is set for the first call of each stretch in it.
bool fg_draw_timer_begin(fg_context *context, fg_draw_timer *timer, const char *section,
                         bool is_its_first, bool is_dispatch, GLenum mode);
// After the call has been counted.
void fg_draw_timer_end(fg_context *context, fg_draw_timer *timer);

void fg_draw_timer_free(fg_context *context, fg_draw_timer *timer);
