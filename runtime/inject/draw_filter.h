// Stands around each draw and dispatch of a run with draws or experiments: alters it, times it, or
// counts its overdraw. Other runs have no filter, and their hooks only test `context->filter`.
#pragma once

#include "inject/context.h"

typedef enum fg_call_kind {
  FG_CALL_DRAW,
  FG_CALL_DISPATCH,
  FG_CALL_FILL,  // a clear or a blit, which only experiments concern
  FG_CALL_LIST,  // a display list, which may hold any commands
  FG_CALL_BEGIN, // glBegin, whose draw lasts until glEnd
} fg_call_kind;

typedef enum fg_filter_verdict {
  FG_FILTER_CALL,
  FG_FILTER_DROP,
  FG_FILTER_EXTRA_CALL, // make the call, then fg_filter_after_extra, and then the call again
} fg_filter_verdict;

// Gives a context that is current for the first time its `filter`, if the run needs one.
void fg_filter_attach(fg_context *context);
void fg_filter_free(fg_context *context);

// The rest need `context->filter`. `mode` is the call's kind of primitive, or 0.
fg_filter_verdict fg_filter_before(fg_context *context, fg_call_kind kind, GLenum mode);
void fg_filter_after_extra(fg_context *context);
// Once the call has been counted.
void fg_filter_after(fg_context *context);

void fg_filter_push_group(fg_context *context, const char *name, size_t length);
void fg_filter_pop_group(fg_context *context);
// Before the open part ends: sends what has been gathered.
void fg_filter_end_part(fg_context *context);

// Some display list sets state that these experiments change. It needs no filter.
void fg_filter_note_listed(uint32_t kinds);
