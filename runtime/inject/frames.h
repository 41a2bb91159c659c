// Finds frames and sections in a program's calls.
//
// A frame's first timestamp waits for its first work, so that what the program computes after a
// swap is not GPU time. Its last comes just before the main window's next swap.
#pragma once

#include "inject/context.h"

// Before a call that gives the GPU work, and before one that draws into a framebuffer.
void fg_frames_work(fg_context *context);
void fg_frames_draw(fg_context *context, GLuint framebuffer);
void fg_frames_dispatch(fg_context *context);

// Debug groups.
void fg_frames_push(fg_context *context, const char *name, size_t length);
void fg_frames_pop(fg_context *context);

// Around a call by which a context hands its work to others: a flush or a fence.
void fg_frames_before_flush(fg_context *context);
void fg_frames_after_flush(fg_context *context);
// Before the context is released, or turns to another surface.
void fg_frames_leave(fg_context *context, bool is_released);

// A call that may end a frame. The driver's function goes between these two.
typedef struct fg_delimiting {
  fg_context *context; // NULL if none is current
  size_t hook;
  fg_milestone call;
  bool delimits;
  fg_swap_effect effect;
  uint64_t began;
} fg_delimiting;

// `surface` is that of a swap.
fg_delimiting fg_frames_before(fg_milestone call, size_t hook, void *surface);
void fg_frames_after(fg_delimiting call);

// For handover.c: sections that have timestamps at once.
void fg_frames_push_section(fg_context *context, const char *name, size_t length);
void fg_frames_pop_section(fg_context *context);
