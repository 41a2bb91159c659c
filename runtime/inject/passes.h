// The sections of a program that has no debug groups. Each stretch of drawing to one framebuffer is
// a pass, and the dispatches of each compute shader are a child of the pass that they follow.
#pragma once

#include "inject/descriptions.h"

typedef struct fg_context fg_context;

// Zero is the state before a frame's first pass.
typedef struct fg_passes {
  unsigned count; // in this frame
  uint32_t framebuffer;
  uint32_t window_size[2];           // as of the last pass that drew to it
  uint32_t pass_path, dispatch_path; // 0 unless it is on the stack of sections
  fg_pass_description pass, dispatch;
  uint32_t last_shader;               // that was added to the pass
  FG_ARRAY(uint32_t) compute_shaders; // of the pass, in the order of their sections
} fg_passes;

// These change the stack of sections, and leave the timestamps to the caller.
void fg_passes_draw(fg_context *context, uint32_t framebuffer);
void fg_passes_dispatch(fg_context *context);
void fg_passes_end_dispatch(fg_context *context);
void fg_passes_end(fg_context *context);
// The next pass is a first one again.
void fg_passes_restart(fg_context *context);

// Before a draw that runs shaders.
void fg_passes_note_shaders(fg_context *context);
// Before the open part ends: gives its open sections their descriptions.
void fg_passes_describe(fg_context *context);

void fg_passes_free(fg_passes *passes);
