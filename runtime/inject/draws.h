// Sends the draws of extra frames, each timed alone, and their shaders' sources. The runner asks
// for them with FG_EXTRA_DRAWS (commands.h), and says at the start that it will (settings.h). It
// knows no graphics API, and any thread may call it.
#pragma once

#include "profiler/stream.h"

typedef struct fg_timed_draw {
  const char *section; // from fg_sections_spell
  bool is_dispatch;
  const char *label;             // may be NULL
  uint32_t shader;               // the number of its sources; 0 for fixed functions
  uint64_t nanoseconds;          // of GPU time, or FG_UNKNOWN
  uint64_t triangles, fragments; // each may be FG_UNKNOWN
} fg_timed_draw;

// In the order in which they ran, and before the frame's last part is reported.
void fg_draws_send(uint32_t frame, const fg_timed_draw *draw);
// What the same timestamps give with no draw between them. The runner takes it off each draw in
// the section of the next one, and in sections that have no such figure.
void fg_draws_send_boundary(uint32_t frame, uint64_t nanoseconds);
// Some of the frame's draws are missing, and this is why.
void fg_draws_send_problem(uint32_t frame, const char *problem);

typedef enum fg_source_stage {
  FG_SOURCE_VERTEX,
  FG_SOURCE_TESS_CONTROL,
  FG_SOURCE_TESS_EVALUATION,
  FG_SOURCE_GEOMETRY,
  FG_SOURCE_FRAGMENT,
  FG_SOURCE_COMPUTE,
  FG_SOURCE_TASK,
  FG_SOURCE_MESH,
  FG_SOURCE_STAGES,
} fg_source_stage;

// A program or a pipeline. Each text may be NULL.
typedef struct fg_shader_sources {
  uint32_t number; // from 1, in an order that two builds of a program share. It is the name of one
                   // that has no label
  const char *label;
  const char *texts[FG_SOURCE_STAGES], *files[FG_SOURCE_STAGES];
} fg_shader_sources;

// At least once for each shader that a draw names, before or after that draw.
void fg_draws_send_sources(const fg_shader_sources *sources);
