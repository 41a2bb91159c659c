// Pipeline statistics queries that keep out of the way of the program's own.
#pragma once

#include "inject/context.h"

enum { FG_MOST_STATISTICS = 3 };

typedef struct fg_statistics fg_statistics;

// NULL if the context has none. Free it with `free`.
fg_statistics *fg_statistics_create(fg_context *context, const GLenum *targets, size_t count);

// Starts those that are not running. Returns a bit for each that the program itself has a query
// for.
unsigned fg_statistics_start(fg_statistics *self);
// Waits for the counts. One that was not running is FG_UNKNOWN.
void fg_statistics_stop(fg_statistics *self, uint64_t counts[FG_MOST_STATISTICS]);
