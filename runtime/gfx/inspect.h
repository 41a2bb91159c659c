// Looking into a scene's frames: timing each draw, experiments on sections, and overdraw. All three
// rewrite a frame's commands between recording and replay, so a backend knows nothing of them.
// None of these calls is for inside a frame, unless it says so.
#pragma once

#include "gfx/gfx.h"

// A shader's sources, as they were compiled. `number` counts a scene's shaders from 1.
typedef struct fg_shader_sources {
  uint32_t number;
  const char *label;
  char *const *glsl; // by fg_stage
} fg_shader_sources;

bool fg_shader_describe(fg_gfx *gfx, fg_handle shader, fg_shader_sources *sources);
// The scene's live shaders, newest first. Start with 0; it gives 0 at the end.
fg_handle fg_shader_next(fg_gfx *gfx, fg_handle shader);

// Each draw and dispatch.

typedef enum fg_logged_kind {
  FG_LOGGED_DRAW,
  FG_LOGGED_DISPATCH,
  FG_LOGGED_NOTHING, // timed as a call is, to show what timing costs
} fg_logged_kind;

typedef struct fg_logged_call {
  fg_logged_kind kind;
  uint32_t path, shader;     // its section, and its shader's number
  const char *label, *place; // or empty
  fg_handle target;          // the one that was bound
  uint64_t triangles;        // FG_UNKNOWN where the GPU decides
  uint64_t fragments;        // if the frame counted shader runs
  double nanoseconds;        // NAN if the frame had no timestamps, or was dropped
  uint32_t span;             // in the frame's record
} fg_logged_call;

// From now on, each call has boundaries of its own. No frame may be in flight, and later frames are
// good for no samples.
bool fg_log_calls(fg_gfx *gfx);
// Inside a frame: where in a script the calls that follow are made. It does nothing without a log.
void fg_log_place(fg_gfx *gfx, const char *place);
// Those of the last frame, once it has been collected. They last until the next one begins.
const fg_logged_call *fg_logged_calls(const fg_gfx *gfx, size_t *count);

// Experiments.

typedef enum fg_experiment {
  FG_EXPERIMENT_SKIP,
  FG_EXPERIMENT_ONE_PIXEL,
  FG_EXPERIMENT_FLAT_SHADER,
  FG_EXPERIMENT_TINY_TEXTURES,
  FG_EXPERIMENT_NO_BLEND,
  FG_EXPERIMENT_OVERDRAW, // counts the fragments at each pixel
  FG_EXPERIMENT_COUNT,
} fg_experiment;

// What was asked for in one section, without its children, and what came of it over all frames.
typedef struct fg_altered_section {
  unsigned experiments;                  // a bit for each
  uint64_t altered[FG_EXPERIMENT_COUNT]; // commands
  uint32_t lacking_variant;              // the number of a shader that was left as it is, or 0
} fg_altered_section;

// The first call comes after the scene's setup. Later ones may be inside a frame, and count for it.
bool fg_alter_section(fg_gfx *gfx, uint32_t path, unsigned experiments);
// NULL for a section that fg_alter_section has not reached.
const fg_altered_section *fg_altered_section_of(const fg_gfx *gfx, uint32_t path);

typedef enum fg_variant_kind {
  FG_VARIANT_FLAT,     // for FG_EXPERIMENT_FLAT_SHADER
  FG_VARIANT_COUNTING, // for FG_EXPERIMENT_OVERDRAW: it writes 1 to one float
  FG_VARIANT_COUNT,
} fg_variant_kind;

// Compiles a shader's earlier stages with another fragment stage. `decides_depth` is whether the
// shader's own discards fragments or writes their depth. It fails if the variant would need a
// resource or an attribute that the shader does not.
bool fg_shader_add_variant(fg_gfx *gfx, fg_handle shader, fg_variant_kind kind,
                           const char *fragment, bool decides_depth);

// The r32f texture with the counts of the first frame that had draws to count, or 0 before that.
// It has the size of their largest target, and leaves out draws to targets of other sizes.
fg_handle fg_overdraw_texture(const fg_gfx *gfx);
