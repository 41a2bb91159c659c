// Counts shader runs with pipeline statistics, for a start of the program that is not timed. The
// queries cannot nest, so they stop at each boundary, and around the program's own.
#pragma once

#include "inject/context.h"

// A bit for each counter that this fills.
#define FG_SHADER_RUN_COUNTERS \
  (1U << FG_COUNTER_VERTICES | 1U << FG_COUNTER_FRAGMENTS | 1U << FG_COUNTER_INVOCATIONS)

// For a context that begins to measure. Sets its `shader_runs`, or says why they are unavailable.
void fg_shader_runs_attach(fg_context *context);

// These need `shader_runs`. Stopping waits for the GPU, and adds to the context's counters.
void fg_shader_runs_start(fg_context *context);
void fg_shader_runs_stop(fg_context *context);
// Before a call of the program's about queries of that target.
void fg_shader_runs_yield(fg_context *context, GLenum target);
