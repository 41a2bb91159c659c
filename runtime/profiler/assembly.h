// Puts one frame together from parts: records that several contexts or queues made of their own
// work, and that arrive in any order.
//
// The frame's GPU time is the union of the parts' times, never their sum: on a GPU they may
// overlap. The time between parts is left out, since the program gave the GPU no work then.
#pragma once

#include "profiler/paths.h"
#include "profiler/record.h"

typedef struct fg_assembled_part {
  uint64_t began, gpu_began;
  double gpu_length;
  uint32_t first_boundary, boundary_count;
} fg_assembled_part;

// Zero must be cleared before its first use.
typedef struct fg_assembly {
  fg_record record; // the caller sets its index and gauges, and the counters of its root
  FG_ARRAY(fg_assembled_part) parts;
  uint64_t cpu_ended, boundary_time;
  uint64_t wait_since_part; // the caller adds what it waits itself, which is then no CPU time
} fg_assembly;

// Makes it a frame with no work. False if memory runs out.
bool fg_assembly_clear(fg_assembly *assembly);
void fg_assembly_free(fg_assembly *assembly);

// For a part that the frame's own thread has just recorded. The frame's CPU time runs from the
// start of the first of these to the end of the last.
void fg_assembly_note_cpu(fg_assembly *assembly, const fg_record *part);

// Copies a part whose timestamps are in. Its sections go from `part_paths` into `paths`, under
// `section`: the root, or a child of the root, which then stands for the part as a whole. A part
// that was dropped, or does not fit, drops the frame.
void fg_assembly_add(fg_assembly *assembly, fg_paths *paths, uint32_t section,
                     const fg_record *part, const fg_paths *part_paths);

// After the last part. Without `has_timestamps`, even a frame with no work has no GPU time.
fg_record *fg_assembly_finish(fg_assembly *assembly, bool has_timestamps);
