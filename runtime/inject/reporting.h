// Reports a context to the runner: sets up its session and its sender, and passes finished frames
// from the one to the other, with the calls that each made.
#pragma once

#include "inject/context.h"

// These need the context to be current.

// Takes a waiting context to FG_MEASURING, or to FG_STOPPED if no runner listens.
void fg_report_start(fg_context *context);
// Between frames: sends those that have finished, and in a comparison, waits for the next turn.
void fg_report_frames(fg_context *context);
// Waits for the frames in flight, and sends them.
void fg_report_all_frames(fg_context *context);

bool fg_report_has_unread(const fg_context *context);
void fg_report_warning(fg_context *context, const char *warning);

// These do not.

// False if memory runs out. The context must be freed even then.
bool fg_report_init(fg_context *context);
// Ends the stream. Safe on any thread.
void fg_report_end(fg_context *context);
void fg_report_free(fg_context *context);
