// What the runner asks of the preloaded library, beside what profiler/stream.h lists:
//
//   FRAMEGATE_DELIMITER  "swap" (the default), "glFinish", "glFlush", "submit" or "wait": the call
//                        that ends a frame
//   FRAMEGATE_GROUPS     a script's own groups of calls, as "glA,glB;glC"
//   FRAMEGATE_PASSES     if set, a program with debug groups has passes too, inside them
//   FRAMEGATE_PIPELINE   if set, shader runs are counted, which stalls the GPU
//   FRAMEGATE_DRAWS      if set, extra frames will be asked for their draws (draws.h). With
//                        "all", Vulkan's command buffers are prepared for that from the start
//   FRAMEGATE_SHADERS    if set, Vulkan's pipelines are sent, and which sections use them
//   FRAMEGATE_EXPERIMENTS  the sections to alter: see experiments.h
//   FRAMEGATE_CORNER     "top-left" or "bottom-right": where to put the main window
//   FRAMEGATE_EGL_DEVICE the device for displays that have no window system, by its place in
//                        EGL's list
#pragma once

#include <stdbool.h>

typedef enum fg_milestone {
  FG_SWAP,
  FG_FINISH,
  FG_FLUSH,
  FG_SUBMIT,
  FG_WAIT,
  FG_CONTEXT, // was made current; those above can end a frame
  FG_VULKAN,  // a device was made
  FG_LINKED,  // the C library made a profiler
} fg_milestone;

typedef struct fg_settings {
  bool wanted; // a runner started this process
  fg_milestone delimiter;
  int own_groups;
  bool passes_in_groups;
  const char *merged_names; // as profiler/merged_names.h has them
  bool counts_shader_runs;
  bool times_draws, times_all_draws;
  bool lists_pipelines;
  bool has_filter; // for draws or experiments
  int egl_device;  // negative leaves the choice to the program
} fg_settings;

// The first call reads them, and adds the groups to the hooks.
const fg_settings *fg_settings_get(void);

// Tells the runner the first time, so that it can say why no frames came.
void fg_note_milestone(fg_milestone reached);
// Tells it, every now and then, that this process draws though it has ended no frame. If another
// process has the frames, this work is missing from them.
void fg_note_work_without_frames(void);
