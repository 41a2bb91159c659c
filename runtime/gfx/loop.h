// A scene's frames: record, wait for a free slot, replay under the profiler, collect older frames.
// Failures are in the scene's fg_gfx_error.
#pragma once

#include "base/breadcrumbs.h"
#include "counters/meter.h"
#include "gfx/gfx.h"
#include "profiler/memory_accounts.h"
#include "profiler/paths.h"
#include "profiler/recorder.h"
#include "profiler/samples.h"

typedef struct fg_loop fg_loop;

typedef struct fg_frame_plan {
  fg_boundary_mode mode;
  bool count_shader_runs; // with pipeline statistics, which stalls the GPU at every boundary
  uint32_t index;
  fg_samples *destination; // NULL discards the frame. It must last until the frame is collected
} fg_frame_plan;

// `gfx` and `breadcrumbs` must outlive the loop. The breadcrumbs follow the section being replayed.
fg_loop *fg_loop_create(fg_gfx *gfx, fg_breadcrumbs *breadcrumbs);
void fg_loop_destroy(fg_loop *loop);

// Starts recording. Exactly one of the next two calls must follow.
void fg_loop_record(fg_loop *loop);
bool fg_loop_submit(fg_loop *loop, const fg_frame_plan *plan);
// Runs the frame alone between two fences, with no profiler, and times that on the CPU clock.
bool fg_loop_submit_fenced(fg_loop *loop, uint64_t *nanoseconds);

// From now on, each section of this depth waits for all earlier work, if the timer has a `drain`.
// The frame's own sections have depth 1, and 0 ends it.
void fg_loop_isolate(fg_loop *loop, uint32_t depth);

// Waits for the GPU, and collects every frame in flight.
bool fg_loop_drain(fg_loop *loop);

const fg_paths *fg_loop_paths(const fg_loop *loop);
fg_compute_use fg_loop_compute_use(const fg_loop *loop);
const fg_memory_accounts *fg_loop_memory(const fg_loop *loop);
// For each of the backend's calls, its total over the timed frames that had a destination.
const fg_call_total *fg_loop_call_totals(const fg_loop *loop);
// How many sections the last frame entered, itself included.
size_t fg_loop_entries(const fg_loop *loop);
