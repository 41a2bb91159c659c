// The points in an OpenGL frame at which it may stop for the runner, and give its picture.
#pragma once

#include "inject/context.h"

// Before a delimiter, once the context's part is closed. `context` may be NULL.
// `is_its_own` is false if it swaps a window that it is not current on.
void fg_stops_before_delimiter(fg_context *context, fg_milestone call, fg_swap_effect effect,
                               bool is_its_own);
// A context has closed its part, and is about to leave its surface.
void fg_stops_before_leaving(fg_context *context);

// For a context whose frames a linked profiler ends: before its swap, and at the end of its frame.
void fg_stops_before_linked_swap(fg_context *context);
void fg_stops_at_linked_end(fg_context *context);
