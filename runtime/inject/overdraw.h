// Counts the fragments at each pixel. Before each draw, the same draw adds 1 to a target of our
// own, against a copy of the program's depth and stencil. Only the largest targets are counted.
//
// A program's queries can see the doubled draws, so the runner starts it once just for this.
#pragma once

#include "inject/draw_state.h"
#include "inject/flat_shader.h"

// Zero is the state of a new context.
typedef struct fg_overdraw {
  GLuint framebuffer, counts, depth;
  GLint width, height;
  GLenum depth_format;
  int64_t frame; // that the counts are of
  bool has_news; // since they were last sent

  // The program's, during a counting draw.
  GLint draw_framebuffer, blending[6], mask[4];
  fg_saved_switch blend;
} fg_overdraw;

// False if this draw is not to be counted. If that is a problem, the runner is told.
bool fg_overdraw_begin(const fg_gl *gl, fg_overdraw *self, fg_flat_shader *flat);
void fg_overdraw_end(const fg_gl *gl, fg_overdraw *self, fg_flat_shader *flat);
void fg_overdraw_send_problem(const char *problem);

// Sends the frame's counts so far.
void fg_overdraw_send(const fg_gl *gl, fg_overdraw *self);
