// A context's share of the program's frames. Its work comes in parts, each between two timestamps
// of its own. A part begins at a call that gives the GPU work. It ends at a swap, when the context
// is released, or when a context beside the main one flushes.
#pragma once

#include "inject/context.h"

// False if memory runs out. The context must be freed even then. Neither needs it to be current.
bool fg_parts_init(fg_context *context);
void fg_parts_free(fg_context *context);

// The rest need it to be current.

// Takes a waiting context to FG_MEASURING. With `is_main`, even one that measures already becomes
// the source of the frames from now on.
void fg_parts_start(fg_context *context, bool is_main);

bool fg_parts_open(fg_context *context);
// Ends the open part, if there is one, and gives it to the open frame.
void fg_parts_close(fg_context *context);
// Gives the open frame what the context has counted since the last time. Without `keep`, that is in
// no frame.
void fg_parts_pass_on_counts(fg_context *context, bool keep);

// Between parts: passes on those that have finished. It waits for them in a comparison, and where
// the context may not be used again.
void fg_parts_collect(fg_context *context, bool is_leaving);
// Waits for them all.
void fg_parts_collect_all(fg_context *context);
bool fg_parts_has_unread(const fg_context *context);
